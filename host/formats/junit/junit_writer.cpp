#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"
#include "tway/junit.hpp"

namespace tway {
namespace {

/// XML cannot hold control characters, U+FFFE or U+FFFF, even as references.
std::string xml_text(std::string_view text) {
  std::string shown = text::printable(text);
  for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = shown.find(banned); at != shown.npos; at = shown.find(banned, at)) {
      shown[at + 2] = '\xBD';
    }
  }
  return shown;
}

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = xml_text(value).c_str();
}

void append_test(pugi::xml_node suite, const TestCase& test) {
  pugi::xml_node node = suite.append_child("testcase");
  set_attribute(node, "classname", test.classname);
  set_attribute(node, "name", test.name);
  if (test.seconds) set_attribute(node, "time", fmt::format("{:.3f}", *test.seconds));
  pugi::xml_node properties;
  for (const auto& [name, value] : test.properties) {
    if (!properties) properties = node.append_child("properties");
    const pugi::xml_node property = properties.append_child("property");
    set_attribute(property, "name", name);
    set_attribute(property, "value", value);
  }
  if (test.outcome == Outcome::kPass) return;
  const pugi::xml_node reason =
      node.append_child(test.outcome == Outcome::kFail ? "failure" : "skipped");
  set_attribute(reason, "message", test.message);
  if (!test.details.empty()) reason.text() = xml_text(test.details).c_str();
}

}  // namespace

std::string format_junit(std::span<const TestCase> tests, const std::string& name) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set_attribute(declaration, "version", "1.0");
  set_attribute(declaration, "encoding", "UTF-8");
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  double seconds = 0;
  for (const TestCase& test : tests) {
    append_test(suite, test);
    seconds += test.seconds.value_or(0);
  }
  set_attribute(suite, "name", name);
  suite.append_attribute("tests") = tests.size();
  suite.append_attribute("failures") =
      std::ranges::count(tests, Outcome::kFail, &TestCase::outcome);
  suite.append_attribute("errors") = 0;
  suite.append_attribute("skipped") =
      std::ranges::count(tests, Outcome::kNoVerdict, &TestCase::outcome);
  set_attribute(suite, "time", fmt::format("{:.3f}", seconds));
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

}  // namespace tway
