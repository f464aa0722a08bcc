#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generate/problem/items.hpp"
#include "generate/problem/row_solver.hpp"

namespace tway::generating {

/// Fills a row so that it holds many of some combinations. A combination is worth more with each
/// of its items that the row gets, and an item's score is the worth of those that it is in.
class GreedyRow {
 public:
  GreedyRow(const Formula& formula, const Items& items, RowSolver& solver, Random& random)
      : formula_(formula), items_(items), solver_(solver), random_(random) {}

  /// The combinations must stay until the row is filled.
  void aim_at(std::span<const Triple> combinations);
  [[nodiscard]] std::int64_t score(Item item) const { return scores_[item]; }

  /// Sets the unset cells of the constrained and the required factors. Some valid row must have
  /// the cells that are set.
  void fill(std::span<Value> given);

 private:
  static constexpr std::size_t kBlock = 64;

  template <class Visit>
  void for_each_decided(std::span<const Literal> literals, const Visit& visit) const;
  void change_worth(std::uint32_t combination, std::int32_t worth);
  void close(Item item, bool is_held);
  void hold(Cell cell, std::span<Value> row);
  void follow_solver(std::span<Value> row);
  Item best_item();
  std::int64_t outlook(Literal literal);
  void take(Item item, std::span<Value> row);

  const Formula& formula_;
  const Items& items_;
  RowSolver& solver_;
  Random& random_;
  std::span<const Triple> combinations_;
  std::vector<std::int32_t> worth_;
  /// The combinations of item i are members_[starts_[i]] up to members_[starts_[i + 1]].
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> members_;
  /// 0 once an item is held or ruled out.
  std::vector<std::int32_t> scores_;
  std::vector<std::uint8_t> is_closed_;
  /// For each block of items, at least its highest score.
  std::vector<std::int32_t> ceilings_;
  /// How much of the solver's trail is accounted for, and what it had learned by then.
  std::size_t followed_ = 0;
  std::size_t learned_ = 0;
};

}  // namespace tway::generating
