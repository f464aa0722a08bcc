#include <fmt/format.h>

#include <algorithm>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/json.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "measure/scored_suite.hpp"
#include "tway/errors.hpp"
#include "tway/files.hpp"
#include "tway/limits.hpp"
#include "tway/results.hpp"
#include "tway/run.hpp"
#include "tway/test_command.hpp"
#include "tway/text.hpp"

namespace tway::jobs {
namespace {

std::vector<std::string> words_in(std::span<const std::string> lists) {
  std::vector<std::string> words;
  for (const std::string& list : lists) {
    for (const std::string_view word : text::split(list, ',')) {
      if (text::trim(word).empty()) throw InputError("a word for an outcome is empty");
      words.emplace_back(word);
    }
  }
  return words;
}

NamedRow name_cells(std::span<const Value> row, const std::vector<Parameter>& parameters,
                    const Table& suite, std::span<const std::string> cells) {
  NamedRow named;
  for (Column column = 0; column < cells.size(); ++column) {
    named.emplace_back(suite.names()[column], cells[column]);
  }
  for (Column column = 0; column < row.size(); ++column) {
    if (row[column] == kUnset) continue;
    named.emplace_back(parameters[column].name, parameters[column].values[row[column]]);
  }
  return named;
}

class LocateJob : public BasicJob {
  void declare(Options& options) override {
    options.inputs("RESULTS", "", inputs_,
                   "Suites with an outcome column, or a suite and JUnit reports; after them, -- "
                   "COMMAND ARG...",
                   Option::Kind::kArguments);
    const auto set_command = [this](const Argument& given) {
      if (const auto* own = std::get_if<OwnTest>(&given)) {
        own_test_ = *own;
      } else {
        command_.words.push_back(text_of(given));
      }
    };
    options.add(Option::Kind::kCommand, "--", "COMMAND ARG...", set_command, "");
    options.input("--result", "COL", result_column_,
                  "The outcome column (default: the one with words such as pass and fail)");
    options.repeated("--pass", "A,B", pass_words_,
                     "Further words for a pass in the --result column, such as 0 or green");
    options.repeated("--fail", "A,B", fail_words_, "Further words for a failure there");
    options.whole("-t,--strength", options_.strength, 1, kMaxStrength,
                  "The largest combination sought (default 4)");
    options.choice<Score>(
        "--score", options_.score,
        {{"explain", Score::kExplain},
         {"tarantula", Score::kTarantula},
         {"growth", Score::kGrowth},
         {"ochiai", Score::kOchiai}},
        "explain (default) finds a few minimal causes; the others rank closed sets");
    options.whole("--min-support", options_.min_support, 1, kMaxRows,
                  "The fewest failed rows that a candidate must hold (default 1)");
    options.parsed("--masking", "P", options_.masking, parse_chance,
                   "The chance that a row with the culprit passes anyway (default 0)");
    declare_text_or_json(options);
    options.heading("Follow-up rows, for a CI or for the COMMAND, in which {Name} is a value");
    options.text("--suggest", "FILE", suggest_path_,
                 "Write the rows to run next (.csv, .tsv, .json)");
    options.flag("--untried", only_untried_,
                 "Choose only among the rows of the first file that have not run");
    options.flag("--thorough", options_.thorough,
                 "Spend more runs on whether a cause is too general");
    options.whole("--max-runs", options_.max_runs, 0, kMaxRows,
                  "The most rows to run or suggest (default 1000)");
    options.parsed("--timeout", "TIME", command_.timeout_seconds, parse_duration,
                   "End a run after this long; it then has no verdict");
    options.text("--save", "FILE", save_path_,
                 "Add each outcome to this file as it arrives, and go on from what it holds");
    model_input_.declare(options);
    table_input_.declare(options);
  }

  JobEnd work() override {
    check_usage();
    model_ = model_input_.read(*this);
    options_.model = model_ ? &*model_ : nullptr;
    options_.seed = seed.value_or(0);

    Search& search = search_;
    if (!read()) {
      run_every_row();
    } else if (has_test()) {
      search = run_search();
      named_.append(search.extra);
    } else {
      search.diagnosis = locate(named_.results, options_, context);
    }
    if (search.end != SearchEnd::kInterrupted) {
      search.diagnosis = look_past_effects(search.diagnosis, named_, options_, context);
    }
    const std::string result = wants_json() ? as_json() : as_text();
    summarize(search);
    if (search.end == SearchEnd::kInterrupted) return write_partial_result(result);
    // The rows take standard output if they ask for it.
    if (suggest_path_ == "-" && output == "-") {
      say(text::trim(result));
    } else {
      write_result(result);
    }
    if (!suggest_path_.empty()) suggest();
    return JobEnd::kDone;
  }

  JobPart part(std::string_view name) override {
    if (name == "suggested") {
      return parse_table(suggested(OutputFormat::kJson).first, "suggested", {TableFormat::kJson});
    }
    if (name != "result") return BasicJob::part(name);
    Json whole = Json::parse(as_json());
    whole["failed"] = search_.diagnosis.failed;
    whole["passed"] = search_.diagnosis.passed;
    whole["text"] = as_text();
    return dump(whole);
  }

  [[nodiscard]] bool has_test() const { return own_test_ || !command_.words.empty(); }
  [[nodiscard]] std::string as_text() const {
    return diagnosis_text(search_.diagnosis, named_, options_, context);
  }
  [[nodiscard]] std::string as_json() const {
    return diagnosis_json(search_.diagnosis, named_, options_,
                          named_.results.outcomes.size() - named_.origins.size());
  }

  void check_usage() {
    if (!has_test() && (!save_path_.empty() || command_.timeout_seconds)) {
      throw InputError(with_options("--save and --timeout need a test to run") +
                       (output.empty() ? "" : ": add -- COMMAND ARG... at the end"));
    }
    if (!has_test() && suggest_path_.empty() && !output.empty()) {
      warn_unused({"--max-runs", "--untried", "--thorough"}, "without --suggest or a command");
    }
    if (options_.score != Score::kExplain) warn_unused({"--thorough"}, "with this --score");
    claims.output("--suggest", suggest_path_);
    claims.output("--save", save_path_);
    for (const std::string& word : command_.words) claims.input_if_file(word);
  }

  /// False if there are no outcomes, and the caller's own test can give them.
  bool read() {
    std::optional<Table> saved;
    if (!save_path_.empty()) saved = read_saved_runs(save_path_, context);
    std::vector<TestCase> tests;
    for (const Argument& given : inputs_) {
      if (const auto* table = std::get_if<Table>(&given)) {
        tables_.push_back(table_input_.read(*this, *table, options_.model));
        continue;
      }
      const std::string& path = text_of(given);
      if (saved && files::same_file(path, save_path_)) continue;
      claims.input(path);
      const Reading reading(*this);
      ResultsFile file =
          read_results_file(path, table_input_.read_options(*this, options_.model), context);
      if (auto* table = std::get_if<Table>(&file)) {
        tables_.push_back(std::move(*table));
      } else {
        std::ranges::move(std::get<std::vector<TestCase>>(file), std::back_inserter(tests));
      }
    }
    if (tables_.size() == 1 && !tests.empty()) {
      warn_unused({"--result", "--pass", "--fail"}, "where a JUnit report gives the outcomes");
    }
    if (saved) {
      tables_.push_back(*saved);
      context.note(
          fmt::format("going on from {} in {}", text::count_of(saved->size(), "run"), save_path_));
    }
    ResultsOptions reading{.outcome = {"", words_in(pass_words_), words_in(fail_words_)},
                           .model = options_.model};
    if (!tables_.empty()) {
      const Table& first = tables_.front();
      reading.columns = table_input_.choice(first, options_.model);
      if (result_column_) reading.outcome.column = name_of(*result_column_, first.names());
    }
    try {
      named_ = read_results(tables_, tests, reading, context);
    } catch (const InputError& error) {
      const auto named = error.options();
      const bool lacks_outcomes = std::ranges::count(named, "result", &OptionName::keyword) > 0;
      if (own_test_ && lacks_outcomes && !result_column_ && inputs_.size() == 1) return false;
      throw;
    }
    if (!has_test() && suggest_path_.empty()) return true;
    if (only_untried_ && named_.untried.empty()) {
      context.note(fmt::format("warning: every row of {} has run, so --untried leaves no choice",
                               tables_.front().source()));
    } else if (!only_untried_ && !named_.untried.empty()) {
      context.note(fmt::format("{} has {} not run yet; --untried chooses among those only",
                               tables_.front().source(),
                               text::count_of(named_.untried.size(), "row")));
    }
    return true;
  }

  void run_every_row() {
    const Table& table = tables_.front();
    const Suite suite = make_suite(table, table_input_.choice(table, options_.model), context);
    const std::vector<Parameter> parameters =
        model_ ? model_->suite_parameters() : suite.parameters;
    const auto run_row = [&](std::span<const Value> row, std::optional<RowIndex> position,
                             const std::stop_token& /*stop*/) {
      const auto cells = position ? table.row(*position) : std::vector<std::string>();
      return TestRun{own_test_(name_cells(row, parameters, table, cells))};
    };
    const RunOptions running{.locate = options_, .save = save_path_, .untried = only_untried_};
    RunReport report =
        run_suite(suite, measure::original_order(table.size()), run_row, running, context);
    named_ = std::move(report.named);
    search_ = {.diagnosis = std::move(report.diagnosis), .end = report.end};
  }

  Search run_search() {
    const Table& suite = tables_.front();
    command_.output = !is_heard() ? CommandOutput::kDiscard : CommandOutput::kShow;
    std::optional<TestCommand> command;
    if (!own_test_) {
      command.emplace(command_, named_.parameters,
                      only_untried_ ? suite.names() : std::vector<std::string>(), context);
    }
    std::optional<SavedRuns> saved;
    if (!save_path_.empty()) saved.emplace(save_path_, named_.parameters);
    front_end().commands_start();
    std::size_t runs = 0;
    const auto run_row = [&](std::span<const Value> row, std::span<const std::string> cells) {
      say(fmt::format("Run {}: {}", ++runs, describe_cells(row, named_.parameters)));
      const TestRun run =
          command ? command->run(row, cells, context.stop)
                  : TestRun{own_test_(name_cells(row, named_.parameters, suite, cells))};
      if (saved) saved->add(row, run);
      const char* if_not_passed = run.outcome == Outcome::kFail ? "failed" : "no verdict";
      say(run.outcome == Outcome::kPass ? "  passed"
                                        : fmt::format("  {} ({})", if_not_passed, run.reason));
      return run.outcome;
    };
    if (!only_untried_) {
      const RunTest run_test = [&](std::span<const Value> row) { return run_row(row, {}); };
      return search_culprits(named_.results, run_test, options_, context);
    }
    const auto run_test = [&](RowIndex row) {
      return run_row(named_.results.rows[row], suite.row(named_.origins[row].row));
    };
    return search_among_tests(named_.results, named_.untried, run_test, options_, context);
  }

  void summarize(const Search& search) const {
    const Diagnosis& diagnosis = search.diagnosis;
    note_search_end(search.end, context);
    const std::size_t rows = named_.results.outcomes.size();
    say(fmt::format("{}{}: {} failed, {} passed, {} gave no evidence.", text::count_of(rows, "row"),
                    command_.words.empty()
                        ? ""
                        : fmt::format(", {} of them run now", search.extra.outcomes.size()),
                    text::with_commas(diagnosis.failed), text::with_commas(diagnosis.passed),
                    text::with_commas(rows - diagnosis.failed - diagnosis.passed)));
    if (wants_json() && diagnosis.candidates.empty()) say(why_no_candidate(diagnosis, options_));
  }

  /// The rows to run next, and their number.
  [[nodiscard]] std::pair<std::string, std::size_t> suggested(OutputFormat format) const {
    if (!only_untried_) {
      const Suite next{named_.parameters, suggest_rows(named_.results, options_, context)};
      return {format_suite(next, format), next.rows.size()};
    }
    std::vector<RowIndex> rows = suggest_tests(named_.results, named_.untried, options_, context);
    for (RowIndex& row : rows) row = named_.origins[row].row;
    return {format_table(tables_.front(), rows, format), rows.size()};
  }

  void suggest() const {
    const auto [rows, count] =
        suggested(format_named_by(suggest_path_).value_or(OutputFormat::kCsv));
    files::write_for_reader(suggest_path_, rows);
    say(count == 0 ? "No follow-up row is suggested."
                   : fmt::format("Run the {} suggested, and give their outcomes along "
                                 "with the earlier ones.",
                                 text::count_of(count, "row")));
  }

  std::vector<Argument> inputs_;
  OwnTest own_test_;
  CommandOptions command_;
  std::optional<Argument> result_column_;
  std::vector<std::string> pass_words_, fail_words_;
  std::string suggest_path_;
  std::string save_path_;
  bool only_untried_ = false;
  LocateOptions options_;
  ModelInput model_input_;
  TableInput table_input_;
  std::vector<Table> tables_;
  std::optional<Model> model_;
  NamedResults named_;
  Search search_;
};

}  // namespace

std::unique_ptr<Job> make_locate_job() { return BasicJob::make<LocateJob>(); }

}  // namespace tway::jobs
