#pragma once

#include "cpu_fallback/simd/lanes.hpp"

/// Testing and marking one row's combinations in a grid.
namespace tway::cpu::TWAY_ISA {

inline constexpr std::uint32_t kUnsetCell = 0x10000;

/// The number of a row's values at some places, and whether it has them all.
struct ValueIndex {
  std::uint64_t index;
  bool held;
};

template <int kSize>
TWAY_FORCE_INLINE inline ValueIndex index_values(const Signature::Cell* cells, const Place* places,
                                                 std::uint32_t size) {
  std::uint64_t index = 0;
  std::uint32_t all_values = 0;
  for (std::uint32_t at = 0; at < (kSize < 0 ? size : kSize); ++at) {
    const Signature::Cell cell = cells[places[at]];
    index = index * cell.value_count + cell.value;
    all_values |= cell.value;
  }
  return {index, all_values < kUnsetCell};
}

/// Calls visit(tail, bit, held). Tails that differ only in their lowest place follow each other,
/// from place 0 up, and share the rest of the work.
template <int kSize, class Visit>
TWAY_FORCE_INLINE inline void for_each_tail(const GridView& grid, const Signature::Cell* cells,
                                            const Visit& visit) {
  const std::uint32_t size = kSize < 0 ? grid.tail_size : kSize;
  for (std::uint32_t tail = 0; tail < grid.tail_count;) {
    const Place* const places = grid.tail_places + std::size_t{tail} * size;
    const auto [rest, rest_held] = index_values<kSize - 1>(cells, places + 1, size - 1);
    std::uint32_t step = 1;
    for (std::uint32_t at = 1; at < size; ++at) step *= cells[places[at]].value_count;
    const std::uint32_t end = size > 1 ? places[1] : grid.tail_count;
    const std::uint32_t unset = rest_held ? kUnsetCell : 0;
    for (std::uint32_t lowest = 0; lowest < end; ++lowest, ++tail) {
      const std::uint32_t value = cells[lowest].value;
      const bool held = value < unset;
      visit(tail, grid.tail_bits[tail] + (held ? value * step + rest : 0), held);
    }
  }
}

inline void sign(const GridView& view, const Value* row, const Signature& signature) {
  const GridView grid = view;
  Signature::Cell* const cells = signature.cells;
  for (std::uint32_t place = 0; place < grid.place_count; ++place) {
    const Value value = row[grid.columns[place]];
    cells[place] = {value == kUnset ? kUnsetCell : value, grid.value_counts[place]};
  }
  const std::uint32_t lines = (grid.tail_bits[grid.tail_count] + kLineBits - 1) / kLineBits;
  for (std::uint32_t line = 0; grid.scan && line < lines; ++line) {
    Lanes::filled(0).store(signature.lines[line]);
  }
  auto* const bytes = reinterpret_cast<std::uint8_t*>(signature.lines);
  std::uint32_t* const probes = signature.probes;
  with_size(grid.tail_size, [&]<int kSize>() {
    if (grid.scan) {
      for_each_tail<kSize>(grid, cells, [=](std::uint32_t, std::uint32_t bit, bool held) {
        bytes[bit / 8] = static_cast<int>(held) << (bit % 8);
      });
    } else {
      for_each_tail<kSize>(grid, cells, [=](std::uint32_t tail, std::uint32_t bit, bool held) {
        probes[tail] = bit * 2 + static_cast<std::uint32_t>(held);
      });
    }
  });
}

/// The block of one head that a row touches.
struct Block {
  std::uint64_t first_bit;
  std::uint32_t extent;
  /// The head's number within its group.
  std::uint16_t head;
  /// How many of the group's lines come before it.
  std::uint16_t lines_before;
};

/// The blocks of some neighbouring heads, and a list of their lines.
struct BlockGroup {
  static constexpr std::uint32_t kHeads = 512;
  static constexpr std::uint32_t kLines = 2048;
  static constexpr std::uint32_t kAtOnce = 8;

  Block blocks[kHeads];
  /// Only for prefetching, so they may wrap around.
  std::uint32_t lines[kLines + kMaxStripLines + kAtOnce];
  const Block* blocks_end;
  const std::uint32_t* lines_end;

  /// Returns how many heads it took.
  [[gnu::noinline]] std::uint32_t find(const GridView& grid, const Slice& slice,
                                       const Signature::Cell* cells, std::uint64_t first_head) {
    const std::uint32_t count = lesser<std::uint64_t>(kHeads, slice.end_head - first_head);
    const std::uint32_t size = grid.head_size;
    const Head* const heads = grid.heads + first_head;
    const Place* places = grid.head_places + first_head * size;
    const std::uint32_t first_line = slice.first_line;
    const std::uint32_t end_line =
        grid.scan ? lesser(slice.end_line, first_line + kMaxStripLines) : 1;
    Block* block = blocks;
    std::uint32_t* line = lines;
    std::uint32_t at = 0;
    with_size(size, [&]<int kSize>() {
      for (; at < count && line < lines + kLines; ++at, places += size) {
        const Head head = heads[at];
        const auto [index, held] = index_values<kSize>(cells, places, size);
        if (!held) continue;
        const std::uint64_t bit = head.first_word * 64 + index * head.block_bits;
        *block++ = {bit, head.extent, static_cast<std::uint16_t>(at),
                    static_cast<std::uint16_t>(line - lines)};
        const std::uint32_t first = bit / kLineBits + first_line;
        const std::uint32_t length =
            lesser((head.extent + kLineBytes - 1) / kLineBytes, end_line) - first_line;
        using Some [[gnu::vector_size(kAtOnce * sizeof first)]] = std::uint32_t;
        Some some = Some{0, 1, 2, 3, 4, 5, 6, 7} + first;
        std::uint32_t* out = line;
        line += length;
        do {
          __builtin_memcpy(out, &some, sizeof some);
          some += kAtOnce;
        } while ((out += kAtOnce) < line);
      }
    });
    blocks_end = block;
    lines_end = line;
    return at;
  }
};

/// Calls visit(block, head) for the blocks from head `from` on until it returns false, and returns
/// the head at which that happened. Blocks are too short for the processor's own prefetcher and
/// differ in length, so lines are fetched from the list, a fixed number ahead.
template <class Visit>
TWAY_FORCE_INLINE inline std::uint64_t for_each_block(const GridView& grid, const Slice& slice,
                                                      const Signature& signature,
                                                      const std::uint64_t* words,
                                                      std::uint64_t from, const Visit& visit) {
  constexpr int kAhead = 128;
  constexpr int kBurst = 24;
  const auto* const bitmap = reinterpret_cast<const Line*>(words);
  BlockGroup group;
  while (from < slice.end_head) {
    const std::uint32_t heads = group.find(grid, slice, signature.cells, from);
    const int lines = group.lines_end - group.lines;
    int fetched = 0;
    int due = 0;
    for (const Block *block = group.blocks, *end = group.blocks_end; block != end; ++block) {
      if (block->lines_before >= due) {
        const int until = lesser(block->lines_before + kAhead + kBurst, lines);
#pragma GCC unroll 4
        for (; fetched < until; ++fetched) __builtin_prefetch(bitmap + group.lines[fetched]);
        due = fetched == lines ? lines : fetched - kAhead;
      }
      if (!visit(*block, from + block->head)) return from + block->head;
    }
    from += heads;
  }
  return slice.end_head;
}

/// Calls found(line, mask, own) for each line of the block in the strip; `mask` has a bit for each
/// byte in which the row's combination is new or, if inverted, is not, and `own` for each within
/// the extent. The others belong to nobody, so marking them does no harm.
template <bool kMark, bool kInverted, class Found>
TWAY_FORCE_INLINE inline void scan_block(const Block block, const Slice& strip, const Line* wanted,
                                         std::uint64_t* bitmap, const Found& found) {
  Line* const covered = reinterpret_cast<Line*>(bitmap) + block.first_bit / kLineBits;
  const auto test = [&](std::size_t line, std::uint64_t own) {
    const Lanes before = Lanes::load(covered[line]);
    const Lanes held = Lanes::load(wanted[line]);
    const Lanes after = before | held;
    if (kMark) after.store(covered[line]);
    found(line, nonzero_bytes(kInverted ? before & held : before ^ after) & own, own);
  };
  const std::uint32_t end_byte = lesser(block.extent, strip.end_line * kLineBytes);
  const std::size_t last = (end_byte - 1) / kLineBytes;
  for (std::size_t line = strip.first_line; line < last; ++line) test(line, ~std::uint64_t{0});
  test(last, ~std::uint64_t{0} >> (-end_byte % kLineBytes));
}

/// Calls found(tail, is_new) for each tail of the block.
template <bool kMark, class Found>
TWAY_FORCE_INLINE inline void probe_block(const Block block, const std::uint32_t* probes,
                                          std::uint64_t* bitmap, const Found& found) {
  for (std::uint32_t tail = 0; tail < block.extent; ++tail) {
    const std::uint64_t bit = block.first_bit + probes[tail] / 2;
    const std::uint64_t fresh = probes[tail] & 1 & ~(bitmap[bit / 64] >> (bit % 64));
    if (kMark) bitmap[bit / 64] |= fresh << (bit % 64);
    found(tail, static_cast<std::uint32_t>(fresh));
  }
}

template <bool kMark>
std::uint64_t count_uncovered(const GridView& grid, const Slice& whole, const Signature& signed_row,
                              std::uint64_t* bitmap) {
  const Slice slice = whole;
  const Signature signature = signed_row;
  std::uint64_t count = 0;
  for_each_block(grid, slice, signature, bitmap, slice.first_head, [&](Block block, std::uint64_t) {
    if (grid.scan) {
      scan_block<kMark, false>(
          block, slice, signature.lines, bitmap,
          [&](std::uint32_t, std::uint64_t mask, std::uint64_t) { count += count_bits(mask); });
    } else {
      probe_block<kMark>(block, signature.probes, bitmap,
                         [&](std::uint32_t, std::uint32_t is_new) { count += is_new; });
    }
    return true;
  });
  return count;
}

/// Lines with something new are noted without a branch, and turned into entries in bulk.
template <bool kInverted>
std::uint64_t list_scanned(const GridView& grid, const Slice slice, const Signature signature,
                           std::uint64_t* bitmap, std::uint64_t from, FreshList& fresh) {
  struct FreshLine {
    std::uint64_t mask;
    std::uint32_t line;
    std::uint32_t head;
  };
  constexpr std::uint32_t kBulk = 128;
  FreshLine noted[kBulk + kMaxStripLines];
  FreshLine* next = noted;
  std::uint32_t* out = fresh.entries + fresh.size;
  std::uint64_t* const heads = fresh.heads;
  std::uint32_t head_count = fresh.head_count;
  const auto write_entries = [&] {
    const std::uint32_t* const line_tails = grid.line_tails;
    const std::uint8_t* const byte_tails = grid.byte_tails;
    for (const FreshLine* at = noted; at != next; ++at) {
      const FreshLine line = *at;
      expand_bits<16>(line.mask, byte_tails + line.line * kLineBytes,
                      (line_tails[line.line] - slice.first_tail) << 16 | line.head, out);
      out += count_bits(line.mask);
    }
    next = noted;
  };
  // What is noted before the next check fits: a line lists at most 64 combinations.
  const std::uint32_t* const full =
      fresh.entries + FreshList::kCapacity - (kBulk + kMaxStripLines) * kLineBytes;
  const std::uint64_t end =
      for_each_block(grid, slice, signature, bitmap, from, [&](Block block, std::uint64_t head) {
        if (next >= noted + kBulk) write_entries();
        if (out > full) return false;
        const FreshLine* const before = next;
        scan_block<true, kInverted>(block, slice, signature.lines, bitmap,
                                    [&](std::uint32_t line, std::uint64_t mask, std::uint64_t) {
                                      *next = {mask, line, head_count};
                                      next += static_cast<int>(mask != 0);
                                    });
        heads[head_count] = head;
        head_count += static_cast<std::uint32_t>(next != before);
        return true;
      });
  write_entries();
  fresh.size = out - fresh.entries;
  fresh.head_count = head_count;
  return end;
}

inline std::uint64_t list_probed(const GridView& grid, const Slice slice, const Signature signature,
                                 std::uint64_t* bitmap, std::uint64_t from, FreshList& fresh) {
  FreshList list = fresh;
  const std::uint64_t end =
      for_each_block(grid, slice, signature, bitmap, from, [&](Block block, std::uint64_t head) {
        if (list.size + block.extent > FreshList::kCapacity) return false;
        const std::uint32_t before = list.size;
        probe_block<true>(block, signature.probes, bitmap,
                          [&](std::uint32_t tail, std::uint32_t is_new) {
                            list.entries[list.size] = tail << 16 | list.head_count;
                            list.size += is_new;
                          });
        list.heads[list.head_count] = head;
        list.head_count += static_cast<std::uint32_t>(list.size != before);
        return true;
      });
  fresh = list;
  return end;
}

inline std::uint64_t list(const GridView& grid, const Slice& slice, const Signature& signature,
                          std::uint64_t* bitmap, std::uint64_t from, FreshList& fresh) {
  if (!grid.scan) return list_probed(grid, slice, signature, bitmap, from, fresh);
  return fresh.inverted ? list_scanned<true>(grid, slice, signature, bitmap, from, fresh)
                        : list_scanned<false>(grid, slice, signature, bitmap, from, fresh);
}

/// A head in which the row is unset keeps its old bits: no candidate agrees there, so none reads
/// them.
inline std::uint64_t tabulate(const GridView& grid, const Slice& whole, const Signature& signed_row,
                              std::uint64_t* bitmap, const TableView& table) {
  const Slice slice = whole;
  const Signature signature = signed_row;
  const std::uint64_t* const field_ends = grid.field_ends;
  const std::uint32_t* const head_words = table.head_words;
  std::uint64_t* const words = table.words;
  std::uint64_t count = 0;
  for_each_block(
      grid, slice, signature, bitmap, slice.first_head, [&](Block block, std::uint64_t head) {
        std::uint64_t* out = words + head_words[head];
        std::uint64_t word = 0;
        std::uint32_t filled = 0;
        bool carry = false;
        scan_block<true, false>(block, slice, signature.lines, bitmap,
                                [&](std::size_t line, std::uint64_t mask, std::uint64_t own) {
                                  // Adding ones carries each field's bit to its last byte, which
                                  // may be in the next line.
                                  const std::uint64_t ends = field_ends[line] & own;
                                  std::uint64_t moved = 0;
                                  carry = __builtin_add_overflow(mask + carry, ~ends, &moved);
                                  const std::uint64_t bits = gather_bits(moved, ends);
                                  word |= bits << filled;
                                  const std::uint32_t all = filled + count_bits(ends);
                                  if (all >= 64) {
                                    *out++ = word;
                                    count += count_bits(word);
                                    word = bits >> 1 >> (63 - filled);
                                  }
                                  filled = all % 64;
                                });
        if (filled != 0) *out = word;
        count += count_bits(word);
        return true;
      });
  return count;
}

}  // namespace tway::cpu::TWAY_ISA
