#include "cpu_fallback/pool_scorer.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "tway/errors.hpp"

namespace tway::cpu {

PoolScorer::PoolScorer(std::shared_ptr<const Plan> plan, int pools, const Rows& rows,
                       const engine::Phase& phase, const Context& context, engine::Uvcds& of_chosen)
    : plan_(std::move(plan)), context_(context), team_(plan_->threads * pools), entrants_(pools) {
  base::Team& markers = pools > 1 ? alone_ : team_;
  Bitmaps bitmaps(*plan_, context);
  if (!bitmaps.cover(markers, rows, phase.chosen, of_chosen)) throw Interrupted();
  across_pools().share(pools, [&](int at, int /*thread*/) {
    const std::size_t first = phase.candidates.size() * at / pools;
    const std::size_t end = phase.candidates.size() * (at + 1) / pools;
    Pool& pool = entrants_[at].pool.emplace(
        *plan_, rows, phase, std::span(phase.candidates).subspan(first, end - first), context,
        markers, pools > 1 ? bitmaps.copy() : std::move(bitmaps));
    entrants_[at].leader = pool.find_leader(phase.budget);
  });
  budget_ = phase.budget;
  throw_if_stopped();
}

engine::Bid PoolScorer::best(engine::Cost budget) {
  budget_ = budget;
  Pool::Leader winner;
  // Pools follow each other in tie order, so the first of the best wins.
  for (Entrant& entrant : entrants_) {
    if (entrant.leader.offer.cost > budget) entrant.leader = entrant.pool->find_leader(budget);
    if (engine::gains_more(entrant.leader.offer, winner.offer)) winner = entrant.leader;
  }
  throw_if_stopped();
  return {winner.row, winner.offer.score};
}

std::vector<engine::Score> PoolScorer::scores() {
  std::vector<engine::Score> all;
  for (Entrant& entrant : entrants_) entrant.pool->append_scores(budget_, all);
  throw_if_stopped();
  return all;
}

std::span<const std::uint64_t> PoolScorer::cover(RowIndex row) {
  // The leaders are found in the same round, which saves the threads a meeting.
  const auto step = [&](int at, int /*thread*/) {
    Entrant& entrant = entrants_[at];
    entrant.pool->cover(row, slot_in(entrant, row));
    entrant.leader = entrant.pool->find_leader(budget_);
  };
  is_a_leader_ = std::ranges::any_of(entrants_, [&](const Entrant& entrant) {
    return entrant.leader.offer.score > 0 && entrant.leader.row == row;
  });
  across_pools().share(static_cast<int>(entrants_.size()), std::cref(step));
  throw_if_stopped();
  if (entrants_.size() == 1) return entrants_[0].pool->uvcds();
  // A pool reads 0 in a layer to which none of its own candidates can add.
  uvcds_ = entrants_[0].pool->uvcds();
  for (const Entrant& entrant : std::span(entrants_).subspan(1)) {
    std::ranges::transform(uvcds_, entrant.pool->uvcds(), uvcds_.begin(), std::ranges::max);
  }
  return uvcds_;
}

std::optional<std::uint32_t> PoolScorer::slot_in(const Entrant& entrant, RowIndex row) const {
  if (!is_a_leader_) return entrant.pool->find_slot(row);
  if (entrant.leader.offer.score > 0 && entrant.leader.row == row) return entrant.leader.slot;
  return std::nullopt;
}

void PoolScorer::throw_if_stopped() const {
  if (context_.stop.stop_requested()) throw Interrupted();
}

}  // namespace tway::cpu
