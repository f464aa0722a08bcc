#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/backend.hpp"

namespace tway::cpu {

/// Column sets of which each contains the one before, so that one sort of the rows serves them all.
struct SetChain {
  /// The set of the chain's first `size` columns.
  struct Link {
    std::uint32_t size;
    /// Its place among all sets of the space, layer after layer as `for_each_set` visits them.
    std::uint32_t set;
    engine::Score weight;
  };

  std::vector<Column> columns;
  /// From the smallest set to the largest.
  std::vector<Link> links;
};

/// Puts each set of the layers with a weight into one chain. Full layers take as few chains as
/// the largest has sets.
std::vector<SetChain> chain_sets(const engine::Space& space,
                                 std::span<const engine::Score> weights);

}  // namespace tway::cpu
