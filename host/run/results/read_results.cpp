#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "model/bind.hpp"
#include "model/check.hpp"
#include "model/solver.hpp"
#include "run/results/figures.hpp"
#include "run/results/match_tests.hpp"
#include "run/results/outcome_column.hpp"
#include "run/results/saved_runs.hpp"
#include "suite/merge_values.hpp"
#include "suite/outcomes.hpp"
#include "tway/errors.hpp"
#include "tway/results.hpp"

namespace tway {
namespace {

void append_suite(NamedResults& named, Suite suite) {
  Rows& rows = named.results.rows;
  if (named.parameters.empty()) {
    named.parameters = std::move(suite.parameters);
    rows = std::move(suite.rows);
    return;
  }
  for (Column column = 0; column < rows.width(); ++column) {
    Parameter& merged = named.parameters[column];
    const auto translation = suite::merge_values(merged, suite.parameters[column].values);
    rows.value_counts[column] = merged.values.size();
    for (std::size_t row = 0; row < suite.rows.size(); ++row) {
      Value& cell = suite.rows[row][column];
      if (cell != kUnset) cell = translation[cell];
    }
  }
  rows.push_back(suite.rows.cells);
}

/// Adds one table after another.
class ResultsReader {
 public:
  ResultsReader(const ResultsOptions& options, const Context& context)
      : options_(options),
        context_(context),
        not_outcomes_(running::names_with_another_use(options)) {
    named_.has_threshold = options.outcome.threshold.is_set();
    if (options.model == nullptr) return;
    model::check_model(*options.model);
    named_.parameters = options.model->suite_parameters();
    named_.results.rows.value_counts = options.model->value_counts();
  }

  void add_table(const Table& table) {
    auto [column, outcomes, details, untried, has_threshold] =
        running::read_outcome_column(table, options_.outcome, is_first(), not_outcomes_);
    Suite suite = encode(table, column, "the outcome");
    if (is_first()) named_.untried = std::move(untried);
    for (RowIndex row = 0; row < table.size(); ++row) {
      named_.origins.push_back({named_.sources.size(), table.line(row), row});
    }
    named_.has_threshold = named_.has_threshold || has_threshold;
    std::ranges::move(details, std::back_inserter(named_.details));
    append(std::move(suite), std::move(outcomes));
  }

  void add_suite_with(const Table& table, std::span<const TestCase> tests) {
    const auto reported = running::match_tests(table, tests, context_);
    Suite suite = encode(table, find_name_column(table, tests), "the tests' names");
    const Rows once = std::exchange(suite.rows, {suite.rows.value_counts});
    suite.lines.clear();
    std::vector<Outcome> outcomes;
    std::vector<std::string> reports;
    const auto add = [&](NamedResults::Origin origin, Outcome outcome,
                         NamedResults::Detail detail) {
      suite.rows.push_back(once[origin.row]);
      suite.lines.push_back(table.line(origin.row));
      outcomes.push_back(outcome);
      named_.origins.push_back(origin);
      named_.details.push_back(std::move(detail));
    };
    for (RowIndex row = 0; row < table.size(); ++row) {
      if (reported[row].runs.empty()) {
        named_.untried.push_back(outcomes.size());
        add({0, table.line(row), row}, Outcome::kNoVerdict, {});
      }
      for (const TestCase& test : reported[row].runs) {
        const std::size_t report = std::ranges::find(reports, test.source) - reports.begin();
        if (report == reports.size()) reports.push_back(test.source);
        const Threshold& threshold = options_.outcome.threshold;
        const bool is_judged = threshold.is_set() && test.outcome == Outcome::kPass;
        const std::optional<double> number = is_judged ? test.seconds : std::nullopt;
        if (is_judged && !number) {
          throw InputError(
              fmt::format("{}:{}: this test has no time to judge", test.source, test.line));
        }
        add({1 + report, test.line, row}, number ? threshold.judge(*number) : test.outcome,
            {suite::is_time_out(test.message), number, test.message});
      }
    }
    append(std::move(suite), std::move(outcomes));
    named_.sources.insert(named_.sources.end(), reports.begin(), reports.end());
  }

  NamedResults finish() { return std::move(named_); }

 private:
  [[nodiscard]] bool is_first() const { return named_.sources.empty(); }

  /// The parameter columns, of which `other` is none: it has that `use`.
  Suite encode(const Table& table, std::optional<Column> other, std::string_view use) {
    ColumnChoice choice = options_.columns;
    if (options_.model != nullptr) use_model(choice, *options_.model);
    if (!is_first()) choice.columns = choice.ignore = {};
    std::ranges::copy(running::saved_detail_columns(table), std::back_inserter(choice.set_aside));
    if (other) choice.set_aside.push_back(*other);
    // Without it, a table with no header is as wide as the model, and takes its names.
    if (other && options_.model != nullptr && table.find_column(table.names()[*other]) == other) {
      choice.ignore.push_back(table.names()[*other]);
    }
    const std::vector<Column> columns = is_first() || options_.model != nullptr
                                            ? parameter_columns(table, choice, context_)
                                            : running::columns_of(named_.parameters, table);
    if (other && std::ranges::count(columns, *other) > 0) {
      throw InputError(fmt::format("{}: the column {} cannot be both a parameter and {}",
                                   table.source(), text::quote(table.names()[*other]), use));
    }
    return make_suite(table, columns, choice, context_);
  }

  void append(Suite suite, std::vector<Outcome> outcomes) {
    const std::string source = suite.source;
    if (options_.model != nullptr) {
      append_bound(suite, outcomes);
    } else {
      append_suite(named_, std::move(suite));
    }
    std::ranges::copy(outcomes, std::back_inserter(named_.results.outcomes));
    if (is_first()) named_.real_tests = outcomes.size();
    named_.sources.push_back(source);
    for (const Parameter& parameter : named_.parameters) not_outcomes_.push_back(parameter.name);
  }

  void append_bound(const Suite& suite, std::vector<Outcome>& outcomes) {
    const Model& model = *options_.model;
    const model::BoundSuite bound =
        model::bind_suite(model, suite, model::Absent::kRefuse, context_);
    if (!bound.included.empty()) {
      model::refuse_included_job(suite, bound.included[0], "locate without the model");
    }
    named_.results.rows.push_back(bound.rows.cells);
    if (bound.invalid.empty()) return;
    for (const RowIndex row : bound.invalid) outcomes[row] = Outcome::kNoVerdict;
    std::erase_if(named_.untried, [&](RowIndex row) {
      return is_first() && std::ranges::binary_search(bound.invalid, row);
    });
    const RowIndex first = bound.invalid.front();
    context_.note(fmt::format("{}: {} that the model forbids left out; line {} {}", suite.source,
                              text::count_of(bound.invalid.size(), "row"), suite.lines[first],
                              model::Solver(model, context_.stop).why_invalid(bound.rows[first])));
  }

  const ResultsOptions& options_;
  const Context& context_;
  NamedResults named_;
  std::vector<std::string> not_outcomes_;
};

}  // namespace

ResultsFile read_results_file(const std::string& path, const ReadOptions& options,
                              const Context& context) {
  if (is_junit_file(path)) return read_junit(path, context);
  if (!files::is_stream(path)) return read_table(path, options, context);
  // A pipe can be read only once.
  std::string bytes =
      files::read_bytes(path, std::max(host_memory(context) / 3, files::kMaxTextBytes));
  if (is_junit(bytes)) return parse_junit(std::move(bytes), files::source_name(path));
  return parse_table(std::move(bytes), files::source_name(path), options, context);
}

NamedResults read_results(std::span<const Table> tables, std::span<const TestCase> tests,
                          const ResultsOptions& options, const Context& context) {
  if (tables.empty()) {
    throw InputError(tests.empty() ? "there are no results"
                                   : "a JUnit report does not say what each test's values are; "
                                     "give the suite too, with a column of the tests' names");
  }
  running::check_threshold(options.outcome.threshold);
  ResultsReader reader(options, context);
  if (!tests.empty()) reader.add_suite_with(tables.front(), tests);
  for (const Table& table : tables.subspan(tests.empty() ? 0 : 1)) reader.add_table(table);
  return reader.finish();
}

}  // namespace tway
