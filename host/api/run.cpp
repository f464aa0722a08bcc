#include "tway/run.hpp"

#include <algorithm>
#include <utility>

#include "api/run.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/model.hpp"
#include "tway/prioritize.hpp"

namespace tway {
namespace {

/// A job of a workflow that lacks a setting sees it as empty.
void make_unset_cells_empty(Suite& suite) {
  for (std::size_t at = 0; at < suite.rows.cells.size(); ++at) {
    if (suite.rows.cells[at] != kUnset) continue;
    const Column column = at % suite.rows.width();
    std::vector<std::string>& values = suite.parameters[column].values;
    suite.rows.cells[at] = std::ranges::find(values, "") - values.begin();
    if (suite.rows.cells[at] == values.size()) values.emplace_back();
    if (auto& json = suite.parameters[column].json; !json.empty()) json.resize(values.size());
    suite.rows.value_counts[column] = values.size();
  }
}

Table table_of(const Suite& suite) {
  std::vector<std::string> names(suite.parameters.size());
  std::ranges::transform(suite.parameters, names.begin(), &Parameter::name);
  std::vector<std::vector<std::string>> rows(suite.rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (Column column = 0; column < names.size(); ++column) {
      const Value cell = suite.rows[row][column];
      rows[row].push_back(cell == kUnset ? "?" : suite.parameters[column].values[cell]);
    }
  }
  return make_table(names, rows, suite.source);
}

}  // namespace

SuiteToRun generate_to_run(const Model& model, GenerateOptions options, const Context& context) {
  options.extend = {.rows = model.test_set, .source = model.source, .lines = model.test_set_lines};
  Generated made = generate(model, options, context);
  if (made.interrupted) throw Interrupted();
  Suite suite = with_included_jobs(model, std::move(made.rows));
  suite.strength = made.strength;
  suite.source = "generated suite";
  const bool fits_model = model.included_jobs.empty();
  if (!fits_model) make_unset_cells_empty(suite);
  Table table = table_of(suite);
  return {std::move(table), std::move(suite), fits_model};
}

RunReport run_model(const Model& model, std::optional<int> strength, const RunRow& run_row,
                    RunOptions options, const Context& context) {
  const SuiteToRun made =
      generate_to_run(model, {.strength = strength, .seed = options.locate.seed}, context);
  if (!made.fits_model) {
    throw InputError(
        "included jobs have values that the model lacks; use with_included_jobs and run_suite");
  }
  options.locate.model = &model;
  PrioritizeOptions how;
  how.model = &model;
  const Ordering ordering = prioritize(made.suite, how, context);
  if (ordering.interrupted) throw Interrupted();
  return run_suite(made.suite, ordering.order, run_row, options, context);
}

}  // namespace tway
