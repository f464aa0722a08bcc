#include "cpu_fallback/greedy.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>

#include "cpu_fallback/candidate_index.hpp"
#include "cpu_fallback/ranking.hpp"
#include "cpu_fallback/updater.hpp"

namespace tway::cpu {
namespace {

using engine::Cost;
using engine::Score;

/// The picking part of a phase: pick, mark, update, and again.
class Greedy {
 public:
  Greedy(const Plan& plan, const Rows& rows, const engine::Phase& phase, const Context& context,
         Team& team, Bitmaps& bitmaps)
      : plan_(plan),
        rows_(rows),
        phase_(phase),
        context_(context),
        team_(team),
        bitmaps_(bitmaps),
        layers_(plan.space.layers.size()),
        lazy_(engine::prefer_lazy(plan.space, phase.candidates.size(), phase.limit, plan.tuning)),
        budget_(phase.budget),
        slots_(phase.candidates),
        unclaimed_(layers_),
        steps_(plan.grids.size()),
        next_runs_(plan.threads),
        row_uvcds_(layers_) {}

  void run(engine::PhaseResult& result) {
    fill_slots(first_scores());
    for (int thread = 0; thread < plan_.threads; ++thread) {
      updaters_.emplace_back(plan_, bitmaps_, thread, index_);
    }
    for (std::size_t grid = 0; grid < steps_.size(); ++grid) plan_next_step(grid, 1);
    const std::size_t most = std::min(phase_.limit, phase_.candidates.size());
    while (result.picks.size() < most) {
      const std::optional<std::uint32_t> slot = pick();
      if (!slot) break;
      const RowIndex row = slots_[*slot];
      result.picks.push_back(row);
      budget_ -= cost_of(row);
      remove(*slot);
      if (!mark_and_update(rows_[row].data())) break;
      result.uvcds.insert(result.uvcds.end(), row_uvcds_.begin(), row_uvcds_.end());
      if (should_drop_spent_slots()) drop_spent_slots();
      context_.progress({"ordering", result.picks.size(), most});
    }
  }

 private:
  struct alignas(kLineBytes) Counter {
    std::atomic<std::size_t> value = 0;
  };

  [[nodiscard]] Cost cost_of(RowIndex row) const {
    return phase_.costs.empty() ? 0 : phase_.costs[row];
  }
  [[nodiscard]] Score weigh(const std::uint64_t* uvcds) const {
    return std::inner_product(phase_.weights.begin(), phase_.weights.end(), uvcds, Score{0});
  }

  /// With nothing covered, a row's UVCDs follow from which of its cells are set.
  void count_held(std::span<const RowIndex> batch, engine::Uvcds& uvcds) const {
    engine::Uvcds of_whole_row;
    for (const engine::Layer& layer : plan_.space.layers) {
      of_whole_row.push_back(engine::count_sets(layer));
    }
    for (const RowIndex row : batch) {
      const bool whole = std::ranges::find(rows_[row], kUnset) == rows_[row].end();
      for (std::size_t layer = 0; layer < layers_; ++layer) {
        uvcds.push_back(whole ? of_whole_row[layer]
                              : engine::count_held(plan_.space.layers[layer], rows_[row]));
      }
    }
  }

  std::vector<Score> first_scores() {
    constexpr std::size_t kBatch = 4096;
    std::vector<Score> scores(slots_.size());
    engine::Uvcds uvcds;
    for (std::size_t done = 0; done < slots_.size(); done += kBatch) {
      const auto batch = std::span(slots_).subspan(done, std::min(kBatch, slots_.size() - done));
      uvcds.clear();
      if (phase_.chosen.empty()) {
        count_held(batch, uvcds);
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
  void fill_slots(std::vector<Score> scores) {
    std::vector<Cost> costs;
    std::size_t kept = 0;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      if (scores[slot] == 0 || cost_of(slots_[slot]) > budget_) continue;
      if (!phase_.costs.empty()) costs.push_back(cost_of(slots_[slot]));
      scores[kept] = scores[slot];
      slots_[kept++] = slots_[slot];
    }
    slots_.resize(kept);
    ranking_.reset(std::span(scores).first(kept), std::move(costs), plan_.threads);
    if (!lazy_) index_.build(rows_, slots_);
    removed_ = 0;
    unclaimed_at_fill_ = total_unclaimed();
  }

  [[nodiscard]] std::uint64_t total_unclaimed() const {
    std::uint64_t total = 0;
    for (std::size_t layer = 0; layer < layers_; ++layer) {
      if (phase_.weights[layer] != 0) total += unclaimed_[layer];
    }
    return total;
  }

  /// Picked rows and rows with nothing left to add are dropped in bulk, so that steps get cheaper
  /// as less is new. Every useful row has a share of what is unclaimed.
  [[nodiscard]] bool should_drop_spent_slots() const {
    if (lazy_ || index_.lines() <= 1) return false;
    const std::size_t left = slots_.size() - removed_;
    const std::uint64_t unclaimed = total_unclaimed();
    return (removed_ >= slots_.size() / 8 && CandidateIndex::lines_for(left) < index_.lines()) ||
           (unclaimed < 4 * left && unclaimed < unclaimed_at_fill_ / 2);
  }

  void drop_spent_slots() {
    std::vector<Score> scores(slots_.size());
    for (std::uint32_t slot = 0; slot < scores.size(); ++slot) scores[slot] = ranking_.score(slot);
    fill_slots(std::move(scores));
  }

  void remove(std::uint32_t slot) {
    ranking_.lower(slot, 0);
    if (!lazy_) index_.remove(slot);
    ++removed_;
  }

  /// Minoux's lazy greedy: stored scores are upper bounds, and only the leader's is brought up to
  /// date.
  bool confirm(Ranking::Entry leader) {
    std::ranges::fill(row_uvcds_, 0);
    bitmaps_.score_row(0, rows_[slots_[leader.slot]].data(), row_uvcds_.data());
    const Score score = weigh(row_uvcds_.data());
    ranking_.lower(leader.slot, score);
    return score == leader.score;
  }

  std::optional<std::uint32_t> pick() {
    while (!context_.stop.stop_requested()) {
      const Ranking::Entry leader = ranking_.best();
      if (leader.score == 0) break;
      if (cost_of(slots_[leader.slot]) > budget_) {
        remove(leader.slot);
      } else if (!lazy_ || confirm(leader)) {
        return leader.slot;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Score update_weight(std::size_t layer) const {
    return lazy_ ? 0 : phase_.weights[layer];
  }

  /// The next pick is expected to make about the same share of a grid's sets new as the last.
  void plan_next_step(std::size_t index, double share_new) {
    const engine::Grid& grid = plan_.layout.grids[index];
    const bool inverted = grid.scan && engine::prefer_inverting(static_cast<double>(grid.sets),
                                                                share_new, plan_.tuning);
    steps_[index] = {update_weight(grid.layer), inverted ? 1 - share_new : share_new, inverted};
  }

  /// A thread does its own share first, whose bitmaps are in its cache, and then helps the others.
  void work_on(const Value* row, int thread) {
    Updater& updater = updaters_[thread];
    updater.start(row, steps_, ranking_.scores_of(thread));
    for (int turn = 0; turn < plan_.threads; ++turn) {
      const int share = (thread + turn) % plan_.threads;
      const std::span runs = open_runs_[share];
      std::atomic<std::size_t>& next = next_runs_[share].value;
      if (next >= runs.size()) continue;
      for (std::size_t at = 0; (at = next++) < runs.size() && !context_.stop.stop_requested();) {
        updater.mark(runs[at]);
      }
    }
    updater.finish();
  }

  /// A layer that no candidate can add to costs nothing further.
  void close_spent_layers() {
    std::size_t open = 0;
    for (std::size_t layer = 0; layer < layers_; ++layer) {
      if (bitmaps_.is_open(layer)) ++open;
      if (update_weight(layer) != 0 && unclaimed_[layer] == 0 && bitmaps_.is_open(layer)) {
        bitmaps_.close(layer);
        --open;
      }
    }
    if (open == open_layers_) return;
    open_layers_ = open;
    open_runs_ = plan_.shares;
    for (auto& runs : open_runs_) {
      std::erase_if(runs, [&](const Run& run) {
        return !bitmaps_.is_open(plan_.layout.grids[run.grid].layer);
      });
    }
  }

  /// Leaves the row's UVCDs in `row_uvcds_`. Returns false if it was stopped.
  bool mark_and_update(const Value* row) {
    close_spent_layers();
    for (Counter& next : next_runs_) next.value.store(0, std::memory_order_relaxed);
    team_.round([this, row](int thread) { work_on(row, thread); });
    if (context_.stop.stop_requested()) return false;

    std::ranges::fill(row_uvcds_, 0);
    for (std::size_t index = 0; index < steps_.size(); ++index) {
      const engine::Grid& grid = plan_.layout.grids[index];
      std::uint64_t fresh = 0;
      for (const Updater& updater : updaters_) fresh += updater.fresh_in(index);
      row_uvcds_[grid.layer] += fresh;
      plan_next_step(index, static_cast<double>(fresh) / static_cast<double>(grid.sets));
    }
    bitmaps_.count_covered(row_uvcds_.data());
    for (std::size_t layer = 0; layer < layers_; ++layer) {
      unclaimed_[layer] -= row_uvcds_[layer];
      for (const Updater& updater : updaters_) unclaimed_[layer] -= updater.lost_in(layer);
    }
    for (Updater& updater : updaters_) updater.clear();
    return true;
  }

  const Plan& plan_;
  const Rows& rows_;
  const engine::Phase& phase_;
  const Context& context_;
  Team& team_;
  Bitmaps& bitmaps_;
  std::size_t layers_;
  bool lazy_;
  Cost budget_;

  /// The row in each slot.
  std::vector<RowIndex> slots_;
  std::size_t removed_ = 0;
  CandidateIndex index_;
  Ranking ranking_;
  /// By layer, at least the sum of the candidates' UVCDs.
  std::vector<std::uint64_t> unclaimed_;
  std::uint64_t unclaimed_at_fill_ = 0;

  std::vector<GridStep> steps_;
  std::size_t open_layers_ = 0;
  std::vector<std::vector<Run>> open_runs_;
  std::vector<Counter> next_runs_;
  std::vector<Updater> updaters_;
  engine::Uvcds row_uvcds_;
};

}  // namespace

engine::PhaseResult run_phase(const Plan& plan, const Rows& rows, const engine::Phase& phase,
                              const Context& context) {
  engine::PhaseResult result;
  Team::assemble(plan.threads, [&](Team& team) {
    Bitmaps bitmaps(plan, context);
    if (bitmaps.cover(team, rows, phase.chosen, result.uvcds) && !phase.candidates.empty() &&
        phase.limit > 0) {
      Greedy(plan, rows, phase, context, team, bitmaps).run(result);
    }
  });
  result.interrupted = context.stop.stop_requested();
  return result;
}

}  // namespace tway::cpu
