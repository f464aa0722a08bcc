#include "prioritize/shards.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "tway/errors.hpp"
#include "tway/prioritize.hpp"

namespace tway {

// Graham's "longest processing time" rule. Among equal costs it deals in turn, so each shard of an
// order starts with rows that add much.
std::vector<std::size_t> deal_shards(std::span<const std::uint64_t> costs, std::size_t count) {
  if (count == 0) throw InputError("the number of shards must be at least 1");
  std::vector<std::size_t> items(costs.size()), shards(costs.size());
  std::iota(items.begin(), items.end(), std::size_t{0});
  std::ranges::stable_sort(items, std::greater{}, [&](std::size_t item) { return costs[item]; });
  // A shard's cost, how many items it has, and its number.
  using Load = std::tuple<__uint128_t, std::size_t, std::size_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::size_t shard = 1; shard <= std::min(count, costs.size()); ++shard) {
    loads.emplace(0, 0, shard);
  }
  for (const std::size_t item : items) {
    const auto [cost, size, lightest] = loads.top();
    loads.pop();
    loads.emplace(cost + costs[item], size + 1, lightest);
    shards[item] = lightest;
  }
  return shards;
}

namespace ordering {
namespace {

/// Cuts the order into stretches of about the same cost, which adds no switch.
std::vector<std::size_t> cut_into_stretches(std::span<const RowIndex> order, std::size_t count,
                                            const CostMeter& unused) {
  std::vector<std::size_t> shards;
  for (std::size_t shard = 1; shards.size() < order.size(); ++shard) {
    const std::span<const RowIndex> rest = order.subspan(shards.size());
    const std::size_t later = std::min(count - shard, rest.size() - 1);
    const engine::Cost fair = unused.after(rest).spent() / (later + 1);
    CostMeter meter = unused;
    for (const RowIndex row : rest.first(rest.size() - later)) {
      const bool is_full = base::saturating_add(meter.spent(), meter.cost_of(row) / 2) >= fair;
      if (later > 0 && row != rest.front() && is_full) break;
      meter.pay(row);
      shards.push_back(shard);
    }
  }
  return shards;
}

/// What the dearest shard costs, and all together.
std::pair<engine::Cost, engine::Cost> price(std::span<const RowIndex> order,
                                            std::span<const std::size_t> shards,
                                            const CostMeter& unused) {
  std::vector meters(std::ranges::max(shards), unused);
  for (std::size_t at = 0; at < order.size(); ++at) meters[shards[at] - 1].pay(order[at]);
  engine::Cost most = 0, all = 0;
  for (const CostMeter& meter : meters) {
    most = std::max(most, meter.spent());
    all = base::saturating_add(all, meter.spent());
  }
  return {most, all};
}

}  // namespace

std::vector<std::size_t> deal_order(std::span<const RowIndex> order, std::size_t count,
                                    const CostMeter& unused, engine::Cost budget) {
  std::vector<engine::Cost> costs(order.size());
  std::ranges::transform(order, costs.begin(), [&](RowIndex row) { return unused.cost_of(row); });
  std::vector<std::size_t> dealt = deal_shards(costs, count);
  if (unused.switches().empty() || order.empty()) return dealt;
  // Dealt rows make nearly every shard pay for nearly every switch.
  std::vector<std::size_t> cut = cut_into_stretches(order, count, unused);
  const auto dealt_price = price(order, dealt, unused);
  return dealt_price.second <= budget && dealt_price <= price(order, cut, unused) ? dealt : cut;
}

}  // namespace ordering
}  // namespace tway
