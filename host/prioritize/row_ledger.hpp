#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/rows_by_value.hpp"
#include "engine/space.hpp"
#include "tway/context.hpp"

namespace tway::ordering {

/// For a set of rows that changes both ways, which the engine's bitmaps cannot: what each row
/// outside would add, and what each row inside alone holds.
class RowLedger {
 public:
  /// The rows must outlive it. Throws ResourceError if it cannot fit, and Interrupted on a stop.
  RowLedger(engine::Space space, const Rows& rows, std::span<const RowIndex> members,
            const Context& context);

  /// The combinations that hang on the row: its gain if it is outside, and its loss if inside.
  [[nodiscard]] std::uint64_t stake(RowIndex row) const { return stakes_[row]; }
  /// Counts the words that changes have touched.
  [[nodiscard]] std::uint64_t work() const { return work_; }

  void insert(RowIndex row);
  void erase(RowIndex row);

 private:
  static constexpr RowIndex kFree = ~RowIndex{0};

  void count_gains(std::span<const RowIndex> members, const Context& context);
  void count_losses(std::span<const RowIndex> members, const Context& context);
  void take_slot(RowIndex row);
  /// Leaves in `common_` whatever agrees with the row in those columns.
  void find_common(const row_sets::RowsByValue& sets, std::span<const Column> set, RowIndex row);
  /// For the other rows, as one that has no slot comes or has gone.
  void change_stakes(RowIndex row, std::int64_t change);

  engine::Space space_;
  const Rows& rows_;
  std::vector<std::uint64_t> stakes_;
  /// Each member has a slot, so that sets of members are short.
  std::vector<RowIndex> slots_;
  row_sets::RowsByValue rows_with_, slots_with_;
  row_sets::RowSet common_;
  std::uint64_t work_ = 0;
};

}  // namespace tway::ordering
