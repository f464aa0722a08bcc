#pragma once

#include <cstddef>
#include <vector>

#include "locate/causes/explain.hpp"

namespace tway::locating {

struct Suspect {
  Combination combination{};
  std::size_t passed = 0;
  Bits cost = 0;
};

/// The cause, and then, cheapest first, the combinations that hold all of its own failures and that
/// passing rows have not ruled out. Where those of one size run to thousands, it takes a sample.
std::vector<Suspect> find_suspects(const Evidence& evidence, const Costs& costs, const Fit& cause,
                                   WorkLimit& work);

}  // namespace tway::locating
