#include "cpu_fallback/ranking.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <type_traits>

namespace tway::cpu {

using engine::Cost;
using engine::Score;

namespace {

template <class Points>
Points at_least_zero(Points sum) {
  return std::max<std::make_signed_t<Points>>(sum, 0);
}

std::uint64_t bit_of(Value value) {
  return value == kUnset ? ~std::uint64_t{0} : std::uint64_t{1} << value % 64;
}

}  // namespace

template <class Points>
engine::Offer Ranking<Points>::offer(Entry entry, Cost cost) const {
  return {entry.score, cost, priorities_.empty() ? 1 : priorities_[entry.slot]};
}

/// Calls body(beats), where beats(a, b) says whether a is strictly better than b.
template <class Points>
template <class Body>
void Ranking<Points>::with_rule(const Body& body) {
  if (costs_.empty() && priorities_.empty()) {
    body([](Entry a, Entry b) { return a.score > b.score; });
  } else if (costs_.empty()) {
    body([&](Entry a, Entry b) {
      return __uint128_t{a.score} * priorities_[a.slot] >
             __uint128_t{b.score} * priorities_[b.slot];
    });
  } else {
    body([&](Entry a, Entry b) {
      return engine::gains_more(offer(a, costs_[a.slot]), offer(b, costs_[b.slot]));
    });
  }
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
  Entry winner{sums[0], first};
  std::uint32_t end = kLeafSlots;
  // Every processor takes the maximum of narrow numbers in vectors. No later slot beats that one.
  if (sizeof(Points) < sizeof(Score) && in_order_of_worth_) {
    std::make_signed_t<Points> most = 0;
    for (const Points sum : sums) most = std::max<decltype(most)>(most, sum);
    end = 1 + static_cast<std::uint32_t>(std::ranges::find(sums, static_cast<Points>(most)) -
                                         sums.begin());
    // The highest score wins if it would even with the first slot's priority and cost.
    const Entry highest{static_cast<Score>(most), first + end - 1};
    if (end == 1 || beats(highest, Entry{highest.score - 1, first})) {
      tree_[tree_.size() / 2 + leaf] = highest;
      return;
    }
  }
  for (std::uint32_t at = 1; at < end; ++at) {
    const bool wins = beats(Entry{sums[at], first + at}, winner);
    winner.slot = wins ? first + at : winner.slot;
    winner.score = wins ? sums[at] : winner.score;
  }
  tree_[tree_.size() / 2 + leaf] = winner;
}

template <class Points>
void Ranking<Points>::reset(std::span<const Score> scores, const engine::Phase& phase,
                            std::span<const RowIndex> rows, int threads) {
  const std::size_t leaves = scores.size() / kLeafSlots + 1;
  stride_ = leaves * kLeafSlots;
  scores_.assign(stride_ * threads, 0);
  std::ranges::copy(scores, scores_.begin());
  const auto by_slot = [&](std::span<const std::uint64_t> by_row, std::uint64_t padding) {
    std::vector<std::uint64_t> figures(by_row.empty() ? 0 : stride_, padding);
    for (std::size_t at = 0; at < std::min(figures.size(), rows.size()); ++at) {
      figures[at] = by_row[rows[at]];
    }
    return figures;
  };
  costs_ = by_slot(phase.costs, engine::kNoBudget);
  priorities_ = by_slot(phase.priorities, 1);
  in_order_of_worth_ =
      std::ranges::is_sorted(costs_) && std::ranges::is_sorted(priorities_, std::greater{});
  tree_.assign(2 * std::bit_ceil(leaves), Entry{0, 0});
  if (!phase.switches.empty()) return group_slots(phase.switches, rows);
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
typename Ranking<Points>::Entry Ranking<Points>::best(const engine::Switches& now, Cost budget) {
  if (!now.empty()) {
    Placed best;
    search(1, bound(1, now), now, budget, best);
    return {best.offer.score, best.slot};
  }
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

template <class Points>
bool Ranking<Points>::Placed::beats(const Placed& other) const {
  if (slot >= other.slot) return engine::gains_more(offer, other.offer);
  return offer.score > 0 && !engine::gains_more(other.offer, offer);
}

template <class Points>
void Ranking<Points>::group_slots(const engine::Switches& switches,
                                  std::span<const RowIndex> rows) {
  rows_.assign(rows.begin(), rows.end());
  costs_.resize(stride_);
  grouped_.resize(rows.size());
  std::iota(grouped_.begin(), grouped_.end(), 0U);
  if (!std::ranges::is_sorted(costs_)) {
    std::ranges::stable_sort(grouped_, {}, [&](std::uint32_t slot) { return costs_[slot]; });
  }
  // The dearest switch is sorted by last, so that it divides the top of the tree.
  const std::size_t width = switches.costs.size();
  std::vector<std::size_t> by_cost(width);
  std::iota(by_cost.begin(), by_cost.end(), 0U);
  std::ranges::sort(by_cost, {}, [&](std::size_t at) { return switches.costs[at]; });
  for (const std::size_t at : by_cost) {
    std::ranges::stable_sort(grouped_, {},
                             [&](std::uint32_t slot) { return switches.of(rows[slot])[at]; });
  }

  least_costs_.assign(tree_.size(), engine::kNoBudget);
  values_.assign(tree_.size() * width, 0);
  const std::size_t leaves = tree_.size() / 2;
  for (std::size_t place = 0; place < grouped_.size(); ++place) {
    const std::size_t node = leaves + place / kLeafSlots;
    least_costs_[node] = std::min(least_costs_[node], costs_[grouped_[place]]);
    for (std::size_t at = 0; at < width; ++at) {
      values_[node * width + at] |= bit_of(switches.of(rows[grouped_[place]])[at]);
    }
    if (place % kLeafSlots == 0) play_group_leaf(place / kLeafSlots);
  }
  for (std::size_t node = leaves - 1; node > 0; --node) {
    least_costs_[node] = std::min(least_costs_[2 * node], least_costs_[2 * node + 1]);
    for (std::size_t at = 0; at < width; ++at) {
      values_[node * width + at] =
          values_[2 * node * width + at] | values_[(2 * node + 1) * width + at];
    }
    play_group_node(node);
  }
}

template <class Points>
std::span<const std::uint32_t> Ranking<Points>::slots_in(std::size_t leaf) const {
  const auto rest = std::span(grouped_).subspan(leaf * kLeafSlots);
  return rest.first(std::min<std::size_t>(rest.size(), kLeafSlots));
}

template <class Points>
void Ranking<Points>::play_group_leaf(std::size_t leaf) {
  Entry winner{0, 0};
  __uint128_t most = 0;
  for (const std::uint32_t slot : slots_in(leaf)) {
    const Entry entry{score(slot), slot};
    const __uint128_t gain = __uint128_t{entry.score} * offer(entry, 0).priority;
    if (gain < most || (gain == most && slot > winner.slot)) continue;
    most = gain;
    winner = entry;
  }
  tree_[tree_.size() / 2 + leaf] = winner;
}

template <class Points>
void Ranking<Points>::play_group_node(std::size_t node) {
  const Entry left = tree_[2 * node];
  const Entry right = tree_[2 * node + 1];
  tree_[node] =
      Placed{offer(right, 0), right.slot}.beats({offer(left, 0), left.slot}) ? right : left;
}

/// A slot that equals the bound has the winner's gain, so it is no lower than the winner's slot.
template <class Points>
typename Ranking<Points>::Placed Ranking<Points>::bound(std::size_t node,
                                                        const engine::Switches& now) const {
  Cost cost = least_costs_[node];
  for (std::size_t at = 0; at < now.costs.size(); ++at) {
    if ((values_[node * now.costs.size() + at] & bit_of(now.in_force[at])) != 0) continue;
    cost = base::saturating_add(cost, now.costs[at]);
  }
  return {offer(tree_[node], cost), tree_[node].slot};
}

/// Improves `best` with the slots below the node, whose bound is `most`.
template <class Points>
void Ranking<Points>::search(std::size_t node, Placed most, const engine::Switches& now,
                             Cost budget, Placed& best) {
  if (most.offer.cost > budget || !most.beats(best)) return;
  const std::size_t leaves = tree_.size() / 2;
  if (node < leaves) {
    const std::array bounds{bound(2 * node, now), bound(2 * node + 1, now)};
    const std::size_t better = bounds[1].beats(bounds[0]) ? 1 : 0;
    search(2 * node + better, bounds[better], now, budget, best);
    search(2 * node + 1 - better, bounds[1 - better], now, budget, best);
    return play_group_node(node);
  }
  if (most.offer.score != score(most.slot)) {
    play_group_leaf(node - leaves);
    most = bound(node, now);
    if (!most.beats(best)) return;
  }
  const auto cost_of = [&](std::uint32_t slot) {
    return base::saturating_add(costs_[slot], now.cost_of(rows_[slot]));
  };
  if (cost_of(most.slot) == most.offer.cost) {
    best = most;
    return;
  }
  for (const std::uint32_t slot : slots_in(node - leaves)) {
    Placed own{offer({score(slot), slot}, most.offer.cost), slot};
    if (!own.beats(best)) continue;
    own.offer.cost = cost_of(slot);
    if (own.offer.cost <= budget && own.beats(best)) best = own;
  }
}

template class Ranking<Score>;
template class Ranking<std::uint16_t>;

}  // namespace tway::cpu
