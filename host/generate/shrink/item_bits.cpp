#include "generate/shrink/item_bits.hpp"

#include <cstring>
#include <functional>

#include "tway/errors.hpp"

namespace tway::generating {

void ItemBits::find_partners(const std::stop_token& stop) {
  partners_.assign(items_ * item_words_, 0);
  for (std::size_t item = 0; item < items_; ++item) {
    if (stop.stop_requested()) throw Interrupted();
    const std::span own(&partners_[item * item_words_], item_words_);
    for_each_bit(holders(item), [&](std::size_t row) {
      std::ranges::transform(own, items_of(row), own.begin(), std::bit_or{});
    });
  }
}

bool ItemBits::count_to_two(std::span<const Word> rows, std::size_t at, Chunk& once, Chunk& twice,
                            std::uint64_t& work) const {
  // Every target has vectors of this size, and four of them stay in registers.
  using Lane = Word __attribute__((vector_size(16)));
  constexpr std::size_t kLanes = sizeof(Chunk) / sizeof(Lane);
  constexpr std::uint64_t kRowsBetweenTests = 8;
  Lane ones[kLanes] = {};
  Lane twos[kLanes];
  std::memcpy(twos, twice.data(), sizeof(twos));
  const Word* const first = by_row_.data() + at;
  std::uint64_t added = 0;
  for (std::size_t word = 0; word < rows.size(); ++word) {
    for (Word left = rows[word]; left != 0; left &= left - 1, ++added) {
      if (added % kRowsBetweenTests == 0) {
        const Lane all = twos[0] & twos[1] & twos[2] & twos[3];
        if (~(all[0] & all[1]) == 0) {
          work += 8 + added;
          return true;
        }
      }
      const Word* const own = first + (word * 64 + std::countr_zero(left)) * item_words_;
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        Lane bits;
        std::memcpy(&bits, own + 2 * lane, sizeof(bits));
        twos[lane] |= ones[lane] & bits;
        ones[lane] |= bits;
      }
    }
  }
  std::memcpy(once.data(), ones, sizeof(ones));
  std::memcpy(twice.data(), twos, sizeof(twos));
  work += 16 + added + 2 * rows.size();
  return false;
}

}  // namespace tway::generating
