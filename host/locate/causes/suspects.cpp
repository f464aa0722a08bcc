#include "locate/causes/suspects.hpp"

#include <algorithm>
#include <numeric>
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

/// 2^30 * 2^-excess, along straight lines between whole bits.
std::int64_t weight_of(Bits excess) {
  if (excess >= 30 * kBit) return 1;
  const std::int64_t whole = std::int64_t{1} << (30 - excess / kBit);
  return whole - whole * (excess % kBit) / (2 * kBit);
}

class SuspectFinder {
 public:
  SuspectFinder(const Evidence& evidence, const Costs& costs, const Fit& cause, WorkLimit& work)
      : evidence_(evidence),
        costs_(costs),
        cause_(cause),
        work_(work),
        shared_(evidence.shared_values(cause.own)),
        terms_(terms_of(shared_)),
        size_(terms_of(cause.combination).size()),
        failed_(count(cause.own)),
        // Without masking, one pass more than the cause has rules a suspect out.
        most_passes_(evidence.masking > 0 ? costs.most_passes(failed_) : cause.passed),
        random_(evidence.options.seed) {}

  std::vector<Suspect> run() {
    found_.push_back({{cause_.combination, cause_.passed, cause_.cost}, cause_.cost});
    for (std::size_t size = 1; size <= std::min(size_ + 1, terms_.size()); ++size) {
      add_size(size);
    }
    std::sort(found_.begin() + 1, found_.end(), [](const Found& a, const Found& b) {
      return std::tie(a.suspect.cost, a.suspect.combination) <
             std::tie(b.suspect.cost, b.suspect.combination);
    });
    const Bits least = std::ranges::min_element(found_, {}, &Found::weighed_at)->weighed_at;
    std::vector<Suspect> suspects;
    for (Found& found : found_) {
      if (!suspects.empty() && suspects.back().combination == found.suspect.combination) continue;
      found.suspect.weight = weight_of(found.weighed_at - least);
      suspects.push_back(std::move(found.suspect));
    }
    return suspects;
  }

 private:
  struct Found {
    Suspect suspect;
    /// Its cost, less the logarithm of how many suspects it stands for.
    Bits weighed_at = 0;
  };

  std::optional<Found> weigh(std::span<const std::uint32_t> chosen) {
    tried_.clear();
    for (const std::uint32_t at : chosen)
      tried_.insert(tried_.end(), terms_[at].begin(), terms_[at].end());
    work_.spend(evidence_.passed.words());
    const std::size_t passed = evidence_.passed.count_holding(tried_, most_passes_);
    if (passed > most_passes_ || tried_ == cause_.combination) return std::nullopt;
    const std::size_t least = evidence_.options.min_support;
    if (failed_ < least && evidence_.failed.count_holding(tried_, least) < least)
      return std::nullopt;
    const Bits cost = costs_.total(tried_, failed_, passed);
    if (passed > cause_.passed && cost > cause_.cost + kNegligible) return std::nullopt;
    return Found{{tried_, passed, cost}, cost};
  }

  void add_size(std::size_t size) {
    std::vector<Found> reservoir;
    std::uint64_t survivors = 0;
    const auto offer = [&](std::span<const std::uint32_t> chosen) {
      auto found = weigh(chosen);
      if (!found) return;
      if (++survivors <= kKeptPerSize) {
        reservoir.push_back(std::move(*found));
      } else if (const std::uint64_t slot = random_.below(survivors); slot < kKeptPerSize) {
        reservoir[slot] = std::move(*found);
      }
    };
    const std::uint64_t all = base::binomial(terms_.size(), size);
    const bool may_tie = size <= size_ && !work_.exhausted();
    const bool is_sampled = all > (may_tie ? kTriesForTies : kDraws);
    if (is_sampled) {
      std::vector<std::uint32_t> order(terms_.size());
      std::iota(order.begin(), order.end(), 0U);
      for (std::uint64_t drawn = 0; drawn < kDraws; ++drawn) {
        for (std::size_t at = 0; at < size; ++at)
          std::swap(order[at], order[at + random_.below(order.size() - at)]);
        std::ranges::sort(std::span(order).first(size));
        offer(std::span(order).first(size));
      }
    } else {
      base::for_each_subset(terms_.size(), size, offer);
    }
    for (Found& found : reservoir) {
      found.weighed_at -= log2_of(survivors) - log2_of(reservoir.size());
      if (is_sampled) found.weighed_at -= log2_of(all) - log2_of(kDraws);
      found_.push_back(found);
    }
  }

  const Evidence& evidence_;
  const Costs& costs_;
  const Fit& cause_;
  WorkLimit& work_;
  Combination shared_;
  std::vector<Term> terms_;
  std::size_t size_;
  Combination tried_;
  std::size_t failed_;
  std::size_t most_passes_;
  Random random_;
  std::vector<Found> found_;
};

}  // namespace

std::vector<Suspect> find_suspects(const Evidence& evidence, const Costs& costs, const Fit& cause,
                                   WorkLimit& work) {
  return SuspectFinder(evidence, costs, cause, work).run();
}

}  // namespace tway::locating
