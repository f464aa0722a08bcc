#include "generate/arrays/algebra/field.hpp"

#include <algorithm>

namespace tway::generating {

std::uint32_t prime_of(std::uint32_t order) {
  std::uint32_t prime = 2;
  while (order % prime != 0) ++prime;
  while (order % prime == 0) order /= prime;
  return order == 1 ? prime : 0;
}

std::uint32_t field_order_from(std::uint32_t least) {
  std::uint32_t order = std::max(least, 2U);
  while (prime_of(order) == 0) ++order;
  return order;
}

Field::Field(std::uint32_t order)
    : order_(order), prime_(prime_of(order)), sums_(std::size_t{order} * order), logs_(order) {
  for (std::uint32_t a = 0; a < order; ++a) {
    for (std::uint32_t b = 0; b < order; ++b) {
      const Value higher = a + b == 0 ? Value{0} : add(a / prime_, b / prime_);
      sums_[a * order + b] = static_cast<Value>(higher * prime_ + (a + b) % prime_);
    }
  }
  // Tries each value for x^degree until the powers of x run through all elements but 0.
  for (std::uint32_t overflow = 1; powers_.size() + 1 != order; ++overflow) {
    powers_.clear();
    std::uint32_t next = 1;
    do {
      powers_.push_back(static_cast<Value>(next));
      const std::uint32_t top = next * prime_ / order;
      next = next * prime_ % order;
      for (std::uint32_t times = 0; times < top; ++times) next = add(next, overflow);
    } while (next != 1 && powers_.size() < order);
  }
  for (std::size_t at = 0; at < powers_.size(); ++at) logs_[powers_[at]] = at;
}

}  // namespace tway::generating
