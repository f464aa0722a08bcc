#include <algorithm>
#include <utility>

#include "formats/tables/write_table.hpp"
#include "formats/tables/writers.hpp"
#include "suite/layout/records.hpp"

namespace tway::suite {

std::string move_columns(const Reordering& reordering) {
  const std::span<const RowIndex> order = reordering.order;
  const Layout& lines = *reordering.table.layout().untransposed;
  const std::vector<Column>& places = reordering.table.layout().test_columns;
  const char separator = lines.dialect.separator;
  const auto append_line = [&](std::string& out, const auto& test_cell, const auto& other_cell) {
    for (std::size_t column = 0, place = 0; column < lines.names.size(); ++column) {
      const bool is_test = place < places.size() && places[place] == column;
      place += is_test ? 1 : 0;
      if (is_test && place > order.size()) continue;
      if (column > 0) out += separator;
      out += is_test ? test_cell(place - 1) : other_cell(column);
    }
  };
  const std::string_view text = lines.text;
  std::string out;
  CellSplitter splitter(lines.dialect);
  std::size_t copied = 0;
  for (std::size_t line = 0; line < lines.rows.size(); ++line) {
    const Record& record = lines.rows[line];
    const std::size_t gap = std::exchange(copied, record.end());
    if (line > 0 && !std::ranges::binary_search(reordering.kept, line)) continue;
    out += text.substr(gap, record.begin - gap);
    const auto cells = splitter.raw_cells(lines.view(record));
    const auto cell = [&](std::size_t at) { return at < cells.size() ? cells[at] : ""; };
    append_line(out, [&](std::size_t place) { return cell(places[order[place]]); }, cell);
  }
  const auto quoted = [&](std::string_view plain) {
    std::string cell;
    append_cell(cell, plain, separator);
    return cell;
  };
  for (const AddedColumn& column : reordering.added) {
    out += line_end_of(text);
    append_line(
        out, [&](std::size_t place) { return quoted(column.cell(place)); },
        [&](std::size_t at) { return quoted(at == 0 ? column.name : std::string()); });
  }
  return out.append(text.substr(copied));
}

}  // namespace tway::suite
