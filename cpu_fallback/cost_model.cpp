#include "cpu_fallback/cost_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "base/counting.hpp"
#include "cpu_fallback/layout.hpp"
#include "engine/partition.hpp"

namespace tway::cpu {
namespace {

constexpr int kLongestTail = 3;
constexpr double kScanCyclesPerLine = 5;
constexpr double kProbeCyclesPerSet = 3;
constexpr double kCyclesPerColumn = 2;
constexpr double kCyclesPerHead = 5;
/// To filter and pack the candidates in a step.
constexpr double kCyclesPerLineAndColumn = 24;
/// To take what was counted off one candidate's score.
constexpr double kCyclesPerLoss = 4;
/// A bitmap may grow by this much, or by this factor, to be marked faster.
constexpr double kSpareBytes = 256 << 20;
constexpr double kSpareFactor = 2.25;

/// below[c]: the bits that the tails under place c take in one block.
std::vector<double> block_bits_below(std::span<const double> values, int tail_size, bool scan) {
  // Subsets are grouped by their product modulo 8, which is all that rounding to bytes depends on.
  std::array<std::array<double, 8>, kLongestTail + 1> with_remainder{};
  std::array<double, kLongestTail + 1> combinations{};
  with_remainder[0][1] = combinations[0] = 1;
  std::vector<double> below;
  below.reserve(values.size() + 1);
  below.push_back(0);
  for (const double count : values) {
    for (int size = tail_size; size > 0; --size) {
      combinations[size] += combinations[size - 1] * count;
      for (int remainder = 0; scan && remainder < 8; ++remainder) {
        with_remainder[size][remainder * static_cast<int>(count) % 8] +=
            with_remainder[size - 1][remainder];
      }
    }
    double bits = combinations[tail_size];
    for (int remainder = 1; scan && remainder < 8; ++remainder) {
      bits += with_remainder[tail_size][remainder] * (8 - remainder);
    }
    below.push_back(bits);
  }
  return below;
}

Split evaluate(const engine::Family& family, std::span<const double> values, double fixed_blocks,
               int tail_size, bool scan) {
  const std::vector<double> below = block_bits_below(values, tail_size, scan);
  const int free_in_head = family.choose - tail_size;
  const std::size_t tail_places = values.size() - free_in_head;
  Split split{.tail_size = tail_size,
              .scan = scan,
              .tails = static_cast<double>(base::binomial(tail_places, tail_size)),
              .block_bits = below[tail_places]};
  double lines = 0;
  const auto add_heads = [&](double heads, double blocks, double bits) {
    const double stride = scan ? std::ceil(bits / kLineBits) * kLineBits : bits;
    split.heads += heads;
    split.bitmap_bytes += fixed_blocks * blocks * stride / 8 + (scan ? 0 : heads * 8);
    lines += heads * stride / kLineBits;
  };
  if (free_in_head == 0) add_heads(1, 1, split.block_bits);
  // heads[s] and blocks[s] describe the choices of s columns above the current place.
  std::vector<double> heads(family.choose + 1);
  std::vector<double> blocks(family.choose + 1);
  heads[0] = blocks[0] = 1;
  for (std::size_t place = values.size();
       free_in_head > 0 && std::cmp_greater(place--, tail_size);) {
    add_heads(heads[free_in_head - 1], blocks[free_in_head - 1] * values[place], below[place]);
    for (int size = free_in_head - 1; size > 0; --size) {
      heads[size] += heads[size - 1];
      blocks[size] += blocks[size - 1] * values[place];
    }
  }

  split.largest_head_bytes = fixed_blocks * (split.block_bits / 8 + kLineBytes);
  for (const double count : values.last(free_in_head)) split.largest_head_bytes *= count;

  const double head_size = static_cast<double>(family.fixed.size()) + free_in_head;
  const auto sets = static_cast<double>(base::binomial(values.size(), family.choose));
  split.cycles = split.heads * (kCyclesPerHead + head_size * kCyclesPerColumn) +
                 split.tails * (1 + tail_size * kCyclesPerColumn) +
                 (scan ? lines * kScanCyclesPerLine : sets * kProbeCyclesPerSet);
  return split;
}

/// Offsets within a block are 32 bits wide, and a probed head is listed in one piece.
bool can_be_laid_out(const Split& split) {
  return split.block_bits < std::numeric_limits<std::int32_t>::max() &&
         (split.scan || split.tails <= kMaxProbedTails);
}

double lines_of(double rows) { return std::ceil(rows / kLineBits); }

double counting_cycles(const UpdateShape& shape) {
  return 2 * shape.combinations + 4 * shape.heads;
}

double cycles_per_line(const UpdateShape& shape) {
  constexpr double kCyclesToReadCounts = 200;
  return counting_cycles(shape) + 3 * shape.tails + 2 * shape.columns + kCyclesToReadCounts;
}

double packed_cycles(const UpdateShape& shape) {
  const double words = std::min(shape.lines * 8, shape.affected);
  const double per_column = shape.fast_pack ? 1.5 * words : 4 * words + 3 * shape.affected;
  return shape.lines * 16 + words * 6 + shape.columns * per_column +
         lines_of(shape.affected * 1.1) * cycles_per_line(shape);
}

/// A grid's whole update by adders, in common or lead by lead.
double adding_cycles(const Grid& grid, const Agreement& agreement, double candidates,
                     double listed) {
  const double entries = listed * static_cast<double>(grid.sets);
  const auto heads = static_cast<double>(grid.heads.size());
  const UpdateShape all{.combinations = entries,
                        .heads = heads * entries / (heads + entries),
                        .tails = static_cast<double>(grid.tail_count()),
                        .columns = static_cast<double>(grid.free_count),
                        .lines = lines_of(candidates),
                        .affected = agreement.affected * candidates,
                        .fast_pack = true};
  // An average lead, without its counting: leads with many sets also have many candidates.
  const double leads = grid.free_count - grid.choose + 1;
  const UpdateShape lead{.tails = all.tails / 3,
                         .columns = all.columns / 2,
                         .lines = all.lines,
                         .affected = agreement.leads * candidates / leads,
                         .fast_pack = true};
  const auto subtracting = [&](double losers) {
    return kCyclesPerLoss * candidates * std::min(losers, listed * agreement.sets);
  };
  const double in_common = std::min(packed_cycles(all), all.lines * cycles_per_line(all)) +
                           subtracting(agreement.affected);
  const double by_lead = leads * packed_cycles(lead) + subtracting(agreement.leads) +
                         lines_of(1.1 * agreement.sets_by_lead * candidates) * counting_cycles(all);
  return entries + std::min(in_common, by_lead);
}

double lookup_cycles(const Grid& grid, const Agreement& agreement, double candidates) {
  constexpr double kCyclesToBegin = 1000;
  constexpr double kCyclesToTabulateASet = 0.25;
  // Above 32 places, a candidate's no longer fit half a word.
  const double per_candidate =
      (grid.free_count > 32 ? 1.3 : 1) * (0.8 + 7 * agreement.affected + 0.8 * agreement.lookups);
  return kCyclesToBegin + kCyclesToTabulateASet * static_cast<double>(grid.sets) +
         candidates * per_candidate;
}

/// What keeping one candidate's score current costs over a whole phase, in either way.
struct StepCosts {
  double steps;
  double eager_per_row;
  double lazy_per_row;
};

StepCosts step_costs(const engine::Space& space, std::size_t candidates, std::size_t limit) {
  constexpr double kRescoresPerRow = 35;
  constexpr double kCyclesToFindLeader = 300;

  // Useful steps run out at about twice the combinations of an average column set.
  double steps = 0;
  for (const engine::Layer& layer : space.layers) {
    const auto combinations =
        static_cast<double>(engine::count_combinations(layer, space.value_counts));
    steps = std::max(
        steps, 2 * combinations / std::max(1.0, static_cast<double>(engine::count_sets(layer))));
  }
  const double expected = std::min(steps, static_cast<double>(std::min(candidates, limit)));
  const double eager_per_row = expected * static_cast<double>(space.value_counts.size()) *
                               kCyclesPerLineAndColumn / kLineBits;
  if (eager_per_row < kCyclesToFindLeader) return {expected, eager_per_row, kCyclesToFindLeader};
  // Rows far fewer than the combinations of a set rarely meet, and are rarely rescored.
  const double rescores = std::max(1.0, kRescoresPerRow * std::min(1.0, 2 * expected / steps));
  return {expected, eager_per_row, rescores * (marking_cycles(space) + kCyclesToFindLeader)};
}

}  // namespace

double Split::bytes(int strength) const {
  return bitmap_bytes + heads * (sizeof(Head) + 2.0 * strength) + tails * (4 + 2.0 * tail_size) +
         (scan ? block_bits / 7 : 0);
}

Split choose_split(const engine::Family& family, std::span<const std::uint32_t> value_counts,
                   const Tuning& tuning) {
  std::vector<double> values;
  values.reserve(family.free.size());
  for (const Column column : family.free) values.push_back(std::max(value_counts[column], 1U));
  std::ranges::sort(values);
  double fixed_blocks = 1;
  for (const Column column : family.fixed) fixed_blocks *= std::max(value_counts[column], 1U);

  // Probing single tails always works, so the list is never empty.
  std::vector<Split> splits;
  splits.reserve(2 * kLongestTail);
  for (int tail_size = 1; tail_size <= std::min(family.choose, kLongestTail); ++tail_size) {
    for (const bool scan : {false, true}) {
      const Split split = evaluate(family, values, fixed_blocks, tail_size, scan);
      if (splits.empty() || can_be_laid_out(split)) splits.push_back(split);
    }
  }
  const int strength = static_cast<int>(family.fixed.size()) + family.choose;
  double least = splits[0].bytes(strength);
  for (const Split& split : splits) least = std::min(least, split.bytes(strength));
  const double allowed =
      tuning.compact ? least : std::max(least * kSpareFactor, least + kSpareBytes);
  return std::ranges::min(splits, {}, [&](const Split& split) {
    return std::tuple(
        split.bytes(strength) > allowed, split.scan != tuning.scan.value_or(split.scan),
        std::abs(split.tail_size - tuning.tail_size.value_or(split.tail_size)), split.cycles);
  });
}

double marking_cycles(const engine::Space& space) {
  double cycles = 0;
  for (const engine::Layer& layer : space.layers) {
    for (const engine::Family& family : layer.families) {
      cycles += choose_split(family, space.value_counts, {}).cycles;
    }
  }
  return cycles;
}

std::size_t rows_per_batch(double bitmap_bytes, double signature_bytes, const Tuning& tuning) {
  if (tuning.batch_rows) return std::max<std::size_t>(*tuning.batch_rows, 1);
  constexpr double kMostBytes = 16 << 20;
  constexpr double kMostRows = 8192;
  // The signatures are read again for every tile, so they stay well below the bitmaps that they
  // spare.
  const double cache = static_cast<double>(tuning.tile_lines) * kLineBytes;
  const double room = std::clamp(bitmap_bytes / 4, cache / 2, kMostBytes);
  return static_cast<std::size_t>(std::clamp(room / (signature_bytes + 1), 1.0, kMostRows));
}

bool prefer_chunks(std::size_t rows, double blocks, const Tuning& tuning) {
  constexpr std::size_t kFewestRows = 16;
  return blocks < 0x1p32 && tuning.chunks.value_or(rows >= kFewestRows);
}

int threads_worth_using(double cycles_per_round, double rounds, int threads, const Tuning& tuning) {
  if (tuning.all_threads) return threads;
  constexpr double kCyclesToMeet = 4'000;
  constexpr double kCyclesToStart = 1'000'000;
  const double worthwhile =
      std::min(cycles_per_round / kCyclesToMeet, cycles_per_round * rounds / kCyclesToStart);
  return static_cast<int>(std::clamp(worthwhile, 1.0, static_cast<double>(threads)));
}

int pools_worth_using(const engine::Space& space, std::size_t candidates, std::size_t limit,
                      int threads, const Tuning& tuning) {
  const double cycles = lines_of(static_cast<double>(candidates)) *
                        static_cast<double>(space.value_counts.size()) * kCyclesPerLineAndColumn;
  if (candidates == 0 || !tuning.pools.value_or(cycles > 2 * marking_cycles(space))) return 1;
  return threads_worth_using(cycles, static_cast<double>(std::min(candidates, limit)), threads,
                             tuning);
}

bool prefer_lazy(const engine::Space& space, std::size_t candidates, std::size_t limit,
                 const Tuning& tuning) {
  if (tuning.lazy) return *tuning.lazy;
  const StepCosts costs = step_costs(space, candidates, limit);
  return costs.eager_per_row > costs.lazy_per_row;
}

int list_threads_worth_using(const engine::Space& space, std::size_t candidates, std::size_t limit,
                             int threads, const Tuning& tuning) {
  constexpr double kCyclesPerHolder = 16;
  constexpr double kCyclesPerSetAndStep = 12;
  constexpr double kCyclesPerCombination = 4;
  // Each thread has an array of scores, and picking reads them all.
  constexpr int kMostThreads = 4;
  if (!tuning.lists.value_or(candidates > 0)) return 0;
  const StepCosts costs = step_costs(space, candidates, limit);
  const auto sets = static_cast<double>(engine::count_all_sets(space));
  const auto rows = static_cast<double>(candidates);
  const double cycles = sets * (rows * kCyclesPerHolder + costs.steps * kCyclesPerSetAndStep) +
                        engine::weigh(space) * kCyclesPerCombination;
  if (!tuning.lists && cycles > rows * std::min(costs.eager_per_row, costs.lazy_per_row)) return 0;
  return threads_worth_using(cycles / (costs.steps + 1), costs.steps,
                             std::min(threads, kMostThreads), tuning);
}

bool prefer_shared_lists(const engine::Space& space, std::size_t rows, std::size_t phases,
                         double visits, const Tuning& tuning) {
  // Bitmaps take many sets, or many holders of a combination, in one instruction. Lists save the
  // fixed cost of a step, once enough phases have repaid their making.
  constexpr double kMostSets = 700;
  constexpr double kLongestMeanList = 40;
  constexpr double kFewestPhases = 8;
  const auto sets = static_cast<double>(engine::count_all_sets(space));
  double combinations = 0;
  for (const engine::Layer& layer : space.layers) {
    combinations += static_cast<double>(engine::count_combinations(layer, space.value_counts));
  }
  const double mean_list = static_cast<double>(rows) * sets / std::max(combinations, 1.0);
  return tuning.shared_lists.value_or(static_cast<double>(phases) >= kFewestPhases &&
                                      visits >= kFewestPhases / 2 * static_cast<double>(rows) &&
                                      sets <= kMostSets && mean_list <= kLongestMeanList &&
                                      mean_list >= 1 / kLongestMeanList);
}

bool prefer_inverting(double sets, double share_new, const Tuning& tuning) {
  constexpr double kSetsThatChargingCosts = 3000;
  return tuning.invert.value_or(sets * (2 * share_new - 1) > kSetsThatChargingCosts);
}

bool prefer_packing(const UpdateShape& shape, const Tuning& tuning) {
  return tuning.pack.value_or(packed_cycles(shape) <
                              std::min(shape.lines, shape.affected) * cycles_per_line(shape));
}

bool may_update_by_lead(double combinations, double columns, double lines, const Tuning& tuning) {
  return tuning.by_lead.value_or(lines > 1 && combinations > 6 * columns);
}

bool prefer_update_by_lead(const UpdateShape& shape, double affected_in_common,
                           const Tuning& tuning) {
  const double lines_in_common = std::min(shape.lines, lines_of(affected_in_common * 1.1));
  return tuning.by_lead.value_or(packed_cycles(shape) + kCyclesPerLoss * shape.affected <
                                 lines_in_common * counting_cycles(shape));
}

bool may_look_up(const Grid& grid, std::size_t candidates, bool fast_pack, const Tuning& tuning) {
  constexpr std::uint64_t kFewestSets = 200;
  return grid.scan && grid.tail_size <= 2 && grid.choose >= 2 && grid.choose <= kMaxLookupChoose &&
         grid.free_count <= kMaxLookupPlaces &&
         tuning.lookups.value_or(fast_pack && grid.sets >= kFewestSets && candidates >= kLineBits);
}

bool prefer_lookups(const Grid& grid, const Agreement& agreement, double candidates, double listed,
                    bool inverted, const Tuning& tuning) {
  const double charging = inverted ? candidates * (1 + kCyclesPerLoss * agreement.affected) : 0;
  return tuning.lookups.value_or(lookup_cycles(grid, agreement, candidates) <
                                 charging + adding_cycles(grid, agreement, candidates, listed));
}

bool worth_slower_clock(const engine::Space& space, double rows) {
  // Shorter steps are mostly scalar code.
  constexpr double kCyclesOfAWideStep = 25'000;
  const double filtering =
      lines_of(rows) * static_cast<double>(space.value_counts.size()) * kCyclesPerLineAndColumn;
  return marking_cycles(space) + filtering > kCyclesOfAWideStep;
}

}  // namespace tway::cpu
