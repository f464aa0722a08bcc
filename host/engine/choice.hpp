#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "base/counting.hpp"
#include "tway/rows.hpp"

/// What rows are worth and what they cost, in exact whole numbers.
namespace tway::engine {

/// The sum over the layers of weight times UVCD. Callers keep every possible score below 2^63.
using Score = std::uint64_t;
/// Fixed point, in whatever unit the caller chose. Sums saturate.
using Cost = std::uint64_t;

inline constexpr Cost kNoBudget = std::numeric_limits<Cost>::max();

inline Cost after_paying(Cost budget, Cost cost) {
  return budget == kNoBudget ? budget : budget - cost;
}

struct Offer {
  Score score = 0;
  Cost cost = 0;
  /// Above 0.
  std::uint64_t priority = 1;
};

/// Whether a has strictly more score times priority per cost than b. An offer that scores nothing
/// loses to any other. Those that cost nothing come first, by score times priority.
inline bool gains_more(const Offer& a, const Offer& b) {
  using Wide = __uint128_t;
  if (a.score == 0 || b.score == 0) return a.score > b.score;
  if (a.priority == b.priority) {
    return a.cost == b.cost ? a.score > b.score : Wide{a.score} * b.cost > Wide{b.score} * a.cost;
  }
  const Wide gain_a = Wide{a.score} * a.priority;
  const Wide gain_b = Wide{b.score} * b.priority;
  if (a.cost == b.cost) return gain_a > gain_b;
  // All 192 bits, the high ones first.
  const auto times = [](Wide gain, Cost cost) {
    const Wide low = Wide{static_cast<std::uint64_t>(gain)} * cost;
    return std::pair((gain >> 64) * cost + (low >> 64), static_cast<std::uint64_t>(low));
  };
  return times(gain_a, b.cost) > times(gain_b, a.cost);
}

/// The parameters whose value costs something to change, as rows run one after another. The first
/// value is no switch, and an unset cell runs with the value in force. No detour is cheaper than a
/// direct switch, so a row that does not fit a budget now never will.
struct Switches {
  /// One for each such parameter, as in `in_force`.
  std::vector<Cost> costs{};
  /// Their values in each row of the suite, row after row.
  std::span<const Value> values{};
  std::vector<Value> in_force{};

  [[nodiscard]] bool empty() const { return costs.empty(); }
  [[nodiscard]] std::span<const Value> of(RowIndex row) const {
    return values.subspan(row * costs.size(), costs.size());
  }
  [[nodiscard]] bool is_switch(std::size_t at, Value value) const {
    return value != in_force[at] && value != kUnset && in_force[at] != kUnset;
  }
  /// If the row ran next.
  [[nodiscard]] Cost cost_of(RowIndex row) const {
    Cost cost = 0;
    for (std::size_t at = 0; at < costs.size(); ++at) {
      if (is_switch(at, of(row)[at])) cost = base::saturating_add(cost, costs[at]);
    }
    return cost;
  }
  /// Puts the row's values in force, and says how many were switched.
  std::size_t run(RowIndex row) {
    std::size_t switched = 0;
    for (std::size_t at = 0; at < costs.size(); ++at) {
      const Value value = of(row)[at];
      if (is_switch(at, value)) ++switched;
      if (value != kUnset) in_force[at] = value;
    }
    return switched;
  }
};

}  // namespace tway::engine
