#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tway/rows.hpp"

namespace tway::ordering {

/// Finds how far a row is from the nearest of a growing list of rows. The distance counts the
/// columns where both are set and differ. The list is stored as bit planes, so that one word
/// operation compares a column of many rows.
class NearestRows {
 public:
  static constexpr std::size_t kWords = 4;
  static constexpr std::size_t kBlockRows = 64 * kWords;
  using Lanes = std::array<std::uint64_t, kWords>;

  /// Every row added or asked about comes from `rows`.
  explicit NearestRows(const Rows& rows);

  [[nodiscard]] std::size_t size() const { return size_; }
  void add(std::span<const Value> row);

  /// What is known of one row: `distance` is to the nearest of the first `compared` in the list.
  struct Search {
    std::uint32_t distance;
    std::uint32_t compared = 0;
  };
  /// Goes on until the whole list is compared or the distance is `enough` or less.
  void resume(std::span<const Value> row, Search& search, std::uint32_t enough);

 private:
  /// Where a column's planes lie in a block: the bits of its value and then, if it has unset
  /// cells, whether it is set.
  struct Planes {
    std::uint32_t first;
    std::uint32_t bits;
    bool has_unset;
  };
  struct Term {
    Planes planes;
    Value value;
  };

  static Lanes differs(const Lanes* block, const Term& term);
  /// The least distance from terms_ to a row of the block, or `bound` if none is below it.
  [[nodiscard]] std::uint32_t nearest_in(std::size_t block, std::uint32_t bound) const;

  std::vector<Planes> columns_;
  std::size_t block_planes_ = 0;
  std::vector<Lanes> planes_;
  std::size_t size_ = 0;
  /// The set cells of the row being asked about.
  std::vector<Term> terms_;
};

}  // namespace tway::ordering
