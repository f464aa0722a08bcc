#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/text.hpp"
#include "locate/wording/wording.hpp"

namespace tway::locating {
namespace {

std::optional<double> median_of(std::vector<double>& numbers) {
  if (numbers.empty()) return std::nullopt;
  std::ranges::sort(numbers);
  return numbers[(numbers.size() - 1) / 2] / 2 + numbers[numbers.size() / 2] / 2;
}

}  // namespace

CauseRuns runs_of(const Cause& cause, const Diagnosis& diagnosis, const NamedResults& named) {
  CauseRuns runs;
  std::vector<double> inside, outside;
  std::ptrdiff_t fewest_causes = std::numeric_limits<std::ptrdiff_t>::max();
  for (std::size_t row = 0; row < named.details.size(); ++row) {
    const Outcome outcome = named.results.outcomes[row];
    const auto is_held = [&](const Cause& each) {
      return each.is_held_by(named.results.rows[row]);
    };
    const auto& [timed_out, number, message] = named.details[row];
    if (named.has_threshold && outcome != Outcome::kNoVerdict && number && std::isfinite(*number)) {
      (is_held(cause) ? inside : outside).push_back(*number);
    }
    if (outcome != Outcome::kFail || !is_held(cause)) continue;
    if (timed_out) ++runs.timed_out;
    if (timed_out || number || message.empty()) continue;
    if (const auto held = std::ranges::count_if(diagnosis.causes, is_held); held < fewest_causes) {
      fewest_causes = held;
      runs.output = text::printable(message.substr(0, message.find('\n')));
    }
  }
  runs.inside = median_of(inside);
  runs.outside = median_of(outside);
  return runs;
}

CauseDetails cause_details(const Diagnosis& diagnosis, const NamedResults& named) {
  return [&](const Cause& cause) {
    const auto [output, timed_out, inside, outside] = runs_of(cause, diagnosis, named);
    std::vector<CauseDetail> lines;
    if (timed_out > 0)
      lines.push_back({"Timeout", text::count_of(timed_out, "run") + " timed out"});
    if (inside && outside) {
      lines.push_back(
          {"Typical", fmt::format("{:.10g} inside, {:.10g} outside", *inside, *outside)});
    }
    if (!output.empty()) lines.push_back({"Output", output});
    return lines;
  };
}

}  // namespace tway::locating
