#include "locate/paper_method.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "locate/evidence/validity.hpp"
#include "locate/evidence/work_limit.hpp"

namespace tway::locating {
namespace {

/// The prefix-preserving closure extension of Uno's LCM, on row sets. It meets each closed set
/// once, and no other set, where FP-growth would list all frequent sets and then filter them.
class ClosedSetMiner {
 public:
  using Visit = std::function<void(const Combination&, std::size_t)>;

  ClosedSetMiner(const Evidence& evidence, const Visit& visit, const Context& context)
      : evidence_(evidence), visit_(visit), work_(context.stop) {}

  void run() {
    const RowSet all = evidence_.failed.all();
    if (count(all) >= evidence_.options.min_support)
      descend(evidence_.common_settings(all), all, 0);
  }

 private:
  void descend(const Combination& closed, const RowSet& holders, std::size_t first) {
    const auto largest = static_cast<std::size_t>(evidence_.options.strength);
    if (closed.size() > largest) return;
    if (!closed.empty()) visit_(closed, count(holders));
    if (closed.size() == largest) return;
    RowSet narrowed;
    for (std::size_t at = first; at < evidence_.settings.size(); ++at) {
      const Setting added = evidence_.settings[at];
      if (std::ranges::binary_search(closed, added)) continue;
      intersect(holders, evidence_.failed.holding(added), narrowed);
      spend(holders.size());
      if (count(narrowed) < evidence_.options.min_support) continue;
      spend(evidence_.passed.words() + 8 * evidence_.width());
      const Combination closure = evidence_.common_settings(narrowed);
      const auto count_before = [&](const Combination& set) {
        return std::ranges::lower_bound(set, added) - set.begin();
      };
      if (count_before(closure) == count_before(closed)) descend(closure, narrowed, at + 1);
    }
  }

  void spend(std::uint64_t words) {
    if (work_.spend(words)) return;
    throw ResourceError(fmt::format(
        "the failed rows have too many closed sets of up to {} values; lower the strength, raise "
        "the minimum support or use the default score",
        evidence_.options.strength));
  }

  const Evidence& evidence_;
  const Visit& visit_;
  WorkLimit work_;
};

struct RankedSet {
  Combination combination;
  std::uint64_t failed = 0;
  std::uint64_t passed = 0;
};

/// Exact. Tarantula and the growth rate both rise with failed / passed, and so rank alike; Ochiai
/// rises with failed^2 / (failed + passed).
std::strong_ordering compare_scores(Score score, const RankedSet& a, const RankedSet& b) {
  if (score != Score::kOchiai) return a.failed * b.passed <=> b.failed * a.passed;
  return __uint128_t{a.failed} * a.failed * (b.failed + b.passed) <=>
         __uint128_t{b.failed} * b.failed * (a.failed + a.passed);
}

std::vector<RankedSet> best_closed_sets(const Evidence& evidence, std::size_t limit,
                                        const Context& context) {
  const auto is_better = [&](const RankedSet& a, const RankedSet& b) {
    if (const auto order = compare_scores(evidence.options.score, a, b); order != 0)
      return order > 0;
    if (a.failed != b.failed) return a.failed > b.failed;
    if (a.combination.size() != b.combination.size()) {
      return a.combination.size() < b.combination.size();
    }
    return a.combination < b.combination;
  };
  std::vector<RankedSet> best;
  const auto keep_if_good = [&](const Combination& closed, std::size_t support) {
    best.push_back({closed, support, evidence.passed.count_holding(closed)});
    std::ranges::push_heap(best, is_better);
    if (best.size() <= limit) return;
    std::ranges::pop_heap(best, is_better);
    best.pop_back();
  };
  for_each_closed_set(evidence, keep_if_good, context);
  std::ranges::sort_heap(best, is_better);
  return best;
}

/// Definition 9, less the rows that are invalid (Definition 6) or have run. Stops at `limit`.
std::vector<Row> untried_neighbours(const Evidence& evidence, Validity& validity,
                                    std::span<const Value> base, std::size_t limit) {
  Row row(base.begin(), base.end());
  const Row first_values(row.size(), 0);
  std::vector<Row> rows;
  if (!validity.complete(row, first_values)) return rows;
  for (Column column = 0; column < row.size() && rows.size() < limit; ++column) {
    if (!evidence.offers_choice(column)) continue;
    for (Value value = 0; value < static_cast<Value>(evidence.results.rows.value_counts[column]);
         ++value) {
      if (value == row[column]) continue;
      Row changed = with_settings(row, {{column, value}});
      // Result parameters follow the change.
      for (Column other = 0; other < row.size(); ++other) {
        if (!evidence.offers_choice(other)) changed[other] = kUnset;
      }
      if (!validity.complete(changed, row)) continue;
      const RunCount runs = evidence.runs_of(changed);
      if (runs.with_verdict + runs.without_verdict == 0) rows.push_back(std::move(changed));
    }
  }
  return rows;
}

}  // namespace

void for_each_closed_set(const Evidence& evidence,
                         const std::function<void(const Combination&, std::size_t)>& visit,
                         const Context& context) {
  ClosedSetMiner(evidence, visit, context).run();
}

void rank_closed_sets(const Evidence& evidence, Diagnosis& diagnosis, const Context& context) {
  const std::vector<RankedSet> best = best_closed_sets(evidence, kMaxRankedSets, context);
  for (const RankedSet& set : best)
    diagnosis.candidates.push_back(evidence.candidate(set.combination));
  diagnosis.ambiguous =
      best.size() > 1 && best[0].failed == best[1].failed && best[0].passed == best[1].passed;
  diagnosis.unexplained = evidence.failed.size() - (best.empty() ? 0 : best[0].failed);
}

std::vector<Row> base_choice_rows(const Evidence& evidence, const Context& context) {
  const std::vector<RankedSet> best = best_closed_sets(evidence, 1, context);
  const RowSet bases = evidence.failed.holding(best.empty() ? Combination{} : best[0].combination);
  Validity validity(evidence, context.stop);
  // The base with the fewest rows left, so that a round that was begun is finished first.
  std::optional<std::vector<Row>> fewest;
  for_each_bit(bases, [&](std::size_t bit) {
    if (context.stop.stop_requested()) throw Interrupted();
    auto rows = untried_neighbours(evidence, validity, evidence.failed_row(bit),
                                   fewest ? fewest->size() : kNoLimit);
    if (!fewest || rows.size() < fewest->size()) fewest = std::move(rows);
  });
  return fewest.value_or(std::vector<Row>{});
}

}  // namespace tway::locating
