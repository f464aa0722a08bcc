#include "suite/layout/layout.hpp"

#include <fmt/format.h>

#include <limits>

#include "base/names.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::suite {

Record Layout::make_record(std::size_t begin, std::size_t end, std::size_t line) const {
  constexpr std::size_t kMost = std::numeric_limits<std::uint32_t>::max();
  if (end - begin > kMost || line > kMost) {
    throw ResourceError(
        fmt::format("{}:{}: past the limit of 4 GB a row or 4 billion lines", source, line));
  }
  return {begin, static_cast<std::uint32_t>(end - begin), static_cast<std::uint32_t>(line)};
}

void Layout::add_row(const Record& record) {
  if (rows.size() == kMaxRows) {
    throw ResourceError(
        fmt::format("{}: more than the limit of {}", source, text::count_of(kMaxRows, "row")));
  }
  rows.push_back(record);
  if (has_stored_cells()) stored_starts.push_back(stored_cells.size());
}

void Layout::end_stored_cell(std::size_t begin, Column column, TypedCell::Type type,
                             std::size_t line) {
  stored_cells.push_back({begin, make_record(begin, stored_text.size(), line).size, column, type});
}

void Layout::check_width(std::size_t width) const {
  if (width > kMaxColumns) {
    throw ResourceError(fmt::format("{}: more than the limit of {}", source,
                                    text::count_of(kMaxColumns, "column")));
  }
}

void Layout::index_names() {
  for (Column column = 0; column < names.size(); ++column) {
    if (!has_names()) names[column] = fmt::format("p{}", column + 1);
    columns_by_key.emplace(text::spelling_key(column_name(*this, column)), column);
  }
}

void Layout::check_column(Column column) const {
  if (column >= names.size()) {
    throw InputError(fmt::format("{}: there is no column at position {}, counting from 0, among {}",
                                 source, column, text::count_of(names.size(), "column")));
  }
}

void Layout::check_row(std::size_t row) const {
  if (row >= rows.size()) {
    throw InputError(fmt::format("{}: there is no row at position {}, counting from 0, among {}",
                                 source, row, text::count_of(rows.size(), "row")));
  }
}

void Layout::fail(std::size_t line, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", source, line, cause));
}

std::string column_name(const Layout& layout, Column column) {
  return layout.names[column].empty() ? fmt::format("column {}", column + 1) : layout.names[column];
}

}  // namespace tway::suite
