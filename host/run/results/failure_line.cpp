#include "run/results/failure_line.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tway::running {
namespace {

constexpr std::size_t kLongestLine = 300;

/// Words that mark the line of a failure, the surest first.
constexpr std::string_view kFailureMarks[] = {"error:",    "fatal", "panic", "assert",
                                              "exception", "error", "fail"};

}  // namespace

std::string readable_output(const TestRun& run) {
  std::string plain;
  for (std::string_view rest = run.output; !rest.empty();) {
    if (rest.starts_with("\x1b[")) {
      const auto last =
          std::find_if(rest.begin() + 2, rest.end(), [](char byte) { return byte >= '@'; });
      rest.remove_prefix(std::min<std::size_t>(last - rest.begin() + 1, rest.size()));
      continue;
    }
    // A progress bar returns to the start of its line.
    if (!rest.starts_with("\r\n")) plain += rest.front() == '\r' ? '\n' : rest.front();
    rest.remove_prefix(1);
  }
  return text::printable(plain);
}

std::string failure_line(const TestRun& run) {
  if (run.timed_out || run.number) return run.reason;
  const std::string output = readable_output(run);
  std::string_view best;
  auto best_mark = std::end(kFailureMarks);
  for (const std::string_view untrimmed : text::split(output, '\n')) {
    const std::string_view line = text::trim(untrimmed);
    if (line.empty()) continue;
    const auto mark = std::ranges::find_if(kFailureMarks,
                                           [folded = text::fold_case(line)](std::string_view word) {
                                             return folded.find(word) != std::string::npos;
                                           });
    if (mark < best_mark || best_mark == std::end(kFailureMarks)) best = line;
    best_mark = std::min(best_mark, mark);
  }
  if (best.empty()) return run.reason;
  if (best.size() <= kLongestLine) return std::string(best);
  std::size_t cut = kLongestLine;
  while ((best[cut] & 0xC0) == 0x80) --cut;
  return std::string(best.substr(0, cut)) + "...";
}

std::string label_of(const RowRun& run, const std::vector<Parameter>& parameters) {
  return run.name.empty() ? describe_cells(run.row, parameters) : run.name;
}

}  // namespace tway::running
