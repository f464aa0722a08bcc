#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/table.hpp"

/// How the lines of another file are matched with the rows of a suite.
namespace tway::suite {

/// The columns by which they are compared, in the one table and in the other.
struct KeyColumns {
  std::vector<Column> in_lines{};
  std::vector<Column> in_suite{};
};

/// The columns that both tables have, but for those that change from one run to the next: costs,
/// outcomes, remarks and annotations. No column among `parameters` counts as such.
KeyColumns steady_columns(const Table& lines, const Table& table,
                          std::span<const Column> parameters = {},
                          std::span<const Column> set_aside = {});

/// Equal for two rows with the same cells. `loosely`, they may be spelled in other ways.
std::string row_key(std::span<const std::string_view> cells, std::span<const Column> columns,
                    bool loosely);

/// Such as `"mac", "pg" in "OS", "DB"`.
std::string describe_key(const Table& table, std::size_t row, std::span<const Column> columns);

}  // namespace tway::suite
