#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpu_fallback/cost_model.hpp"
#include "engine/space.hpp"

/// Where each combination's bit lies in host memory.
///
/// A family's columns are numbered by *place*: the free ones by rising value count, then the fixed
/// ones. A column set is a *tail*, its lowest places, and a *head*, the others. For each value of a
/// head there is one *block* with a field for every tail below it, so a row touches one block per
/// head. In a scanned layout fields are whole bytes and blocks whole lines: a row has at most one
/// bit in a byte, and one test of a line tells which of up to 64 sets are new.
namespace tway::cpu {

inline constexpr std::uint32_t kLineBytes = 64;
inline constexpr std::uint32_t kLineBits = 512;
inline constexpr std::uint32_t kLineWords = 8;
inline constexpr std::uint32_t kMaxProbedTails = 20'000;
inline constexpr std::uint32_t kMaxStripLines = 128;
/// A lookup reads a word that starts up to 7 bits early, and holds the places below the highest.
inline constexpr std::uint32_t kMaxLookupPlaces = 58;
inline constexpr std::uint32_t kMaxLookupChoose = 6;
/// The pairs of this many places fit a line.
inline constexpr std::uint32_t kMaxPairedPlaces = 32;

using Place = std::uint16_t;
inline constexpr Place kNoLead = 0xFFFF;

struct Head {
  std::uint64_t first_word;
  std::uint32_t block_bits;
  /// What the tails below this head fill: bytes if scanned, else their number.
  std::uint32_t extent;
};

/// The bitmap of one family.
struct Grid {
  std::uint32_t layer = 0;
  bool scan = false;
  std::uint32_t choose = 0;
  std::uint32_t free_count = 0;
  std::uint32_t head_size = 0;
  std::uint32_t tail_size = 0;
  std::uint64_t sets = 0;
  /// The sets inside any n of the free columns.
  std::vector<std::uint64_t> sets_within;
  /// By place.
  std::vector<Column> columns;
  std::vector<std::uint32_t> value_counts;
  /// Ordered by their *lead*, the highest free place, and then by their lowest place.
  std::vector<Head> heads;
  std::vector<Place> head_places;
  std::vector<Place> tail_places;
  /// The first bit of each tail's field, and the end of the last.
  std::vector<std::uint32_t> tail_bits;
  /// If scanned: byte b of a block belongs to tail line_tails[b / 64] + byte_tails[b].
  std::vector<std::uint32_t> line_tails;
  std::vector<std::uint8_t> byte_tails;
  /// If scanned, for each line: a bit for each byte that is the last of its field.
  std::vector<std::uint64_t> field_ends;

  [[nodiscard]] std::uint32_t tail_count() const { return tail_bits.size() - 1; }
};

/// A share of the marking that one thread does at a time: some heads, and a strip of their lines.
struct Slice {
  std::uint32_t grid = 0;
  /// The lead of all its heads, if they have one in common.
  Place lead = kNoLead;
  std::uint64_t first_head = 0;
  std::uint64_t end_head = 0;
  std::uint32_t first_line = 0;
  std::uint32_t end_line = 0;
  std::uint32_t first_tail = 0;
  std::uint32_t end_tail = 0;
  /// Roughly.
  std::uint64_t sets = 0;
};

/// Some neighbouring heads of one grid.
struct HeadRange {
  std::uint32_t grid = 0;
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// The heads whose bitmaps are held at one time. Each window's words count from 0.
using Window = std::vector<HeadRange>;

struct BitmapLayout {
  std::vector<Grid> grids;
  /// One, unless the tuning asks for windows.
  std::vector<Window> windows;
  /// Of the largest window.
  std::uint64_t words = 0;
  /// To mark one row.
  double cycles = 0;
};

BitmapLayout make_layout(const engine::Space& space, const Tuning& tuning);

/// Cuts the marking of a window into one list of slices for each thread, about equal in work. In
/// each list the slices of one grid and strip are neighbours.
std::vector<std::vector<Slice>> share_out(const BitmapLayout& layout, const Window& window,
                                          int threads, const Tuning& tuning);

/// Cuts a slice into pieces that stay in the cache while `rows` rows are marked in them. Only their
/// heads and lines are exact.
void cut_tiles(const Grid& grid, const Slice& slice, std::size_t rows, const Tuning& tuning,
               std::vector<Slice>& tiles);

}  // namespace tway::cpu
