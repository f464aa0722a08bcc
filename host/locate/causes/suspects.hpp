#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "locate/causes/explain.hpp"

namespace tway::locating {

struct Suspect {
  Combination combination{};
  std::size_t passed = 0;
  Bits cost = 0;
  /// In proportion to its chance of being the culprit; at least 1.
  std::int64_t weight = 1;
};

/// The cause, and then, cheapest first, the combinations that hold all of its own failures and that
/// passing rows have not ruled out. Where those of one size run to thousands, a sample stands for
/// them and carries their weight.
std::vector<Suspect> find_suspects(const Evidence& evidence, const Costs& costs, const Fit& cause,
                                   WorkLimit& work);

}  // namespace tway::locating
