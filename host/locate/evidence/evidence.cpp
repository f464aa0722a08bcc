#include "locate/evidence/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/contract.hpp"
#include "base/machine.hpp"
#include "locate/evidence/checks.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"

namespace tway::locating {
namespace {

void check_memory(const Rows& rows, const Context& context) {
  const std::uint64_t values =
      std::accumulate(rows.value_counts.begin(), rows.value_counts.end(), std::uint64_t{0});
  // One index of the failed and passed rows, and one of all rows to find the suite's strength.
  const std::uint64_t bytes = values * (rows.size() / 4 + 3 * sizeof(RowSet));
  // A search comes here once a run, and asking the system costs more than a small index.
  if (context.max_memory == 0 && bytes < (1 << 24)) return;
  const auto widest = std::ranges::max_element(rows.value_counts);
  base::require_memory(
      bytes, "locating",
      fmt::format("parameter {} has the most values, {}: leave out columns that are not parameters",
                  widest - rows.value_counts.begin() + 1, *widest),
      context);
}

bool row_less(std::span<const Value> a, std::span<const Value> b) {
  return std::ranges::lexicographical_compare(a, b);
}

std::vector<std::vector<RowIndex>> find_flaky(const Results& results,
                                              const std::vector<RowIndex>& sorted) {
  std::vector<std::vector<RowIndex>> flaky;
  std::vector<RowIndex> runs;
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    if (results.outcomes[sorted[at]] != Outcome::kNoVerdict) runs.push_back(sorted[at]);
    if (at + 1 < sorted.size() &&
        !row_less(results.rows[sorted[at]], results.rows[sorted[at + 1]])) {
      continue;
    }
    const auto differs = [&](RowIndex run) {
      return results.outcomes[run] != results.outcomes[runs.front()];
    };
    if (std::ranges::any_of(runs, differs)) flaky.push_back(runs);
    runs.clear();
  }
  std::ranges::sort(flaky);
  return flaky;
}

double score_of(Score score, double failed, double passed, double all_failed, double all_passed) {
  if (score == Score::kTarantula) {
    return failed * all_passed / (failed * all_passed + passed * all_failed);
  }
  if (score == Score::kGrowth) {
    return passed == 0 ? std::numeric_limits<double>::infinity()
                       : failed * all_passed / (passed * all_failed);
  }
  return failed / std::sqrt(all_failed * (failed + passed));
}

}  // namespace

IndexedRows::IndexedRows(const Rows& rows, std::vector<RowIndex> members)
    : members_(std::move(members)), by_value_(rows, size()) {
  for (std::size_t bit = 0; bit < size(); ++bit) by_value_.toggle(rows[members_[bit]], bit);
}

std::uint64_t IndexedRows::word_holding(std::span<const Setting> combination,
                                        std::size_t word) const {
  std::uint64_t all = ~std::uint64_t{0};
  std::uint64_t any = 0;
  for (std::size_t at = 0; at < combination.size() && all != 0; ++at) {
    any |= holding(combination[at])[word];
    if (ends_term(combination, at)) all &= std::exchange(any, 0);
  }
  return all;
}

RowSet IndexedRows::holding(std::span<const Setting> combination) const {
  RowSet rows = all();
  for (std::size_t at = 0; at < words(); ++at) rows[at] &= word_holding(combination, at);
  return rows;
}

std::size_t IndexedRows::count_holding(const Combination& combination, std::size_t limit) const {
  if (combination.empty()) return size();
  std::size_t total = 0;
  for (std::size_t at = 0; at < words() && total <= limit; ++at) {
    if (const std::uint64_t word = word_holding(combination, at)) total += count_bits(word);
  }
  return total;
}

Evidence::Evidence(const Results& all_results, const LocateOptions& chosen, const Context& context)
    : results(all_results), options(chosen) {
  check_options(options);
  check_results(results);
  const Rows& rows = results.rows;
  if (options.model != nullptr && options.model->value_counts() != rows.value_counts) {
    throw InputError("the results are not encoded with the model's parameters and values");
  }
  check_memory(rows, context);
  sorted.resize(rows.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::stable_sort(sorted, row_less, [&](RowIndex row) { return rows[row]; });
  flaky = find_flaky(results, sorted);

  std::vector<Outcome> counted = results.outcomes;
  if (options.masking == 0) {
    for (const auto& runs : flaky) {
      for (const RowIndex run : runs) counted[run] = Outcome::kNoVerdict;
    }
  }
  const auto rows_with = [&](Outcome outcome) {
    std::vector<RowIndex> members;
    for (RowIndex row = 0; row < counted.size(); ++row) {
      if (counted[row] == outcome) members.push_back(row);
    }
    return IndexedRows(rows, std::move(members));
  };
  failed = rows_with(Outcome::kFail);
  passed = rows_with(Outcome::kPass);

  for (Column column = 0; column < width(); ++column) {
    if (!offers_choice(column)) continue;
    for (Value value = 0; value < static_cast<Value>(rows.value_counts[column]); ++value) {
      const Setting setting{column, value};
      if (!is_empty(failed.holding(setting))) settings.push_back(setting);
    }
  }
}

bool Evidence::offers_choice(Column column) const {
  const bool is_result = options.model != nullptr && options.model->parameters[column].result;
  return !is_result && results.rows.value_counts[column] > 1;
}

Combination Evidence::choices(Column column) const {
  Combination values;
  for (Value value = 0; value < static_cast<Value>(results.rows.value_counts[column]); ++value) {
    if (options.model == nullptr || !options.model->parameters[column].values[value].negative)
      values.push_back({column, value});
  }
  return values;
}

Combination Evidence::common_settings(const RowSet& failures) const {
  TWAY_ASSERT(!is_empty(failures));
  Combination common = set_cells(failed_row(first_row(failures)));
  std::erase_if(common, [&](Setting setting) {
    return !offers_choice(setting.column) || !is_subset(failures, failed.holding(setting));
  });
  return common;
}

Combination Evidence::shared_values(const RowSet& failures) const {
  Combination shared;
  for (const Term term : terms_of(settings)) {
    const std::size_t before = shared.size();
    std::ranges::copy_if(term, std::back_inserter(shared),
                         [&](Setting held) { return overlap(failures, failed.holding(held)); });
    if (shared.size() - before == results.rows.value_counts[term[0].column] ||
        !is_subset(failures, failed.holding(term))) {
      shared.resize(before);
    }
  }
  return shared;
}

bool Evidence::is_repeated(const RowSet& failures) const {
  bool found = false;
  for_each_bit(failures, [&](std::size_t bit) {
    found = found || runs_of(failed_row(bit)).with_verdict >= runs_to_believe();
  });
  return found;
}

RunCount Evidence::runs_of(std::span<const Value> row) const {
  RunCount runs;
  const auto cells = [&](RowIndex index) { return results.rows[index]; };
  for (auto at = std::ranges::lower_bound(sorted, row, row_less, cells);
       at != sorted.end() && std::ranges::equal(cells(*at), row); ++at) {
    runs.is_real_test = runs.is_real_test || is_test(*at);
    if (is_untried(*at)) continue;
    ++(results.outcomes[*at] == Outcome::kNoVerdict ? runs.without_verdict : runs.with_verdict);
  }
  return runs;
}

Candidate Evidence::candidate(const Combination& combination) const {
  Candidate found{.values = as_row(combination, width()),
                  .failed = failed.count_holding(combination),
                  .passed = passed.count_holding(combination)};
  found.score = score_of(options.score, found.failed, found.passed, failed.size(), passed.size());
  if (options.masking > 0) return found;
  for (const auto& runs : flaky) {
    if (!holds(results.rows[runs.front()], combination)) continue;
    for (const RowIndex run : runs) {
      ++(results.outcomes[run] == Outcome::kFail ? found.failed : found.passed);
    }
  }
  return found;
}

}  // namespace tway::locating
