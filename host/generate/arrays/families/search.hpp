#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "base/random.hpp"
#include "base/team.hpp"
#include "generate/arrays/algebra/budget.hpp"
#include "generate/arrays/families/scoring.hpp"

namespace tway::generating {

/// Weighted tabu search for a family that covers every set. It takes an uncovered set, scores all
/// points for each of its columns in each block, and moves the one point that does best.
class FamilySearch {
 public:
  /// An uncovered set.
  struct Gap {
    std::uint32_t face;
    Column column;
  };

  FamilySearch(const VectorSpace& space, const Faces& faces, HashFamily family, std::uint64_t seed,
               Budget& budget);

  /// Returns whether every set is covered. It may be called again.
  bool run(Budget& budget, base::Team& team);

  /// From now on, the best is the best since this call.
  void forget_best();

  /// The family with the fewest gaps so far.
  [[nodiscard]] const HashFamily& best() const { return best_; }
  [[nodiscard]] const std::vector<Gap>& best_gaps() const { return best_gaps_; }
  [[nodiscard]] std::vector<Column> columns_of(Gap gap) const;

 private:
  /// A block, or a block and its twin.
  struct Unit {
    std::uint32_t block;
    bool twins;
  };
  struct Move {
    std::int64_t loss;
    /// Decides ties.
    std::uint64_t lot;
    std::uint32_t unit;
    std::uint32_t choice;
  };
  /// One column's scoring. Those of a step are independent, so threads may share them.
  struct alignas(64) Desk {
    PointCosts costs;
    std::vector<std::vector<Risk>> risks;
    std::vector<std::uint64_t> covers;
    Gap gap{};
    std::uint64_t seed = 0;
    Move best{};
    std::uint64_t work = 0;
  };

  std::uint64_t step(base::Team& team);
  void list_risks(Desk& desk) const;
  void find_move(Desk& desk) const;
  void consider(Desk& desk, std::uint32_t unit, Random& random) const;
  std::uint64_t make(const Desk& desk);
  void add_weight(Gap gap);
  [[nodiscard]] bool covers(Unit unit, std::uint32_t face, Column column) const;
  [[nodiscard]] std::size_t weight_place(Gap gap) const {
    return static_cast<std::uint16_t>(face_keys_[gap.face] + column_keys_[gap.column]);
  }

  const VectorSpace& space_;
  const Faces& faces_;
  HashFamily family_;
  Random random_;
  std::vector<Unit> units_;
  std::vector<Spans> spans_;
  std::vector<Gap> gaps_;
  /// Sets share weights by a hash, the sum of their columns' keys, so that few are kept.
  std::vector<std::uint8_t> weights_;
  std::deque<std::size_t> raised_;
  std::vector<std::uint16_t> column_keys_;
  std::vector<std::uint16_t> face_keys_;
  std::vector<std::uint64_t> moved_at_;
  std::vector<Desk> desks_;
  std::uint64_t clock_ = 16;
  HashFamily best_;
  std::vector<Gap> best_gaps_;
};

}  // namespace tway::generating
