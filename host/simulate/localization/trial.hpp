#pragma once

#include <cstddef>
#include <cstdint>

#include "tway/locate.hpp"

namespace tway::locating {

struct Trial {
  /// Some row of the first suite failed. Otherwise there was nothing to locate.
  bool detected = false;
  /// The first candidate is exactly the planted combination.
  bool exact = false;
  std::size_t extra_runs = 0;
};

/// Plants one combination of `size` values, drawn evenly from those that `first_suite` holds, runs
/// that suite, and searches. Each run that holds it passes all the same with chance
/// `options.masking`. The fault and the first suite's outcomes depend on `options.seed` and not on
/// the method, so methods can be compared in pairs. Every cell of `first_suite` must be set.
Trial run_trial(const Rows& first_suite, int size, const LocateOptions& options,
                const Context& context = {});

/// The same trial with the tuple relationship tree for the search. Of the options that steer a
/// search, only `max_runs` and `model` count. Throws ResourceError for over 20 parameters.
Trial run_trt_trial(const Rows& first_suite, int size, const LocateOptions& options,
                    const Context& context = {});

}  // namespace tway::locating
