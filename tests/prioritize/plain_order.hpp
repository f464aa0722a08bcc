#pragma once

#include <vector>

#include "support/small_world.hpp"
#include "tway/prioritize.hpp"

namespace tway::testing {

struct PlainOrder {
  std::vector<RowIndex> order{};
  /// Per row of the order, for the greedy strategies.
  std::vector<int> strengths{};
};

/// Rescans every remaining row at every step. `elsewhere` stands for options.done_elsewhere.
PlainOrder plain_order(const SmallWorld& world, const PrioritizeOptions& options,
                       const std::vector<Cells>& elsewhere = {});

}  // namespace tway::testing
