#pragma once

#include <optional>

#include "measure/scored_suite.hpp"
#include "prioritize/request.hpp"
#include "prioritize/suite_share.hpp"
#include "tway/prioritize.hpp"

namespace tway::ordering {

/// What an order is made from, checked. The references must outlive it.
struct Inputs {
  const Suite& suite;
  const PrioritizeOptions& options;
  const Context& context;
  measure::ScoredSuite scored{suite, options.model, context, options.done_elsewhere};
  Request request{suite, scored, options, context};
  /// Kept if the order had a goal, since it takes a pass over the suite.
  std::optional<SuiteShare> share{};
};

/// Measures a finished order for the cut, annotations, summary and report that were asked for.
void add_figures(const Inputs& inputs, Ordering& ordering);

}  // namespace tway::ordering
