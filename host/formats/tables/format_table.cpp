// A table's rows in a new order.

#include <algorithm>

#include "base/files.hpp"
#include "formats/tables/writers.hpp"
#include "suite/columns.hpp"
#include "suite/layout/layout.hpp"
#include "tway/errors.hpp"
#include "tway/table.hpp"

namespace tway {
namespace {

using suite::Layout;
using Added = std::span<const AddedColumn>;

std::vector<Column> kept_columns(const Table& table, Added added) {
  std::vector<Column> kept = suite::all_columns(table);
  if (!added.empty()) {
    std::erase_if(kept, [&](Column column) { return is_annotation(table.names()[column]); });
  }
  return kept;
}

std::string format_index(std::span<const RowIndex> order) {
  std::string index;
  for (const RowIndex row : order) {
    index += std::to_string(row + 1);
    index += '\n';
  }
  return index;
}

}  // namespace

std::string format_table(const Table& table, std::span<const RowIndex> order, OutputFormat format,
                         Added added) {
  if (order.size() > table.size() ||
      std::ranges::any_of(order, [rows = table.size()](RowIndex row) { return row >= rows; }) ||
      std::ranges::any_of(added, [](const AddedColumn& each) { return !each.cell; })) {
    throw InputError("the order or the added columns do not fit the table");
  }
  if (format == OutputFormat::kIndex) return format_index(order);
  const Layout& layout = table.layout();
  const bool has_room =
      layout.untransposed ? layout.has_names() : layout.is_delimited() || layout.is_json();
  const std::vector<Column> kept = kept_columns(table, added);
  const suite::Reordering reordering{table, order, kept, added};
  if (format != OutputFormat::kSame || !(added.empty() || has_room))
    return convert(reordering, format);
  return files::encode(layout.untransposed ? move_columns(reordering) : move_rows(reordering),
                       layout.encoding);
}

}  // namespace tway
