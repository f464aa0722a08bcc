#include "cpu_fallback/layout.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>

#include "base/counting.hpp"
#include "base/subsets.hpp"

namespace tway::cpu {
namespace {

std::uint64_t round_up(std::uint64_t number, std::uint64_t unit) {
  return (number + unit - 1) / unit * unit;
}

void lay_out_tails(Grid& grid) {
  const std::uint32_t places = grid.free_count - (grid.choose - grid.tail_size);
  grid.tail_bits.push_back(0);
  base::for_each_subset(places, grid.tail_size, [&](std::span<const std::uint32_t> tail) {
    std::uint32_t bits = 1;
    for (const std::uint32_t place : tail) bits *= grid.value_counts[place];
    grid.tail_places.insert(grid.tail_places.end(), tail.begin(), tail.end());
    grid.tail_bits.push_back(grid.tail_bits.back() + round_up(bits, grid.scan ? 8 : 1));
  });
  if (!grid.scan) return;
  for (std::uint32_t tail = 0; tail < grid.tail_count(); ++tail) {
    while (grid.byte_tails.size() < grid.tail_bits[tail + 1] / 8) {
      if (grid.byte_tails.size() % kLineBytes == 0) grid.line_tails.push_back(tail);
      grid.byte_tails.push_back(tail - grid.line_tails.back());
    }
    grid.field_ends.resize(grid.line_tails.size());
    grid.field_ends.back() |= std::uint64_t{1} << (grid.byte_tails.size() - 1) % kLineBytes;
  }
  grid.byte_tails.resize(round_up(grid.byte_tails.size(), kLineBytes));
}

/// Adds the head of these free places, highest first, and all fixed ones.
void add_head(Grid& grid, std::span<const Place> places, std::uint32_t tails,
              std::uint64_t& words) {
  const std::size_t first = grid.head_places.size();
  grid.head_places.insert(grid.head_places.end(), places.begin(), places.end());
  for (std::size_t place = grid.free_count; place < grid.columns.size(); ++place) {
    grid.head_places.push_back(place);
  }
  std::uint64_t blocks = 1;
  for (const Place place : std::span(grid.head_places).subspan(first)) {
    blocks *= grid.value_counts[place];
  }
  const std::uint32_t used = grid.tail_bits[tails];
  const std::uint32_t block_bits = round_up(used, grid.scan ? kLineBits : 1);
  grid.heads.push_back({words, block_bits, grid.scan ? used / 8 : tails});
  words += round_up(blocks * block_bits, 64) / 64;
}

void lay_out_heads(Grid& grid, std::uint64_t& words) {
  const std::uint32_t size = grid.choose - grid.tail_size;
  std::vector<Place> places(size);
  if (size == 0) add_head(grid, places, grid.tail_count(), words);
  for (std::uint32_t lead = grid.choose - 1; size > 0 && lead < grid.free_count; ++lead) {
    places.front() = lead;
    if (size == 1) add_head(grid, places, base::binomial(lead, grid.tail_size), words);
    for (std::uint32_t lowest = grid.tail_size; size > 1 && lowest < lead; ++lowest) {
      places.back() = lowest;
      const std::uint32_t tails = base::binomial(lowest, grid.tail_size);
      base::for_each_subset(lead - lowest - 1, size - 2,
                            [&](std::span<const std::uint32_t> between) {
                              for (std::size_t at = 0; at < between.size(); ++at)
                                places[size - 2 - at] = lowest + 1 + between[at];
                              add_head(grid, places, tails, words);
                            });
    }
  }
}

Grid make_grid(const engine::Family& family, const Split& split, const engine::Space& space,
               std::uint64_t& words) {
  Grid grid;
  grid.scan = split.scan;
  grid.choose = family.choose;
  grid.free_count = family.free.size();
  grid.tail_size = split.tail_size;
  grid.head_size = family.fixed.size() + family.choose - split.tail_size;
  for (std::uint32_t columns = 0; columns <= grid.free_count; ++columns) {
    grid.sets_within.push_back(base::binomial(columns, grid.choose));
  }
  grid.sets = grid.sets_within.back();
  grid.columns = family.free;
  std::ranges::stable_sort(grid.columns, {},
                           [&](Column column) { return space.value_counts[column]; });
  grid.columns.insert(grid.columns.end(), family.fixed.begin(), family.fixed.end());
  for (const Column column : grid.columns) {
    grid.value_counts.push_back(std::max(space.value_counts[column], 1U));
  }
  grid.heads.reserve(static_cast<std::size_t>(split.heads));
  grid.head_places.reserve(grid.heads.capacity() * grid.head_size);
  lay_out_tails(grid);
  lay_out_heads(grid, words);
  words = round_up(words, kLineWords);
  return grid;
}

/// Slices with the lines and tails of each strip, and no heads yet.
std::vector<Slice> cut_strips(const Grid& grid, std::uint32_t index, const Tuning& tuning) {
  if (!grid.scan) return {Slice{.grid = index, .end_tail = grid.tail_count()}};
  std::vector<Slice> strips;
  for (std::uint32_t line = 0; line < grid.line_tails.size(); ++line) {
    const std::uint32_t first = grid.line_tails[line];
    if (strips.empty() || first - strips.back().first_tail >= tuning.strip_tails ||
        line - strips.back().first_line == kMaxStripLines) {
      strips.push_back({.grid = index, .first_line = line, .first_tail = first});
    }
    strips.back().end_line = line + 1;
    strips.back().end_tail = std::min(first + kLineBytes, grid.tail_count());
  }
  return strips;
}

/// One past the last tail that a head has in a strip; `strip.first_tail` if it has none.
std::uint32_t end_of_tails(const Grid& grid, const Head& head, const Slice& strip) {
  if (!grid.scan) return head.extent;
  if (head.extent <= strip.first_line * kLineBytes) return strip.first_tail;
  const std::uint32_t last = std::min(head.extent, strip.end_line * kLineBytes) - 1;
  return grid.line_tails[last / kLineBytes] + grid.byte_tails[last] + 1;
}

/// Cuts a strip at every change of lead, except between slices too small to be worth it.
std::vector<Slice> cut_slices(const Grid& grid, const HeadRange& heads, const Slice& strip,
                              std::uint64_t most_sets) {
  const std::uint64_t least_sets = std::min<std::uint64_t>(256, most_sets);
  std::vector<Slice> slices;
  for (std::uint64_t head = heads.first; head < heads.end; ++head) {
    const std::uint32_t end_tail = end_of_tails(grid, grid.heads[head], strip);
    if (end_tail == strip.first_tail) continue;
    const Place lead =
        grid.choose > grid.tail_size ? grid.head_places[head * grid.head_size] : kNoLead;
    if (slices.empty() || slices.back().end_head != head || slices.back().sets >= most_sets ||
        (slices.back().lead != lead && slices.back().sets >= least_sets)) {
      slices.push_back(strip);
      slices.back().lead = lead;
      slices.back().first_head = head;
      slices.back().end_tail = end_tail;
    }
    Slice& slice = slices.back();
    if (slice.lead != lead) slice.lead = kNoLead;
    slice.end_head = head + 1;
    slice.end_tail = std::max(slice.end_tail, end_tail);
    slice.sets += end_tail - strip.first_tail;
  }
  return slices;
}

/// Lays the bitmaps over each other in windows of `most` words.
void fold_into_windows(BitmapLayout& layout, double most) {
  const std::uint64_t all_words = std::exchange(layout.words, 0);
  layout.windows.assign(1, {});
  std::uint64_t origin = 0;
  for (std::uint32_t index = 0; index < layout.grids.size(); ++index) {
    std::vector<Head>& heads = layout.grids[index].heads;
    const std::uint64_t end_of_grid =
        index + 1 < layout.grids.size() ? layout.grids[index + 1].heads[0].first_word : all_words;
    for (std::uint64_t head = 0; head < heads.size(); ++head) {
      const std::uint64_t end = head + 1 < heads.size() ? heads[head + 1].first_word : end_of_grid;
      if (static_cast<double>(end - origin) > most && !layout.windows.back().empty()) {
        layout.windows.emplace_back();
        origin = heads[head].first_word / kLineWords * kLineWords;
      }
      Window& window = layout.windows.back();
      if (window.empty() || window.back().grid != index) window.push_back({index, head});
      window.back().end = head + 1;
      heads[head].first_word -= origin;
      layout.words = std::max(layout.words, round_up(end - origin, kLineWords));
    }
  }
}

std::uint64_t sets_in(const Grid& grid, const HeadRange& heads) {
  if (heads.end - heads.first == grid.heads.size()) return grid.sets;
  const Slice whole{.end_line = static_cast<std::uint32_t>(grid.line_tails.size())};
  std::uint64_t sets = 0;
  for (std::uint64_t head = heads.first; head < heads.end; ++head) {
    sets += end_of_tails(grid, grid.heads[head], whole);
  }
  return sets;
}

}  // namespace

BitmapLayout make_layout(const engine::Space& space, const Tuning& tuning) {
  BitmapLayout layout;
  Window& whole = layout.windows.emplace_back();
  for (std::size_t layer = 0; layer < space.layers.size(); ++layer) {
    for (const engine::Family& family : space.layers[layer].families) {
      const Split split = choose_split(family, space.value_counts, tuning);
      layout.grids.push_back(make_grid(family, split, space, layout.words));
      layout.grids.back().layer = layer;
      whole.push_back(
          {static_cast<std::uint32_t>(whole.size()), 0, layout.grids.back().heads.size()});
      layout.cycles += split.cycles;
    }
  }
  if (tuning.window_bytes) fold_into_windows(layout, *tuning.window_bytes / sizeof(std::uint64_t));
  return layout;
}

std::vector<std::vector<Slice>> share_out(const BitmapLayout& layout, const Window& window,
                                          int threads, const Tuning& tuning) {
  // Ctrl-C is noticed between slices.
  constexpr std::uint64_t kLongestSlice = 1 << 22;
  std::uint64_t sets = 0;
  for (const HeadRange& heads : window) sets += sets_in(layout.grids[heads.grid], heads);
  const std::uint64_t most_sets = std::min(kLongestSlice, sets / (2 * threads - 1) + 1);

  std::vector<std::vector<Slice>> shares(threads);
  std::vector<std::uint64_t> loads(threads);
  // High strengths come last in a space and stay open longest, so they are balanced first.
  for (const HeadRange& heads : std::views::reverse(window)) {
    const Grid& grid = layout.grids[heads.grid];
    for (const Slice& strip : cut_strips(grid, heads.grid, tuning)) {
      std::vector<Slice> slices = cut_slices(grid, heads, strip, most_sets);
      std::ranges::stable_sort(slices, std::greater{}, &Slice::sets);
      for (const Slice& slice : slices) {
        const auto lightest = std::ranges::min_element(loads);
        *lightest += slice.sets;
        shares[lightest - loads.begin()].push_back(slice);
      }
    }
  }
  return shares;
}

void cut_tiles(const Grid& grid, const Slice& slice, std::size_t rows, const Tuning& tuning,
               std::vector<Slice>& tiles) {
  // Below this, finding the blocks and fetching the signatures cost more than the cache saves.
  constexpr std::uint64_t kShortestSide = 4;
  const auto blocks_touched = [&](std::uint64_t head) {
    std::uint64_t blocks = 1;
    for (std::uint32_t at = 0; at < grid.head_size && blocks < rows; ++at) {
      blocks *= grid.value_counts[grid.head_places[head * grid.head_size + at]];
    }
    return std::min<std::uint64_t>(blocks, rows);
  };
  const std::uint32_t side = std::max<std::uint32_t>(
      kShortestSide, std::sqrt(tuning.tile_lines / blocks_touched(slice.first_head)));
  tiles.clear();
  Slice tile = slice;
  do {
    tile.end_line = std::min(tile.first_line + side, slice.end_line);
    std::uint64_t lines = 0;
    for (std::uint64_t head = slice.first_head; head < slice.end_head; ++head) {
      const std::uint32_t block_lines =
          round_up(grid.heads[head].block_bits, kLineBits) / kLineBits;
      if (block_lines <= tile.first_line) continue;
      if (lines == 0 || tiles.back().end_head != head ||
          (lines >= tuning.tile_lines && head - tiles.back().first_head >= kShortestSide)) {
        tile.first_head = head;
        tiles.push_back(tile);
        lines = 0;
      }
      tiles.back().end_head = head + 1;
      lines += blocks_touched(head) *
               (grid.scan ? std::min(block_lines, tile.end_line) - tile.first_line : block_lines);
    }
    tile.first_line = tile.end_line;
  } while (tile.first_line < slice.end_line);
}

}  // namespace tway::cpu
