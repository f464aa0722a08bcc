#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "tway/causes.hpp"
#include "tway/context.hpp"
#include "tway/results.hpp"

/// From a suite or a model to the causes of its failures.
namespace tway {

struct TestRun {
  Outcome outcome = Outcome::kNoVerdict;
  /// Such as "exit code 1" or "timed out".
  std::string reason{};
  /// A time-out is a failure.
  bool timed_out = false;
  double seconds = 0;
  /// What it printed: of much, the start and the end.
  std::string output{};
  /// What a threshold judges, if the run passed otherwise. By default the last one in `output`.
  std::optional<double> number{};
};

/// Tests a row, which is encoded as the model is, if there is one. `test` is its position in the
/// suite, unless it was invented as a follow-up. With several jobs, several threads call it at
/// once. It may throw Interrupted, and should once `stop` is requested.
using RunRow = std::function<TestRun(std::span<const Value> row, std::optional<RowIndex> test,
                                     const std::stop_token& stop)>;

struct RowRun {
  std::vector<Value> row{};
  /// The test's ID, if it has one.
  std::string name{};
  /// The output is kept only of runs that did not pass; after a thousand, only one line of it.
  TestRun run{};
  bool is_follow_up = false;
  /// It comes from the saved file.
  bool is_resumed = false;
};

inline constexpr int kMaxJobs = 1024;

struct RunOptions {
  /// With a model, rows that it forbids are left out, and unset cells get valid values.
  LocateOptions locate{};
  /// How many of the suite's rows run at once. Follow-up rows depend on each other, and run in
  /// turn.
  int jobs = 1;
  /// A file to add each outcome to, and to go on from. One that would make a run pass without
  /// running anything is an InputError, unless its numbers meet another threshold.
  std::string save{};
  /// Choose follow-up rows only among the suite's other rows.
  bool untried = false;
  Threshold threshold{};
  /// Called as each run ends, by one thread at a time. `done` and `total` count the chosen rows.
  std::function<void(const RowRun&, std::size_t done, std::size_t total)> on_run{};
};

struct RunReport {
  /// The chosen rows in their order, and then the follow-up rows.
  std::vector<RowRun> runs{};
  /// Chosen rows that a stop kept from running.
  std::vector<RowRun> not_run{};
  /// What the diagnosis refers to.
  NamedResults named{};
  Diagnosis diagnosis{};
  SearchEnd end = SearchEnd::kSettled;

  [[nodiscard]] std::size_t count(Outcome outcome) const;
  /// The follow-up rows that ran in this call.
  [[nodiscard]] std::size_t extra_runs() const;
  /// No run failed, none is missing, and not all were skipped.
  [[nodiscard]] bool succeeded() const;
};

/// Runs the rows of `order`, such as `prioritize` gives, and then searches for the causes of what
/// failed. An unset cell gets a value. No result depends on the number of jobs.
RunReport run_suite(const Suite& suite, std::span<const RowIndex> order, const RunRow& run_row,
                    const RunOptions& options = {}, const Context& context = {});

struct CommandOptions {
  /// A program and its arguments, which run with no shell and no input. `{Name}` stands for that
  /// column's value, and so does `{Name?}`, which leaves its whole word out where the value is
  /// empty. Exit code 0 is a pass, 125 is no verdict, and anything else is a failure.
  std::vector<std::string> words{};
  std::optional<double> timeout_seconds{};
};

/// The same with a command, which may name any column of the suite's table. If it names one that is
/// no parameter, follow-up rows are real tests. Those columns, or an ID column, give the names.
RunReport run_command(const Table& table, const Suite& suite, std::span<const RowIndex> order,
                      const CommandOptions& command, const RunOptions& options = {},
                      const Context& context = {});

/// Generates a suite of that strength, or the model's, from `options.locate.seed`, orders it, and
/// runs all of it.
RunReport run_model(const Model& model, std::optional<int> strength, const RunRow& run_row,
                    RunOptions options = {}, const Context& context = {});

/// Each cause with a line of output and a rule that excludes it, what else failed, and the counts.
std::string run_text(const RunReport& report, const RunOptions& options = {},
                     const Context& context = {});
/// That of diagnosis_json, with the counts added.
std::string run_json(const RunReport& report, const RunOptions& options = {});
/// JUnit XML with a test for each chosen row, and its values as properties.
std::string run_junit(const RunReport& report);

}  // namespace tway
