#pragma once

#include <cstdint>
#include <vector>

#include "generate/arrays/algebra/field.hpp"

namespace tway::generating {

/// The vectors of GF(q)^t, as numbers whose digits are their coordinates, the first one highest.
/// Each is split in two, so that arithmetic is a few lookups in small tables.
class VectorSpace {
 public:
  struct Vector {
    std::uint16_t high = 0;
    std::uint16_t low = 0;
  };
  /// A line of `dots_with` is padded to a multiple of this.
  static constexpr std::uint32_t kPadding = 16;

  static bool fits(std::uint32_t order, std::uint32_t dimension);
  VectorSpace(std::uint32_t order, std::uint32_t dimension);

  [[nodiscard]] const Field& field() const { return field_; }
  [[nodiscard]] std::uint32_t order() const { return order_; }
  [[nodiscard]] std::uint32_t dimension() const { return dimension_; }
  /// How many vectors have so many first coordinates in common.
  [[nodiscard]] std::uint32_t sharing(std::uint32_t coordinates) const {
    return powers_[dimension_ - coordinates];
  }
  [[nodiscard]] std::uint32_t lows() const { return lows_; }
  [[nodiscard]] std::uint32_t padded_lows() const { return padded_; }

  [[nodiscard]] Vector split(std::uint32_t code) const {
    return {static_cast<std::uint16_t>(code / lows_), static_cast<std::uint16_t>(code % lows_)};
  }
  /// The products of one half of a vector with every half.
  [[nodiscard]] const std::uint8_t* dots_with(std::uint32_t half) const {
    return &dots_[std::size_t{half} * padded_];
  }
  [[nodiscard]] std::uint32_t dot(Vector a, Vector b) const {
    return field_.add(dots_with(a.high)[b.high], dots_with(a.low)[b.low]);
  }
  [[nodiscard]] std::uint32_t negate(std::uint32_t element) const { return negatives_[element]; }
  /// The x with a x + b = 0. `a` is not 0.
  [[nodiscard]] std::uint32_t root(std::uint32_t a, std::uint32_t b) const {
    return roots_[a * order_ + b];
  }
  /// a + factor * b.
  [[nodiscard]] Vector add_multiple(Vector a, std::uint32_t factor, Vector b) const {
    const std::uint16_t* times = &multiples_[std::size_t{factor} * lows_];
    return {sums_[a.high * lows_ + times[b.high]], sums_[a.low * lows_ + times[b.low]]};
  }

  /// Hyperplanes are numbered. Number 0 has the normal 0, so that every point is on it.
  [[nodiscard]] std::uint16_t plane_of(Vector normal) const {
    return planes_[normal.high * lows_ + normal.low];
  }
  [[nodiscard]] const std::vector<Vector>& normals() const { return normals_; }

 private:
  void fill_tables();
  void number_planes();

  Field field_;
  std::uint32_t order_;
  std::uint32_t dimension_;
  std::uint32_t lows_;
  std::uint32_t padded_;
  std::vector<std::uint32_t> powers_;
  std::vector<std::uint8_t> negatives_;
  std::vector<std::uint8_t> roots_;
  std::vector<std::uint8_t> dots_;
  std::vector<std::uint16_t> sums_;
  std::vector<std::uint16_t> multiples_;
  std::vector<std::uint16_t> planes_;
  std::vector<Vector> normals_;
};

}  // namespace tway::generating
