#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu_fallback/kernels.hpp"
#include "tway/rows.hpp"

namespace tway::cpu {

/// The candidates as bit vectors, one bit for each *slot*. A column of few values has a vector for
/// each value. The others spell value + 1 in binary, so that the index never outgrows the rows.
class CandidateIndex {
 public:
  static std::size_t lines_for(std::size_t slots) { return (slots + kLineBits - 1) / kLineBits; }
  static std::uint32_t vectors_for(std::uint32_t value_count);

  /// Slot i holds row candidates[i].
  void build(const Rows& rows, std::span<const RowIndex> candidates);
  void remove(std::size_t slot) {
    present_[slot / kLineBits].words[slot / 64 % kLineWords] &= ~(std::uint64_t{1} << slot % 64);
  }

  [[nodiscard]] std::size_t lines() const { return present_.size(); }
  [[nodiscard]] const Line* present() const { return present_.data(); }
  /// The candidates that have this value. The answer is written to `room` unless it is at hand.
  const Line* holders(const Kernels& kernels, Column column, Value value, Line* room) const;

 private:
  std::span<const std::uint32_t> value_counts_;
  /// Vector 0 is empty, and stands for an unset cell.
  std::vector<std::size_t> first_vectors_;
  std::vector<Line> vectors_;
  std::vector<Line> present_;
};

}  // namespace tway::cpu
