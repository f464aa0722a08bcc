#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "prioritize/cost_meter.hpp"

namespace tway::ordering {

/// The shard of each row of the order, from 1. A shard runs its rows in that order and pays for its
/// own switches. If the order keeps the budget, so do all shards together.
std::vector<std::size_t> deal_order(std::span<const RowIndex> order, std::size_t count,
                                    const CostMeter& unused, engine::Cost budget);

}  // namespace tway::ordering
