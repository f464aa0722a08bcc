#include <fmt/format.h>

#include <algorithm>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/json.hpp"
#include "api/jobs/test_input.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "measure/scored_suite.hpp"
#include "run/results/outcome_column.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/results.hpp"
#include "tway/run.hpp"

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

class LocateJob : public BasicJob {
  void declare(Options& options) override {
    options.inputs("RESULTS", "", inputs_,
                   "Suites with an outcome column, or a suite and JUnit reports; after them, -- "
                   "COMMAND ARG...",
                   Option::Kind::kArguments);
    options.input(
        "--result", "COL", result_column_,
        "The column of outcomes or numbers (default: the one with words such as pass and fail)");
    options.repeated("--pass", "A,B", pass_words_,
                     "Further words for a pass in the --result column, such as 0 or green");
    options.repeated("--fail", "A,B", fail_words_, "Further words for a failure there");
    options.whole("-t,--strength", options_.strength, 1, kMaxStrength,
                  "Try every combination of up to N values (default 4)");
    options.choice<Score>(
        "--score", options_.score,
        {{"explain", Score::kExplain},
         {"tarantula", Score::kTarantula},
         {"growth", Score::kGrowth},
         {"ochiai", Score::kOchiai}},
        "explain (default) finds a few minimal causes; the others rank closed sets");
    options.whole("--min-support", options_.min_support, 1, kMaxRows,
                  "The fewest failed rows that a candidate must hold (default 1)");
    declare_text_or_json(options);
    test_.declare(options);
    options.text("--suggest", "FILE", suggest_path_,
                 "Write the rows to run next (.csv, .tsv, .json)");
    model_input_.declare(options);
    table_input_.declare(options);
  }

  JobEnd work() override {
    check_usage();
    model_ = model_input_.read(*this);
    options_.model = model_ ? &*model_ : nullptr;

    read_files();
    const ResultsOptions reading = reading_options();
    if (!test_.has_test()) {
      found_.named = read_results(tables_, reported_, reading, context);
      found_.diagnosis = locate(found_.named.results, options_, context);
    } else if (tables_.size() == 1 && reported_.empty() &&
               !running::has_outcomes(tables_[0], reading)) {
      found_ = run_every_row(reading);
    } else {
      NamedResults known = read_results(tables_, reported_, reading, context);
      found_ = test_.follow_up(*this, std::move(known), tables_[0]);
    }
    const std::string result = wants_json() ? as_json() : as_text();
    summarize();
    if (found_.end == SearchEnd::kInterrupted) return write_partial_result(result);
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
    whole["failed"] = found_.diagnosis.failed;
    whole["passed"] = found_.diagnosis.passed;
    whole["text"] = as_text();
    return dump(whole);
  }

  [[nodiscard]] std::string as_text() const {
    return diagnosis_text(found_.diagnosis, found_.named, options_, context);
  }
  [[nodiscard]] std::string as_json() const {
    return diagnosis_json(found_.diagnosis, found_.named, options_, found_.extra_runs());
  }

  void check_usage() {
    if (!test_.has_test() && (was_given("--save") || was_given("--timeout"))) {
      throw InputError(with_options("--save and --timeout need a command or a function to run"));
    }
    if (!test_.has_test() && suggest_path_.empty() && !output.empty()) {
      warn_unused({"--max-runs", "--untried", "--thorough", "--show-output"},
                  "without --suggest or a command");
    }
    if (options_.score != Score::kExplain) warn_unused({"--thorough"}, "with this --score");
    claims.output("--suggest", suggest_path_);
    test_.prepare(*this);
  }

  void read_files() {
    for (const Argument& given : inputs_) {
      if (const auto* table = std::get_if<Table>(&given)) {
        tables_.push_back(table_input_.read(*this, *table, options_.model));
        continue;
      }
      const std::string& path = text_of(given);
      // Saving only adds to a file, and refuses any that is not its own.
      if (!files::same_file(path, test_.settings.save)) claims.input(path);
      const Reading reading(*this);
      ResultsFile file =
          read_results_file(path, table_input_.read_options(*this, options_.model), context);
      if (auto* table = std::get_if<Table>(&file)) {
        tables_.push_back(std::move(*table));
      } else {
        std::ranges::move(std::get<std::vector<TestCase>>(file), std::back_inserter(reported_));
      }
    }
    if (tables_.size() == 1 && !reported_.empty()) {
      warn_unused({"--result", "--pass", "--fail"}, "where a JUnit report gives the outcomes");
    }
  }

  [[nodiscard]] ResultsOptions reading_options() const {
    ResultsOptions reading{
        .outcome = {"", words_in(pass_words_), words_in(fail_words_), test_.settings.threshold},
        .model = options_.model};
    if (!tables_.empty()) {
      const Table& first = tables_.front();
      reading.columns = table_input_.choice(*this, first, options_.model);
      if (result_column_) reading.outcome.column = name_of(*result_column_, first.names());
    }
    return reading;
  }

  RunReport run_every_row(const ResultsOptions& reading) {
    ColumnChoice choice = reading.columns;
    if (result_column_) choice.ignore.push_back(reading.outcome.column);
    choice.keep_doubtful = true;
    LoadedSuite loaded{.table = tables_[0], .choice = choice};
    loaded.parameters = parameter_columns(loaded.table, choice, context);
    loaded.suite = make_suite(loaded.table, loaded.parameters, choice, context);
    return test_.run(*this, loaded, measure::original_order(loaded.table.size()));
  }

  void summarize() const {
    const Diagnosis& diagnosis = found_.diagnosis;
    note_search_end(found_.end, context);
    const std::size_t rows = found_.named.results.outcomes.size();
    const auto run_now = std::ranges::count(found_.runs, false, &RowRun::is_resumed);
    say(fmt::format("{}{}: {} failed, {} passed, {} gave no evidence.", text::count_of(rows, "row"),
                    test_.has_test() ? fmt::format(", {} of them run now", run_now) : "",
                    text::with_commas(diagnosis.failed), text::with_commas(diagnosis.passed),
                    text::with_commas(rows - diagnosis.failed - diagnosis.passed)));
    if (wants_json() && diagnosis.candidates.empty()) say(why_no_candidate(diagnosis, options_));
  }

  /// The rows to run next, and their number.
  [[nodiscard]] std::pair<std::string, std::size_t> suggested(OutputFormat format) const {
    const NamedResults& named = found_.named;
    if (!test_.settings.untried) {
      const Suite next{named.parameters, suggest_rows(named.results, options_, context)};
      return {format_suite(next, format), next.rows.size()};
    }
    std::vector<RowIndex> rows =
        suggest_tests(named.results, running::tests_to_choose_from(named), options_, context);
    for (RowIndex& row : rows) row = named.origins[row].row;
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
  std::optional<Argument> result_column_;
  std::vector<std::string> pass_words_, fail_words_;
  std::string suggest_path_;
  TestInput test_;
  LocateOptions& options_ = test_.settings.locate;
  ModelInput model_input_;
  TableInput table_input_;
  std::vector<Table> tables_;
  std::vector<TestCase> reported_;
  std::optional<Model> model_;
  RunReport found_;
};

}  // namespace

std::unique_ptr<Job> make_locate_job() { return BasicJob::make<LocateJob>(); }

}  // namespace tway::jobs
