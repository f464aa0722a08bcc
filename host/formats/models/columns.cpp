// A table with each parameter's values below its name, as a spreadsheet saves it.

#include <fmt/format.h>

#include <set>
#include <utility>

#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "tway/table.hpp"

namespace tway::model {

void read_columns(ModelBuilder& builder, std::string_view text) {
  ReadOptions options{.header = true, .short_rows = true};
  if (const std::string& separator = builder.options.value_separator; separator != ",") {
    if (separator.size() > 1) builder.fail(0, "a table's separator is one ASCII character");
    options.separator = separator.front();
  }
  const Table table =
      parse_table(std::string(text), builder.model.source, options, builder.context);
  if (table.size() == 0) builder.fail(1, "there are no values below the parameters' names");
  builder.check_totals(1, table.width(), 0);

  for (Column column = 0; column < table.width(); ++column) {
    ModelParameter parameter{table.names()[column], {}};
    std::set<std::string_view> seen;
    const std::vector<std::string> cells = table.column(column);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const std::string_view value = text::trim(cells[row]);
      if (value.empty() || !seen.insert(value).second) continue;
      builder.check_room(table.line(row), parameter.values.size() + 1);
      parameter.values.push_back({std::string(value)});
    }
    if (parameter.name.empty() && parameter.values.empty()) continue;
    if (parameter.name.empty()) {
      builder.fail(table.line(0), fmt::format("column {} has values, but no name", column + 1));
    }
    builder.add_parameter(std::move(parameter), table.line(0) - 1);
  }
}

}  // namespace tway::model
