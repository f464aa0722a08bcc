#include "cpu_fallback/fresh_sets.hpp"

#include <algorithm>
#include <utility>

namespace tway::cpu {

FreshSets::FreshSets(const engine::Space& space, int part, int parts)
    : space_(space), uvcds_(space.layers.size() + kLineWords) {
  int turn = 0;
  std::uint32_t next_set = 0;
  for (std::uint32_t layer = 0; layer < space.layers.size(); ++layer) {
    std::vector<Column> last_head{~Column{0}};
    engine::for_each_set(space.layers[layer], [&](std::span<const Column> set) {
      const std::uint32_t number = next_set++;
      const std::span<const Column> head = set.subspan(1);
      const bool same_head = std::ranges::equal(head, last_head);
      if (!same_head) {
        last_head.assign(head.begin(), head.end());
        turn = (turn + 1) % parts;
      }
      if (turn != part) return;
      if (!same_head) {
        const auto column = static_cast<std::uint32_t>(head_columns_.size());
        const auto tail = static_cast<std::uint32_t>(tails_.size());
        heads_.push_back(
            {layer, column, column + static_cast<std::uint32_t>(head.size()), tail, tail});
        head_columns_.insert(head_columns_.end(), head.begin(), head.end());
        for (const Column each : head) heads_.back().values *= space.value_counts[each];
      }
      tails_.push_back({set[0], heads_.back().block_bits, number});
      heads_.back().block_bits += space.value_counts[set[0]];
      ++heads_.back().end_tail;
    });
  }
  std::uint32_t bits = 0;
  for (HeadSets& head : heads_) {
    head.first_bit = std::exchange(bits, bits + head.values * head.block_bits);
  }
  covered_ = allocate_zeroed<std::uint64_t>(bits / 64 + 1);
  blocks_.resize(heads_.size() + kLineBytes);
  fresh_sets_.resize(tails_.size() + kLineBytes);
  fresh_bits_.resize(tails_.size() + kLineBytes);
}

std::span<const std::uint32_t> FreshSets::cover(const Value* row) {
  constexpr std::uint32_t kNoBlock = ~std::uint32_t{0};
  std::uint64_t* const covered = covered_.get();
  // Nearly every block misses the cache, so all are fetched first.
  for (std::size_t at = 0; at < heads_.size(); ++at) {
    const HeadSets& head = heads_[at];
    std::uint32_t value = 0;
    bool unset = false;
    for (std::uint32_t place = head.first_column; place < head.end_column; ++place) {
      const Column column = head_columns_[place];
      value = value * space_.value_counts[column] + row[column];
      unset |= row[column] == kUnset;
    }
    blocks_[at] = unset ? kNoBlock : head.first_bit + value * head.block_bits;
    if (unset) continue;
    __builtin_prefetch(covered + blocks_[at] / 64);
    __builtin_prefetch(covered + (blocks_[at] + head.block_bits) / 64);
  }

  std::ranges::fill(uvcds_, 0);
  std::uint32_t* const sets = fresh_sets_.data();
  std::uint32_t* const bits = fresh_bits_.data();
  std::size_t count = 0;
  for (std::size_t at = 0; at < heads_.size(); ++at) {
    const HeadSets& head = heads_[at];
    const std::uint32_t block = blocks_[at];
    if (block == kNoBlock) continue;
    const std::size_t before = count;
    for (const Tail& tail : std::span(&tails_[head.first_tail], head.end_tail - head.first_tail)) {
      const Value cell = row[tail.column];
      if (cell == kUnset) continue;
      const std::uint32_t bit = block + tail.first_bit + cell;
      sets[count] = tail.set;
      bits[count] = bit;
      count += (~covered[bit / 64] >> bit % 64) & 1;
    }
    uvcds_[head.layer] += count - before;
  }
  // Marking as it goes would make each test wait for the store before it.
  for (const std::uint32_t bit : std::span(bits, count))
    covered[bit / 64] |= std::uint64_t{1} << bit % 64;
  return {sets, count};
}

}  // namespace tway::cpu
