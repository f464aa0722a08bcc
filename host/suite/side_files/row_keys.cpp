#include "suite/side_files/row_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "base/text.hpp"
#include "suite/columns.hpp"
#include "suite/roles.hpp"

namespace tway::suite {

KeyColumns steady_columns(const Table& lines, const Table& table,
                          std::span<const Column> parameters, std::span<const Column> set_aside) {
  const std::vector<Role> roles = find_roles(table, all_columns(table));
  const std::optional<Column> id = find_id_column(table);
  KeyColumns steady;
  for (Column column = 0; column < lines.width(); ++column) {
    const auto shared = shared_column(lines, column, table);
    if (!shared) continue;
    const Role role = roles[*shared];
    const bool changes = role == Role::kMeasurement || role == Role::kLog ||
                         role == Role::kOutcome || is_annotation(table.names()[*shared]) ||
                         (shared != id && std::ranges::count(set_aside, *shared) > 0);
    if (changes && !std::ranges::binary_search(parameters, *shared)) continue;
    steady.in_lines.push_back(column);
    steady.in_suite.push_back(*shared);
  }
  return steady;
}

std::string row_key(std::span<const std::string_view> cells, std::span<const Column> columns,
                    bool loosely) {
  std::string key;
  for (const Column column : columns) {
    key += loosely ? text::cell_key(cells[column]) : std::string(cells[column]);
    key += '\0';
  }
  return key;
}

std::string describe_key(const Table& table, std::size_t row, std::span<const Column> columns) {
  const std::vector<std::string> all = table.row(row);
  std::vector<std::string> cells;
  cells.reserve(columns.size());
  for (const Column column : columns) cells.push_back(all[column]);
  return fmt::format("{} in {}", text::quote_list(cells), quote_columns(table, columns));
}

}  // namespace tway::suite
