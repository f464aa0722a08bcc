#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <vector>

#include "generate/shrink/item_bits.hpp"
#include "generate/shrink/item_set.hpp"

namespace tway::generating {

inline constexpr RowIndex kNoRow = ~RowIndex{0};

struct RowFilter;

/// Of 8 places with 32 later ones: the pairs that one row has, and those that two have.
struct TileCount {
  /// Of the first of the 8, and of the 32.
  std::size_t byte;
  std::size_t first_bit;
  std::array<std::uint32_t, 8> once;
  std::array<std::uint32_t, 8> twice;
};

/// Lists the combinations of one item with some others that at most one row holds. It reads only
/// the rows' bits, and stops reading as soon as it has seen each combination twice.
class alignas(64) Scan {
 public:
  struct Scarce {
    ItemSet items;
    /// kNoRow if there is none.
    RowIndex holder;
  };

  /// The question. The combinations have `strength` items: `item`, and the rest from `others`.
  Item item = 0;
  std::vector<Word> others;
  int strength = 0;
  /// Leave out what no row holds. `others` may then have several items of a factor.
  bool only_held = false;
  /// Use only the instructions that every machine has.
  bool portable = false;

  /// The answer, whose order and work are the same on every machine.
  std::vector<Scarce> found;
  std::uint64_t work = 0;

  /// A stop leaves the answer short.
  void run(const ItemBits& bits, const std::stop_token& stop);

 private:
  void extend_by_items(std::size_t first);
  void report(std::size_t last, RowIndex holder);

  void compare_rows();
  void extend_by_places(std::size_t first);
  void count_pairs(RowFilter& rows);

  const ItemBits* bits_ = nullptr;
  const std::stop_token* stop_ = nullptr;
  /// The items chosen so far. The last one or two of a combination are tried many at a time.
  ItemSet chosen_;
  /// For each length of `chosen_`: the rows that hold it, and the items that may follow.
  std::vector<Word> holders_;
  std::vector<Word> allowed_;

  /// `others` as a list that ends at a multiple of 64 places, and where it starts.
  std::vector<Item> item_at_;
  std::size_t first_place_ = 0;
  /// For each row that holds `item`, and then for a row that holds nothing: a bit for each place.
  std::vector<Word> agreements_;
  std::vector<RowIndex> rows_;
  /// For each length of `chosen_`: where those rows that hold it start in `agreements_`, in bytes.
  std::vector<std::vector<std::uint32_t>> offsets_;
  std::vector<TileCount> open_;
};

}  // namespace tway::generating
