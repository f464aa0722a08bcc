#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/row_set.hpp"
#include "tway/rows.hpp"

namespace tway::row_sets {

/// For each value of each column: the places in a list of rows that hold it.
class RowsByValue {
 public:
  RowsByValue() = default;
  /// No place holds anything yet.
  RowsByValue(const Rows& rows, std::size_t places) {
    for (const std::size_t count : rows.value_counts) {
      first_set_.push_back(sets_.size());
      sets_.resize(sets_.size() + count, no_rows(places));
    }
  }

  [[nodiscard]] const RowSet& holding(Column column, Value value) const {
    return sets_[first_set_[column] + value];
  }
  /// Puts a row in an empty place, or takes it out of its place.
  void toggle(std::span<const Value> row, std::size_t place) {
    for (Column column = 0; column < row.size(); ++column) {
      if (row[column] != kUnset)
        sets_[first_set_[column] + row[column]][place / 64] ^= bit_of(place);
    }
  }
  void add_64_places() {
    for (RowSet& set : sets_) set.push_back(0);
  }

 private:
  std::vector<std::size_t> first_set_;
  std::vector<RowSet> sets_;
};

}  // namespace tway::row_sets
