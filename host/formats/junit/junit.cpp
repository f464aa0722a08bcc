// JUnit XML has no standard. This reads what Ant, Surefire, pytest, GoogleTest and CTest write.
#include "tway/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <map>
#include <pugixml.hpp>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "formats/detect.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

constexpr std::size_t kReportHeadBytes = 1 << 16;

/// To UTF-8, from the encoding that the XML states. UTF-8 goes unchecked, since a test's output may
/// hold any bytes.
std::string decode_report(std::string bytes, const std::string& source) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return files::decode(std::move(bytes), "utf-16", source);
  }
  if (!bytes.starts_with("<?xml")) return bytes;
  pugi::xml_document head;
  head.load_buffer(bytes.data(), std::min(bytes.find('>'), bytes.size() - 1) + 1,
                   pugi::parse_declaration | pugi::parse_fragment, pugi::encoding_utf8);
  const std::string stated = text::name_key(head.first_child().attribute("encoding").value());
  if (stated.empty() || stated.starts_with("utf")) return bytes;
  return files::decode(std::move(bytes), stated, source);
}

class JunitReader {
 public:
  JunitReader(std::string text, const std::string& source)
      : text_(std::move(text)), source_(source) {}

  std::vector<TestCase> read() {
    // A test's output may hold a zero byte, at which the parser would stop.
    std::ranges::replace(text_, '\0', ' ');
    const auto parsed =
        document_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) fail(parsed.offset, fmt::format("faulty XML: {}", parsed.description()));
    const pugi::xml_node root = document_.document_element();
    if (!std::string_view(root.name()).starts_with("testsuite")) {
      fail(root.offset_debug(), "expected the <testsuites> or <testsuite> of a JUnit report");
    }
    std::vector<pugi::xml_node> nodes;
    document_.find_node([&](pugi::xml_node node) {
      if (std::string_view(node.name()) == "testcase") nodes.push_back(node);
      return false;
    });
    times_have_points_ = std::ranges::any_of(nodes, [](pugi::xml_node node) {
      const std::string_view time = node.attribute("time").value();
      return time.find('.') != time.npos && time[time.find_last_of(".,")] == '.';
    });
    for (const pugi::xml_node node : nodes) add_runs(node);
    return std::move(tests_);
  }

 private:
  /// Offsets only rise from one call to the next.
  std::size_t line_at(std::ptrdiff_t offset) {
    const std::size_t end = std::clamp<std::size_t>(offset, counted_to_, text_.size());
    line_ += std::count(text_.begin() + counted_to_, text_.begin() + end, '\n');
    counted_to_ = end;
    return line_;
  }

  [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& problem) {
    throw InputError(fmt::format("{}:{}: {}", source_, line_at(offset), problem));
  }

  /// Surefire groups thousands, and some tools follow the locale.
  std::optional<double> seconds_of(pugi::xml_node node) {
    const std::string_view written = text::trim(node.attribute("time").value());
    if (written.empty()) return std::nullopt;
    std::string digits(written);
    if (times_have_points_) {
      std::erase(digits, ',');
    } else {
      std::erase(digits, '.');
      std::ranges::replace(digits, ',', '.');
    }
    if (digits.ends_with('s')) digits.pop_back();
    double seconds = 0;
    const char* last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), last, seconds);
    const bool mixes_marks = times_have_points_ && written.find(',') != written.npos &&
                             written.size() - written.rfind(',') < 4;
    if (error != std::errc() || end != last || mixes_marks) {
      fail(node.offset_debug(),
           fmt::format("the time {} is not a number of seconds", text::quote(written)));
    }
    // What tools write for a time that they do not know.
    if (!std::isfinite(seconds) || seconds < 0) return std::nullopt;
    return seconds;
  }

  static Outcome stated_outcome(pugi::xml_node node) {
    for (const char* attribute : {"status", "result"}) {
      const std::string word = text::name_key(node.attribute(attribute).value());
      if (word.starts_with("fail") || word == "error") return Outcome::kFail;
      for (const char* unrun : {"notrun", "disabled", "skipped", "suppressed", "pending"}) {
        if (word == unrun) return Outcome::kNoVerdict;
      }
    }
    return Outcome::kPass;
  }

  static void explain_by(TestCase& test, pugi::xml_node reason, Outcome outcome) {
    test.outcome = outcome;
    test.message = reason.attribute("message").value();
    test.details = reason.text().get();
  }

  /// pytest lists each failed attempt of a test that it ran again as if that had passed, and leaves
  /// it out of the suite's count.
  static bool hides_attempts(pugi::xml_node suite) {
    const auto is_pytest = [](pugi::xml_node node) {
      return std::string_view(node.attribute("name").value()).starts_with("pytest");
    };
    const auto cases = suite.children("testcase");
    return (is_pytest(suite) || is_pytest(suite.parent())) &&
           suite.attribute("tests").as_llong() < std::distance(cases.begin(), cases.end());
  }

  void mark_failed_attempt(pugi::xml_node suite, const TestCase& test) {
    if (std::exchange(suite_, suite) != suite) {
      latest_.clear();
      hides_attempts_ = hides_attempts(suite);
    }
    if (!hides_attempts_) return;
    const auto [entry, is_first] = latest_.try_emplace({test.classname, test.name}, tests_.size());
    if (is_first) return;
    Outcome& before = tests_[std::exchange(entry->second, tests_.size())].outcome;
    if (before == Outcome::kPass) before = Outcome::kFail;
  }

  void add_runs(pugi::xml_node node) {
    const pugi::xml_node suite = node.parent();
    TestCase test{.classname = std::string(text::trim(node.attribute("classname").value())),
                  .name = std::string(text::trim(node.attribute("name").value())),
                  .outcome = stated_outcome(node),
                  .seconds = seconds_of(node),
                  .file = node.attribute("file").as_string(suite.attribute("file").value()),
                  .suite = suite.attribute("name").value(),
                  .host = suite.attribute("hostname").value(),
                  .source = source_,
                  .line = line_at(node.offset_debug())};
    // pytest writes one without a name for a run that was interrupted.
    if (test.name.empty() && !node.first_child()) return;
    for (const pugi::xml_node property : node.child("properties").children("property")) {
      test.properties.emplace_back(property.attribute("name").value(),
                                   property.attribute("value").value());
    }
    if (const auto skipped = node.child("skipped")) explain_by(test, skipped, Outcome::kNoVerdict);
    for (const char* kind : {"error", "failure"}) {
      if (const auto reason = node.child(kind)) explain_by(test, reason, Outcome::kFail);
    }
    // Surefire's mark of a test that failed, and then passed when it ran again.
    for (const char* kind : {"flakyFailure", "flakyError"}) {
      if (const auto reason = node.child(kind)) {
        explain_by(tests_.emplace_back(test), reason, Outcome::kFail);
      }
    }
    mark_failed_attempt(suite, test);
    tests_.push_back(std::move(test));
  }

  std::string text_;
  const std::string& source_;
  pugi::xml_document document_;
  std::vector<TestCase> tests_;
  bool times_have_points_ = false;
  pugi::xml_node suite_;
  bool hides_attempts_ = false;
  /// For each class and name in that suite, its latest run.
  std::map<std::pair<std::string, std::string>, std::size_t> latest_;
  std::size_t counted_to_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

bool is_junit(std::string_view bytes) {
  // Without these bytes, the markup reads alike in UTF-8 and UTF-16.
  std::string head(bytes.substr(0, kReportHeadBytes));
  std::erase_if(head, [](char byte) { return byte == '\0' || (byte & 0x80) != 0; });
  return formats::xml_root(head).value_or("").starts_with("testsuite");
}

bool is_junit_file(const std::string& path) {
  if (path == "-" || files::is_stream(path)) return false;
  std::string head(kReportHeadBytes, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), kReportHeadBytes);
  return is_junit(head);
}

std::vector<TestCase> parse_junit(std::string bytes, const std::string& source) {
  return JunitReader(decode_report(std::move(bytes), source), source).read();
}

std::vector<TestCase> read_junit(const std::string& path, const Context& context) {
  const std::string source = files::source_name(path);
  std::vector<TestCase> tests = parse_junit(files::read_bytes(path), source);
  if (tests.empty()) context.note(fmt::format("{} lists no test", source));
  return tests;
}

}  // namespace tway
