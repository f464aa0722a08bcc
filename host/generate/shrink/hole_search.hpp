#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "generate/problem/tuning.hpp"
#include "generate/shrink/ledger.hpp"
#include "generate/shrink/row_repair.hpp"

namespace tway::generating {

/// Weighted local search that fills the ledger's holes. Every row stays valid.
class HoleSearch {
 public:
  HoleSearch(CoverTask& task, const Formula& formula, const Items& items, Ledger& ledger,
             RowSolver& solver);

  /// Tries to fill one hole, of which there must be some. Returns the row that changed.
  std::optional<RowIndex> step(const tuning::Tactic& tactic);

  [[nodiscard]] std::uint64_t work() const { return work_ + repair_.work() + ledger_.work(); }

 private:
  void choose_candidates(const ItemSet& hole, std::size_t implied, const tuning::Tactic& tactic);
  void estimate_losses(std::span<const Item> implied);
  void estimate_gains(std::span<const Item> implied);
  [[nodiscard]] bool is_allowed(const RowRepair::Move& move) const;
  std::int64_t gain_of(const RowRepair::Move& move);
  /// Leaves it in `best_`, and returns by how much it would raise the weight of the holes.
  std::optional<std::int64_t> find_best_move();
  void make(const RowRepair::Move& move);

  CoverTask& task_;
  const Formula& formula_;
  const Items& items_;
  Ledger& ledger_;
  RowRepair repair_;
  std::size_t height_;
  /// By factor and row: the step before which the cell may not change again.
  std::vector<std::uint32_t> frozen_until_;
  std::uint32_t steps_ = 0;
  std::uint64_t work_ = 0;

  /// The rows that this step looks at.
  std::vector<Word> candidates_;
  /// By candidate: what the implied items alone would lose and gain.
  std::vector<std::int64_t> losses_;
  std::vector<std::int64_t> gains_;
  std::vector<std::pair<std::int64_t, RowIndex>> ranking_;
  /// By factor: its implied item, or kNoItem.
  std::vector<Item> implied_at_;
  std::vector<Word> changed_row_;
  RowRepair::Move tried_;
  RowRepair::Move best_;
};

}  // namespace tway::generating
