#include <fmt/format.h>

#include <vector>

#include "base/text.hpp"
#include "formats/tables/writers.hpp"
#include "suite/layout/records.hpp"

namespace tway::suite {
namespace {

/// A table's cells as they stand in its file, spaces included, with what is known of their types.
class TypedReader {
 public:
  explicit TypedReader(const Table& table)
      : layout_(table.layout()),
        read_values_(table),
        read_padded_(layout_, {layout_.dialect.separator, layout_.dialect.quoting}) {}

  std::span<const TypedCell> operator()(std::size_t row) {
    cells_.assign(layout_.names.size(), {.type = TypedCell::Type::kAbsent});
    if (layout_.has_stored_cells()) {
      for (const StoredCell& cell : layout_.stored_row(row)) {
        cells_[cell.column] = {layout_.view(cell), cell.type};
      }
      return cells_;
    }
    const auto values = read_values_(row);
    const auto padded = layout_.dialect.padded ? read_padded_(row) : values;
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      const bool is_unset = is_absent(values[at]) && !layout_.is_delimited();
      cells_[at].text = is_unset ? "*" : padded[at];
      if (is_absent(values[at]) || (values[at].empty() && layout_.names[at].empty())) continue;
      cells_[at].type = padded[at].size() > values[at].size() ? TypedCell::Type::kPaddedText
                                                              : TypedCell::Type::kText;
    }
    return cells_;
  }

 private:
  const Layout& layout_;
  RowReader read_values_, read_padded_;
  std::vector<TypedCell> cells_;
};

}  // namespace

std::string convert(const Reordering& reordering, OutputFormat format) {
  const auto& [table, order, kept, added] = reordering;
  const bool needs_names = format == OutputFormat::kJson || format == OutputFormat::kMatrix;
  std::vector<std::string> names;
  names.reserve(kept.size() + added.size());
  for (const Column column : kept) {
    names.push_back(needs_names ? column_name(table.layout(), column) : table.names()[column]);
  }
  for (const AddedColumn& column : added) names.push_back(column.name);

  TableWriter writer(format, names);
  TypedReader read(table);
  std::vector<TypedCell> cells;
  std::vector<std::string> added_cells(added.size());
  for (std::size_t place = 0; place < order.size(); ++place) {
    const auto row = read(order[place]);
    cells.clear();
    for (const Column column : kept) {
      cells.push_back(row[column]);
      if (format != OutputFormat::kMatrix || row[column].text.find("${{") == std::string::npos)
        continue;
      table.layout().fail(table.line(order[place]),
                          fmt::format("{} is worked out only in the workflow's own text, so a "
                                      "matrix cannot pass it on; write the value out",
                                      text::quote(row[column].text)));
    }
    for (std::size_t at = 0; at < added.size(); ++at) {
      added_cells[at] = added[at].cell(place);
      cells.push_back({added_cells[at]});
    }
    writer.add_row(cells);
  }
  return writer.finish();
}

}  // namespace tway::suite
