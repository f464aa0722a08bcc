#include "locate/causes/suspects.hpp"

#include <algorithm>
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
constexpr Bits kNegligible = 18 * kBit;

/// 2^30 * 2^-excess, along straight lines between whole bits.
std::int64_t weight_of(Bits excess) {
  if (excess >= 30 * kBit) return 1;
  const std::int64_t whole = std::int64_t{1} << (30 - excess / kBit);
  return whole - whole * (excess % kBit) / (2 * kBit);
}

class SuspectFinder {
 public:
  SuspectFinder(const Evidence& evidence, const Costs& costs, const Fit& cause, Effort& effort)
      : evidence_(evidence),
        costs_(costs),
        cause_(cause),
        effort_(effort),
        common_(evidence.common_settings(cause.own)),
        failed_(count(cause.own)),
        // Without masking, one pass more than the cause has rules a suspect out.
        most_passes_(evidence.options.masking > 0 ? costs.most_passes(failed_) : cause.passed),
        random_(evidence.options.seed) {}

  std::vector<Suspect> run() {
    found_.push_back({{cause_.combination, cause_.passed, cause_.cost}, cause_.cost});
    for (std::size_t size = 1; size <= std::min(costs_.largest(), common_.size()); ++size) {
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

  std::optional<Found> judge(const Combination& combination) {
    effort_.spend(evidence_.passed.words());
    const std::size_t passed = evidence_.passed.count_holding(combination, most_passes_);
    if (passed > most_passes_ || combination == cause_.combination) return std::nullopt;
    const std::size_t least = evidence_.options.min_support;
    if (failed_ < least && evidence_.failed.count_holding(combination, least) < least)
      return std::nullopt;
    const Bits cost = costs_.total(combination.size(), failed_, passed);
    if (passed > cause_.passed && cost > cause_.cost + kNegligible) return std::nullopt;
    return Found{{combination, passed, cost}, cost};
  }

  void draw(Combination& combination) {
    for (std::size_t at = 0; at < combination.size(); ++at) {
      do {
        combination[at] = common_[random_.below(common_.size())];
      } while (std::count(combination.begin(), combination.begin() + at, combination[at]) > 0);
    }
    std::ranges::sort(combination);
  }

  void add_size(std::size_t size) {
    std::vector<Found> reservoir;
    std::uint64_t survivors = 0;
    Combination combination(size);
    const auto offer = [&] {
      auto found = judge(combination);
      if (!found) return;
      if (++survivors <= kKeptPerSize) {
        reservoir.push_back(std::move(*found));
      } else if (const std::uint64_t slot = random_.below(survivors); slot < kKeptPerSize) {
        reservoir[slot] = std::move(*found);
      }
    };
    const std::uint64_t all = base::binomial(common_.size(), size);
    const bool may_tie = size <= cause_.combination.size() && !effort_.exhausted();
    const bool is_sampled = all > (may_tie ? kTriesForTies : kDraws);
    if (is_sampled) {
      for (std::uint64_t drawn = 0; drawn < kDraws; ++drawn) {
        draw(combination);
        offer();
      }
      add_neighbours(size);
    } else {
      base::for_each_subset(common_.size(), size, [&](std::span<const std::uint32_t> chosen) {
        for (std::size_t at = 0; at < size; ++at) combination[at] = common_[chosen[at]];
        offer();
      });
    }
    for (Found& found : reservoir) {
      found.weighed_at -= log2_of(survivors) - log2_of(reservoir.size());
      if (is_sampled) found.weighed_at -= log2_of(all) - log2_of(kDraws);
      found_.push_back(found);
    }
  }

  /// The likeliest survivors are too few for a sample to meet: the cause with one more value, or
  /// with one exchanged.
  void add_neighbours(std::size_t size) {
    const auto add_extensions = [&](const Combination& stem) {
      for (const Setting setting : common_) {
        if (std::ranges::binary_search(stem, setting)) continue;
        Combination extended = stem;
        extended.insert(std::ranges::lower_bound(extended, setting), setting);
        if (auto found = judge(extended)) found_.push_back(std::move(*found));
      }
    };
    if (size == cause_.combination.size() + 1) add_extensions(cause_.combination);
    if (size != cause_.combination.size()) return;
    for (std::size_t at = 0; at < size; ++at) {
      Combination stem = cause_.combination;
      stem.erase(stem.begin() + at);
      add_extensions(stem);
    }
  }

  const Evidence& evidence_;
  const Costs& costs_;
  const Fit& cause_;
  Effort& effort_;
  Combination common_;
  std::size_t failed_;
  std::size_t most_passes_;
  Random random_;
  std::vector<Found> found_;
};

}  // namespace

std::vector<Suspect> find_suspects(const Evidence& evidence, const Costs& costs, const Fit& cause,
                                   Effort& effort) {
  return SuspectFinder(evidence, costs, cause, effort).run();
}

}  // namespace tway::locating
