#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "tway/causes.hpp"
#include "tway/results.hpp"

namespace tway::locating {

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

}  // namespace tway::locating
