#include "cpu_fallback/ranking.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <utility>

namespace tway::cpu {

using engine::Cost;
using engine::Score;

namespace {

template <class Points>
Points at_least_zero(Points sum) {
  return std::max<std::make_signed_t<Points>>(sum, 0);
}

}  // namespace

/// Calls body(beats), where beats(a, b) says whether a is strictly better than b.
template <class Points>
template <class Body>
void Ranking<Points>::with_rule(const Body& body) {
  if (costs_.empty()) {
    body([](Entry a, Entry b) { return a.score > b.score; });
    return;
  }
  body([&](Entry a, Entry b) {
    return engine::gains_more(a.score, costs_[a.slot], b.score, costs_[b.slot]);
  });
}

template <class Points>
template <class Beats>
void Ranking<Points>::play_leaf(std::size_t leaf, const Beats& beats) {
  const auto first = static_cast<std::uint32_t>(leaf * kLeafSlots);
  std::array<Points, kLeafSlots> sums{};
  for (std::size_t from = first; from < scores_.size(); from += stride_) {
    for (std::uint32_t at = 0; at < kLeafSlots; ++at) sums[at] += scores_[from + at];
  }
  for (Points& sum : sums) sum = at_least_zero(sum);
  Entry& winner = tree_[tree_.size() / 2 + leaf];
  // Every processor takes the maximum of narrow numbers in vectors.
  if (sizeof(Points) < sizeof(Score) && costs_.empty()) {
    std::make_signed_t<Points> most = 0;
    for (const Points sum : sums) most = std::max<decltype(most)>(most, sum);
    winner = {static_cast<Score>(most),
              first + static_cast<std::uint32_t>(
                          std::ranges::find(sums, static_cast<Points>(most)) - sums.begin())};
    return;
  }
  winner = {sums[0], first};
  for (std::uint32_t at = 1; at < kLeafSlots; ++at) {
    const bool wins = beats(Entry{sums[at], first + at}, winner);
    winner.slot = wins ? first + at : winner.slot;
    winner.score = wins ? sums[at] : winner.score;
  }
}

template <class Points>
void Ranking<Points>::reset(std::span<const Score> scores, std::vector<Cost> costs, int threads) {
  const std::size_t leaves = scores.size() / kLeafSlots + 1;
  stride_ = leaves * kLeafSlots;
  scores_.assign(stride_ * threads, 0);
  std::ranges::copy(scores, scores_.begin());
  costs_ = std::move(costs);
  if (!costs_.empty()) costs_.resize(stride_);
  tree_.assign(2 * std::bit_ceil(leaves), Entry{0, 0});
  with_rule([&](const auto& beats) {
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) play_leaf(leaf, beats);
    for (std::size_t node = tree_.size() / 2 - 1; node > 0; --node) {
      tree_[node] = tree_[2 * node + (beats(tree_[2 * node + 1], tree_[2 * node]) ? 1 : 0)];
    }
  });
}

template <class Points>
Score Ranking<Points>::score(std::uint32_t slot) const {
  return at_least_zero(sum(slot));
}

template <class Points>
Points Ranking<Points>::sum(std::uint32_t slot) const {
  Points sum = 0;
  for (std::size_t at = slot; at < scores_.size(); at += stride_) sum += scores_[at];
  return sum;
}

template <class Points>
typename Ranking<Points>::Entry Ranking<Points>::best() {
  with_rule([&](const auto& beats) {
    while (tree_[1].score != 0 && tree_[1].score != score(tree_[1].slot)) {
      const std::size_t leaf = tree_[1].slot / kLeafSlots;
      play_leaf(leaf, beats);
      for (std::size_t node = (tree_.size() / 2 + leaf) / 2; node > 0; node /= 2) {
        const Entry* const pair = &tree_[2 * node];
        tree_[node] = pair[static_cast<int>(beats(pair[1], pair[0]))];
      }
    }
  });
  return tree_[1];
}

template class Ranking<Score>;
template class Ranking<std::uint16_t>;

}  // namespace tway::cpu
