#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/team.hpp"
#include "generate/shrink/scan.hpp"
#include "generate/shrink/weights.hpp"

namespace tway::generating {

/// For rows that change: what each cell alone holds, and the holes, which are the combinations that
/// the rows held at first and hold no more. No count is kept for any combination. One that two
/// blocks require counts twice.
class Ledger {
 public:
  struct Hole {
    ItemSet items;
    std::uint32_t weight;
  };

  /// The rows must be filled.
  Ledger(const CoverTask& task, const Formula& formula, const Items& items, const Rows& rows);

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] const ItemBits& bits() const { return bits_; }
  /// A bit for each row that has not been removed.
  [[nodiscard]] std::span<const Word> live() const { return live_; }
  [[nodiscard]] std::span<const Hole> holes() const { return holes_; }
  /// The weight of the combinations with this cell that no other row holds.
  [[nodiscard]] std::uint32_t loss(RowIndex row, Column factor) const {
    return losses_[factor * height_ + row];
  }
  [[nodiscard]] std::uint64_t loss(RowIndex row) const { return row_losses_[row]; }
  [[nodiscard]] const HoleWeights& weights() const { return weights_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }

  /// Each cell must differ from the row's, and no factor may come twice.
  void change(RowIndex row, std::span<const Cell> cells);
  void remove(RowIndex row);
  void add_weight(std::size_t hole, std::uint32_t more);

 private:
  /// Why an item's combinations are scanned: to start, or since a row loses or gains the item.
  enum class Reason { kStart, kTaken, kPut };

  void queue_scans(Reason reason, std::size_t item, std::span<const Word> others);
  void run_scans();
  void charge(RowIndex row, const ItemSet& items, std::int64_t weight);
  void take(std::span<const Item> items);

  const CoverTask& task_;
  const Formula& formula_;
  const Items& items_;
  Rows rows_;
  std::size_t height_;
  ItemBits bits_;
  std::vector<Word> live_;
  /// By block: a bit for each of its items.
  std::vector<std::vector<Word>> block_items_;
  /// By factor and row.
  std::vector<std::uint32_t> losses_;
  std::vector<std::uint64_t> row_losses_;
  std::vector<Hole> holes_;
  HoleWeights weights_;
  std::uint64_t work_ = 0;

  /// The row that changes, and its items at this point of the change.
  RowIndex row_ = 0;
  std::vector<Word> row_items_;
  std::vector<Item> changed_;
  /// No scan reads that row, so they can run side by side. Their results are booked in order.
  std::vector<Scan> scans_;
  std::vector<Reason> reasons_;
  base::Team team_;
};

}  // namespace tway::generating
