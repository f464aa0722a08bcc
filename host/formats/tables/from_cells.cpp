// A table from cells in memory. It is kept as CSV, so that it is read and written like any other.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/tables/write_table.hpp"
#include "suite/layout/layout.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

suite::Record append_record(suite::Layout& layout, std::span<const std::string> cells,
                            std::size_t line) {
  const std::size_t begin = layout.text.size();
  if (std::ranges::all_of(cells, &std::string::empty)) layout.text += "\"\"";
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) layout.text += ',';
    suite::append_cell(layout.text, cell);
  }
  const suite::Record record = layout.make_record(begin, layout.text.size(), line);
  if (!text::is_text(layout.view(record))) {
    layout.fail(line, line == 0 ? "a name is not UTF-8 text" : "a cell is not UTF-8 text");
  }
  layout.text += '\n';
  return record;
}

}  // namespace

Table make_table(std::span<const std::string> names, std::span<const std::vector<std::string>> rows,
                 std::string source) {
  const auto layout = std::make_shared<suite::Layout>();
  layout->source = std::move(source);
  if (names.empty()) throw InputError(fmt::format("{}: there are no columns", layout->source));
  layout->check_width(names.size());
  layout->header = append_record(*layout, names, 0);
  for (const std::string& name : names) layout->names.emplace_back(text::trim(name));
  for (const std::vector<std::string>& cells : rows) {
    const std::size_t line = layout->rows.size() + 1;
    if (cells.size() != names.size()) {
      layout->fail(line, fmt::format("this row has {} but the table has {}",
                                     text::count_of(cells.size(), "cell"),
                                     text::count_of(names.size(), "column")));
    }
    layout->add_row(append_record(*layout, cells, line));
  }
  layout->index_names();
  return Table(layout);
}

}  // namespace tway
