#include "tway/locate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/messages.hpp"
#include "locate/baselines/paper_method.hpp"
#include "locate/causes/diagnose.hpp"
#include "locate/evidence/checks.hpp"
#include "locate/follow_up/follow_up.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

using locating::Evidence;
using locating::Row;
using row_sets::RowSet;

constexpr std::size_t kMostRunsInVain = 20;

std::vector<Row> follow_up_rows(const Evidence& evidence, std::size_t limit,
                                const Context& context) {
  if (evidence.failed.size() == 0) return {};
  const auto& value_counts = evidence.results.rows.value_counts;
  if (const auto empty = std::ranges::find(value_counts, 0U);
      empty != value_counts.end() && !evidence.untried) {
    throw InputError(fmt::format(
        "no row sets parameter {}, so follow-up rows have no value for it; leave it out or give a "
        "model",
        empty - value_counts.begin() + 1));
  }
  return evidence.options.score == Score::kExplain
             ? locating::plan_follow_up(evidence, limit, context)
             : locating::base_choice_rows(evidence, context);
}

SearchEnd run_follow_ups(Results& all, Results& extra, const std::optional<RowSet>& untried,
                         const RunTest& run_test, const LocateOptions& options,
                         const Context& context) {
  std::size_t in_vain = 0;
  while (true) {
    Evidence evidence(all, options, context);
    evidence.untried = untried;
    // Ruling out every smaller combination one by one would take hundreds of runs.
    if (options.score == Score::kExplain && options.masking == 0 &&
        locating::larger_culprit(evidence, context)) {
      return SearchEnd::kMaxRuns;
    }
    std::vector<Row> rows = follow_up_rows(evidence, in_vain + 1, context);
    if (rows.empty()) return SearchEnd::kSettled;
    // The paper runs a whole round. The default plans anew after each row, and turns to another
    // doubt while rows give no verdict.
    if (options.score == Score::kExplain) rows = {rows[in_vain % rows.size()]};
    for (const Row& row : rows) {
      if (extra.outcomes.size() == options.max_runs) return SearchEnd::kMaxRuns;
      if (in_vain == kMostRunsInVain) return SearchEnd::kNoVerdicts;
      if (context.stop.stop_requested()) return SearchEnd::kInterrupted;
      const Outcome outcome = run_test(row);
      locating::check_outcome(outcome);
      for (Results* results : {&all, &extra}) {
        results->rows.push_back(row);
        results->outcomes.push_back(outcome);
      }
      in_vain = outcome == Outcome::kNoVerdict ? in_vain + 1 : 0;
    }
  }
}

Search search_with(const Results& results, const std::optional<RowSet>& untried,
                   const RunTest& run_test, const LocateOptions& options, const Context& context) {
  Results all = results;
  Search search;
  search.extra.rows.value_counts = results.rows.value_counts;
  try {
    search.end = run_follow_ups(all, search.extra, untried, run_test, options, context);
  } catch (const Interrupted&) {
    search.end = SearchEnd::kInterrupted;
  }
  // Outcomes are dear: they are ranked and returned even after a stop.
  Context to_the_end = context;
  to_the_end.stop = {};
  search.diagnosis = locate(all, options, to_the_end);
  for (Cause& cause : search.diagnosis.causes) {
    cause.confirmed = search.end == SearchEnd::kSettled && cause.passed == 0 && !untried;
  }
  return search;
}

RowSet as_row_set(std::span<const RowIndex> untried, const Results& results,
                  const LocateOptions& options) {
  if (options.score != Score::kExplain) {
    throw InputError(
        fmt::format("only {} can choose among real tests", base::option("score", "explain")));
  }
  RowSet set = row_sets::no_rows(results.rows.size());
  for (const RowIndex row : untried) row_sets::insert(set, row);
  return set;
}

}  // namespace

Diagnosis locate(const Results& results, const LocateOptions& options, const Context& context) {
  const Evidence evidence(results, options, context);
  Diagnosis diagnosis{.failed = evidence.failed.size(),
                      .passed = evidence.passed.size(),
                      .unexplained = evidence.failed.size(),
                      .flaky = evidence.flaky};
  if (diagnosis.failed == 0 || diagnosis.passed == 0) return diagnosis;
  if (options.score == Score::kExplain) {
    locating::rank_causes(evidence, diagnosis, context);
    locating::add_narrower_rivals(evidence, diagnosis, context);
    diagnosis.causes = locating::merge_causes(diagnosis, results, options);
  } else {
    locating::rank_closed_sets(evidence, diagnosis, context);
  }
  return diagnosis;
}

Rows suggest_rows(const Results& results, const LocateOptions& options, const Context& context) {
  Rows suggested{.value_counts = results.rows.value_counts};
  for (const Row& row :
       follow_up_rows(Evidence(results, options, context), options.max_runs, context)) {
    if (suggested.size() < options.max_runs) suggested.push_back(row);
  }
  return suggested;
}

Search search_culprits(const Results& results, const RunTest& run_test,
                       const LocateOptions& options, const Context& context) {
  if (!run_test) throw InputError("a search needs a test to run");
  return search_with(results, std::nullopt, run_test, options, context);
}

std::vector<RowIndex> suggest_tests(const Results& results, std::span<const RowIndex> untried,
                                    const LocateOptions& options, const Context& context) {
  Evidence evidence(results, options, context);
  const auto tests = locating::first_tests(results, untried);
  evidence.untried = as_row_set(untried, results, options);
  std::vector<RowIndex> suggested;
  for (const Row& row : follow_up_rows(evidence, options.max_runs, context)) {
    suggested.push_back(tests.at(row));
  }
  return suggested;
}

Search search_among_tests(const Results& results, std::span<const RowIndex> untried,
                          const std::function<Outcome(RowIndex)>& run_test,
                          const LocateOptions& options, const Context& context) {
  if (!run_test) throw InputError("a search needs a test to run");
  locating::check_results(results);
  const auto tests = locating::first_tests(results, untried);
  const RunTest run_row = [&](std::span<const Value> row) {
    return run_test(tests.at(Row(row.begin(), row.end())));
  };
  return search_with(results, as_row_set(untried, results, options), run_row, options, context);
}

}  // namespace tway
