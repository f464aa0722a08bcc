#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/bits.hpp"
#include "generate/problem/items.hpp"
#include "tway/limits.hpp"

namespace tway::generating {

/// Items of different factors, in any order.
class ItemSet {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Item* begin() const { return items_.data(); }
  [[nodiscard]] const Item* end() const { return items_.data() + size_; }
  void push_back(std::size_t item) { items_[size_++] = static_cast<Item>(item); }
  void pop_back() { --size_; }

  /// Whether a row has them all. It does not branch, since the answer is hard to predict.
  [[nodiscard]] bool is_in(std::span<const Word> row) const {
    Word all = 1;
    for (const Item item : *this) all &= row[item / 64] >> (item % 64);
    return all != 0;
  }

 private:
  std::array<Item, kMaxStrength> items_{};
  std::uint16_t size_ = 0;
};

}  // namespace tway::generating
