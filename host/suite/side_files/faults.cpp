#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/names.hpp"
#include "base/text.hpp"
#include "suite/columns.hpp"
#include "suite/layout/records.hpp"
#include "suite/side_files/amounts.hpp"
#include "suite/side_files/row_keys.hpp"
#include "tway/errors.hpp"
#include "tway/side_files.hpp"

namespace tway {
namespace {

std::optional<bool> parse_flag(std::string_view cell) {
  if (cell == "0" || cell == "1") return cell == "1";
  const std::string word = text::name_key(cell);
  if (word == "true" || word == "yes" || word == "x") return true;
  if (word == "false" || word == "no") return false;
  const suite::Readings number = suite::read_amount(cell);
  for (const auto& reading : {number.first, number.second}) {
    if (!number.is_duration && (reading == 0U || reading == suite::kAmountScale))
      return reading != 0U;
  }
  return std::nullopt;
}

/// For each row of the suite, its row in the matrix. Rows that the keys do not tell apart keep
/// their order, so that with no key they are matched by position.
std::vector<std::size_t> match_rows(const Table& matrix, const Table& table,
                                    const suite::KeyColumns& columns) {
  if (columns.in_lines.empty() && matrix.size() != table.size()) {
    throw InputError(fmt::format(
        "{}: it has {} under its header, but {} has {}; with no column in common, they must agree",
        matrix.source(), text::count_of(matrix.size(), "row"), table.source(),
        text::with_commas(table.size())));
  }
  suite::RowReader read_matrix(matrix), read_table(table);
  for (const bool loosely : {false, true}) {
    std::multimap<std::string, std::size_t> unused;
    for (std::size_t row = 0; row < matrix.size(); ++row) {
      unused.emplace(suite::row_key(read_matrix(row), columns.in_lines, loosely), row);
    }
    const auto key_of = [&](std::size_t row) {
      return suite::row_key(read_table(row), columns.in_suite, loosely);
    };
    std::vector<std::size_t> rows;
    while (rows.size() < table.size()) {
      const std::string key = key_of(rows.size());
      const auto found = unused.lower_bound(key);
      if (found == unused.end() || found->first != key) break;
      rows.push_back(unused.extract(found).mapped());
    }
    if (rows.size() < table.size() && !loosely) continue;
    for (std::size_t row = 0; row < table.size(); ++row) {
      if (row < rows.size() && !unused.contains(key_of(row))) continue;
      table.layout().fail(table.line(row),
                          fmt::format("{} has too {} rows with {}", matrix.source(),
                                      row < rows.size() ? "many" : "few",
                                      suite::describe_key(table, row, columns.in_suite)));
    }
    return rows;
  }
  return {};
}

/// A first column that labels the rows, under a name that the suite does not use. A column that is
/// mostly 0 and 1 is a fault's, with a slip in it.
bool starts_with_labels(const Table& matrix) {
  if (suite::identifier_columns(matrix, {0}).empty()) return false;
  const auto flags = std::ranges::count_if(
      matrix.column(0), [](const std::string& cell) { return parse_flag(cell).has_value(); });
  return matrix.names().front().empty() || 2 * static_cast<std::size_t>(flags) <= matrix.size();
}

/// The suite's column whose cells are all among those labels, if there is one.
suite::KeyColumns columns_of_labels(const Table& matrix, const Table& table) {
  const text::NameIndex labels(matrix.column(0));
  const std::vector<Column> found = suite::columns_where(
      table, suite::all_columns(table),
      [&](Column, std::string_view cell, bool is_new) { return is_new && labels.find_cell(cell); });
  return found.empty() ? suite::KeyColumns{} : suite::KeyColumns{{0}, {found.front()}};
}

}  // namespace

FaultMatrix read_faults(const Table& matrix, const Table& suite, const Context& context) {
  if (matrix.size() == 0) throw InputError(fmt::format("{}: there are no rows", matrix.source()));
  if (suite.width() == 0) throw InputError(fmt::format("{}: there are no columns", suite.source()));
  const bool has_names = matrix.layout().has_names() && suite.layout().has_names();
  const bool has_labels = starts_with_labels(matrix);
  // Padding and remarks have no 0 or 1. A named column that is all blank is a fault that no row
  // detects.
  const auto is_text = [](Column, std::string_view cell, bool) { return !parse_flag(cell); };
  std::vector<Column> others = suite::columns_where(matrix, suite::all_columns(matrix), is_text);
  std::erase_if(others, [&](Column column) {
    return !matrix.names()[column].empty() &&
           std::ranges::all_of(matrix.column(column), &std::string::empty);
  });
  std::vector<Column> faults = suite::all_columns(matrix);
  std::erase_if(faults, [&](Column column) {
    return std::ranges::binary_search(others, column) || (column == 0 && has_labels) ||
           (has_names && suite::shared_column(matrix, column, suite));
  });
  if (faults.empty()) throw InputError(fmt::format("{}: no column is a fault", matrix.source()));
  suite::KeyColumns keys = has_names ? suite::steady_columns(matrix, suite) : suite::KeyColumns{};
  if (keys.in_lines.empty() && has_labels) keys = columns_of_labels(matrix, suite);
  // A sheet may mark what detects a fault, and leave the rest blank.
  const auto is_no_zero = [](Column, std::string_view cell, bool is_new) {
    return !is_new || parse_flag(cell).value_or(true);
  };
  const bool blank_is_zero = suite::columns_where(matrix, faults, is_no_zero) == faults;

  FaultMatrix result;
  for (const Column column : faults) result.names.push_back(column_name(matrix.layout(), column));
  suite::RowReader read(matrix);
  for (const std::size_t row : match_rows(matrix, suite, keys)) {
    suite::report_reading(context, row + 1, row, matrix.size());
    const auto cells = read(row);
    for (const Column column : faults) {
      const auto detects =
          blank_is_zero && cells[column].empty() ? false : parse_flag(cells[column]);
      if (!detects) {
        matrix.layout().fail(matrix.line(row),
                             fmt::format("the fault {} has {}, where 0 or 1 is expected",
                                         text::quote(column_name(matrix.layout(), column)),
                                         text::quote(cells[column])));
      }
      result.detects.push_back(*detects);
    }
  }
  return result;
}

}  // namespace tway
