#include "prioritize/goal.hpp"

#include <algorithm>
#include <utility>

#include "prioritize/batch.hpp"
#include "prioritize/cost_meter.hpp"
#include "tway/errors.hpp"

namespace tway::ordering {
namespace {

constexpr std::size_t kFirstAttempt = 256;
constexpr std::size_t kGrowthOfAttempts = 4;

/// The shortest start of the order that meets the target. An order under a limit is a start of the
/// full one, so rising limits find it under every strategy, on the engine's fast path.
Result order_until(const measure::ScoredSuite& scored, const Conditions& conditions,
                   const Variant& variant, std::optional<std::uint64_t> target,
                   const SuiteShare& share, const Context& context) {
  if (!target) return order_one(scored, conditions, variant, context);
  Conditions attempt = conditions;
  attempt.limit = std::min(conditions.limit, conditions.first.size() + kFirstAttempt);
  // The target is nearly always met before a raise, which would be work for nothing.
  attempt.may_raise = false;
  while (true) {
    Result result = order_one(scored, attempt, variant, context);
    if (result.interrupted) return result;
    const std::optional<std::size_t> enough = share.rows_to_hold(*target, result.order);
    const std::size_t size = result.order.size();
    if (enough) result.cut(std::max(*enough, std::min(conditions.first.size(), size)));
    if (result.idle_from && attempt.may_raise != conditions.may_raise) {
      attempt.may_raise = true;
    } else if (enough || size < attempt.limit || attempt.limit == conditions.limit) {
      return result;
    } else {
      attempt.limit = std::min(conditions.limit, attempt.limit * kGrowthOfAttempts);
    }
  }
}

/// The rows outside a set. Where the set leaves room, it takes rows of `spare` first.
std::vector<RowIndex> rows_outside(const measure::ScoredSuite& scored, const Conditions& conditions,
                                   std::span<const RowIndex> set, std::span<const RowIndex> spare) {
  const CostMeter unused(conditions.costs, {});
  const engine::Cost budget =
      conditions.budget != kNoBudget ? conditions.budget : unused.after(spare).spent();
  CostMeter meter = unused.after(set);
  std::vector<bool> inside(scored.size());
  for (const RowIndex row : set) inside[row] = true;
  std::size_t size = set.size();
  for (const RowIndex row : spare) {
    if (inside[row] || size == conditions.limit || !meter.fits(row, budget)) continue;
    inside[row] = true;
    meter.pay(row);
    ++size;
  }
  std::vector<RowIndex> outside = measure::original_order(scored.size());
  std::erase_if(outside, [&](RowIndex row) { return inside[row]; });
  return outside;
}

}  // namespace

Result order_to_goal(const measure::ScoredSuite& scored, const Conditions& conditions,
                     const Variant& variant, const Goal& goal, const SuiteShare& share,
                     const Context& context) {
  Result plain = order_until(scored, conditions, variant, goal.target, share, context);
  if (goal.effort == 0 || plain.interrupted) return plain;
  try {
    const auto set = find_better_set(scored, conditions, share, plain.order, goal,
                                     variant.seed.value_or(0), context);
    if (!set) return plain;
    const std::vector<RowIndex> outside =
        rows_outside(scored, conditions, *set,
                     std::span(plain.order).first(goal.target ? 0 : plain.order.size()));
    Conditions within = conditions;
    within.excluded = outside;
    Result better = order_until(scored, within, variant, goal.target, share, context);
    if (!better.interrupted) return better;
    plain.failure = std::move(better.failure);
  } catch (const Interrupted&) {
    // The plain order is the best that is known by now.
    plain.failure.clear();
  }
  plain.interrupted = true;
  return plain;
}

}  // namespace tway::ordering
