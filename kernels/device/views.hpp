#pragma once

#include <cstdint>

#include "tway/rows.hpp"

/// What kernels are handed. Every pointer here is to device memory, and none owns it.
namespace tway::cuda {

using Word = std::uint32_t;
/// The 64-bit type that CUDA's atomics take.
using Count = unsigned long long;

/// Lanes in a warp, bits in a word, tails in a chunk and heads in a tile.
inline constexpr unsigned kLanes = 32;

/// A column of a head. With value x it moves a combination's bit by start + x * stride.
struct Term {
  Count start;
  Count stride;
  Column column;
};

/// A free column as a tail. With value x it moves a combination's bit by start + x.
struct alignas(8) Tail {
  Column column;
  std::uint32_t start;
};

/// A place is a position in a family's list of free columns. A column set is a tail, its lowest
/// place, and a head, all the others. An item is one head with one chunk of 32 tails, and is the
/// work of one thread. A tile is 32 neighbouring heads with one chunk, the work of one warp.
struct FamilyView {
  Count first_bit;
  /// Into SpaceView::terms: the fixed columns, then every place for each position of a head.
  Count first_term;
  /// Into SpaceView::tails.
  Count first_tail;
  /// Into SpaceView::heads: position j of head h is at first_head + j * head_stride + h.
  Count first_head;
  Count first_entry;
  std::uint32_t head_stride;
  std::uint32_t layer;
  std::uint32_t fixed;
  std::uint32_t places;
  /// Not counting the fixed columns.
  std::uint32_t head_size;
  std::uint32_t heads;
  std::uint32_t chunks;
  std::uint32_t tiles_per_chunk;
  std::uint32_t first_tile;
  std::uint32_t list_capacity;
  /// The most bits that the tails of one chunk take.
  std::uint32_t chunk_bits;
  /// The first of the unbroken line of families, up to this one, that have the same columns.
  std::uint32_t same_columns_as;
};

struct SpaceView {
  const FamilyView* families;
  const Term* terms;
  const Tail* tails;
  /// Rising subsets of 0, 1, 2... in colexicographic order, so that those below any limit come
  /// first. A head's places are one more, since a tail must lie below them.
  const std::uint16_t* heads;
  /// C(n, r) is at r * most_places + n.
  const std::uint32_t* binomials;
  /// How many combinations each layer has.
  const Count* combinations;
  std::uint32_t family_count;
  std::uint32_t layers;
  std::uint32_t tiles;
  std::uint32_t most_places;
};

/// Some rows of a suite, in some order.
struct RowList {
  const Value* cells;
  /// Null for all rows as they stand.
  const RowIndex* order;
  std::uint32_t width;
  std::uint32_t size;
};

/// An item in which the latest pick covered something new.
struct alignas(16) Entry {
  std::uint32_t head;
  std::uint32_t chunk;
  Word tails;
  /// The head's places as bits, in a family of at most 32.
  Word head_places;
};

/// The row is here to save a load. It also spares Thrust its tuning for plain integers, with which
/// the compaction spills registers on sm_80.
struct Candidate {
  /// Into RunView::candidates.
  std::uint32_t index;
  RowIndex row;
};

/// Which row of an order is the first to hold each combination.
struct Claims {
  /// One position for each bit of the bitmap. All bits set is no row.
  std::uint32_t* firsts;
  /// The position of the launch's first row.
  std::uint32_t offset;
};

/// A candidate's offer to be picked. A score of 0 is no offer.
struct Bid {
  Count score;
  Count cost;
  Candidate candidate;
};

/// Where the blocks of a grid leave their best bids, for the last of them to pick from.
struct Ballot {
  /// One per block.
  Bid* bids;
  /// How many have done so. It is 0 between kernels.
  std::uint32_t* cast;
};

/// How far a run has come.
struct Standing {
  Count budget;
  /// Of the latest pick.
  Count score;
  std::uint32_t picks;
  /// The length of RunView::live.
  std::uint32_t live;
  RowIndex latest_pick;
  std::uint32_t finished;
};

/// One phase.
struct RunView {
  RowList chosen;
  RowList candidates;
  const Count* weights;
  /// Each has one per candidate, or is null.
  const Count* costs;
  const Count* priorities;
  /// The parameters that cost something to change: how many, their costs, their values in each
  /// candidate, and those in force.
  std::uint32_t switched;
  const Count* switch_costs;
  const Value* switch_values;
  Value* in_force;
  std::uint32_t limit;
  /// The host takes the rows, so a pick is only a proposal and changes nothing else.
  bool stepwise;

  Standing* standing;
  /// One bit per combination.
  Word* covered;
  /// One word per item: the tails with which the latest pick covered something new.
  Word* fresh;
  /// The same as a list, for each family in which it fits.
  Entry* entries;
  /// Per family: the length of that list, or any greater number if it did not fit.
  std::uint32_t* listed;
  /// Per candidate and layer.
  Count* uvcds;
  /// Per candidate. It is 0 for good once the candidate can no longer be picked.
  Count* scores;
  /// Every candidate with a score, and some that lost theirs since the list was last compacted.
  Candidate* live;

  /// The UVCDs of the latest pick.
  Count* latest_gain;
  RowIndex* picks;
  /// The UVCDs of the chosen rows and then of the picks.
  Count* gains;
};

}  // namespace tway::cuda
