#include <algorithm>
#include <array>

#include "benchmarks.hpp"
#include "cpu_fallback/layout.hpp"

#ifdef __x86_64__
#define WIDEST_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WIDEST_VECTORS
#endif

namespace tway::benchmarks {
namespace {

using Line [[gnu::vector_size(cpu::kLineBytes)]] = std::uint64_t;
struct alignas(cpu::kLineBytes) AlignedLine {
  Line bits;
};

WIDEST_VECTORS void mark_in_sequence(AlignedLine* lines, std::size_t count) {
  for (std::size_t at = 0; at < count; ++at) lines[at].bits |= at;
}

constexpr int kChains = 6;

/// Independent chains of full adders, each adding the AND of two lines in the nearest cache.
WIDEST_VECTORS void add_in_cache(AlignedLine* lines, std::size_t count) {
  std::array<AlignedLine, kChains> sums{};
  std::array<AlignedLine, kChains> carries{};
  for (std::size_t at = 0; at + kChains < count; at += kChains) {
    for (int chain = 0; chain < kChains; ++chain) {
      const Line held = lines[at + chain].bits & lines[count - 1 - at - chain].bits;
      const Line sum = sums[chain].bits;
      sums[chain].bits = sum ^ held ^ carries[chain].bits;
      carries[chain].bits = (sum & held) | ((sum | held) & carries[chain].bits);
    }
  }
  std::ranges::copy(sums, lines);
}

/// Reports `needed`, how many such iterations the array takes.
void time_lines(benchmark::State& state, std::size_t count, double lines_needed,
                void (*work)(AlignedLine*, std::size_t)) {
  std::vector<AlignedLine> lines(count);
  for ([[maybe_unused]] auto iteration : state) {
    work(lines.data(), count);
    benchmark::ClobberMemory();
  }
  state.counters["lines"] = lines_needed;
  state.counters["needed"] = lines_needed / static_cast<double>(count);
}

engine::Space top_strength(const Array& array, const Suite& suite) {
  return engine::full_space(suite.rows.value_counts, array.strength, array.strength);
}

/// Every row reads and writes one block per head, at best at the speed of a sequential sweep.
double time_memory(benchmark::State& state, const Array& array) {
  const Suite suite = array.load();
  const cpu::BitmapLayout layout = cpu::make_layout(top_strength(array, suite), {});
  double bits = 0;
  for (const cpu::Head& head : layout.grids[0].heads) bits += head.block_bits;
  time_lines(state, layout.words / 8 + 1,
             bits / cpu::kLineBits * static_cast<double>(suite.rows.size()), mark_in_sequence);
  return 0;
}

/// Every combination is new once, and is then counted against at least one line of candidates.
double time_adders(benchmark::State& state, const Array& array) {
  const Suite suite = array.load();
  const engine::Space space = top_strength(array, suite);
  time_lines(state, 64 * kChains + 1,
             static_cast<double>(engine::count_combinations(space.layers[0], space.value_counts)),
             add_in_cache);
  return 0;
}

}  // namespace

void add_floors(std::span<const Array> arrays) {
  for (const Array& array : arrays) {
    add("memory/array=" + array.name, [=](auto& state) { return time_memory(state, array); });
    add("adders/array=" + array.name, [=](auto& state) { return time_adders(state, array); });
  }
}

}  // namespace tway::benchmarks
