#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cpu_fallback/bitmaps.hpp"
#include "cpu_fallback/candidate_index.hpp"
#include "cpu_fallback/fresh_table.hpp"
#include "cpu_fallback/ranking.hpp"
#include "cpu_fallback/slice_queue.hpp"
#include "cpu_fallback/updater.hpp"

namespace tway::cpu {

/// Some or all of a phase's candidates, with their scores kept current against bitmaps of their
/// own.
class Pool {
 public:
  struct Leader {
    /// Its score is 0 if no candidate that fits the budget adds anything.
    engine::Offer offer;
    RowIndex row = 0;
    std::uint32_t slot = 0;
  };

  /// The phase's chosen rows are marked in `bitmaps`. `team` has the plan's threads.
  Pool(const Plan& plan, const Rows& rows, const engine::Phase& phase,
       std::span<const RowIndex> candidates, const Context& context, base::Team& team,
       Bitmaps bitmaps);

  /// Candidates over the budget are gone for good.
  Leader find_leader(engine::Cost budget);
  /// One for each of the pool's candidates, as Scorer::scores.
  void append_scores(engine::Cost budget, std::vector<engine::Score>& scores);
  /// None for a row that is out, or known to add nothing.
  [[nodiscard]] std::optional<std::uint32_t> find_slot(RowIndex row) const;
  /// Marks a pick and updates the scores. It has a slot if it came from this pool.
  void cover(RowIndex row, std::optional<std::uint32_t> slot);
  /// Those of the last row covered, if it came from this pool.
  [[nodiscard]] const engine::Uvcds& uvcds() const { return row_uvcds_; }

 private:
  [[nodiscard]] engine::Score weigh(const std::uint64_t* uvcds) const;
  [[nodiscard]] engine::Score update_weight(std::size_t layer) const;
  std::vector<engine::Score> first_scores();
  void fill_slots(std::vector<engine::Score> scores, engine::Cost budget);
  [[nodiscard]] std::uint64_t total_unclaimed() const;
  void drop_spent_slots(engine::Cost budget);
  void remove(std::uint32_t slot);
  bool confirm(Ranking<>::Entry leader);
  void plan_next_step(std::size_t grid_index, double share_new);
  void close_spent_layers();
  void work_on(const Value* row, int thread);
  void look_up(const Value* row);

  const Plan& plan_;
  const Rows& rows_;
  const engine::Phase& phase_;
  const Context& context_;
  base::Team& team_;
  Bitmaps bitmaps_;
  std::size_t layers_;
  bool lazy_;
  std::span<const RowIndex> candidates_;

  /// The row in each slot.
  std::vector<RowIndex> slots_;
  std::size_t removed_ = 0;
  CandidateIndex index_;
  Ranking<> ranking_;
  engine::Switches switches_ = phase_.switches;
  /// By layer, at least the sum of the candidates' UVCDs.
  std::vector<std::uint64_t> unclaimed_;
  std::uint64_t unclaimed_at_fill_ = 0;

  std::vector<GridStep> steps_;
  /// By grid, where lookups may pay.
  std::vector<std::unique_ptr<FreshTable>> tables_;
  std::size_t open_layers_ = 0;
  std::vector<std::vector<Slice>> open_slices_;
  SliceQueue queue_;
  std::vector<Updater> updaters_;
  engine::Uvcds row_uvcds_;
  engine::Uvcds leader_uvcds_;
};

}  // namespace tway::cpu
