#include "cpu_fallback/fresh_table.hpp"

#include <algorithm>
#include <numeric>

#include "base/random.hpp"

namespace tway::cpu {
namespace {

/// Real suites favour some values and repeat parts of rows, so value counts would be a poor guide.
Agreement sample_agreement(const Grid& grid, const Rows& rows,
                           std::span<const RowIndex> candidates) {
  constexpr std::size_t kMostPairs = 2048;
  const std::size_t pairs = std::min(candidates.size() / 4, kMostPairs);
  const std::vector<std::uint64_t>& within = grid.sets_within;
  const double share = 1 / static_cast<double>(std::max<std::size_t>(pairs, 1));
  Random random(0);
  Agreement mean;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const std::size_t first = random.below(candidates.size());
    const std::size_t second =
        (first + 1 + random.below(candidates.size() - 1)) % candidates.size();
    const auto agree = [a = rows[candidates[first]], b = rows[candidates[second]]](Column column) {
      return a[column] == b[column] && a[column] != kUnset;
    };
    if (!std::ranges::all_of(std::span(grid.columns).subspan(grid.free_count), agree)) continue;
    std::uint32_t places = 0;
    std::uint64_t by_lead = 0;
    for (std::uint32_t place = 0; place < grid.free_count; ++place) {
      const std::uint32_t here = agree(grid.columns[place]) ? 1 : 0;
      places += here;
      by_lead += (places >= grid.choose ? here : 0) * (within[place + 1] - within[place]);
    }
    if (places < grid.choose) continue;
    mean.affected += share;
    mean.sets += share * static_cast<double>(within[places]);
    mean.leads += share * (places - grid.choose + 1);
    mean.lookups += share * static_cast<double>(within[places] - within[places - 1]);
    mean.sets_by_lead += share * static_cast<double>(by_lead) / static_cast<double>(grid.sets);
  }
  return mean;
}

}  // namespace

FreshTable::FreshTable(const Grid& grid, const Rows& rows, std::span<const RowIndex> candidates)
    : grid_(grid), agreement_(sample_agreement(grid, rows, candidates)) {
  view_.choose = grid.choose;
  view_.free_count = grid.free_count;
  view_.has_paired_lines = grid.tail_size == 2 && grid.choose > 2 &&
                           grid.free_count - (grid.choose - 2) <= kMaxPairedPlaces;
  // bits[p]: the room for the sets of `lower` places below p.
  std::vector<std::uint64_t> bits(grid.free_count + 1);
  std::iota(bits.begin(), bits.end(), 0);
  for (std::uint32_t lower = 1; lower < grid.choose; ++lower) {
    if (lower == grid.tail_size) {
      for (std::uint64_t& room : bits) room = (room + 63) / 64 * 64;
    }
    std::exclusive_scan(bits.begin(), bits.end(), bits.begin(), std::uint64_t{0});
    for (std::uint32_t place = 0; place < grid.free_count; ++place) {
      view_.steps[lower][place] = bits[place] / 8;
      if (lower == 1) view_.shifts[place] = bits[place] % 8;
    }
  }
  // A lookup reads up to a line from any byte on.
  word_count_ = bits.back() / 64 + kLineWords + 1;
}

const TableView& FreshTable::view() {
  if (!words_.empty()) return view_;
  words_.resize(word_count_);
  for (std::size_t head = 0; head < grid_.heads.size(); ++head) {
    std::uint32_t byte = 0;
    for (std::uint32_t at = 0; at < grid_.choose - grid_.tail_size; ++at) {
      byte += view_.steps[grid_.choose - 1 - at][grid_.head_places[head * grid_.head_size + at]];
    }
    head_words_.push_back(byte / sizeof(std::uint64_t));
  }
  view_.words = words_.data();
  view_.head_words = head_words_.data();
  return view_;
}

}  // namespace tway::cpu
