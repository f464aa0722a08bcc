#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "base/bits.hpp"
#include "tway/rows.hpp"

namespace tway::generating {

/// Which rows hold which items, as bits both ways round.
class ItemBits {
 public:
  ItemBits(std::size_t items, std::size_t rows)
      : items_(items),
        item_words_((items + kChunkItems - 1) / kChunkItems * kChunkWords),
        row_words_((rows + 63) / 64),
        by_row_(rows * item_words_),
        by_item_(items * row_words_) {}

  [[nodiscard]] std::size_t item_words() const { return item_words_; }
  [[nodiscard]] std::size_t row_words() const { return row_words_; }
  [[nodiscard]] std::span<const Word> items_of(std::size_t row) const {
    return {by_row_.data() + row * item_words_, item_words_};
  }
  [[nodiscard]] std::span<const Word> holders(std::size_t item) const {
    return {by_item_.data() + item * row_words_, row_words_};
  }
  void toggle(std::size_t row, std::size_t item) {
    by_row_[row * item_words_ + item / 64] ^= bit_of(item);
    by_item_[item * row_words_ + row / 64] ^= bit_of(row);
  }

  /// Notes for each item which items some row holds with it now.
  void find_partners(const std::stop_token& stop);
  [[nodiscard]] std::span<const Word> partners(std::size_t item) const {
    return {partners_.data() + item * item_words_, item_words_};
  }

  /// Calls visit(item, is_held) for each item of `wanted`, from `first` on, that at most one of
  /// `rows` holds. Returns its work. Most items are held twice after a few rows, so this is
  /// quickest where the rare items stand together.
  template <class Visit>
  std::uint64_t for_each_scarce(std::span<const Word> rows, std::span<const Word> wanted,
                                std::size_t first, const Visit& visit) const {
    std::uint64_t work = 0;
    for (std::size_t at = first / kChunkItems * kChunkWords; at < item_words_; at += kChunkWords) {
      Chunk once{};
      Chunk twice;
      for (std::size_t word = 0; word < kChunkWords; ++word) twice[word] = ~wanted[at + word];
      if (first > at * 64) {
        std::fill_n(twice.begin(), first / 64 - at, ~Word{0});
        twice[first / 64 - at] |= bit_of(first) - 1;
      }
      if (count_to_two(rows, at, once, twice, work)) continue;
      for (std::size_t word = 0; word < kChunkWords; ++word) {
        for_each_bit(~twice[word], (at + word) * 64,
                     [&](std::size_t item) { visit(item, (once[word] & bit_of(item)) != 0); });
      }
    }
    return work;
  }

  /// The first of `rows` that holds the item. There must be one.
  [[nodiscard]] RowIndex holder_among(std::span<const Word> rows, std::size_t item) const {
    const std::span<const Word> own = holders(item);
    std::size_t at = 0;
    while ((rows[at] & own[at]) == 0) ++at;
    return static_cast<RowIndex>(at * 64 + std::countr_zero(rows[at] & own[at]));
  }

 private:
  static constexpr std::size_t kChunkWords = 8;
  static constexpr std::size_t kChunkItems = 64 * kChunkWords;
  using Chunk = std::array<Word, kChunkWords>;

  /// Adds the rows' words from `at` on. Returns true as soon as all of `twice` is set.
  bool count_to_two(std::span<const Word> rows, std::size_t at, Chunk& once, Chunk& twice,
                    std::uint64_t& work) const;

  std::size_t items_;
  std::size_t item_words_;
  std::size_t row_words_;
  std::vector<Word> by_row_;
  std::vector<Word> by_item_;
  std::vector<Word> partners_;
};

}  // namespace tway::generating
