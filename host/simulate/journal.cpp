#include "simulate/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <optional>
#include <system_error>

#include "base/contract.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "simulate/plan/study.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

constexpr std::string_view kHeader = "tway journal 1\n";
constexpr std::string_view kRelease = "release " TWAY_VERSION "\n";

std::string hexadecimal(std::uint64_t number) { return fmt::format("{:016x}", number); }

struct Line {
  std::string_view subject;
  std::string_view fingerprint;
  std::uint64_t run = 0;
  Values values{};
};

std::optional<Line> parse_line(std::string_view text) {
  const std::string_view body = text.substr(0, text.rfind(' '));
  if (text.substr(body.size()) != ' ' + hexadecimal(digest(body))) return std::nullopt;
  const std::vector<std::string_view> fields = text::split(body, ' ');
  if (fields.size() < 3) return std::nullopt;
  Line line{fields[0], fields[1], text::parse_whole(fields[2]).value_or(0)};
  for (const std::string_view field : std::span(fields).subspan(3)) {
    std::from_chars(field.data(), field.data() + field.size(), line.values.emplace_back());
  }
  return line;
}

std::string format_line(const Subject& subject, std::uint32_t run, const Values& values) {
  std::string line = fmt::format("{} {} {}", hexadecimal(digest(subject.name)),
                                 hexadecimal(subject.fingerprint), run + 1);
  // The shortest spelling that reads back as the same number.
  for (const double value : values) line += fmt::format(" {}", value);
  return fmt::format("{} {}\n", line, hexadecimal(digest(line)));
}

/// Whether the line is a run of the subject as it is now. Brings an older line to today's form.
bool fit_line(Line& line, const Subject& subject) {
  if (line.fingerprint != hexadecimal(subject.fingerprint)) return false;
  // Plans of version 1 had no mean of the APCCs. Those are a strategy's first values.
  const std::size_t width = subject.metrics.size();
  const std::size_t strengths =
      std::ranges::find(subject.metrics, "apcc_mean", &Metric::name) - subject.metrics.begin();
  if (strengths < width && line.values.size() == subject.strategies.size() * (width - 1)) {
    for (std::size_t start = 0; start < subject.values_per_run(); start += width) {
      const auto first = line.values.begin() + start;
      const double sum = std::accumulate(first, first + strengths, 0.0);
      line.values.insert(first + strengths, sum / static_cast<double>(strengths));
    }
  }
  return line.values.size() == subject.values_per_run();
}

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const Study& study, bool restart,
                 const Context& context)
    : study_(study),
      path_(folder / kName),
      results_(study.subjects.size(), std::vector<Values>(study.runs)) {
  if (folder.empty()) return;
  if (std::error_code error; !create_directories(folder, error) && error) {
    throw ResourceError(
        fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
  file_.emplace(
      path_,
      fmt::format("another simulation is writing to {}; wait for it or choose another folder",
                  folder.string()));
  std::string text = restart ? "" : file_->read();
  if (!text.starts_with(kHeader) && !kHeader.starts_with(text)) {
    throw InputError(fmt::format(
        "{}:1: this is not a journal of version 1; choose another folder, or discard it with {}",
        path_.string(), base::option("restart")));
  }
  // A kill may have torn the last line. With no line end at all, nothing is left.
  text.resize(text.rfind('\n') + 1);
  file_->truncate(text.size());
  if (text.empty()) file_->append(kHeader);
  // Before 0.3 there was no line for the release, so this is then the whole text.
  const std::string_view last = std::string_view(text).substr(text.rfind("\nrelease ") + 1);
  load(last, context);
  if (last.starts_with(kRelease)) return;
  of_another_release_ = finished_ > 0;
  if (!of_another_release_) file_->append(kRelease);
}

void Journal::load(std::string_view text, const Context& context) {
  std::map<std::string, std::size_t, std::less<>> subjects;
  for (std::size_t at = 0; at < study_.subjects.size(); ++at) {
    subjects[hexadecimal(digest(study_.subjects[at].name))] = at;
  }
  std::vector<bool> outdated(study_.subjects.size());
  std::vector<bool> current(study_.subjects.size());
  for (const std::string_view line_text : text::split(text, '\n')) {
    std::optional<Line> line = parse_line(line_text);
    const auto found = line ? subjects.find(line->subject) : subjects.end();
    if (found == subjects.end()) continue;
    const std::size_t at = found->second;
    if (!fit_line(*line, study_.subjects[at])) {
      outdated[at] = true;
      continue;
    }
    current[at] = true;
    if (line->run == 0 || line->run > study_.runs || !results_[at][line->run - 1].empty()) continue;
    results_[at][line->run - 1] = std::move(line->values);
    ++finished_;
  }

  std::vector<std::string> changed;
  for (std::size_t at = 0; at < outdated.size(); ++at) {
    if (outdated[at] && !current[at]) changed.push_back(study_.subjects[at].name);
  }
  if (!changed.empty()) {
    context.note(
        fmt::format("the plan or an input file has changed since {} was written: running {} anew",
                    path_.string(), text::quote_list(changed)));
  }
}

void Journal::carry_over(const std::vector<bool>& reproduced, const Context& context) {
  std::vector<std::string> changed;
  for (std::size_t at = 0; at < results_.size(); ++at) {
    if (reproduced[at]) continue;
    changed.push_back(study_.subjects[at].name);
    finished_ -= study_.runs - std::ranges::count_if(results_[at], &Values::empty);
    results_[at].assign(study_.runs, {});
  }
  std::string text(kRelease);
  bool times_dropped = false;
  for (std::size_t at = 0; at < results_.size(); ++at) {
    const Subject& subject = study_.subjects[at];
    for (std::uint32_t run = 0; run < study_.runs; ++run) {
      Values& values = results_[at][run];
      // The same figures may well take this release another time.
      for (std::size_t value = 0; value < values.size() && finished_ < total(); ++value) {
        if (!subject.is_timing(value)) continue;
        values[value] = kNoValue;
        times_dropped = true;
      }
      if (!values.empty()) text += format_line(subject, run, values);
    }
  }
  file_->append(text);
  of_another_release_ = false;
  if (!changed.empty()) {
    context.note(fmt::format("another release of tway saved other figures in {}: running {} anew",
                             path_.string(), text::quote_list(changed)));
  }
  if (times_dropped) context.note("the times that another release of tway took are left out");
}

std::vector<RunId> Journal::unfinished() const {
  std::vector<RunId> ids;
  for (std::uint32_t subject = 0; subject < results_.size(); ++subject) {
    for (std::uint32_t run = 0; run < study_.runs; ++run) {
      if (results_[subject][run].empty()) ids.push_back({subject, run});
    }
  }
  return ids;
}

void Journal::record(RunId id, Values values) {
  const std::scoped_lock lock(recording_);
  const Subject& subject = study_.subjects[id.subject];
  TWAY_ASSERT(values.size() == subject.values_per_run() && results_[id.subject][id.run].empty());
  if (file_) file_->append(format_line(subject, id.run, values));
  results_[id.subject][id.run] = std::move(values);
  ++finished_;
}

}  // namespace tway::simulating
