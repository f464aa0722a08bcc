#include "generate/arrays/orbits/groups.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "generate/arrays/algebra/field.hpp"

namespace tway::generating {
namespace {

constexpr std::uint32_t kMostCycles = 5;
constexpr std::uint32_t kLongestMultiplier = 6;

/// Turns the levels from `first` on.
std::vector<Permutation> rotations(std::uint32_t levels, std::uint32_t first) {
  Permutation turn = identity_on(levels);
  std::rotate(turn.begin() + first, turn.begin() + first + 1, turn.end());
  return group_of({turn});
}

/// One multiplier for each small group of them, with its order.
std::vector<std::pair<std::uint32_t, std::uint32_t>> multipliers_modulo(std::uint32_t length) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> multipliers{{1, 1}};
  std::set<std::set<std::uint32_t>> groups;
  for (std::uint32_t multiplier = 2; multiplier + 1 < length; ++multiplier) {
    // One that fixes other columns than the first leaves too many short orbits.
    if (std::gcd(multiplier, length) != 1 || std::gcd(multiplier - 1, length) != 1) continue;
    std::set<std::uint32_t> powers{1};
    for (std::uint32_t power = multiplier; power != 1; power = power * multiplier % length) {
      powers.insert(power);
    }
    if (powers.size() <= kLongestMultiplier && groups.insert(powers).second) {
      multipliers.emplace_back(multiplier, powers.size());
    }
  }
  return multipliers;
}

}  // namespace

std::vector<Permutation> ColumnGroup::permutations() const {
  Permutation turn = identity_on(width());
  Permutation stretch = turn;
  for (std::uint32_t column = 0; column < length * cycles; ++column) {
    const std::uint32_t at = column % length;
    turn[column] = static_cast<Value>(column - at + (at + 1) % length);
    stretch[column] = static_cast<Value>(column - at + at * multiplier % length);
  }
  return group_of({turn, stretch});
}

std::vector<ColumnGroup> column_groups(std::uint32_t width) {
  std::vector<ColumnGroup> groups{{.cycles = width}};
  for (std::uint32_t wider = width; wider <= width + 2 + width / 8; ++wider) {
    for (std::uint32_t fixed = 0; fixed < 2; ++fixed) {
      for (std::uint32_t cycles = 1; cycles <= kMostCycles; ++cycles) {
        const std::uint32_t length = (wider - fixed) / cycles;
        if (length < 3 || length * cycles + fixed != wider) continue;
        // More columns are harder, and worth it only for a larger group.
        if (wider > width && (fixed > 0 || (cycles > 2 && wider > width + 1))) continue;
        for (const auto& [multiplier, order] : multipliers_modulo(length)) {
          groups.push_back({length, cycles, fixed, multiplier, length * order});
        }
      }
    }
  }
  return groups;
}

std::vector<Permutation> affine_group(std::uint32_t order, bool shifts) {
  const Field field(order);
  std::vector<Permutation> group;
  for (std::uint32_t factor = 1; factor < order; ++factor) {
    for (std::uint32_t shift = 0; shift < (shifts ? order : 1); ++shift) {
      Permutation& names = group.emplace_back(identity_on(order));
      for (Value& level : names) level = field.add(field.multiply(level, factor), shift);
    }
  }
  return group;
}

std::vector<LevelGroup> level_groups(std::uint32_t levels) {
  std::vector<LevelGroup> groups{
      {rotations(levels, 0), 0}, {rotations(levels, 0), levels}, {rotations(levels, 1), 1}};
  if (levels == 2) {
    groups.push_back({{identity_on(levels)}, 0});
  } else {
    groups.push_back({{identity_on(levels)}, levels});
    if (prime_of(levels) != 0) groups.push_back({affine_group(levels, true), levels});
  }
  return groups;
}

}  // namespace tway::generating
