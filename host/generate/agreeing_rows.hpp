#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "generate/greedy/open_rows.hpp"
#include "tway/rows.hpp"

namespace tway::generating {

/// Finds the rows that may agree with a partial row, without reading them all. Rows are grouped by
/// the columns that are set everywhere, and a large group has bit vectors for the other columns.
class AgreeingRows {
 public:
  /// All questions, and all rows yet to be added, are made from the rows of `wanted`.
  AgreeingRows(const Rows& rows, const Rows& wanted);

  /// The first row that `accepts` takes, or the number of rows. It is shown every row that agrees
  /// with `wanted` wherever both are set, and perhaps others.
  std::size_t first(std::span<const Value> wanted, const std::function<bool(RowIndex)>& accepts);
  /// Call this before the row that `first` has just found takes the cells of `wanted`.
  void will_merge(std::span<const Value> wanted);
  void add(RowIndex row);

 private:
  struct Bucket {
    std::vector<RowIndex> rows{};
    std::unique_ptr<OpenRows> index{};
  };

  Bucket& bucket_of(std::span<const Value> row);
  std::span<const Value> folded(std::span<const Value> row);

  const Rows& rows_;
  std::vector<Column> always_set_;
  std::vector<Column> others_;
  std::vector<std::size_t> first_line_;
  std::map<std::vector<Value>, Bucket> buckets_;
  Bucket* found_in_ = nullptr;
  std::size_t found_slot_ = 0;
  std::vector<Value> folded_;
};

}  // namespace tway::generating
