#pragma once

#include <cstdint>
#include <vector>

#include "tway/rows.hpp"

namespace tway::generating {

/// A field's tables have a cell for each pair of elements.
inline constexpr std::uint32_t kLargestField = 2048;

/// The prime of which `order` is a power, or 0. `order` is at least 2.
std::uint32_t prime_of(std::uint32_t order);
/// The least order of a field that is no smaller.
std::uint32_t field_order_from(std::uint32_t least);

/// A finite field. The digits of an element, to the base of the prime, are a polynomial.
class Field {
 public:
  explicit Field(std::uint32_t order);

  [[nodiscard]] std::uint32_t order() const { return order_; }
  [[nodiscard]] Value add(std::uint32_t a, std::uint32_t b) const { return sums_[a * order_ + b]; }
  [[nodiscard]] Value multiply(std::uint32_t a, std::uint32_t b) const {
    return a == 0 || b == 0 ? Value{0} : power(logs_[a] + logs_[b]);
  }
  [[nodiscard]] Value negate(std::uint32_t a) const { return multiply(a, prime_ - 1); }
  /// These two take no 0.
  [[nodiscard]] Value invert(std::uint32_t a) const { return power(order_ - 1 - logs_[a]); }
  [[nodiscard]] std::uint32_t log(std::uint32_t a) const { return logs_[a]; }
  /// Of an element whose powers are all but 0.
  [[nodiscard]] Value power(std::uint32_t exponent) const {
    return powers_[exponent % (order_ - 1)];
  }

 private:
  std::uint32_t order_;
  std::uint32_t prime_;
  std::vector<Value> sums_;
  std::vector<Value> powers_;
  std::vector<std::uint32_t> logs_;
};

}  // namespace tway::generating
