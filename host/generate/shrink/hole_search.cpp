// Weighted local search, as for satisfiability: a hole that costs too much to fill gains weight
// until it is worth it, so the search does not stay with the combinations that are easy to cover.
#include "generate/shrink/hole_search.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tway::generating {
namespace {

constexpr std::int64_t kForbidden = std::int64_t{1} << 40;

}  // namespace

HoleSearch::HoleSearch(CoverTask& task, const Formula& formula, const Items& items, Ledger& ledger,
                       RowSolver& solver)
    : task_(task),
      formula_(formula),
      items_(items),
      ledger_(ledger),
      repair_(formula, items, ledger, solver, task.random),
      height_(ledger.rows().size()),
      frozen_until_(ledger.rows().cells.size()),
      candidates_(ledger.live().size()),
      losses_(height_),
      gains_(height_),
      implied_at_(formula.leader.size(), kNoItem) {
  for (RowIndex row = 0; row < task.pinned.size(); ++row) {
    for (Column factor = 0; factor < formula.leader.size(); ++factor) {
      if (!task.is_pinned(row, factor)) continue;
      const Column leader = formula.leader[factor];
      frozen_until_[(leader == kNoFactor ? factor : leader) * height_ + row] = ~std::uint32_t{0};
    }
  }
}

/// The best row seldom lacks more than one item of the hole, unless rules imply many more.
void HoleSearch::choose_candidates(const ItemSet& hole, std::size_t implied,
                                   const tuning::Tactic& tactic) {
  const std::span<const Word> live = ledger_.live();
  const bool takes_all = implied > tuning::kMostImpliedPerItem * hole.size() ||
                         task_.random.below(8 * tactic.two_cells_every) == 0;
  const bool takes_two = task_.random.below(tactic.two_cells_every) == 0;
  for (std::size_t at = 0; at < live.size(); ++at) {
    // The rows that lack at most none, one and two of the items.
    std::array<Word, 3> within{live[at], live[at], live[at]};
    for (const Item item : hole) {
      const Word has = ledger_.bits().holders(item)[at];
      within = {within[0] & has, within[0] | (within[1] & has), within[1] | (within[2] & has)};
    }
    candidates_[at] = takes_all ? live[at] : within[takes_two ? 2 : 1];
  }
  work_ += 2 * live.size() * hole.size();
  for_each_bit(candidates_, [&](std::size_t row) { losses_[row] = gains_[row] = 0; });
}

void HoleSearch::estimate_losses(std::span<const Item> implied) {
  std::uint64_t work = implied.size() * candidates_.size();
  for (const Item item : implied) {
    const Column factor = items_.cell(item).column;
    const std::span<const Word> holders = ledger_.bits().holders(item);
    const std::uint32_t* frozen = &frozen_until_[factor * height_];
    for (std::size_t at = 0; at < candidates_.size(); ++at) {
      for_each_bit(candidates_[at] & ~holders[at], at * 64, [&](std::size_t row) {
        losses_[row] += frozen[row] > steps_ ? kForbidden : ledger_.loss(row, factor);
        ++work;
      });
    }
  }
  work_ += work;
}

void HoleSearch::estimate_gains(std::span<const Item> implied) {
  for (const Item item : implied) implied_at_[items_.cell(item).column] = item;
  std::uint64_t work = 0;
  for (const auto& [items, weight] : ledger_.holes()) {
    // The holders of the items that a row must have already.
    std::array<const Word*, kMaxStrength> needed;
    std::size_t count = 0;
    std::size_t brought = 0;
    for (const Item item : items) {
      const Item there = implied_at_[items_.cell(item).column];
      needed[count] = ledger_.bits().holders(item).data();
      count += there == kNoItem ? 1 : 0;
      brought += there == item ? 1 : 0;
    }
    work += items.size();
    if (brought == 0 || brought + count < items.size()) continue;
    work += items.size() * candidates_.size();
    for (std::size_t at = 0; at < candidates_.size(); ++at) {
      Word rows = candidates_[at];
      for (const Word* holders : std::span(needed).first(count)) rows &= holders[at];
      for (; rows != 0; rows &= rows - 1, ++work)
        gains_[at * 64 + std::countr_zero(rows)] += weight;
    }
  }
  work_ += work;
  for (const Item item : implied) implied_at_[items_.cell(item).column] = kNoItem;
}

bool HoleSearch::is_allowed(const RowRepair::Move& move) const {
  return std::ranges::none_of(move.cells, [&](Cell cell) {
    return frozen_until_[cell.column * height_ + move.row] > steps_;
  });
}

std::int64_t HoleSearch::gain_of(const RowRepair::Move& move) {
  if (!move.mends) return gains_[move.row];
  const std::span<const Word> before = ledger_.bits().items_of(move.row);
  changed_row_.assign(before.begin(), before.end());
  for (const auto [factor, level] : move.cells) {
    if (formula_.leader[factor] != factor) continue;
    for (const Value either : {level, ledger_.rows()[move.row][factor]}) {
      const Item item = items_.at(factor, either);
      changed_row_[item / 64] ^= bit_of(item);
    }
  }
  std::int64_t gain = 0;
  for (const auto& [items, weight] : ledger_.holes()) {
    gain += static_cast<std::int64_t>(items.is_in(changed_row_)) * weight;
  }
  work_ += 16 + 2 * ledger_.holes().size();
  return gain;
}

void HoleSearch::make(const RowRepair::Move& move) {
  ledger_.change(move.row, move.cells);
  repair_.note_made(move);
  for (const Cell cell : move.cells)
    frozen_until_[cell.column * height_ + move.row] = steps_ + tuning::kTabuSteps + 1;
}

std::optional<std::int64_t> HoleSearch::find_best_move() {
  ranking_.clear();
  // The low bits break ties by chance.
  const std::uint64_t salt = task_.random.next() | 1;
  for_each_bit(candidates_, [&](std::size_t row) {
    if (losses_[row] >= kForbidden) return;
    const auto chance = static_cast<std::int64_t>((row + 1) * salt >> 54);
    ranking_.emplace_back((losses_[row] - gains_[row]) * 1024 + chance, row);
  });
  work_ += 64 + 3 * ranking_.size();
  std::int64_t least = kForbidden;
  for (std::size_t left = tuning::kRowsRepaired; left > 0 && !ranking_.empty(); --left) {
    const auto next =
        std::ranges::min_element(ranking_, {}, [](const auto& one) { return one.first; });
    const RowIndex row = next->second;
    *next = ranking_.back();
    ranking_.pop_back();
    work_ += ranking_.size() / 4;
    if (losses_[row] - gains_[row] >= least) break;
    if (!repair_.find(row, least + gains_[row], tried_) || !is_allowed(tried_)) continue;
    const std::int64_t cost = tried_.loss - gain_of(tried_);
    if (cost >= least) continue;
    least = cost;
    std::swap(best_, tried_);
    if (cost == losses_[row] - gains_[row]) break;
  }
  return least < kForbidden ? std::optional(least) : std::nullopt;
}

std::optional<RowIndex> HoleSearch::step(const tuning::Tactic& tactic) {
  ++steps_;
  const std::size_t hole = task_.random.below(ledger_.holes().size());
  const std::span<const Item> implied = repair_.aim_at(ledger_.holes()[hole].items);
  choose_candidates(ledger_.holes()[hole].items, implied.size(), tactic);
  estimate_losses(implied);
  estimate_gains(implied);
  const std::optional<std::int64_t> cost = find_best_move();
  if (tactic.weigh_every > 0 && cost.value_or(0) >= 0 &&
      task_.random.below(tactic.weigh_every) == 0) {
    ledger_.add_weight(hole, 1 + cost.value_or(0) / tuning::kExcessPerWeight);
  }
  if (!cost || *cost > tactic.worst_slip) return std::nullopt;
  if (*cost > 0 && task_.random.below(tactic.slip_every) > 0) return std::nullopt;
  make(best_);
  return best_.row;
}

}  // namespace tway::generating
