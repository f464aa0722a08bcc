#pragma once

#include <cstdint>
#include <vector>

#include "generate/arrays/orbits/orbits.hpp"

namespace tway::generating {

/// Columns in cycles of one length, and some that stay. A multiplier acts within each cycle.
struct ColumnGroup {
  std::uint32_t length = 1;
  std::uint32_t cycles = 1;
  std::uint32_t fixed = 0;
  std::uint32_t multiplier = 1;
  std::uint32_t order = 1;

  [[nodiscard]] std::uint32_t width() const { return length * cycles + fixed; }
  [[nodiscard]] std::vector<Permutation> permutations() const;
};

/// Its array also has a constant row for each of the first `constants` levels.
struct LevelGroup {
  std::vector<Permutation> permutations{};
  std::uint32_t constants = 0;
};

/// Groups on so many columns or a few more.
std::vector<ColumnGroup> column_groups(std::uint32_t width);
std::vector<LevelGroup> level_groups(std::uint32_t levels);

/// The maps x -> ax of a field, with x -> ax + b if `shifts` is set.
std::vector<Permutation> affine_group(std::uint32_t order, bool shifts);

}  // namespace tway::generating
