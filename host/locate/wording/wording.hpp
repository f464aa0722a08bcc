#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "tway/causes.hpp"
#include "tway/results.hpp"

/// The parts of a diagnosis in text and JSON that `run` shares with `locate`.
namespace tway::locating {

/// A name or a value, in quotes if it could be misread in a list.
std::string readable(const std::string& name);

/// A line for each of the first flaky configurations, with its options not yet spelled.
std::string flaky_lines(const Diagnosis& diagnosis, const NamedResults& named);

/// What the runs say of a cause beyond their outcomes.
struct CauseRuns {
  /// From the first failure that holds no other cause, or as few as any does.
  std::string output{};
  std::size_t timed_out = 0;
  /// Under a threshold: the median number of the runs that hold the cause, and of the others.
  std::optional<double> inside{}, outside{};
};

CauseRuns runs_of(const Cause& cause, const Diagnosis& diagnosis, const NamedResults& named);

/// The same as lines for `causes_text`. It refers to both arguments.
CauseDetails cause_details(const Diagnosis& diagnosis, const NamedResults& named);

/// What diagnosis_json writes, for a caller that adds to it.
nlohmann::ordered_json diagnosis_object(const Diagnosis& diagnosis, const NamedResults& named,
                                        const LocateOptions& options, std::size_t extra_runs);

/// Indented, with a line end.
std::string diagnosis_lines(const nlohmann::ordered_json& object);

}  // namespace tway::locating
