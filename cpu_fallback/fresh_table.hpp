#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu_fallback/kernels.hpp"
#include "tway/rows.hpp"

namespace tway::cpu {

/// A bit for each column set of a grid, which says whether the pick's combination there was new.
/// The sets are in colexicographic order, so those that differ only in their lowest place lie side
/// by side, and a set's position is a sum with one term for each place. Each head starts a word.
class FreshTable {
 public:
  /// The grid passes `may_look_up`.
  FreshTable(const Grid& grid, const Rows& rows, std::span<const RowIndex> candidates);

  [[nodiscard]] const Agreement& agreement() const { return agreement_; }
  /// The bits take memory from the first call on.
  const TableView& view();

 private:
  const Grid& grid_;
  Agreement agreement_;
  TableView view_{};
  std::size_t word_count_;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> head_words_;
};

}  // namespace tway::cpu
