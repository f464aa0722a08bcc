#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/messages.hpp"
#include "locate/evidence/checks.hpp"
#include "model/bind.hpp"
#include "model/solver.hpp"
#include "run/parallel.hpp"
#include "run/resume.hpp"
#include "tway/errors.hpp"
#include "tway/run.hpp"
#include "tway/text.hpp"

namespace tway {
namespace {

constexpr std::size_t kMostOutputsKept = 1000;
// So many failures and no pass point to the test itself, which no further row would mend.
constexpr std::size_t kFailuresToBlameTheTest = 8;

void check_run(const Suite& suite, std::span<const RowIndex> order, const RunOptions& options) {
  check_suite(suite);
  locating::check_options(options.locate);
  if (suite.parameters.empty()) throw InputError("the suite does not name its parameters");
  if (options.locate.score != Score::kExplain) throw InputError("a run needs the default score");
  if (options.jobs < 1 || options.jobs > kMaxJobs) {
    throw InputError(fmt::format("{} must be from 1 to {}", base::option("jobs"), kMaxJobs));
  }
  if (!options.names.empty() && options.names.size() != suite.rows.size()) {
    throw InputError(fmt::format("{} rows have {} names", suite.rows.size(), options.names.size()));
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

WholeRows make_whole(const Suite& suite, const RunOptions& options, const Context& context) {
  const Model* model = options.locate.model;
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
        std::ranges::count(options.keep_unset, column) == 0) {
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

class SuiteRunner {
 public:
  SuiteRunner(const Suite& suite, const RunRow& run_row, const RunOptions& options,
              const Context& context)
      : suite_(suite),
        run_row_(run_row),
        options_(options),
        context_(context),
        whole_(make_whole(suite, options, context)) {
    const Model* model = options.locate.model;
    report_.named = {.parameters = model != nullptr ? model->suite_parameters() : suite.parameters,
                     .results = {{whole_.rows.value_counts}},
                     .sources = {suite.source.empty() ? "suite" : suite.source}};
  }

  RunReport run(std::span<const RowIndex> order) {
    choose(order);
    std::vector<RowRun> earlier = resume();
    run_chosen();
    list_results();
    for (RowRun& follow_up : earlier) add_result(std::move(follow_up));
    search();
    return std::move(report_);
  }

 private:
  [[nodiscard]] RowRun row_run(RowIndex test) const {
    const auto row = whole_.rows[test];
    return {{row.begin(), row.end()}, options_.names.empty() ? "" : options_.names[test]};
  }

  [[nodiscard]] bool is_forbidden(RowIndex test) const {
    return std::ranges::binary_search(whole_.forbidden, test);
  }

  void choose(std::span<const RowIndex> order) {
    std::ranges::remove_copy_if(order, std::back_inserter(tests_),
                                [&](RowIndex test) { return is_forbidden(test); });
    if (tests_.size() < order.size()) {
      context_.note(fmt::format("warning: not running {} that the model forbids",
                                text::count_of(order.size() - tests_.size(), "row")));
    }
    for (const RowIndex test : tests_) chosen_.push_back(row_run(test));
  }

  std::vector<RowRun> resume() {
    if (options_.save.empty()) return {};
    std::vector<RowRun> earlier;
    if (const std::optional<Table> saved = read_saved_runs(options_.save, context_)) {
      earlier = locating::resume_runs(chosen_, *saved, report_.named.parameters);
      context_.note(fmt::format("going on from {} in {}; delete it to start afresh",
                                text::count_of(saved->size(), "run"), options_.save));
    }
    saved_.emplace(options_.save, report_.named.parameters, SavedRuns::Keep::kDetails);
    return earlier;
  }

  void record(RowRun& ended, TestRun result) {
    locating::check_outcome(result.outcome);
    ended.run = std::move(result);
    if (saved_) saved_->add(ended.row, ended.run, ended.name);
    if (options_.on_run) options_.on_run(ended, done_, chosen_.size());
    if (ended.run.outcome == Outcome::kPass) {
      ended.run.output = std::string();
    } else if (++outputs_kept_ > kMostOutputsKept) {
      ended.run.output = telling_line(ended.run);
    }
  }

  void run_chosen() {
    std::vector<std::size_t> due;
    for (std::size_t at = 0; at < chosen_.size(); ++at) {
      has_run_.push_back(chosen_[at].is_resumed);
      if (!chosen_[at].is_resumed) due.push_back(at);
    }
    done_ = chosen_.size() - due.size();
    const auto run = [&](std::size_t at, const std::stop_token& stop) {
      return run_row_(chosen_[due[at]].row, tests_[due[at]], stop);
    };
    const auto take = [&](std::size_t at, TestRun result) {
      has_run_[due[at]] = true;
      ++done_;
      record(chosen_[due[at]], std::move(result));
      context_.progress({"running", done_, chosen_.size()});
    };
    try {
      locating::run_in_parallel(due.size(), options_.jobs, run, take, context_.stop);
    } catch (const Interrupted&) {
      report_.end = SearchEnd::kInterrupted;
    }
  }

  void add_result(RowRun ended) {
    report_.named.results.rows.push_back(ended.row);
    report_.named.results.outcomes.push_back(ended.run.outcome);
    report_.runs.push_back(std::move(ended));
  }

  /// The chosen rows that ran, and then the suite's other rows if follow-ups are to come from them.
  void list_results() {
    NamedResults& named = report_.named;
    const auto add_origin = [&](RowIndex test) {
      named.origins.push_back(
          {0, suite_.lines.empty() ? test + std::size_t{1} : suite_.lines[test], test});
    };
    std::vector<bool> is_chosen(suite_.rows.size());
    for (std::size_t at = 0; at < chosen_.size(); ++at) {
      is_chosen[tests_[at]] = true;
      if (has_run_[at]) {
        add_origin(tests_[at]);
        add_result(std::move(chosen_[at]));
      } else {
        report_.not_run.push_back(std::move(chosen_[at]));
      }
    }
    for (RowIndex test = 0; options_.untried && test < is_chosen.size(); ++test) {
      if (is_chosen[test] || is_forbidden(test)) continue;
      named.untried.push_back(named.origins.size());
      add_origin(test);
      named.results.rows.push_back(whole_.rows[test]);
      named.results.outcomes.push_back(Outcome::kNoVerdict);
    }
  }

  Outcome follow_up(RowRun next, std::optional<RowIndex> test) {
    next.is_follow_up = true;
    record(next, run_row_(next.row, test, context_.stop));
    return report_.runs.emplace_back(std::move(next)).run.outcome;
  }

  void search() {
    NamedResults& named = report_.named;
    const bool blames_the_test = report_.count(Outcome::kPass) == 0 &&
                                 report_.count(Outcome::kFail) >= kFailuresToBlameTheTest;
    if (report_.end == SearchEnd::kInterrupted || blames_the_test) {
      Context to_the_end = context_;
      to_the_end.stop = {};
      report_.diagnosis = locate(named.results, options_.locate, to_the_end);
      return;
    }
    const auto run_test = [&](RowIndex row) {
      return follow_up(row_run(named.origins[row].row), named.origins[row].row);
    };
    const auto run_invented = [&](std::span<const Value> row) {
      return follow_up({{row.begin(), row.end()}}, std::nullopt);
    };
    Search found =
        options_.untried
            ? search_among_tests(named.results, named.untried, run_test, options_.locate, context_)
            : search_culprits(named.results, run_invented, options_.locate, context_);
    named.append(found.extra);
    report_.diagnosis = std::move(found.diagnosis);
    report_.end = found.end;
  }

  const Suite& suite_;
  const RunRow& run_row_;
  const RunOptions& options_;
  const Context& context_;
  WholeRows whole_;
  /// For each chosen row: its position in the suite, its run, and whether that has ended.
  std::vector<RowIndex> tests_;
  std::vector<RowRun> chosen_;
  std::vector<bool> has_run_;
  std::size_t done_ = 0;
  std::size_t outputs_kept_ = 0;
  std::optional<SavedRuns> saved_;
  RunReport report_;
};

}  // namespace

std::size_t RunReport::count(Outcome outcome) const {
  return std::ranges::count(runs, outcome, [](const RowRun& each) { return each.run.outcome; });
}

bool RunReport::succeeded() const {
  const auto timed_out = [](const RowRun& each) { return each.run.timed_out; };
  return count(Outcome::kFail) == 0 && std::ranges::none_of(runs, timed_out) && not_run.empty() &&
         (runs.empty() || count(Outcome::kPass) > 0);
}

RunReport run_suite(const Suite& suite, std::span<const RowIndex> order, const RunRow& run_row,
                    const RunOptions& options, const Context& context) {
  if (!run_row) throw InputError("a run needs a test");
  check_run(suite, order, options);
  return SuiteRunner(suite, run_row, options, context).run(order);
}

}  // namespace tway
