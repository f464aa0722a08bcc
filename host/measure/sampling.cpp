#include "measure/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/contract.hpp"
#include "base/counting.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

/// The decimals that show an interval's width, which is tiny near 0 and 100, and 10 to that power.
std::pair<int, double> precision_of(const Interval& percent) {
  constexpr int kMostDecimals = 8;
  const double width = percent.high - percent.low;
  int decimals = 2;
  double unit = 100;
  for (; decimals < kMostDecimals && width > 0 && width * unit < 2; ++decimals) unit *= 10;
  return {decimals, unit};
}

}  // namespace

Sample parse_sample(std::string_view text) {
  const std::string word = text::fold_case(text::trim(text));
  if (word == "auto") return {};
  const auto sets = text::parse_whole(word);
  if (sets > 0U && sets <= kMaxSampleSets) return {sets};
  throw InputError(fmt::format("bad sample {}: give auto, or a number of column sets from 1 to {}",
                               text::quote(text), kMaxSampleSets));
}

std::string format_bounds(const Interval& percent) {
  const auto [decimals, unit] = precision_of(percent);
  return fmt::format("{:.{}f}% to {:.{}f}%", std::floor(percent.low * unit) / unit, decimals,
                     std::ceil(percent.high * unit) / unit, decimals);
}

std::string format_percent(const Interval& percent) {
  const auto [decimals, unit] = precision_of(percent);
  const bool tiny = percent.value > 0 && percent.value * unit < 1;
  return fmt::format(
      "~{}% ({})",
      tiny ? fmt::format("{:.2g}", percent.value) : text::percent(percent.value, decimals),
      format_bounds(percent));
}

std::string format_estimate(double count) {
  constexpr double kLongest = 1e6;
  return count < kLongest ? fmt::format("~{}", text::with_commas(std::llround(count)))
                          : fmt::format("~{:.2e}", count);
}

namespace measure {
namespace {

/// Wilson's lower bound. It is too high for one to three successes, where Poisson's takes its place
/// (Brown, Cai and DasGupta, "Interval estimation for a binomial proportion").
double lowest_chance(std::uint64_t successes, std::uint64_t trials) {
  constexpr std::array kPoissonBounds{0.0, 0.0513, 0.3554, 0.8177};
  constexpr double kZ = 1.959964;
  const auto hits = static_cast<double>(successes);
  const auto all = static_cast<double>(trials);
  const double wilson =
      (hits + kZ * kZ / 2 - kZ * std::sqrt(hits * (all - hits) / all + kZ * kZ / 4)) /
      (all + kZ * kZ);
  if (successes == 0) return 0;
  return successes < kPoissonBounds.size() ? std::min(wilson, kPoissonBounds[successes] / all)
                                           : wilson;
}

}  // namespace

Sampling offer_sampling(const std::optional<Sample>& sample, std::uint64_t seed) {
  if (sample && sample->sets && (*sample->sets == 0 || *sample->sets > kMaxSampleSets)) {
    throw InputError(fmt::format("a sample has from 1 to {} column sets, not {}", kMaxSampleSets,
                                 *sample->sets));
  }
  return {sample, seed, true};
}

std::uint64_t draws_for(const ScoredSuite& scored, int strength, const Sampling& sampling) {
  TWAY_ASSERT(sampling.sample.has_value());
  if (const auto sets = sampling.sample.value_or(Sample{}).sets) return *sets;
  // A million draws bound any share within 0.1 points. One that no row covers costs a pass over the
  // rows' bits and, with rules, a question to the solver, which may touch every parameter.
  constexpr std::uint64_t kMost = 1'000'000;
  constexpr std::uint64_t kMostWithRules = 200'000;
  constexpr std::uint64_t kFewest = 10'000;
  constexpr std::uint64_t kCellsToRead = std::uint64_t{1} << 37;
  constexpr std::uint64_t kParametersToSolve = std::uint64_t{1} << 26;
  std::uint64_t draws = kCellsToRead / ((scored.rows().size() + 1) * strength);
  if (scored.has_rules()) {
    draws = std::min({draws, kMostWithRules, kParametersToSolve / scored.cells().width()});
  }
  return std::clamp(draws, kFewest, kMost);
}

bool is_estimated(const ScoredSuite& scored, const engine::Layer& layer, const Sampling& sampling) {
  if (!sampling.sample) return false;
  const std::uint64_t sets = engine::count_sets(layer);
  const std::uint64_t combinations = engine::count_combinations(layer, scored.value_counts());
  if (sets > draws_for(scored, layer.strength, sampling) || combinations == base::kTooMany) {
    return true;
  }
  if (sampling.sample->sets) return false;
  // Few sets can still take long, if they have very many values.
  constexpr std::uint64_t kMostUnderRules = std::uint64_t{1} << 25;
  constexpr std::uint64_t kMostInBitmaps = std::uint64_t{1} << 31;
  constexpr std::uint64_t kMostToHash = std::uint64_t{1} << 26;
  return (scored.has_rules() && combinations > kMostUnderRules) ||
         (combinations > kMostInBitmaps && sets * scored.rows().size() > kMostToHash);
}

bool is_estimated(const ScoredSuite& scored, std::span<const engine::Layer> layers,
                  const Sampling& sampling) {
  return std::ranges::any_of(
      layers, [&](const engine::Layer& it) { return is_estimated(scored, it, sampling); });
}

Interval proportion(std::uint64_t successes, std::uint64_t trials, double scale) {
  TWAY_ASSERT(successes <= trials);
  if (trials == 0) return {0, 0, scale};
  return {scale * (static_cast<double>(successes) / static_cast<double>(trials)),
          scale * lowest_chance(successes, trials),
          scale * (1 - lowest_chance(trials - successes, trials))};
}

}  // namespace measure
}  // namespace tway
