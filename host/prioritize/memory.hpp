#pragma once

#include <cstddef>

#include "measure/sampling.hpp"
#include "measure/scored_suite.hpp"
#include "prioritize/conditions.hpp"

/// The engine sizes only its own work. Each function here gives the context for one step, with what
/// the host keeps meanwhile taken off a stated memory limit, and throws ResourceError if that alone
/// is too much. The caller's own suite and options are not counted.
namespace tway::ordering {

Context context_to_order(const measure::ScoredSuite& scored, const Conditions& conditions,
                         const Context& context);

/// For the figures that the options ask for, on an order of so many rows whose strength was raised
/// so often.
Context context_to_measure(const measure::ScoredSuite& scored, const PrioritizeOptions& options,
                           int strength, std::size_t rows, std::size_t raises,
                           const Context& context);

/// For the curves of so many orders of so many rows, where nothing is ordered.
Context context_for_curves(const measure::ScoredSuite& scored, int strength,
                           const measure::Sampling& sampling, std::size_t orders, std::size_t rows,
                           const Context& context);

}  // namespace tway::ordering
