#include "generate/feature_models/greedy_row.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/contract.hpp"

namespace tway::generating {
namespace {

/// With each item that the row gets, a combination is worth so many times as much.
constexpr std::int32_t kGrowth = 4;

}  // namespace

void GreedyRow::aim_at(std::span<const Triple> combinations) {
  combinations_ = combinations;
  const auto size = static_cast<std::size_t>(formula_.strength);
  worth_.assign(combinations.size(), 1);
  scores_.assign((items_.size() + kBlock - 1) / kBlock * kBlock, 0);
  is_closed_.assign(items_.size(), 0);
  ceilings_.assign(scores_.size() / kBlock, std::numeric_limits<std::int32_t>::max());
  for (const Triple& combination : combinations) {
    for (const Item item : std::span(combination).first(size)) ++scores_[item];
  }
  starts_.assign(scores_.size() + 1, combinations.size() * size);
  std::partial_sum(scores_.begin(), scores_.end(), starts_.begin());
  members_.resize(starts_.back());
  for (std::uint32_t at = 0; at < combinations.size(); ++at) {
    for (const Item item : std::span(combinations[at]).first(size)) members_[--starts_[item]] = at;
  }
}

/// Calls visit(item, is_held) for what the literals decide.
template <class Visit>
void GreedyRow::for_each_decided(std::span<const Literal> literals, const Visit& visit) const {
  for (const Literal literal : literals) {
    if (const Item item = items_.implied_by(literal); item != kNoItem) visit(item, true);
    const auto [factor, first, count] = formula_.levels_of[model::negate(literal)];
    if (count == 0 || formula_.leader[factor] != factor) continue;
    for (std::size_t at = 0; at < count; ++at) visit(items_.at(factor, first + at), false);
  }
}

void GreedyRow::change_worth(std::uint32_t combination, std::int32_t worth) {
  const std::int32_t change = worth - std::exchange(worth_[combination], worth);
  for (const Item item : std::span(combinations_[combination]).first(formula_.strength)) {
    if (is_closed_[item] != 0) continue;
    scores_[item] += change;
    ceilings_[item / kBlock] = std::max(ceilings_[item / kBlock], scores_[item]);
  }
}

void GreedyRow::close(Item item, bool is_held) {
  if (std::exchange(is_closed_[item], 1) != 0 || std::exchange(scores_[item], 0) == 0) return;
  for (std::uint32_t at = starts_[item]; at < starts_[item + 1]; ++at) {
    const std::int32_t worth = worth_[members_[at]];
    if (worth > 0) change_worth(members_[at], is_held ? worth * kGrowth : 0);
  }
}

void GreedyRow::hold(Cell cell, std::span<Value> row) {
  row[cell.column] = cell.value;
  if (formula_.leader[cell.column] != cell.column) return;
  for (std::size_t level = 0; level < formula_.problem.levels[cell.column]; ++level) {
    close(items_.at(cell.column, level), level == cell.value);
  }
}

/// After a conflict the solver may go back on what was followed. The scores do not, which only
/// makes them less exact.
void GreedyRow::follow_solver(std::span<Value> row) {
  const model::Propagator& propagator = solver_.propagator();
  if (std::exchange(learned_, propagator.learned_literals()) != learned_) followed_ = 0;
  for_each_decided(propagator.trail().subspan(followed_), [&](Item item, bool is_held) {
    if (is_held) row[items_.cell(item).column] = items_.cell(item).value;
    close(item, is_held);
  });
  followed_ = propagator.trail().size();
}

/// kNoItem if none has a score.
Item GreedyRow::best_item() {
  while (true) {
    const auto highest = std::ranges::max_element(ceilings_);
    if (*highest == 0) return kNoItem;
    const auto block = std::span(scores_).subspan((highest - ceilings_.begin()) * kBlock, kBlock);
    const auto best = std::ranges::max_element(block);
    if (*best == *highest) return static_cast<Item>(&*best - scores_.data());
    *highest = *best;
  }
}

/// What an open literal, with all that it implies, adds to the scores held and takes from them.
std::int64_t GreedyRow::outlook(Literal literal) {
  model::Propagator& propagator = solver_.propagator();
  std::int64_t sum = 0;
  // The solver learns most from being wished a conflict.
  if (!propagator.decide(literal)) sum = std::numeric_limits<std::int32_t>::max();
  for_each_decided(propagator.trail().subspan(followed_), [&](Item item, bool is_held) {
    sum += is_held ? scores_[item] : -scores_[item];
  });
  propagator.backtrack(propagator.level() - 1);
  return sum;
}

void GreedyRow::take(Item item, std::span<Value> row) {
  const Literal literal = items_.literal(item);
  if (solver_.propagator().is_open(literal)) {
    const std::int64_t with = items_.implied_by(literal) == item ? outlook(literal) : 0;
    const bool harmful = with < 0 && outlook(model::negate(literal)) > with;
    solver_.wish(harmful ? model::negate(literal) : literal);
    follow_solver(row);
  }
  if (solver_.propagator().is_true(literal)) hold(items_.cell(item), row);
  close(item, false);
}

void GreedyRow::fill(std::span<Value> given) {
  // A row that is left half done might not be valid.
  std::vector<Value> row(given.begin(), given.end());
  std::vector<Literal> required;
  for (Column factor = 0; factor < row.size(); ++factor) {
    if (row[factor] == kUnset) continue;
    required.push_back(formula_.literal_of({factor, row[factor]}));
    hold({factor, row[factor]}, row);
  }
  solver_.start(required);
  followed_ = 0;
  follow_solver(row);
  for (Item item = best_item(); item != kNoItem; item = best_item()) take(item, row);

  const bool solved = solver_.complete(row, random_);
  TWAY_ASSERT(solved);
  std::ranges::copy(row, given.begin());
}

}  // namespace tway::generating
