#include "simulate/localization/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "base/random.hpp"
#include "locate/evidence/combination.hpp"
#include "simulate/localization/tuple_tree.hpp"
#include "tway/errors.hpp"
#include "tway/suite.hpp"

namespace tway::locating {
namespace {

/// Any columns, then any of their combinations that some row holds: a combination that many rows
/// hold, which is easier to locate, is no likelier than a rare one.
Combination draw_fault(const Rows& suite, std::size_t size, Random& random) {
  std::vector<Column> columns(suite.width());
  std::iota(columns.begin(), columns.end(), 0);
  random.shuffle(std::span(columns));
  columns.resize(size);
  std::ranges::sort(columns);
  std::set<Combination> held;
  Combination combination(size);
  for (std::size_t row = 0; row < suite.size(); ++row) {
    for (std::size_t at = 0; at < size; ++at)
      combination[at] = {columns[at], suite[row][columns[at]]};
    held.insert(combination);
  }
  return *std::next(held.begin(), random.below(held.size()));
}

/// `search` takes the first results and the test, and gives its first candidate and its runs.
template <class SearchBy>
Trial plant_and_search(const Rows& first_suite, int size, const LocateOptions& options,
                       const SearchBy& search) {
  check_rows(first_suite, "the first suite");
  if (size < 1 || static_cast<std::size_t>(size) > first_suite.width()) {
    throw InputError(
        fmt::format("a fault of {} values does not fit {} parameters", size, first_suite.width()));
  }
  if (first_suite.empty() || std::ranges::count(first_suite.cells, kUnset) > 0) {
    throw InputError("a trial needs a first suite with rows, and with every cell set");
  }
  // A stream of its own, so that the search's choices cannot mirror the fault.
  Random random(derive_seed(~options.seed, 0));
  const Combination fault = draw_fault(first_suite, size, random);
  const RunTest run_test = [&](std::span<const Value> row) {
    if (!holds(row, fault)) return Outcome::kPass;
    const double chance = static_cast<double>(random.next() >> 11) * 0x1p-53;
    return chance < options.masking ? Outcome::kPass : Outcome::kFail;
  };
  Results first{.rows = first_suite, .outcomes = std::vector<Outcome>(first_suite.size())};
  for (std::size_t row = 0; row < first_suite.size(); ++row) {
    first.outcomes[row] = run_test(first_suite[row]);
  }
  if (std::ranges::count(first.outcomes, Outcome::kFail) == 0) return {};

  const auto [found, extra_runs] = search(first, run_test);
  return {.detected = true, .exact = found == fault, .extra_runs = extra_runs};
}

}  // namespace

Trial run_trial(const Rows& first_suite, int size, const LocateOptions& options,
                const Context& context) {
  return plant_and_search(
      first_suite, size, options, [&](const Results& first, const RunTest& run_test) {
        const Search search = search_culprits(first, run_test, options, context);
        if (search.end == SearchEnd::kInterrupted) throw Interrupted();
        const auto& candidates = search.diagnosis.candidates;
        return std::pair(candidates.empty() ? Combination() : set_cells(candidates.front().values),
                         search.extra.outcomes.size());
      });
}

Trial run_trt_trial(const Rows& first_suite, int size, const LocateOptions& options,
                    const Context& context) {
  return plant_and_search(
      first_suite, size, options, [&](const Results& first, const RunTest& run_test) {
        const Evidence evidence(first, options, context);
        const auto [faulty, extra_runs] = search_tuple_tree(evidence, run_test, context);
        return std::pair(faulty.front(), extra_runs);
      });
}

}  // namespace tway::locating
