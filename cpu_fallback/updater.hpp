#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cpu_fallback/bitmaps.hpp"
#include "cpu_fallback/candidate_index.hpp"

namespace tway::cpu {

/// How a step treats one grid.
struct GridStep {
  /// 0 marks without updating.
  engine::Score weight = 0;
  /// The share of the grid's sets that are expected to be listed.
  double listed = 1;
  /// See prefer_inverting. Only for scanned grids.
  bool inverted = false;
  /// If given, marking only fills it, and the update is by lookups once all threads have marked.
  const TableView* table = nullptr;
};

/// One thread's part of a step: it marks slices for the pick, and takes the combinations that were
/// new off the scores of the candidates that hold them.
class alignas(kLineBytes) Updater {
 public:
  Updater(const Plan& plan, Bitmaps& bitmaps, int thread, const CandidateIndex& index);

  void start(const Value* pick, std::span<const GridStep> steps, engine::Score* scores);
  void mark(const Slice& slice);
  void finish() { update_common(); }
  /// Updates this part of the candidates from the step's tables.
  void look_up(int part, int parts);

  /// What this thread found since the last `clear`: new combinations by grid, and by layer how many
  /// the candidates lost. Like the scores, these wrap around: only their sum over the threads
  /// counts.
  [[nodiscard]] std::uint64_t fresh_in(std::size_t grid) const { return tallies_[grid]; }
  [[nodiscard]] std::uint64_t lost_in(std::size_t layer) const {
    return tallies_[plan_.grids.size() + layer];
  }
  void clear() { std::ranges::fill(tallies_, 0); }

 private:
  /// A list that waits for its update.
  struct Pending {
    explicit Pending(std::size_t capacity);
    std::unique_ptr<std::uint32_t[]> entries;
    std::unique_ptr<std::uint64_t[]> heads;
    FreshList list;
    /// The grid and the tails that the list spans.
    Slice span;
  };

  void find_agreeing(const GridView& view);
  void find_affected(std::uint32_t grid_index);
  [[nodiscard]] bool deserves_own_update(const Slice& slice);
  void update(Pending& pending, const Line* affected, std::uint64_t affected_count);
  void update_common();
  void charge(std::uint32_t grid_index);
  [[nodiscard]] Counting counting_of(std::uint32_t grid_index, const Line* affected) const;
  std::size_t pack(const Line* affected, const Counting& counting, std::uint32_t place_count);

  const Plan& plan_;
  Bitmaps& bitmaps_;
  Signer& signer_;
  const CandidateIndex& index_;
  std::vector<std::uint64_t> tallies_;

  const Value* pick_ = nullptr;
  std::span<const GridStep> steps_;
  engine::Score* scores_ = nullptr;

  Pending common_;
  Pending own_;

  /// By column and by place: the candidates that agree with the pick. Null until first needed.
  std::vector<const Line*> agree_by_column_;
  std::vector<const Line*> agree_;
  std::unique_ptr<Line[]> matches_;
  /// The candidates that can lose something in grid `affected_grid_`: in all, and by lead.
  const GridView* affected_grid_ = nullptr;
  std::unique_ptr<Line[]> affected_;
  std::uint64_t affected_count_ = 0;
  std::unique_ptr<Line[]> affected_by_lead_;
  std::uint32_t first_lead_ = 0;
  std::uint64_t lead_count_ = 0;

  std::unique_ptr<PackedWord[]> moves_;
  std::unique_ptr<std::uint32_t[]> packed_slots_;
  std::unique_ptr<Line[]> packed_lines_;
  std::vector<Line*> packed_;
  std::unique_ptr<Line[]> masks_;
  std::unique_ptr<std::uint16_t[]> head_offsets_;
};

}  // namespace tway::cpu
