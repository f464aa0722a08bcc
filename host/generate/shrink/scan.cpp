// There are two ways to scan. The plain one chooses all items of a combination but the last, and
// counts the rows that hold those for 512 last items at once. From strength 4 on, most of its time
// goes into choosing. So the other first notes where each row agrees with the items, and then
// counts the last two items together, in tiles of 8 by 32.
#include "generate/shrink/scan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <span>
#include <utility>

#include "generate/problem/tuning.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace tway::generating {
namespace {

static_assert(std::endian::native == std::endian::little);

/// A lane for each of 8 places, with a bit for each of 32 later ones.
using Tile = std::uint32_t __attribute__((vector_size(32)));
constexpr std::size_t kLanes = 8;
constexpr std::size_t kLaneBits = 32;
/// Rows are added to a tile so many at a time.
constexpr std::size_t kRowsAtOnce = 8;

/// For each byte, its bits as whole lanes.
alignas(Tile) constexpr auto kLanesOfByte = [] {
  std::array<std::array<std::uint32_t, kLanes>, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) table[byte][lane] = 0 - (byte >> lane & 1);
  }
  return table;
}();

bool has_place(const std::uint8_t* agreement, std::size_t place) {
  return (agreement[place / 8] >> place % 8 & 1) != 0;
}

}  // namespace

/// The rows that have one more place, listed only as far as they are needed.
struct RowFilter {
  const std::uint8_t* agreements;
  std::span<const std::uint32_t> unread;
  std::size_t place;
  /// Of the row that holds nothing, which pads the list.
  std::uint32_t empty;
  std::uint32_t* offsets;
  std::size_t size = 0;

  /// Lists at least so many, or all.
  void reach(std::size_t wanted) {
    constexpr std::size_t kReadAtOnce = 32;
    while (size < wanted && !unread.empty()) {
      const std::size_t count = std::min(unread.size(), kReadAtOnce);
      for (const std::uint32_t offset : unread.first(count)) {
        offsets[size] = offset;
        size += has_place(agreements + offset, place) ? 1 : 0;
      }
      unread = unread.subspan(count);
      std::fill_n(offsets + size, kRowsAtOnce, empty);
    }
  }
};

namespace {

/// Counts the pairs of places from `first` to `end`, and lists the tiles in which some pair is in
/// fewer than two rows. Returns how many rows it added to tiles.
[[gnu::always_inline]] inline std::uint64_t count_tiles_inline(RowFilter& rows, std::size_t first,
                                                               std::size_t end,
                                                               std::vector<TileCount>& open) {
  std::uint64_t added = 0;
  const std::uint8_t* const agreements = rows.agreements;
  const std::uint32_t* const offsets = rows.offsets;
  for (std::size_t byte = first / 8; byte < end / 8; ++byte) {
    const Tile places = Tile{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<std::uint32_t>(8 * byte);
    const auto too_early = Tile(places < static_cast<std::uint32_t>(first));
    for (std::size_t bit = 8 * byte / kLaneBits * kLaneBits; bit < end; bit += kLaneBits) {
      Tile once{};
      Tile twice = too_early;
      if (bit <= 8 * byte) twice |= ((Tile{} + 2) << (places % kLaneBits)) - 1;
      bool is_done = false;
      std::size_t row = 0;
      for (; !is_done; row += kRowsAtOnce) {
        if (row + kRowsAtOnce > rows.size) {
          rows.reach(row + kRowsAtOnce);
          if (row >= rows.size) break;
        }
#pragma GCC unroll 8
        for (std::size_t at = 0; at < kRowsAtOnce; ++at) {
          const std::uint8_t* agreement = agreements + offsets[row + at];
          Tile pairs;
          std::uint32_t later = 0;
          std::memcpy(&pairs, kLanesOfByte[agreement[byte]].data(), sizeof(pairs));
          std::memcpy(&later, agreement + bit / 8, sizeof(later));
          pairs &= later;
          twice |= once & pairs;
          once |= pairs;
        }
        using Words = Word __attribute__((vector_size(32)));
        const auto words = Words(twice);
        is_done = ~(words[0] & words[1] & words[2] & words[3]) == 0;
      }
      added += row + kRowsAtOnce;
      if (is_done) continue;
      TileCount count{byte, bit, {}, {}};
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        count.once[lane] = once[lane];
        count.twice[lane] = twice[lane];
      }
      open.push_back(count);
    }
  }
  return added;
}

/// Writes the bits of `row` that `mask` has side by side, from bit `at` of `out` on.
template <class Extract>
[[gnu::always_inline]] inline void pack_bits_with(std::span<const Word> row,
                                                  std::span<const Word> mask, std::size_t at,
                                                  Word* out, const Extract& extract) {
  for (std::size_t word = 0; word < mask.size(); ++word) {
    if (mask[word] == 0) continue;
    const Word packed = extract(row[word], mask[word]);
    out[at / 64] |= packed << at % 64;
    out[at / 64 + 1] |= packed >> 1 >> (63 - at % 64);
    at += std::popcount(mask[word]);
  }
}

#ifdef __x86_64__
const bool kHasAvx2 = [] {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}();

[[gnu::target("avx2,bmi2")]] std::uint64_t count_tiles_with_avx2(RowFilter& rows, std::size_t first,
                                                                 std::size_t end,
                                                                 std::vector<TileCount>& open) {
  return count_tiles_inline(rows, first, end, open);
}

[[gnu::target("bmi2")]] Word extract_with_bmi2(Word bits, Word mask) {
  return _pext_u64(bits, mask);
}

[[gnu::target("bmi2,popcnt")]] void pack_bits_with_bmi2(std::span<const Word> row,
                                                        std::span<const Word> mask, std::size_t at,
                                                        Word* out) {
  pack_bits_with(row, mask, at, out, extract_with_bmi2);
}
#endif

std::uint64_t count_tiles(RowFilter& rows, std::size_t first, std::size_t end,
                          std::vector<TileCount>& open, [[maybe_unused]] bool portable) {
#ifdef __x86_64__
  if (kHasAvx2 && !portable) return count_tiles_with_avx2(rows, first, end, open);
#endif
  return count_tiles_inline(rows, first, end, open);
}

void pack_bits(std::span<const Word> row, std::span<const Word> mask, std::size_t at, Word* out,
               [[maybe_unused]] bool portable) {
#ifdef __x86_64__
  if (kHasAvx2 && !portable) return pack_bits_with_bmi2(row, mask, at, out);
#endif
  pack_bits_with(row, mask, at, out, [](Word bits, Word wanted) {
    Word packed = 0;
    std::size_t next = 0;
    for_each_bit(wanted, 0, [&](std::size_t bit) { packed |= (bits >> bit & 1) << next++; });
    return packed;
  });
}

}  // namespace

void Scan::run(const ItemBits& bits, const std::stop_token& stop) {
  stop_ = &stop;
  bits_ = &bits;
  found.clear();
  work = 0;
  chosen_ = {};
  const std::span<const Word> own = bits.holders(item);
  if (strength == 1) {
    const std::size_t count = count_bits(own);
    if (count == 1 || (count == 0 && !only_held))
      report(item, count == 0 ? kNoRow : bits.holder_among(own, item));
    return;
  }
  chosen_.push_back(item);
  if (strength >= 4 && !only_held && count_bits(others) >= tuning::kLeastItemsForTiles) {
    compare_rows();
    return extend_by_places(first_place_);
  }
  holders_.resize(strength * own.size());
  allowed_.resize(strength * others.size());
  std::ranges::copy(own, holders_.begin());
  std::ranges::copy(others, allowed_.begin());
  extend_by_items(only_held ? item + 1 : 0);
}

void Scan::report(std::size_t last, RowIndex holder) {
  found.push_back({chosen_, holder});
  found.back().items.push_back(last);
}

void Scan::extend_by_items(std::size_t first) {
  const std::size_t height = bits_->row_words();
  const std::size_t width = others.size();
  const std::span rows(&holders_[(chosen_.size() - 1) * height], height);
  const std::span allowed =
      only_held ? std::span(&allowed_[(chosen_.size() - 1) * width], width) : others;
  if (std::cmp_equal(chosen_.size() + 1, strength)) {
    work += bits_->for_each_scarce(rows, allowed, first, [&](std::size_t last, bool is_held) {
      if (is_held || !only_held) report(last, is_held ? bits_->holder_among(rows, last) : kNoRow);
    });
    return;
  }
  for (std::size_t at = first / 64; at < width && !stop_->stop_requested(); ++at) {
    const Word later = at == first / 64 ? ~(bit_of(first) - 1) : ~Word{0};
    for_each_bit(allowed[at] & later, at * 64, [&](std::size_t next) {
      std::ranges::transform(rows, bits_->holders(next), rows.data() + height, std::bit_and{});
      if (only_held) {
        std::ranges::transform(allowed, bits_->partners(next), allowed.data() + width,
                               std::bit_and{});
      }
      work += 4 + height;
      chosen_.push_back(next);
      extend_by_items(next + 1);
      chosen_.pop_back();
    });
  }
}

void Scan::compare_rows() {
  const std::size_t count = count_bits(others);
  const std::size_t words = (count + 63) / 64;
  first_place_ = 64 * words - count;
  item_at_.resize(first_place_);
  for_each_bit(others, [&](std::size_t other) { item_at_.push_back(static_cast<Item>(other)); });
  rows_.clear();
  for_each_bit(bits_->holders(item), [&](std::size_t row) { rows_.push_back(row); });
  agreements_.assign((rows_.size() + 1) * words, 0);
  offsets_.resize(strength);
  offsets_[0].resize(rows_.size());
  const std::span used = std::span(others).first(item_at_.back() / 64 + 1);
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    pack_bits(bits_->items_of(rows_[at]), used, first_place_, &agreements_[at * words], portable);
    offsets_[0][at] = at * words * sizeof(Word);
  }
  work += count + rows_.size() * (2 + used.size());
}

/// The rows of the last place that is chosen are listed by `count_pairs`.
void Scan::extend_by_places(std::size_t first) {
  const auto* agreements = reinterpret_cast<const std::uint8_t*>(agreements_.data());
  const std::size_t end = item_at_.size();
  const std::size_t left = strength - chosen_.size();
  const std::vector<std::uint32_t>& before = offsets_[chosen_.size() - 1];
  std::vector<std::uint32_t>& after = offsets_[chosen_.size()];
  for (std::size_t place = first; place + left <= end && !stop_->stop_requested(); ++place) {
    after.resize(before.size() + kRowsAtOnce + 1);
    RowFilter rows{agreements, before, place, static_cast<std::uint32_t>(rows_.size() * end / 8),
                   after.data()};
    chosen_.push_back(item_at_[place]);
    if (left > 3) {
      rows.reach(before.size());
      after.resize(rows.size);
      extend_by_places(place + 1);
    } else {
      count_pairs(rows);
    }
    chosen_.pop_back();
    work += (before.size() - rows.unread.size()) / 3;
  }
}

void Scan::count_pairs(RowFilter& rows) {
  open_.clear();
  work += count_tiles(rows, rows.place + 1, item_at_.size(), open_, portable) / 3;
  for (const TileCount& tile : open_) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::size_t one = 8 * tile.byte + lane;
      for_each_bit(std::uint32_t{~tile.twice[lane]}, tile.first_bit, [&](std::size_t other) {
        RowIndex holder = kNoRow;
        if ((tile.once[lane] >> other % kLaneBits & 1) != 0) {
          const auto has_both = [&](std::uint32_t offset) {
            return int{has_place(rows.agreements + offset, one)} +
                       int{has_place(rows.agreements + offset, other)} ==
                   2;
          };
          const std::uint32_t* offset =
              std::find_if(rows.offsets, rows.offsets + rows.size, has_both);
          holder = rows_[*offset / (item_at_.size() / 8)];
          work += 8 + (offset - rows.offsets) / 2;
        }
        chosen_.push_back(item_at_[one]);
        report(item_at_[other], holder);
        chosen_.pop_back();
      });
    }
  }
}

}  // namespace tway::generating
