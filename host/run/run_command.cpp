#include <algorithm>
#include <set>
#include <utility>

#include "model/check.hpp"
#include "tway/errors.hpp"
#include "tway/run.hpp"
#include "tway/text.hpp"

namespace tway {
namespace {

bool tells_rows_apart(const Table& table, Column column) {
  std::set<std::string> seen = {""};
  return std::ranges::all_of(table.column(column), [&](const std::string& cell) {
    return seen.emplace(text::trim(cell)).second;
  });
}

/// From an ID, or one of the columns that the command names, or else all of those together.
std::vector<std::string> test_names(const Table& table, std::vector<std::size_t> columns) {
  const std::optional<Column> id = find_id_column(table);
  const auto telling =
      std::ranges::find_if(columns, [&](Column column) { return tells_rows_apart(table, column); });
  if (id) {
    columns = {*id};
  } else if (telling != columns.end()) {
    columns = {*telling};
  }
  std::vector<std::string> names(columns.empty() ? 0 : table.size());
  for (const std::size_t column : columns) {
    const std::vector<std::string> cells = table.column(column);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      names[row] = text::trim(names[row] + ' ' + std::string(text::trim(cells[row])));
    }
  }
  return names;
}

}  // namespace

std::optional<Column> find_id_column(const Table& table) {
  constexpr std::string_view kNames[] = {"id",   "testid",   "nodeid",   "caseid",
                                         "test", "testcase", "testname", "case",
                                         "name", "job",      "key",      "#"};
  for (Column column = 0; column < table.width(); ++column) {
    std::string name = text::name_key(table.names()[column]);
    std::erase_if(name, [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; });
    if (std::ranges::count(kNames, name) > 0 && table.width() > 1 &&
        tells_rows_apart(table, column))
      return column;
  }
  return std::nullopt;
}

RunReport run_command(const Table& table, const Suite& suite, std::span<const RowIndex> order,
                      CommandOptions command, RunOptions options, const Context& context) {
  if (suite.rows.size() != table.size())
    throw InputError("the suite must have a row for each row of its table");
  const Model* model = options.locate.model;
  if (model != nullptr) model::check_model(*model);
  const TestCommand test(std::move(command),
                         model != nullptr ? model->suite_parameters() : suite.parameters,
                         table.names(), context);
  const std::vector<std::size_t> others = test.other_columns_used();
  options.untried = options.untried || !others.empty();
  options.keep_unset = test.parameters_not_passed();
  if (options.names.empty()) options.names = test_names(table, others);
  const RunRow run_row = [&](std::span<const Value> row, std::optional<RowIndex> position,
                             const std::stop_token& stop) {
    return test.run(
        row, position && !others.empty() ? table.row(*position) : std::vector<std::string>(), stop);
  };
  return run_suite(suite, order, run_row, options, context);
}

}  // namespace tway
