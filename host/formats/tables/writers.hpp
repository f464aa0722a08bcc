#pragma once

#include <span>
#include <string>

#include "tway/table.hpp"

/// The ways to write a table's rows in a new order, as UTF-8.
namespace tway::suite {

struct Reordering {
  const Table& table;
  std::span<const RowIndex> order;
  /// The table's columns that stay, rising.
  std::span<const Column> kept;
  std::span<const AddedColumn> added;
};

/// The file again, with other rows in its rows' places. What lies around those places stays.
std::string move_rows(const Reordering& reordering);
/// The same for a transposed file, where columns move. Added columns become lines at its end.
std::string move_columns(const Reordering& reordering);
/// A new file in that format.
std::string convert(const Reordering& reordering, OutputFormat format);

}  // namespace tway::suite
