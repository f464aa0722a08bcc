// Takes the values that the failures share, column by column, until few passing rows are left, and
// then drops the columns that do not pay for themselves.
#include <algorithm>
#include <limits>
#include <utility>

#include "locate/causes/cheapest.hpp"

namespace tway::locating {

std::optional<Combination> cause_around(const Evidence& evidence, const Costs& costs,
                                        const RowSet& failures, WorkLimit& work) {
  const std::size_t failed = count(failures);
  const std::size_t most_passes = costs.most_passes(failed);
  if (!work.spend(evidence.settings.size() * (failures.size() + 8))) return std::nullopt;
  const Combination shared = evidence.shared_values(failures);
  const std::size_t unavoidable = evidence.passed.count_holding(shared, most_passes);
  if (unavoidable > most_passes) return std::nullopt;

  const std::vector<Term> terms = terms_of(shared);
  Combination cause;
  for (RowSet passes = evidence.passed.all(); count(passes) > unavoidable;) {
    work.spend(shared.size() * (passes.size() + 8));
    std::vector<std::pair<std::size_t, std::size_t>> ranks(terms.size());
    std::ranges::transform(terms, ranks.begin(), [&](Term term) {
      return std::pair(count_common(passes, evidence.passed.holding(term)), term.size());
    });
    const Term best = terms[std::ranges::min_element(ranks) - ranks.begin()];
    cause.insert(std::ranges::lower_bound(cause, best[0]), best.begin(), best.end());
    intersect(passes, evidence.passed.holding(best), passes);
  }
  // Only where nothing passed may every row be blamed.
  if (cause.empty() && unavoidable > 0) return std::nullopt;

  const auto cost_of = [&](const Combination& tried) {
    const std::size_t passed = evidence.passed.count_holding(tried, most_passes);
    return passed > most_passes || tried.empty() ? std::numeric_limits<Bits>::max()
                                                 : costs.total(tried, failed, passed);
  };
  const Combination chosen = cause;
  for (const Term term : terms_of(chosen)) {
    Combination wider = cause;
    std::erase_if(wider, [&](Setting setting) { return setting.column == term[0].column; });
    if (cost_of(wider) < cost_of(cause)) cause = std::move(wider);
  }
  return cause;
}

}  // namespace tway::locating
