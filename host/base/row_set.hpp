#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/bits.hpp"

namespace tway::row_sets {

/// A bit for each row of a list. Sets that meet in a function belong to the same list.
using RowSet = std::vector<std::uint64_t>;

inline constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();

inline RowSet no_rows(std::size_t size) { return RowSet((size + 63) / 64); }

inline RowSet all_rows(std::size_t size) {
  RowSet set((size + 63) / 64, ~std::uint64_t{0});
  if (size % 64 != 0) set.back() >>= 64 - size % 64;
  return set;
}

inline void insert(RowSet& set, std::size_t row) { set[row / 64] |= bit_of(row); }
inline void erase(RowSet& set, std::size_t row) { set[row / 64] &= ~bit_of(row); }

/// Stops counting once past `limit`.
inline std::size_t count_common(const RowSet& a, const RowSet& b, std::size_t limit = kNoLimit) {
  std::size_t common = 0;
  for (std::size_t at = 0; at < a.size() && common <= limit; ++at) {
    if (const std::uint64_t word = a[at] & b[at]) common += count_bits(word);
  }
  return common;
}

inline std::size_t count(const RowSet& set) { return count_common(set, set); }
inline bool overlap(const RowSet& a, const RowSet& b) { return count_common(a, b, 0) > 0; }
inline bool is_empty(const RowSet& set) { return !overlap(set, set); }

inline bool is_subset(const RowSet& part, const RowSet& whole) {
  for (std::size_t at = 0; at < part.size(); ++at) {
    if ((part[at] & ~whole[at]) != 0) return false;
  }
  return true;
}

/// `result` may be an operand.
inline void intersect(const RowSet& a, const RowSet& b, RowSet& result) {
  result.resize(a.size());
  for (std::size_t at = 0; at < a.size(); ++at) result[at] = a[at] & b[at];
}

inline void subtract(RowSet& set, const RowSet& removed) {
  for (std::size_t at = 0; at < set.size(); ++at) set[at] &= ~removed[at];
}

/// The set must not be empty.
inline std::size_t first_row(const RowSet& set) {
  std::size_t at = 0;
  while (set[at] == 0) ++at;
  return at * 64 + std::countr_zero(set[at]);
}

}  // namespace tway::row_sets
