#include "cpu_fallback/footprint.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>

#include "cpu_fallback/candidate_index.hpp"

namespace tway::cpu {

double combinations_of_largest_sets(const engine::Space& space) {
  std::vector<std::uint32_t> counts = space.value_counts;
  std::ranges::sort(counts, std::greater{});
  double combinations = 0;
  for (const engine::Layer& layer : space.layers) {
    const auto most = counts | std::views::take(layer.strength);
    combinations += std::accumulate(most.begin(), most.end(), 1.0, std::multiplies{});
  }
  return combinations;
}

Footprint footprint(const engine::Space& space, std::size_t row_count, int threads,
                    const Tuning& tuning) {
  const auto rows = static_cast<double>(row_count);
  const auto width = static_cast<double>(space.value_counts.size());
  const auto vector_bytes = static_cast<double>(CandidateIndex::lines_for(row_count) * kLineBytes);
  const double uvcd_bytes = 8 * static_cast<double>(space.layers.size());
  // Rows stop adding anything at about twice the combinations of a set. This leaves a wide margin.
  const double picks = std::min(rows, 16 * combinations_of_largest_sets(space));
  // Per row: its slot, first score, share of the tournament and pick; per thread a score and a
  // packed slot. Whoever gives costs or chosen rows counts those.
  Footprint bytes{rows * 20 + picks * uvcd_bytes, rows * 13 + width * (3 * vector_bytes + 100)};
  for (const std::uint32_t count : space.value_counts) {
    bytes.candidates += vector_bytes * CandidateIndex::vectors_for(count);
  }
  double largest_scratch = 0;
  double& signature = bytes.signature;
  for (const engine::Layer& layer : space.layers) {
    for (const engine::Family& family : layer.families) {
      const Split split = choose_split(family, space.value_counts, tuning);
      bytes.bitmaps += split.bytes(layer.strength);
      bytes.measuring += split.bytes(layer.strength) - split.bitmap_bytes;
      bytes.largest_head = std::max(bytes.largest_head, split.largest_head_bytes);
      signature += 3 * kLineBytes + (split.scan ? split.block_bits / 8 : 4 * split.tails) +
                   24 * static_cast<double>(family.free.size() + family.fixed.size());
      const double listed = std::min<double>(split.heads * split.tails, FreshList::kCapacity);
      const double masks = std::min<double>(split.tails, kMaxProbedTails) * kLineBytes;
      largest_scratch =
          std::max(largest_scratch, listed * 26 + masks + (split.scan ? split.block_bits / 8 : 0));
    }
  }
  bytes.per_thread += largest_scratch;
  bytes.candidates += signature * static_cast<double>(std::min(
                                      row_count, rows_per_batch(bytes.bitmaps, signature, tuning)));
  bytes.measuring += rows * uvcd_bytes + signature * threads;
  return bytes;
}

Tuning with_windows(Tuning tuning, const Footprint& bytes, std::size_t rows, double memory) {
  // Enough for many tiles, and so for every thread.
  constexpr double kAmpleWindow = 48 << 20;
  const double signatures = bytes.signature * static_cast<double>(rows);
  if (tuning.window_bytes || (std::max(bytes.alone(), bytes.measuring + bytes.bitmaps) <= memory &&
                              bytes.bitmaps < 4 * (signatures + kAmpleWindow))) {
    return tuning;
  }
  constexpr double kMargin = 4 << 20;
  const double room = std::max(0.0, memory - std::min(memory / 4, kMargin) - bytes.measuring);
  // Small windows cost far less than signing the rows again.
  if (signatures + std::max(bytes.largest_head, std::min(room / 16, kAmpleWindow)) <= room) {
    tuning.batch_rows = rows;
    tuning.window_bytes = std::min(room - signatures, kAmpleWindow);
  } else {
    // The rows are signed again for every window, so there should be few.
    tuning.batch_rows = rows_per_batch(std::min(room, bytes.bitmaps), bytes.signature, tuning);
    tuning.window_bytes =
        std::max(0.0, room - bytes.signature * static_cast<double>(*tuning.batch_rows));
  }
  return tuning;
}

}  // namespace tway::cpu
