#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu_fallback/layout.hpp"
#include "cpu_fallback/zeroed_memory.hpp"
#include "engine/backend.hpp"

namespace tway::cpu {

/// Knows which combinations of some column sets are covered, and names the sets in which a row is
/// new. One thread uses it at a time.
class alignas(kLineBytes) FreshSets {
 public:
  /// Takes every `parts`-th head of the space, from `part` on. The space must outlive it.
  FreshSets(const engine::Space& space, int part, int parts);

  [[nodiscard]] std::size_t size() const { return tails_.size(); }

  /// The sets are numbered as in SetChain::Link. The result lasts until the next call.
  std::span<const std::uint32_t> cover(const Value* row);
  /// Of the last row covered.
  [[nodiscard]] std::span<const std::uint64_t> uvcds() const {
    return std::span(uvcds_).first(space_.layers.size());
  }

 private:
  /// The column sets that differ only in their lowest column. For each value of the head, their
  /// bits lie side by side, so that a row touches few lines.
  struct HeadSets {
    std::uint32_t layer;
    std::uint32_t first_column;
    std::uint32_t end_column;
    std::uint32_t first_tail;
    std::uint32_t end_tail;
    std::uint32_t values = 1;
    std::uint32_t block_bits = 0;
    std::uint32_t first_bit = 0;
  };
  /// One column set.
  struct Tail {
    Column column;
    std::uint32_t first_bit;
    std::uint32_t set;
  };

  const engine::Space& space_;
  std::vector<HeadSets> heads_;
  std::vector<Column> head_columns_;
  std::vector<Tail> tails_;
  Zeroed<std::uint64_t> covered_;
  /// Scratch room, padded so that no two threads write to one line: where the row's block of each
  /// head starts, and what it makes new.
  std::vector<std::uint32_t> blocks_;
  std::vector<std::uint32_t> fresh_sets_;
  std::vector<std::uint32_t> fresh_bits_;
  engine::Uvcds uvcds_;
};

}  // namespace tway::cpu
