#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "locate/evidence/checks.hpp"
#include "model/bind.hpp"
#include "model/solver.hpp"
#include "run/runner.hpp"
#include "run/test_command.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

void check_run(const Suite& suite, std::span<const RowIndex> order, const RunOptions& options) {
  check_suite(suite);
  locating::check_options(options.locate);
  if (suite.parameters.empty()) throw InputError("the suite does not name its parameters");
  if (options.jobs < 1 || options.jobs > kMaxJobs) {
    throw InputError(fmt::format("{} must be from 1 to {}", base::option("jobs"), kMaxJobs));
  }
  std::vector<bool> is_chosen(suite.rows.size());
  for (const RowIndex row : order) {
    if (row >= is_chosen.size() || is_chosen[row]) {
      throw InputError("the order must list rows of the suite, each at most once");
    }
    is_chosen[row] = true;
  }
}

/// The suite's rows as they can run: in the model's codes, and with a value in every cell.
struct WholeRows {
  Rows rows{};
  /// In rising order.
  std::vector<RowIndex> forbidden{};
};

WholeRows make_whole(const Suite& suite, const Model* model, std::span<const Column> unused,
                     const Context& context) {
  WholeRows whole{suite.rows};
  std::optional<model::Solver> solver;
  if (model != nullptr) {
    model::BoundSuite bound = model::bind_suite(*model, suite, model::Absent::kRefuse, context);
    if (!bound.included.empty()) {
      model::refuse_included_job(suite, bound.included[0], "run the suite without the model");
    }
    whole = {std::move(bound.rows), std::move(bound.invalid)};
    solver.emplace(*model, context.stop);
  }
  std::vector<Column> to_fill;
  for (Column column = 0; column < whole.rows.width(); ++column) {
    // An expected result that the rules leave open must not be made up.
    const bool is_result = model != nullptr && model->parameters[column].result;
    if (!is_result && whole.rows.value_counts[column] > 0 &&
        std::ranges::count(unused, column) == 0) {
      to_fill.push_back(column);
    }
  }
  for (std::size_t at = 0; at < whole.rows.size(); ++at) {
    const auto row = whole.rows[at];
    if (std::ranges::count(row, kUnset) == 0) continue;
    std::vector<Value> filled(row.begin(), row.end());
    if (solver) {
      solver->complete(filled);
    } else {
      std::ranges::replace(filled, kUnset, Value{0});
    }
    for (const Column column : to_fill) row[column] = filled[column];
  }
  return whole;
}

}  // namespace

RunReport running::run_rows(const Suite& suite, std::span<const RowIndex> order, const Test& test,
                            const RunOptions& options, const Context& context) {
  check_run(suite, order, options);
  const Model* model = options.locate.model;
  const WholeRows whole = make_whole(suite, model, test.unused, context);
  NamedResults known{.parameters = model != nullptr ? model->suite_parameters() : suite.parameters,
                     .results = {{whole.rows.value_counts}},
                     .sources = {suite.source.empty() ? "suite" : suite.source}};
  std::vector<bool> is_open(suite.rows.size(), true);
  for (const RowIndex row : whole.forbidden) is_open[row] = false;
  const auto add = [&](RowIndex row) {
    if (!is_open[row]) return false;
    is_open[row] = false;
    known.origins.push_back(
        {0, suite.lines.empty() ? row + std::size_t{1} : suite.lines[row], row});
    known.results.rows.push_back(whole.rows[row]);
    known.results.outcomes.push_back(Outcome::kNoVerdict);
    return true;
  };
  for (const RowIndex row : order) add(row);
  const std::size_t chosen = known.real_tests = known.origins.size();
  if (chosen == 0 && (!order.empty() || whole.forbidden.size() == suite.rows.size())) {
    throw InputError(
        fmt::format("{}: no chosen row is valid, so nothing would be tested", known.sources[0]));
  }
  if (chosen < order.size()) {
    context.note(fmt::format("not running {} that the model forbids",
                             text::count_of(order.size() - chosen, "row")));
  }
  for (RowIndex row = 0; (options.untried || test.needs_real_rows) && row < is_open.size(); ++row) {
    if (add(row)) known.untried.push_back(known.origins.size() - 1);
  }
  return run_and_follow_up(std::move(known), chosen, test, options, context);
}

RunReport run_suite(const Suite& suite, std::span<const RowIndex> order, const RunRow& run_row,
                    const RunOptions& options, const Context& context) {
  if (!run_row) throw InputError("a run needs a test");
  return running::run_rows(suite, order, {run_row}, options, context);
}

RunReport run_command(const Table& table, const Suite& suite, std::span<const RowIndex> order,
                      const CommandOptions& command, const RunOptions& options,
                      const Context& context) {
  check_run(suite, order, options);
  if (suite.rows.size() != table.size()) {
    throw InputError("the suite must have a row for each row of its table");
  }
  const Model* model = options.locate.model;
  const running::Test test = running::command_test(
      command, table, model != nullptr ? model->suite_parameters() : suite.parameters, model,
      context);
  return running::run_rows(suite, order, test, options, context);
}

}  // namespace tway
