// The first two bytes choose the options, and the rest is a table in any format. Besides not
// crashing, a table that is read must come back unchanged when its rows stay where they are, and
// keep its cells as a matrix.

#include <cstdlib>
#include <numeric>
#include <set>

#include "tway/costs.hpp"
#include "tway/errors.hpp"
#include "tway/side_files.hpp"
#include "tway/table.hpp"

namespace {

using namespace tway;

/// Whether the step ran, rather than refusing its input.
template <class Step>
bool attempt(const Step& step) {
  try {
    step();
    return true;
  } catch (const Error&) {
    return false;
  }
}

ReadOptions options_from(unsigned bits, unsigned more) {
  ReadOptions options{.transpose = more % 4 == 1,
                      .short_rows = more / 4 % 4 == 1,
                      .empty_rows = more / 16 % 4 == 1};
  if (more / 64 == 1) options.format = static_cast<TableFormat>(bits % 8);
  if (more / 64 == 2) options.expected_names = {"a", "b"};
  if (bits / 8 % 4 < 2) options.header = bits / 8 % 4 == 1;
  if (bits / 32 < 3) options.separator = " ;\t"[bits / 32];
  return options;
}

/// A matrix leaves out the cells that a row lacks, so its columns may come in another order.
std::multiset<std::string> filled_cells(const Table& table, RowIndex row) {
  const std::vector<std::string> cells = table.row(row);
  std::multiset<std::string> filled(cells.begin(), cells.end());
  filled.erase("");
  return filled;
}

void check_writing(const Table& table, const std::string& text, bool transposed) {
  std::vector<RowIndex> order(table.size());
  std::iota(order.begin(), order.end(), RowIndex{0});
  // A transposed file may get other spaces, and separators where a line was short.
  if (format_table(table, order) != text && !transposed) std::abort();

  std::string json;
  if (attempt([&] { json = format_table(table, order, OutputFormat::kMatrix); })) {
    const Table copy = parse_table(json, "copy");
    if (copy.size() != table.size()) std::abort();
    for (const RowIndex row : order) {
      if (filled_cells(copy, row) != filled_cells(table, row)) std::abort();
    }
  }

  order.resize(order.size() / 2);
  const AddedColumn ranks{"tway_rank", [](std::size_t) { return "1"; }};
  for (const auto format : {OutputFormat::kSame, OutputFormat::kCsv, OutputFormat::kTsv}) {
    format_table(table, order, format, {&ranks, 1});
  }
}

void use(const Table& table, const Context& context) {
  if (table.width() == 0) return;
  attempt([&] {
    read_costs(table, table.width() - 1,
               {.budget = table.names().front(), .default_cost = "median"});
  });
  attempt([&] { read_faults(table, parse_table("ID,a\n1,x\n2,x\n", "suite"), context); });
  attempt([&] {
    const ColumnChoice choice;
    const std::vector<Column> columns = parameter_columns(table, choice, context);
    const Suite encoded = make_suite(table, columns, choice, context);
    RowMatcher matcher(table, columns, encoded, choice, context);
    attempt([&] { matcher.take_done(parse_table("a,b\n1,2\nx,*\n", "done")); });
    matcher.take_first(table);
  });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const ReadOptions options = options_from(data[0], data[1]);
  const std::string text(data + 2, data + size);
  const Context context{.on_note = [](std::string_view) {}};
  attempt([&] { parse_order(text, "order", 100); });
  std::optional<Table> table;
  if (attempt([&] { table = parse_table(text, "table", options, context); })) {
    check_writing(*table, text, options.transpose);
    use(*table, context);
  }
  return 0;
}
