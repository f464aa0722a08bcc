#include "generate/arrays/families/space.hpp"

#include "generate/arrays/algebra/array.hpp"

namespace tway::generating {
namespace {

/// At least half the coordinates, and enough to fill a few SIMD words.
std::uint64_t count_lows(std::uint32_t order, std::uint32_t dimension) {
  std::uint32_t digits = (dimension + 1) / 2;
  while (digits + 1 < dimension && power_of(order, digits) < 64) ++digits;
  return power_of(order, digits);
}

}  // namespace

bool VectorSpace::fits(std::uint32_t order, std::uint32_t dimension) {
  constexpr std::uint64_t kMostLows = 2500;
  constexpr std::uint64_t kMostPlanes = 0xFFFF;
  return order < 0xFF && count_lows(order, dimension) <= kMostLows &&
         power_of(order, dimension) / (order - 1) < kMostPlanes;
}

VectorSpace::VectorSpace(std::uint32_t order, std::uint32_t dimension)
    : field_(order),
      order_(order),
      dimension_(dimension),
      lows_(count_lows(order, dimension)),
      padded_((lows_ + kPadding - 1) / kPadding * kPadding),
      powers_{1},
      roots_(std::size_t{order} * order) {
  for (std::uint32_t at = 0; at < dimension; ++at) powers_.push_back(powers_.back() * order);
  for (std::uint32_t a = 0; a < order; ++a) {
    negatives_.push_back(static_cast<std::uint8_t>(field_.negate(a)));
    for (std::uint32_t b = 0; a > 0 && b < order; ++b) {
      roots_[a * order + b] = field_.multiply(field_.negate(b), field_.invert(a));
    }
  }
  fill_tables();
  number_planes();
}

/// Each entry follows from the one for all digits but the last.
void VectorSpace::fill_tables() {
  dots_.resize(std::size_t{lows_} * padded_);
  sums_.resize(std::size_t{lows_} * lows_);
  multiples_.resize(std::size_t{order_} * lows_);
  for (std::uint32_t a = 0; a < lows_; ++a) {
    const std::uint32_t rest = a / order_;
    const std::uint32_t last = a % order_;
    for (std::uint32_t b = 0; b < lows_; ++b) {
      dots_[a * padded_ + b] =
          field_.add(dots_[rest * padded_ + b / order_], field_.multiply(last, b % order_));
      sums_[a * lows_ + b] =
          sums_[rest * lows_ + b / order_] * order_ + field_.add(last, b % order_);
    }
    for (std::uint32_t factor = 0; factor < order_; ++factor) {
      multiples_[factor * lows_ + a] =
          multiples_[factor * lows_ + rest] * order_ + field_.multiply(factor, last);
    }
  }
}

void VectorSpace::number_planes() {
  planes_.resize(powers_.back());
  normals_.emplace_back();
  for (std::uint32_t code = 1; code < planes_.size(); ++code) {
    if (planes_[code] != 0) continue;
    for (std::uint32_t factor = 1; factor < order_; ++factor) {
      const Vector multiple = add_multiple({}, factor, split(code));
      planes_[multiple.high * lows_ + multiple.low] = normals_.size();
    }
    normals_.push_back(split(code));
  }
}

}  // namespace tway::generating
