#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/names.hpp"
#include "run/results/match_tests.hpp"
#include "run/results/outcome_column.hpp"
#include "tway/errors.hpp"
#include "tway/results.hpp"

namespace tway {
namespace {

PastRuns runs_of_table(const Table& past, const Suite& suite, const PastRunsOptions& options,
                       const Context& context) {
  std::vector<std::string> names(suite.parameters.size());
  std::ranges::transform(suite.parameters, names.begin(), &Parameter::name);
  const std::vector<Column> columns = running::columns_of(suite.parameters, past);
  PastRuns runs{make_suite(past, columns, options.columns, context),
                running::read_outcome_column(past, options.outcome, true, names).outcomes};
  for (std::size_t at = 0; at < names.size(); ++at) runs.suite.parameters[at].name = names[at];
  return runs;
}

/// The tests that have every parameter as a property. They need not be rows of the suite.
PastRuns runs_by_properties(std::span<const TestCase> tests, const Suite& suite) {
  PastRuns runs{{.parameters = suite.parameters, .rows = {suite.rows.value_counts}}};
  const std::size_t width = suite.parameters.size();
  text::NameIndex columns(false);
  std::vector<text::NameIndex> codes;
  codes.reserve(width);
  for (Column column = 0; column < width; ++column) {
    columns.add(suite.parameters[column].name, column);
    codes.emplace_back(suite.parameters[column].values);
  }
  for (const TestCase& test : tests) {
    std::vector<Value> row(width, kUnset);
    std::vector<bool> is_stated(width);
    for (const auto& [name, value] : test.properties) {
      const auto column = columns.find(name);
      if (!column) continue;
      is_stated[*column] = true;
      row[*column] = codes[*column].find_cell(value).value_or(kUnset);
    }
    if (std::ranges::count(is_stated, false) > 0) continue;
    runs.suite.rows.push_back(row);
    runs.suite.lines.push_back(test.line);
    runs.outcomes.push_back(test.outcome);
  }
  return runs;
}

PastRuns runs_of_report(std::span<const TestCase> tests, const Table& table, const Suite& suite,
                        const Context& context) {
  PastRuns runs = runs_by_properties(tests, suite);
  if (!runs.outcomes.empty() || tests.empty()) return runs;
  std::vector<running::ReportedRow> matched;
  try {
    matched = running::match_tests(table, tests, context);
  } catch (const InputError& error) {
    runs.mismatch = error.what();
  }
  for (std::size_t row = 0; row < matched.size(); ++row) {
    for (const TestCase& run : matched[row].runs) {
      runs.suite.rows.push_back(suite.rows[row]);
      runs.suite.lines.push_back(run.line);
      runs.outcomes.push_back(run.outcome);
    }
  }
  return runs;
}

}  // namespace

PastRuns read_past_runs(const Table& past, const Suite& suite, const PastRunsOptions& options,
                        const Context& context) {
  check_suite(suite);
  return runs_of_table(past, suite, options, context);
}

PastRuns read_past_runs(const std::string& path, const Table& table, const Suite& suite,
                        const PastRunsOptions& options, const Context& context) {
  check_suite(suite);
  if (suite.rows.width() != suite.parameters.size() || suite.rows.size() != table.size()) {
    throw InputError("the suite must have a row for each row of its table");
  }
  const ResultsFile file = read_results_file(path, options.read, context);
  if (const auto* past = std::get_if<Table>(&file)) {
    return runs_of_table(*past, suite, options, context);
  }
  const auto& tests = std::get<std::vector<TestCase>>(file);
  PastRuns runs = runs_of_report(tests, table, suite, context);
  runs.suite.source = files::source_name(path);
  return runs;
}

}  // namespace tway
