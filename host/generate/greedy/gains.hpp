#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "generate/greedy/uncovered.hpp"

namespace tway::generating {

inline bool is_full(const CoverTask& task, std::span<const Value> row) {
  return std::ranges::count(row.first(task.problem.active), kUnset) == 0;
}

/// What each level of a cell would cover. The row's combination in each set is kept as a number, so
/// another level's combination is a fixed stride away from it.
class Gains {
 public:
  Gains(CoverTask& task, Uncovered& uncovered);

  /// By set: the number of the row's combination. The caller sets it for all of `ending_at`.
  std::vector<std::uint64_t> held;

  /// The open sets whose last factor this is, and perhaps some that have closed.
  [[nodiscard]] std::span<const std::uint32_t> ending_at(Column factor) const {
    return ending_at_[factor];
  }
  /// By level: in how many of those sets it is new. `held` must be as for level 0.
  std::span<const std::uint32_t> of_last(Column factor);

  /// By level: in how many sets a cell of a full row would be new.
  std::span<const std::uint32_t> of(std::span<const Value> row, Column factor);

  /// Gives a cell of a full row the valid level that covers most. Among equals it keeps its
  /// level, or takes the one of highest `urgency`. Returns whether it changed.
  bool improve(std::span<Value> row, Column factor, std::span<const std::uint64_t> urgency = {});

  /// Uncovered::cover, for the full row that `held` describes.
  template <class OnNew>
  std::uint64_t cover(const OnNew& on_new) {
    const std::uint64_t count = uncovered_.cover_by([&](auto set) { return held[set]; }, on_new);
    if (uncovered_.open_sets().size() < listed_ - listed_ / 8) list_open_sets();
    return count;
  }

 private:
  struct Member {
    std::uint32_t set;
    std::uint32_t stride = 1;
  };

  void list_open_sets();
  template <class Members>
  void count(const Members& members, Column factor, std::int64_t held_level);

  CoverTask& task_;
  Uncovered& uncovered_;
  /// By factor.
  std::vector<std::vector<Member>> members_;
  std::vector<std::vector<std::uint32_t>> ending_at_;
  std::size_t listed_ = 0;
  std::vector<std::uint32_t> gains_;
};

}  // namespace tway::generating
