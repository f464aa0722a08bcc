#include "tway/locate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/messages.hpp"
#include "locate/causes/diagnose.hpp"
#include "locate/evidence/checks.hpp"
#include "locate/follow_up/follow_up.hpp"
#include "locate/paper_method.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

using locating::Evidence;
using locating::Row;
using row_sets::RowSet;

constexpr std::size_t kMostRunsInVain = 20;
// About three more causes. Past that or a few passes, masking is the likelier reason.
constexpr std::size_t kFewPasses = 3;
constexpr locating::Bits kStrictMargin = 32 * locating::kBit;

Evidence gather_evidence(const Results& results, const LocateOptions& options,
                         const Context& context) {
  Evidence evidence(results, options, context);
  locating::WorkLimit work(context.stop);
  if (options.score == Score::kExplain) evidence.masking = estimate_masking(evidence, work);
  return evidence;
}

std::vector<Row> follow_up_rows(const Results& results, const std::optional<RowSet>& tests,
                                std::size_t limit, const LocateOptions& options,
                                const Context& context) {
  Evidence evidence = gather_evidence(results, options, context);
  evidence.tests = tests;
  if (evidence.failed.size() == 0) return {};
  const auto& value_counts = results.rows.value_counts;
  if (const auto empty = std::ranges::find(value_counts, 0U);
      empty != value_counts.end() && !tests) {
    throw InputError(fmt::format(
        "no row sets parameter {}, so follow-up rows have no value for it; leave it out or give a "
        "model",
        empty - value_counts.begin() + 1));
  }
  return options.score == Score::kExplain ? locating::plan_follow_up(evidence, limit, context)
                                          : locating::base_choice_rows(evidence, context);
}

SearchEnd run_follow_ups(Results& all, Results& extra, const std::optional<RowSet>& tests,
                         const RunTest& run_test, const LocateOptions& options,
                         const Context& context) {
  std::size_t in_vain = 0;
  while (true) {
    std::vector<Row> rows = follow_up_rows(all, tests, in_vain + 1, options, context);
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

Search search_with(const Results& results, const std::optional<RowSet>& tests,
                   const RunTest& run_test, const LocateOptions& options, const Context& context) {
  Results all = results;
  Search search;
  search.extra.rows.value_counts = results.rows.value_counts;
  try {
    search.end = run_follow_ups(all, search.extra, tests, run_test, options, context);
  } catch (const Interrupted&) {
    search.end = SearchEnd::kInterrupted;
  }
  // Outcomes are dear: they are ranked and returned even after a stop.
  Context to_the_end = context;
  to_the_end.stop = {};
  search.diagnosis = locate(all, options, to_the_end);
  return search;
}

/// Real tests as a set, and the first of them that has each configuration.
struct RealTests {
  RowSet set;
  std::map<Row, RowIndex> first{};
};

RealTests real_tests(std::span<const RowIndex> rows, const Results& results,
                     const LocateOptions& options) {
  locating::check_results(results);
  if (options.score != Score::kExplain) {
    throw InputError(
        fmt::format("only {} can choose among real tests", base::option("score", "explain")));
  }
  RealTests tests{row_sets::no_rows(results.rows.size())};
  for (const RowIndex row : rows) {
    if (row >= results.rows.size())
      throw InputError(fmt::format("the results have no row {}", row + std::size_t{1}));
    row_sets::insert(tests.set, row);
    tests.first.emplace(Row(results.rows[row].begin(), results.rows[row].end()), row);
  }
  return tests;
}

/// Takes the shortest explanation, unless one in which no cause has passed has been tested.
void find_causes(const Evidence& evidence, Diagnosis& diagnosis, const Context& context) {
  const locating::Costs costs(evidence);
  locating::WorkLimit work(context.stop);
  locating::Explanation chosen = explain(evidence, costs, work);
  if (work.exhausted()) {
    context.note(
        fmt::format("there are too many combinations of up to {} values to try them all, "
                    "so a better explanation may exist; a lower strength is searched in full",
                    costs.largest()));
  }
  std::vector<locating::Combination> wider;
  auto strict = explain_strictly(evidence, chosen, work);
  if (strict && row_sets::is_subset(strict->unexplained, chosen.unexplained)) {
    const bool is_tested = confirm_causes(evidence, *strict, context);
    if (strict->cost <= chosen.cost ||
        (is_tested && std::ranges::any_of(strict->causes, &locating::Fit::confirmed))) {
      chosen = std::move(*strict);
    } else if (is_tested && strict->cost <= chosen.cost + kStrictMargin &&
               chosen.passes() <= kFewPasses) {
      wider = std::exchange(chosen, std::move(*strict)).combinations();
    }
  }
  confirm_causes(evidence, chosen, context);
  rank_causes(evidence, std::move(chosen), std::move(wider), diagnosis, context);
}

}  // namespace

bool Cause::is_held_by(std::span<const Value> row) const {
  return std::ranges::equal(values, row, [](const std::vector<Value>& needed, Value cell) {
    return needed.empty() || std::ranges::binary_search(needed, cell);
  });
}

Diagnosis locate(const Results& results, const LocateOptions& options, const Context& context) {
  const Evidence evidence = gather_evidence(results, options, context);
  Diagnosis diagnosis{.failed = evidence.failed.size(),
                      .passed = evidence.passed.size(),
                      .unexplained = evidence.failed.size(),
                      .flaky = evidence.flaky};
  if (diagnosis.failed == 0 || diagnosis.passed == 0) return diagnosis;
  if (options.score == Score::kExplain) {
    find_causes(evidence, diagnosis, context);
  } else {
    locating::rank_closed_sets(evidence, diagnosis, context);
  }
  return diagnosis;
}

Rows suggest_rows(const Results& results, const LocateOptions& options, const Context& context) {
  Rows suggested{.value_counts = results.rows.value_counts};
  for (const Row& row : follow_up_rows(results, {}, options.max_runs, options, context)) {
    if (suggested.size() < options.max_runs) suggested.push_back(row);
  }
  return suggested;
}

Search search_culprits(const Results& results, const RunTest& run_test,
                       const LocateOptions& options, const Context& context) {
  if (!run_test) throw InputError("a search needs a test to run");
  return search_with(results, std::nullopt, run_test, options, context);
}

std::vector<RowIndex> suggest_tests(const Results& results, std::span<const RowIndex> tests,
                                    const LocateOptions& options, const Context& context) {
  const RealTests real = real_tests(tests, results, options);
  std::vector<RowIndex> suggested;
  for (const Row& row : follow_up_rows(results, real.set, options.max_runs, options, context)) {
    suggested.push_back(real.first.at(row));
  }
  return suggested;
}

Search search_among_tests(const Results& results, std::span<const RowIndex> tests,
                          const std::function<Outcome(RowIndex)>& run_test,
                          const LocateOptions& options, const Context& context) {
  if (!run_test) throw InputError("a search needs a test to run");
  const RealTests real = real_tests(tests, results, options);
  const RunTest run_row = [&](std::span<const Value> row) {
    return run_test(real.first.at(Row(row.begin(), row.end())));
  };
  return search_with(results, real.set, run_row, options, context);
}

}  // namespace tway
