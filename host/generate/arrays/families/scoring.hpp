#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generate/arrays/families/spans.hpp"

namespace tway::generating {

/// A set of the column in hand that no other block covers.
struct Risk {
  /// Its other columns.
  std::uint32_t face;
  std::uint8_t weight;
};

/// What each point of a range would cost a column: the weight of the risks that it leaves
/// uncovered. A choice is a point's place in the range; for twins, that times q plus the second
/// one's last coordinate.
class PointCosts {
 public:
  explicit PointCosts(const VectorSpace& space) : space_(&space) {}

  /// Both return the work done.
  std::uint64_t score(const Spans& block, std::span<const Risk> risks, PointRange range);
  std::uint64_t score_twins(const Spans& first, const Spans& second, std::span<const Risk> risks,
                            PointRange range);

  [[nodiscard]] std::span<const std::uint32_t> by_choice() const { return by_choice_; }

 private:
  void flush(std::uint32_t highs);

  const VectorSpace* space_;
  /// Sums are gathered in bytes, many to a SIMD word, and flushed before they could overflow.
  std::vector<std::uint8_t> recent_;
  std::vector<std::uint32_t> totals_;
  std::vector<std::uint32_t> twin_totals_;
  std::span<const std::uint32_t> by_choice_;
};

}  // namespace tway::generating
