#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/solver.hpp"
#include "tway/rows.hpp"

namespace tway::model {

/// Which combinations of one column set the valid rows earn. A combination's code has the first
/// column's value as its highest digit.
///
/// Sets that follow each other mostly share their head, which is all but the first column. One pass
/// over the rows therefore finds, for each code of the head, the values of several earlier columns
/// that occur with it: one bit each in a word.
class Earned {
 public:
  /// The rows must outlive it.
  Earned(Solver& solver, const Rows& rows, std::vector<std::uint32_t> value_counts);

  /// The other calls are about this set, whose columns rise.
  void look_at(std::span<const Column> columns);

  /// How many combinations the set has, and how many are earned.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] bool has(std::uint64_t code) const;

 private:
  /// Where a column's values lie among the bits.
  struct Place {
    std::size_t word = 0;
    std::uint32_t shift = 0;
  };

  const std::vector<Value>& cells_of(Column column);
  const std::vector<std::uint64_t>& bits_of(std::size_t word);
  void tabulate(std::span<const Column> head, std::size_t word);
  void list(std::span<const Column> columns);

  const Rows& rows_;
  std::vector<std::uint32_t> value_counts_;
  std::vector<RowIndex> ordinary_;
  std::vector<std::vector<RowIndex>> with_negative_in_;
  std::vector<Place> places_;

  /// Of the ordinary rows, by column and by word. Each is made when it is first needed.
  std::vector<std::vector<Value>> cells_;
  std::vector<std::vector<std::uint64_t>> bits_;
  /// Each row's code for the last 0, 1, 2 ... columns of the head, or kUnset.
  std::vector<std::vector<Value>> codes_;
  /// From the last column to the second.
  std::vector<Column> head_;
  std::size_t word_ = SIZE_MAX, head_size_ = 0;
  /// By the head's code, and the bits that all of them have.
  std::vector<std::uint64_t> table_;
  std::uint64_t always_ = 0;

  Column tail_ = 0;
  std::uint64_t size_ = 0;
  /// A set that the table does not suit has its earned codes in a sorted list.
  bool is_listed_ = false;
  std::vector<std::uint64_t> listed_;
};

}  // namespace tway::model
