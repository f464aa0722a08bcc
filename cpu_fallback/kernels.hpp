#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu_fallback/layout.hpp"

/// The border between plain code and code compiled per instruction set. Only pointers and numbers
/// cross it, so that no library template is instantiated with instructions that a machine may lack.
namespace tway::cpu {

/// One cache line: part of a bitmap, or one bit for each of 512 candidates.
struct alignas(kLineBytes) Line {
  std::uint64_t words[kLineWords];
};

struct GridView {
  bool scan;
  std::uint32_t head_size;
  std::uint32_t tail_size;
  std::uint32_t tail_count;
  std::uint32_t place_count;
  const Column* columns;
  const std::uint32_t* value_counts;
  const Head* heads;
  const Place* head_places;
  const Place* tail_places;
  const std::uint32_t* tail_bits;
  const std::uint32_t* line_tails;
  const std::uint8_t* byte_tails;
  const std::uint64_t* field_ends;
};

/// A row as one grid sees it.
struct Signature {
  struct Cell {
    /// Above 0xFFFF if unset.
    std::uint32_t value;
    std::uint32_t value_count;
  };
  Cell* cells;
  /// If scanned: a block with the row's bit set in every field.
  Line* lines;
  /// If probed: for each tail twice the row's bit, plus 1 if the row holds the tail.
  std::uint32_t* probes;
};

/// The signatures of rows that follow each other in an order.
struct Chunk {
  static constexpr std::uint32_t kRows = 64;

  std::uint32_t rows;
  /// The cells' values, kRows for each place.
  const std::uint32_t* values;
  /// The first row's lines.
  const Line* signatures;
  std::size_t lines_per_row;
};

/// Some of a pick's combinations, from one grid and strip: the new ones or, if inverted, the
/// others.
struct FreshList {
  /// Counts are read back in 16 bits.
  static constexpr std::uint32_t kCapacity = 0xFFFF;
  /// Kernels write and read past the last entry by less than this.
  static constexpr std::uint32_t kSlack = 128;

  /// A position in `heads`, and in the upper half the tail, counted from the strip's first.
  std::uint32_t* entries;
  std::uint32_t size;
  std::uint64_t* heads;
  std::uint32_t head_count;
  bool inverted;
};

/// All of a pick's new sets in one grid, a bit for each: see fresh_table.hpp.
struct TableView {
  /// steps[n][p]: what place p adds to a set's position if n of the set's places are lower. The
  /// sum is in bytes, and the set's bit lies shifts[second lowest place] + its lowest place on.
  std::uint32_t steps[kMaxLookupChoose][64];
  std::uint32_t shifts[64];
  std::uint32_t choose;
  std::uint32_t free_count;
  /// The sets that differ only in their lowest two places lie side by side, within 512 bits.
  bool has_paired_lines;
  std::uint64_t* words;
  /// By head: the first word of its sets.
  const std::uint32_t* head_words;
};

/// One word of candidates moved by `pack`: the bits under `mask` go to bit `to` onward.
struct PackedWord {
  std::uint64_t mask;
  std::uint32_t from;
  std::uint32_t to;
};

struct Counting {
  const FreshList* fresh = nullptr;
  std::uint32_t first_tail = 0;
  std::uint32_t end_tail = 0;
  /// By place, for the free places below `free_used` and the fixed ones from `first_fixed`: the
  /// candidates that agree with the pick.
  const Line* const* agree;
  std::uint32_t free_used;
  std::uint32_t first_fixed;
  /// The candidates to update; if `slots` is given instead, all, and bit i stands for slots[i].
  const Line* affected;
  const std::uint32_t* slots = nullptr;
  std::size_t lines;
  std::uint64_t weight;
  std::uint64_t* scores;
  /// Room for a line per place and per tail, and one more.
  Line* scratch;
  /// Room for as many numbers as the list has for entries.
  std::uint16_t* head_offsets;
};

/// Some lines of candidates to update from a table.
struct Lookups {
  /// By place: the candidates that agree with the pick.
  const Line* const* agree;
  std::uint32_t place_count;
  const Line* present;
  std::size_t first_line;
  std::size_t end_line;
  std::uint64_t weight;
  std::uint64_t* scores;
};

struct Kernels {
  const char* name;
  bool fast_pack;
  bool slows_clock;

  void (*sign)(const GridView& grid, const Value* row, const Signature& signature);
  /// The row's uncovered combinations in a slice; `cover` also marks them.
  std::uint64_t (*score)(const GridView& grid, const Slice& slice, const Signature& signature,
                         std::uint64_t* bitmap);
  std::uint64_t (*cover)(const GridView& grid, const Slice& slice, const Signature& signature,
                         std::uint64_t* bitmap);
  /// `cover` for each row of a chunk in turn, added to its count. The grid is scanned, and no head
  /// has 2^32 blocks.
  void (*cover_chunk)(const GridView& grid, const Slice& slice, const Chunk& chunk,
                      std::uint64_t* bitmap, std::uint64_t* counts);
  /// Marks and lists from head `from` until the list is full, and returns the next head.
  std::uint64_t (*list)(const GridView& grid, const Slice& slice, const Signature& signature,
                        std::uint64_t* bitmap, std::uint64_t from, FreshList& fresh);
  /// `cover` that also writes the slice's part of a table. The grid is scanned, and the slice has
  /// all of its lines.
  std::uint64_t (*tabulate)(const GridView& grid, const Slice& slice, const Signature& signature,
                            std::uint64_t* bitmap, const TableView& table);

  /// Finds the candidates whose `bits` planes of `lines` lines spell `code`.
  void (*match)(const Line* planes, std::uint32_t bits, std::uint32_t code, std::size_t lines,
                Line* matches);
  /// Narrows `affected` to the candidates that agree in every fixed place and `need` free ones.
  /// From place `first_lead` on, `by_lead` gets those that agree there and in need - 1 below.
  void (*filter)(const Line* const* agree, std::uint32_t free_count, std::uint32_t place_count,
                 std::uint32_t need, std::size_t lines, Line* affected, std::uint32_t first_lead,
                 Line* by_lead);
  std::uint64_t (*population)(const Line* bits, std::size_t lines);
  /// Plans to move the candidates of `mask` together, and notes where each came from. No word's
  /// candidates are split, so gaps remain. Returns the number of moves.
  std::uint32_t (*plan_packing)(const Line* mask, std::size_t lines, PackedWord* moves,
                                std::uint32_t* slots);
  void (*pack)(const PackedWord* moves, std::uint32_t move_count, const Line* const* from,
               Line* const* to, std::uint32_t vector_count);
  /// Takes the listed combinations off the scores of the candidates that hold them, and returns
  /// how many were taken off in all. The entries are overwritten.
  std::uint64_t (*update)(const GridView& grid, const Counting& counting);
  /// The same for all of the pick's combinations, of which a candidate that agrees in n free places
  /// holds sets_within[n]. No list is read, and nothing is packed.
  std::uint64_t (*charge)(const Counting& counting, const std::uint64_t* sets_within);
  /// `update` from a table.
  std::uint64_t (*look_up)(const TableView& table, const Lookups& lookups);
};

}  // namespace tway::cpu
