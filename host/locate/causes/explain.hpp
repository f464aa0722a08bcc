#pragma once

#include <cstddef>
#include <vector>

#include "locate/causes/costs.hpp"
#include "locate/evidence/effort.hpp"
#include "locate/evidence/evidence.hpp"

namespace tway::locating {

inline constexpr std::size_t kMaxCauses = 100;

struct Fit {
  Combination combination{};
  /// The failed rows that hold it, and those of them that hold no other cause: never none.
  RowSet failed{};
  RowSet own{};
  std::size_t passed = 0;
  Bits cost = 0;
};

struct Explanation {
  std::vector<Fit> causes{};
  RowSet unexplained{};
  Bits cost = 0;

  [[nodiscard]] std::vector<Combination> combinations() const;
};

/// A cheap set of causes that between them hold as many failed rows as can be explained.
Explanation explain(const Evidence& evidence, const Costs& costs, Effort& effort);

}  // namespace tway::locating
