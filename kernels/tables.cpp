#include "kernels/tables.hpp"

#include <algorithm>
#include <span>

#include "base/counting.hpp"
#include "tway/limits.hpp"

namespace tway::cuda {
namespace {

using base::kTooMany;

/// Kernels count heads and tiles in 32 bits, with room to stride past the end. A job with more
/// would need terabytes.
constexpr std::uint64_t kMostIndexed = 1U << 31;

std::uint64_t groups_of_32(std::uint64_t count) { return (count + kLanes - 1) / kLanes; }

std::uint64_t padded_to_word(std::uint64_t bits) {
  return bits > base::kTooMany - kLanes ? base::kTooMany : groups_of_32(bits) * kLanes;
}

/// Adds the family's tails. Element p of the result is how many bits the tails below place p take.
std::vector<std::uint64_t> add_tails(const engine::Family& family,
                                     std::span<const std::uint32_t> value_counts,
                                     SpaceTables& tables) {
  std::vector<std::uint64_t> below{0};
  below.reserve(family.free.size() + 1);
  std::uint64_t bits = 0;
  for (std::size_t place = 0; place < family.free.size(); ++place) {
    const Column column = family.free[place];
    if (place % kLanes == 0) bits = padded_to_word(bits);
    tables.tails.push_back({column, static_cast<std::uint32_t>(bits)});
    bits += value_counts[column];
    // Within one chunk, the tails of a head's neighbouring values may share a word.
    below.push_back(place < kLanes ? bits : padded_to_word(bits));
  }
  return below;
}

/// Adds the family's terms and tails, and returns the size of its bitmap in bits.
std::uint64_t add_columns(const engine::Family& family, std::span<const std::uint32_t> value_counts,
                          SpaceTables& tables) {
  const std::size_t first_fixed = tables.terms.size();
  tables.terms.resize(first_fixed + family.fixed.size());

  std::vector<std::uint64_t> below = add_tails(family, value_counts, tables);
  for (int position = 1; position < family.choose; ++position) {
    std::uint64_t start = 0;
    for (std::size_t place = 0; place < family.free.size(); ++place) {
      const Column column = family.free[place];
      const std::uint64_t stride = below[place];
      tables.terms.push_back({start, stride, column});
      below[place] = start;
      start = base::saturating_add(
          start, padded_to_word(base::saturating_multiply(stride, value_counts[column])));
    }
    below.back() = start;
  }

  std::uint64_t bits = padded_to_word(below.back());
  for (std::size_t at = 0; at < family.fixed.size(); ++at) {
    tables.terms[first_fixed + at] = {0, bits, family.fixed[at]};
    bits = base::saturating_multiply(bits, value_counts[family.fixed[at]]);
  }
  return bits;
}

/// The most bits that one chunk of the family's tails takes.
std::uint32_t widest_chunk(const engine::Family& family,
                           std::span<const std::uint32_t> value_counts) {
  std::uint32_t widest = 0;
  std::uint32_t bits = 0;
  for (std::size_t place = 0; place < family.free.size(); ++place) {
    bits = (place % kLanes == 0 ? 0 : bits) + value_counts[family.free[place]];
    widest = std::max(widest, bits);
  }
  return widest;
}

/// False if the kernels cannot index the family.
bool add_family(const engine::Family& family, std::span<const std::uint32_t> value_counts,
                std::uint32_t list_capacity, SpaceTables& tables) {
  const std::size_t places = family.free.size();
  const std::size_t head_size = family.choose - 1;
  const std::uint64_t heads = base::binomial(places - 1, head_size);
  if (places > kMaxParameters || heads > kMostIndexed) return false;

  FamilyView view{};
  view.first_bit = tables.words * kLanes;
  view.first_term = tables.terms.size();
  view.first_tail = tables.tails.size();
  view.first_entry = tables.entries;
  view.layer = tables.combinations.size();
  view.fixed = family.fixed.size();
  view.places = places;
  view.head_size = head_size;
  view.heads = heads;
  view.chunks = groups_of_32(places - head_size);
  view.tiles_per_chunk = groups_of_32(heads);
  view.first_tile = tables.tiles;
  view.list_capacity = std::min<std::uint64_t>(list_capacity, heads * view.chunks);
  view.chunk_bits = widest_chunk(family, value_counts);
  view.same_columns_as = tables.families.size();
  tables.families.push_back(view);

  tables.tiles += std::uint64_t{view.chunks} * view.tiles_per_chunk;
  tables.entries += view.list_capacity;
  tables.most_places = std::max(tables.most_places, view.places);
  tables.head_tables.resize(std::max(tables.head_tables.size(), head_size + 1));
  tables.head_tables[head_size].heads = std::max(tables.head_tables[head_size].heads, view.heads);

  const std::uint64_t end =
      base::saturating_add(view.first_bit, add_columns(family, value_counts, tables));
  tables.words = end / kLanes;
  return end != base::kTooMany && tables.tiles <= kMostIndexed;
}

}  // namespace

SpaceTables build_tables(const engine::Space& space, std::uint32_t list_capacity) {
  SpaceTables tables;
  tables.combinations.reserve(space.layers.size());
  const engine::Family* previous = nullptr;
  for (const engine::Layer& layer : space.layers) {
    for (const engine::Family& family : layer.families) {
      if (!add_family(family, space.value_counts, list_capacity, tables))
        return {.words = kTooMany};
      if (previous != nullptr && previous->fixed == family.fixed && previous->free == family.free) {
        tables.families.back().same_columns_as = (tables.families.end() - 2)->same_columns_as;
      }
      previous = &family;
    }
    const Count combinations = engine::count_combinations(layer, space.value_counts);
    tables.combinations.push_back(combinations);
    const auto sets = static_cast<double>(engine::count_sets(layer));
    tables.shared_sets += sets * sets / std::max(sets + 1, static_cast<double>(combinations));
  }
  for (std::size_t size = 0; size < tables.head_tables.size(); ++size) {
    tables.head_tables[size].first = tables.head_cells;
    tables.head_cells += size * tables.head_tables[size].heads;
  }
  for (FamilyView& family : tables.families) {
    family.first_head = tables.head_tables[family.head_size].first;
    family.head_stride = tables.head_tables[family.head_size].heads;
  }
  return tables;
}

std::vector<std::uint32_t> binomial_table(const SpaceTables& tables) {
  std::vector<std::uint32_t> table;
  table.reserve(tables.head_tables.size() * tables.most_places);
  for (std::size_t size = 0; size < tables.head_tables.size(); ++size) {
    for (std::uint32_t from = 0; from < tables.most_places; ++from) {
      // A clipped value is above every rank, which is all that a search needs of it.
      table.push_back(std::min(base::binomial(from, size), kMostIndexed));
    }
  }
  return table;
}

std::uint64_t table_bytes(const SpaceTables& tables) {
  return tables.families.size() * sizeof(FamilyView) + tables.terms.size() * sizeof(Term) +
         tables.tails.size() * sizeof(Tail) + tables.head_cells * sizeof(std::uint16_t) +
         tables.head_tables.size() * tables.most_places * sizeof(std::uint32_t) +
         tables.combinations.size() * sizeof(Count);
}

std::uint64_t run_bytes(const SpaceTables& tables, std::uint64_t chosen, std::uint64_t candidates) {
  const std::uint64_t uvcd = tables.combinations.size() * sizeof(Count);
  // The weights, the latest gain and the uncovered counts are as large as a UVCD.
  std::uint64_t bytes = sizeof(RunView) + sizeof(Standing) + 3 * uvcd;
  if (candidates > 0) {
    bytes += tables.tiles * kLanes * sizeof(Word) + tables.entries * sizeof(Entry) +
             tables.families.size() * sizeof(std::uint32_t);
  }
  // UVCD and gain; cost and score; row, pick, and the live list with a copy to compact it; and the
  // priority.
  const std::uint64_t per_candidate =
      2 * (uvcd + sizeof(Count) + sizeof(RowIndex) + sizeof(Candidate)) + sizeof(Count);
  bytes = base::saturating_add(bytes, base::saturating_multiply(candidates, per_candidate));
  bytes = base::saturating_add(bytes, base::saturating_multiply(chosen, uvcd + sizeof(RowIndex)));
  return base::saturating_add(bytes, base::saturating_multiply(tables.words, sizeof(Word)));
}

}  // namespace tway::cuda
