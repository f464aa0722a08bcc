#pragma once

#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "generate/arrays/algebra/budget.hpp"
#include "generate/arrays/orbits/orbits.hpp"

namespace tway::generating {

/// Weighted tabu search for starter rows that meet every orbit. An orbit that none meets is a hole.
class StarterSearch {
 public:
  /// From random rows.
  StarterSearch(Orbits orbits, std::size_t starters, std::uint64_t seed);

  /// Returns whether no hole is left. It may be called again.
  bool run(Budget& budget);
  void drop_weakest();

  [[nodiscard]] const Rows& starters() const { return rows_; }
  /// Since the last drop.
  [[nodiscard]] std::size_t fewest_holes() const { return fewest_holes_; }

 private:
  /// A set that a column is in, and the worth of its digit there.
  struct Member {
    std::uint32_t set;
    std::uint32_t worth;
  };
  struct Change {
    std::uint32_t row;
    Column column;
    Value level;
  };
  struct Tally {
    std::uint32_t count = 0;
    std::uint32_t weight = 1;
  };

  void step();
  void list_changes(std::uint32_t hole);
  std::int64_t gain_of(const Change& change);
  void make(const Change& change);
  void force(std::uint32_t hole);
  void enter(std::uint32_t orbit);
  void leave(std::uint32_t orbit);
  std::uint32_t* places_of(std::size_t row) { return &places_[row * orbits_.set_count()]; }

  Orbits orbits_;
  Random random_;
  Rows rows_;
  std::vector<std::vector<Member>> members_;
  /// For each starter and set, the place of its combination in Orbits::orbit_at.
  std::vector<std::uint32_t> places_;
  std::vector<Tally> tallies_;
  std::vector<std::uint32_t> holes_;
  std::vector<std::uint32_t> place_in_holes_;
  std::vector<std::uint64_t> changed_at_;
  std::vector<Change> changes_;
  std::size_t fewest_holes_ = 0;
  std::uint64_t clock_ = 16;
  std::uint64_t work_ = 0;
};

}  // namespace tway::generating
