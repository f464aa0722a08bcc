#include "locate/causes/suspects.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "base/counting.hpp"
#include "base/random.hpp"
#include "base/subsets.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kKeptPerSize = 2048;
constexpr std::uint64_t kDraws = 20'000;
// A tie with the cause decides whether a ranking is ambiguous, so it is sought much harder.
constexpr std::uint64_t kTriesForTies = 5'000'000;
constexpr Bits kNegligible = 12 * kBit;

}  // namespace

std::vector<Suspect> find_suspects(const Evidence& evidence, const Costs& costs, const Fit& cause,
                                   WorkLimit& work) {
  const Combination shared = evidence.shared_values(cause.own);
  const std::vector<Term> terms = terms_of(shared);
  const std::size_t failed = count(cause.own);
  const std::size_t least = evidence.options.min_support;
  // Without masking, one pass more than the cause has rules a suspect out.
  const std::size_t most_passes = evidence.masking > 0 ? costs.most_passes(failed) : cause.passed;

  std::vector<Suspect> suspects{{cause.combination, cause.passed, cause.cost}};
  std::set<Combination> kept;
  Combination tried;
  const auto offer = [&](std::span<const std::uint32_t> chosen) {
    if (kept.size() == kKeptPerSize) return;
    tried.clear();
    for (const std::uint32_t at : chosen)
      tried.insert(tried.end(), terms[at].begin(), terms[at].end());
    work.spend(evidence.passed.words());
    const std::size_t passed = evidence.passed.count_holding(tried, most_passes);
    if (passed > most_passes || tried == cause.combination ||
        (failed < least && evidence.failed.count_holding(tried, least) < least)) {
      return;
    }
    const Bits cost = costs.total(tried, failed, passed);
    if ((passed <= cause.passed || cost <= cause.cost + kNegligible) && kept.insert(tried).second)
      suspects.push_back({tried, passed, cost});
  };
  Random random(evidence.options.seed);
  std::vector<std::uint32_t> order(terms.size());
  std::iota(order.begin(), order.end(), 0U);
  const std::size_t own_size = terms_of(cause.combination).size();
  for (std::size_t size = 1; size <= std::min(own_size + 1, terms.size()); ++size) {
    kept.clear();
    const std::uint64_t all = base::binomial(terms.size(), size);
    // Draws come first, so that a sample does not favour the first columns.
    for (std::uint64_t drawn = 0; all > kKeptPerSize && drawn < std::min(all, kDraws); ++drawn) {
      for (std::size_t at = 0; at < size; ++at)
        std::swap(order[at], order[at + random.below(order.size() - at)]);
      std::ranges::sort(std::span(order).first(size));
      offer(std::span(order).first(size));
    }
    const bool may_tie = size <= own_size && !work.exhausted();
    if (all <= (may_tie ? kTriesForTies : kDraws)) base::for_each_subset(terms.size(), size, offer);
  }
  std::sort(suspects.begin() + 1, suspects.end(), [](const Suspect& a, const Suspect& b) {
    return std::tie(a.cost, a.combination) < std::tie(b.cost, b.combination);
  });
  return suspects;
}

}  // namespace tway::locating
