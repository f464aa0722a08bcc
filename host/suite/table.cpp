#include "tway/table.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/text.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"

namespace tway {

const std::string& Table::source() const { return layout_->source; }
TableFormat Table::format() const { return layout_->format; }
const std::vector<std::string>& Table::names() const { return layout_->names; }
std::size_t Table::size() const { return layout_->rows.size(); }

std::size_t Table::line(std::size_t row) const {
  layout_->check_row(row);
  return layout_->rows[row].line;
}

std::vector<std::string> Table::row(std::size_t row) const {
  layout_->check_row(row);
  suite::RowReader read(*this);
  const auto cells = read(row);
  return {cells.begin(), cells.end()};
}

std::vector<std::string> Table::column(Column column) const {
  layout_->check_column(column);
  suite::RowReader read(*this);
  std::vector<std::string> cells;
  cells.reserve(size());
  for (std::size_t row = 0; row < size(); ++row) cells.emplace_back(read(row)[column]);
  return cells;
}

std::optional<Column> Table::find_column(std::string_view name) const {
  if (text::trim(name).empty()) return std::nullopt;
  std::vector<Column> alike, exact;
  const auto [first, last] =
      layout_->columns_by_key.equal_range(text::spelling_key(text::trim(name)));
  for (auto entry = first; entry != last; ++entry) {
    (names()[entry->second] == text::trim(name) ? exact : alike).push_back(entry->second);
  }
  const std::vector<Column>& found = exact.empty() ? alike : exact;
  if (found.size() > 1) {
    throw InputError(fmt::format("{}: columns {} and {} are both named {}; rename one", source(),
                                 found[0] + 1, found[1] + 1, text::quote(name)));
  }
  if (found.empty()) return std::nullopt;
  return found.front();
}

Column Table::require_column(std::string_view name_or_position) const {
  if (const auto column = find_column(name_or_position)) return *column;
  const auto position = text::parse_whole(text::trim(name_or_position));
  if (position && *position >= 1 && *position <= width()) return static_cast<Column>(*position - 1);
  const std::string hint = text::did_you_mean(name_or_position, names());
  throw InputError(
      fmt::format("{}: there is no column {}{}", source(), text::quote(name_or_position),
                  hint.empty() ? "; the columns are " + text::quote_list(names(), 12) : hint));
}

}  // namespace tway
