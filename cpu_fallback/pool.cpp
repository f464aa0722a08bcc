#include "cpu_fallback/pool.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tway::cpu {
namespace {

using engine::Cost;
using engine::Score;

/// With nothing covered, a row's UVCDs follow from which of its cells are set.
void count_held(const engine::Space& space, const Rows& rows, std::span<const RowIndex> batch,
                engine::Uvcds& uvcds) {
  engine::Uvcds of_whole_row(space.layers.size());
  std::ranges::transform(space.layers, of_whole_row.begin(), engine::count_sets);
  for (const RowIndex row : batch) {
    const bool whole = std::ranges::find(rows[row], kUnset) == rows[row].end();
    for (std::size_t layer = 0; layer < space.layers.size(); ++layer) {
      uvcds.push_back(whole ? of_whole_row[layer]
                            : engine::count_held(space.layers[layer], rows[row]));
    }
  }
}

}  // namespace

Pool::Pool(const Plan& plan, const Rows& rows, const engine::Phase& phase,
           std::span<const RowIndex> candidates, const Context& context, base::Team& team,
           Bitmaps bitmaps)
    : plan_(plan),
      rows_(rows),
      phase_(phase),
      context_(context),
      team_(team),
      bitmaps_(std::move(bitmaps)),
      layers_(plan.space.layers.size()),
      lazy_((!phase.reads_all_scores || plan.tuning.lazy) &&
            prefer_lazy(plan.space, phase.candidates.size(), phase.limit, plan.tuning)),
      candidates_(candidates),
      slots_(candidates.begin(), candidates.end()),
      unclaimed_(layers_),
      steps_(plan.grids.size()),
      tables_(plan.grids.size()),
      queue_(plan.threads),
      row_uvcds_(layers_) {
  fill_slots(first_scores(), phase.budget);
  for (int thread = 0; thread < plan.threads; ++thread) {
    updaters_.emplace_back(plan, bitmaps_, thread, index_);
  }
  for (std::size_t grid = 0; grid < steps_.size(); ++grid) {
    const Grid& layout = plan.layout.grids[grid];
    if (update_weight(layout.layer) != 0 &&
        may_look_up(layout, slots_.size(), plan.kernels.fast_pack, plan.tuning)) {
      tables_[grid] = std::make_unique<FreshTable>(layout, rows, slots_);
    }
    plan_next_step(grid, 1);
  }
}

Score Pool::weigh(const std::uint64_t* uvcds) const {
  return std::inner_product(phase_.weights.begin(), phase_.weights.end(), uvcds, Score{0});
}

Score Pool::update_weight(std::size_t layer) const { return lazy_ ? 0 : phase_.weights[layer]; }

std::vector<Score> Pool::first_scores() {
  constexpr std::size_t kBatch = 4096;
  std::vector<Score> scores(slots_.size());
  engine::Uvcds uvcds;
  for (std::size_t done = 0; done < slots_.size(); done += kBatch) {
    const auto batch = std::span(slots_).subspan(done, std::min(kBatch, slots_.size() - done));
    uvcds.clear();
    if (phase_.chosen.empty()) {
      count_held(plan_.space, rows_, batch, uvcds);
    } else if (!bitmaps_.score(team_, rows_, batch, uvcds)) {
      break;
    }
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const std::uint64_t* const own = uvcds.data() + at * layers_;
      scores[done + at] = weigh(own);
      for (std::size_t layer = 0; layer < layers_; ++layer) unclaimed_[layer] += own[layer];
    }
  }
  return scores;
}

/// Keeps the candidates that can still be picked, in their order.
void Pool::fill_slots(std::vector<Score> scores, Cost budget) {
  std::size_t kept = 0;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (scores[slot] == 0 || phase_.cost_of(slots_[slot]) > budget) continue;
    scores[kept] = scores[slot];
    slots_[kept++] = slots_[slot];
  }
  slots_.resize(kept);
  ranking_.reset(std::span(scores).first(kept), phase_, slots_, plan_.threads);
  if (!lazy_) index_.build(rows_, slots_);
  removed_ = 0;
  unclaimed_at_fill_ = total_unclaimed();
}

std::uint64_t Pool::total_unclaimed() const {
  std::uint64_t total = 0;
  for (std::size_t layer = 0; layer < layers_; ++layer) {
    if (phase_.weights[layer] != 0) total += unclaimed_[layer];
  }
  return total;
}

/// Picked rows and rows with nothing left to add are dropped in bulk, so that steps get cheaper as
/// less is new. Every useful row has a part of what is unclaimed.
void Pool::drop_spent_slots(Cost budget) {
  if (lazy_ || index_.lines() <= 1) return;
  const std::size_t left = slots_.size() - removed_;
  const std::uint64_t unclaimed = total_unclaimed();
  const bool many_picked =
      removed_ >= slots_.size() / 8 && CandidateIndex::lines_for(left) < index_.lines();
  const bool many_useless = unclaimed < 4 * left && unclaimed < unclaimed_at_fill_ / 2;
  if (!many_picked && !many_useless) return;
  std::vector<Score> scores(slots_.size());
  for (std::uint32_t slot = 0; slot < scores.size(); ++slot) scores[slot] = ranking_.score(slot);
  fill_slots(std::move(scores), budget);
}

void Pool::remove(std::uint32_t slot) {
  ranking_.lower(slot, 0);
  if (!lazy_) index_.remove(slot);
  ++removed_;
}

/// Minoux's lazy greedy: stored scores are upper bounds, and only the leader's is brought up to
/// date.
bool Pool::confirm(Ranking<>::Entry leader) {
  leader_uvcds_.assign(layers_, 0);
  bitmaps_.score_row(0, rows_[slots_[leader.slot]].data(), leader_uvcds_.data());
  const Score score = weigh(leader_uvcds_.data());
  ranking_.lower(leader.slot, score);
  return score == leader.score;
}

Pool::Leader Pool::find_leader(Cost budget) {
  drop_spent_slots(budget);
  while (!context_.stop.stop_requested()) {
    const Ranking<>::Entry best = ranking_.best(switches_, budget);
    if (best.score == 0) break;
    const RowIndex row = slots_[best.slot];
    if (phase_.cost_of(row) > budget) {
      remove(best.slot);
    } else if (!lazy_ || confirm(best)) {
      return {phase_.offer(row, best.score, switches_), row, best.slot};
    }
  }
  return {};
}

void Pool::append_scores(Cost budget, std::vector<Score>& scores) {
  std::uint32_t slot = 0;
  for (const RowIndex row : candidates_) {
    Score& score = scores.emplace_back();
    if (slot == slots_.size() || slots_[slot] != row) continue;
    if (phase_.cost_of(row) <= budget && ranking_.score(slot) > 0) {
      if (lazy_) confirm({0, slot});
      score = ranking_.score(slot);
    }
    ++slot;
  }
}

std::optional<std::uint32_t> Pool::find_slot(RowIndex row) const {
  const auto slot = static_cast<std::uint32_t>(std::ranges::find(slots_, row) - slots_.begin());
  if (slot == slots_.size() || ranking_.score(slot) == 0) return std::nullopt;
  return slot;
}

/// The next pick is expected to make about the same share of a grid's sets new as the last.
void Pool::plan_next_step(std::size_t grid_index, double share_new) {
  const Grid& grid = plan_.layout.grids[grid_index];
  const bool inverted =
      grid.scan && prefer_inverting(static_cast<double>(grid.sets), share_new, plan_.tuning);
  steps_[grid_index] = {update_weight(grid.layer), inverted ? 1 - share_new : share_new, inverted};
  FreshTable* const table = tables_[grid_index].get();
  if (table != nullptr && share_new > 0 &&
      prefer_lookups(grid, table->agreement(), static_cast<double>(slots_.size()),
                     steps_[grid_index].listed, inverted, plan_.tuning)) {
    steps_[grid_index].table = &table->view();
  }
}

/// A layer that no candidate can add to costs nothing further.
void Pool::close_spent_layers() {
  std::size_t open = 0;
  for (std::size_t layer = 0; layer < layers_; ++layer) {
    if (update_weight(layer) != 0 && unclaimed_[layer] == 0) bitmaps_.close(layer);
    if (bitmaps_.is_open(layer)) ++open;
  }
  if (open == open_layers_ && !open_slices_.empty()) return;
  open_layers_ = open;
  open_slices_ = plan_.shares;
  for (auto& slices : open_slices_) {
    std::erase_if(slices, [&](const Slice& slice) {
      return !bitmaps_.is_open(plan_.layout.grids[slice.grid].layer);
    });
  }
}

void Pool::work_on(const Value* row, int thread) {
  Updater& updater = updaters_[thread];
  updater.start(row, steps_, ranking_.scores_of(thread));
  queue_.drain(open_slices_, thread, context_.stop,
               [&](const Slice& slice) { updater.mark(slice); });
  updater.finish();
}

/// The tables are whole only when all threads have marked, so the lookups take a second round.
void Pool::look_up(const Value* row) {
  bool any = false;
  for (std::size_t grid = 0; grid < steps_.size(); ++grid) {
    if (!bitmaps_.is_open(plan_.layout.grids[grid].layer)) steps_[grid].table = nullptr;
    any |= steps_[grid].table != nullptr;
  }
  if (!any || context_.stop.stop_requested()) return;
  team_.share(plan_.threads, [this, row](int part, int thread) {
    updaters_[thread].start(row, steps_, ranking_.scores_of(thread));
    updaters_[thread].look_up(part, plan_.threads);
  });
}

void Pool::cover(RowIndex row, std::optional<std::uint32_t> slot) {
  if (slot) remove(*slot);
  switches_.run(row);
  close_spent_layers();
  queue_.refill();
  team_.round([this, cells = rows_[row].data()](int thread) { work_on(cells, thread); });
  look_up(rows_[row].data());

  std::ranges::fill(row_uvcds_, 0);
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const Grid& grid = plan_.layout.grids[index];
    std::uint64_t fresh = 0;
    for (const Updater& updater : updaters_) fresh += updater.fresh_in(index);
    row_uvcds_[grid.layer] += fresh;
    plan_next_step(index, static_cast<double>(fresh) / static_cast<double>(grid.sets));
  }
  bitmaps_.count_covered(row_uvcds_.data());
  for (std::size_t layer = 0; slot && layer < layers_; ++layer)
    unclaimed_[layer] -= row_uvcds_[layer];
  for (Updater& updater : updaters_) {
    for (std::size_t layer = 0; layer < layers_; ++layer)
      unclaimed_[layer] -= updater.lost_in(layer);
    updater.clear();
  }
}

}  // namespace tway::cpu
