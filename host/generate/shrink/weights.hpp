#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "generate/shrink/item_set.hpp"

namespace tway::generating {

/// How much each combination counts. Few ever count more than 1, so only those are stored, each in
/// one word of a hash table: 48 bits of its hash above its extra weight. Two that share a hash
/// share a weight, which may mislead the search but cannot make it lose a combination.
class HoleWeights {
 public:
  static constexpr std::uint32_t kMost = 0x10000;

  std::uint32_t operator[](std::span<const Item> items) const {
    return 1 + (slots_[find(key_of(items))] & kExtra);
  }

  /// A full table takes no new combination.
  void set(const ItemSet& items, std::uint32_t weight) {
    std::uint64_t& slot = slots_[find(key_of(items))];
    if (slot == 0) {
      if (used_ == kMostStored) return;
      ++used_;
      if (items.size() <= 3) heavy_.push_back(make_triple(items));
    }
    slot = key_of(items) | (std::min(weight, kMost) - 1);
    if (4 * used_ <= slots_.size()) return;
    --shift_;
    for (const std::uint64_t old : std::exchange(slots_, decltype(slots_)(2 * slots_.size()))) {
      if (old != 0) slots_[find(old & ~kExtra)] = old;
    }
  }

  /// Those of up to three items that count more than 1.
  [[nodiscard]] std::span<const Triple> heavy() const { return heavy_; }

 private:
  static constexpr std::uint64_t kExtra = kMost - 1;
  static constexpr std::size_t kMostStored = 1 << 23;

  static Triple make_triple(const ItemSet& items) {
    Triple triple;
    triple.fill(std::ranges::max(items));
    std::ranges::partial_sort_copy(items, triple);
    return triple;
  }

  static std::uint64_t key_of(std::span<const Item> items) {
    std::uint64_t sum = 0;
    for (const Item item : items) sum += Random(item).next();
    return sum & ~kExtra;
  }

  [[nodiscard]] std::size_t find(std::uint64_t key) const {
    std::size_t at = key >> shift_;
    while (slots_[at] != 0 && (slots_[at] & ~kExtra) != key) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  int shift_ = 64 - 8;
  std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(1 << 8);
  std::vector<Triple> heavy_;
  std::size_t used_ = 0;
};

}  // namespace tway::generating
