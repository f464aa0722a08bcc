#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "tway/table.hpp"

namespace tway::suite {

/// Never for a value that the model lists for that parameter.
bool is_unset(std::string_view cell, std::string_view parameter, const ColumnChoice& choice);

/// Those of `columns` in which `accept` holds for every cell. It is told whether the cell is the
/// first of its kind in the column. Most columns fail within a few rows, and the pass ends with the
/// last of them.
std::vector<Column> columns_where(
    const Table& table, std::vector<Column> columns,
    const std::function<bool(Column, std::string_view cell, bool is_new)>& accept);

/// Those of `columns` in which no cell is empty and none repeats.
std::vector<Column> identifier_columns(const Table& table, std::vector<Column> columns);

std::vector<Column> all_columns(const Table& table);

/// The column of `table` that has the name of a column of `other`. Two unnamed first columns are
/// the same pandas index.
std::optional<Column> shared_column(const Table& other, Column column, const Table& table);

/// For messages.
std::string quote_columns(const Table& table, std::span<const Column> columns);

}  // namespace tway::suite
