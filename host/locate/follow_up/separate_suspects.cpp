// Generalized binary search: whatever its outcome, a row that half of the suspects' weight holds
// rules out the other half or its own. Rows that run together split the groups that the earlier
// ones leave.
#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "locate/causes/suspects.hpp"
#include "locate/follow_up/follow_up.hpp"

namespace tway::locating {
namespace {

// A row must split off this share of the weight. Below it, testing the cause itself is quicker.
constexpr std::int64_t kLeastPercent = 20;
constexpr std::size_t kStarts = 3;

/// 2^30 * 2^-excess, along straight lines between whole bits.
std::int64_t weight_of(Bits excess) {
  const std::int64_t whole = std::int64_t{1} << std::max<Bits>(30 - excess / kBit, 0);
  return whole - whole * (excess % kBit) / (2 * kBit);
}

}  // namespace

std::vector<Row> separate_suspects(const Planning& planning, const Fit& cause, std::size_t limit) {
  RowBuilder& builder = planning.builder;
  std::vector<Suspect> found =
      find_suspects(planning.evidence, planning.costs, cause, planning.work);
  const Bits least = std::ranges::min_element(found, {}, &Suspect::cost)->cost;
  std::vector<Combination> suspects;
  std::vector<std::int64_t> weights;
  std::int64_t total = 0;
  std::int64_t doubt = 0;
  for (Suspect& suspect : found) {
    total += weights.emplace_back(weight_of(suspect.cost - least));
    if (!implies(suspect.combination, cause.combination)) doubt += weights.back();
    suspects.push_back(std::move(suspect.combination));
  }
  if (100 * doubt < kLeastPercent * total) return {};

  const CombinationIndex index(planning.evidence, suspects);
  // The rows so far do not tell the suspects of a group apart.
  std::vector<std::size_t> groups(suspects.size());
  std::vector<std::int64_t> group_weights{total};
  // The weight on the lighter side, summed over the groups.
  const auto balance = [&](const Row& row) {
    std::vector<std::int64_t> held(group_weights.size());
    for_each_bit(index.held_by(row), [&](std::size_t at) { held[groups[at]] += weights[at]; });
    return std::inner_product(
        held.begin(), held.end(), group_weights.begin(), std::int64_t{0}, std::plus{},
        [](std::int64_t part, std::int64_t whole) { return std::min(part, whole - part); });
  };
  const Demand anywhere{{}, planning.causes_other_than(cause)};
  std::vector<Row> rows;
  while (rows.size() < limit) {
    const Row fresh = builder.least_seen(cause.own);
    std::vector<Row> starts;
    const auto climb_from = [&](const std::optional<Row>& start) {
      if (start) starts.push_back(builder.improve(*start, anywhere, fresh, balance));
    };
    // From rows that hold few suspects, and from one that holds them all.
    for (std::size_t at = 0; at < std::min(suspects.size(), kStarts); ++at)
      climb_from(builder.build({suspects[at], anywhere.avoided}, fresh));
    climb_from(
        builder.build(anywhere, with_settings(fresh, planning.evidence.shared_values(cause.own))));
    const auto best = std::ranges::max_element(starts, {}, balance);
    if (best == starts.end() || 100 * balance(*best) < kLeastPercent * total) break;
    std::map<std::size_t, std::size_t> halves;
    for_each_bit(index.held_by(*best), [&](std::size_t at) {
      const auto [half, is_new] = halves.emplace(groups[at], group_weights.size());
      if (is_new) group_weights.push_back(0);
      group_weights[groups[at]] -= weights[at];
      groups[at] = half->second;
      group_weights[groups[at]] += weights[at];
    });
    rows.push_back(std::move(*best));
  }
  return rows;
}

}  // namespace tway::locating
