#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/counting.hpp"
#include "tway/rows.hpp"

namespace tway::generating {

/// It saturates.
inline std::uint64_t power_of(std::uint64_t number, std::uint32_t exponent) {
  std::uint64_t power = 1;
  for (; exponent > 0; --exponent) power = base::saturating_multiply(power, number);
  return power;
}

/// A covering array without constraints, all of whose columns have the same levels.
struct Shape {
  std::uint32_t strength = 2;
  std::uint32_t width = 2;
  std::uint32_t levels = 2;

  [[nodiscard]] std::uint64_t sets() const { return base::binomial(width, strength); }
  /// The combinations of one set, and so the fewest rows.
  [[nodiscard]] std::uint64_t tuples() const { return power_of(levels, strength); }
  [[nodiscard]] std::uint64_t combinations() const {
    return base::saturating_multiply(sets(), tuples());
  }
  [[nodiscard]] Rows no_rows() const {
    return {.value_counts = std::vector<std::uint32_t>(width, levels)};
  }
};

/// The smallest array so far of one shape. It stays whole if a search is stopped.
class BestArray {
 public:
  /// Only arrays of fewer rows than `below` are wanted.
  BestArray(const Shape& shape, std::uint64_t below)
      : shape_(shape), below_(below), rows_(shape.no_rows()) {}

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::uint64_t below() const { return below_; }
  [[nodiscard]] bool is_optimal() const { return below_ <= shape_.tuples(); }
  /// Empty until an array is taken.
  [[nodiscard]] const Rows& rows() const { return rows_; }

  /// The array may be wider and have more levels. Further columns are cut off, cells of further
  /// levels are unset, and a row that repeats another or holds no combination is left out.
  void offer(const Rows& array);

 private:
  Shape shape_;
  std::uint64_t below_;
  Rows rows_;
};

}  // namespace tway::generating
