#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "tway/errors.hpp"
#include "tway/table.hpp"

namespace tway::testing {

using Strings = std::vector<std::string>;
/// The header, then the rows.
using Grid = std::vector<Strings>;

/// A context that keeps its notes, one a line.
struct Notes {
  std::string text;
  Context context{.on_note = [this](std::string_view note) { (text += note) += '\n'; }};
};

inline Table table_of(const std::string& text, const ReadOptions& options = {},
                      const Context& context = {}) {
  return parse_table(text, "t", options, context);
}

inline Grid grid_of(const Table& table) {
  Grid grid{table.names()};
  for (std::size_t row = 0; row < table.size(); ++row) grid.push_back(table.row(row));
  return grid;
}

inline std::vector<RowIndex> reversed_rows(const Table& table) {
  std::vector<RowIndex> order(table.size());
  std::iota(order.rbegin(), order.rend(), RowIndex{0});
  return order;
}

/// The message of the error that the action throws.
template <class Kind = InputError>
std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "no error";
}

inline std::string read_error(const std::string& text, const ReadOptions& options = {}) {
  return error_of([&] { table_of(text, options); });
}

}  // namespace tway::testing
