#include "cpu_fallback/cpu_backend.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stop_token>

#include "cpu_fallback/instruction_sets.hpp"
#include "support/backend_properties.hpp"

namespace tway::testing {
namespace {

/// Forces some of the cost model's choices, so that small jobs reach every variant.
cpu::Tuning random_tuning(Random& random) {
  const auto maybe = [&]() -> std::optional<bool> {
    if (random.below(4) == 0) return std::nullopt;
    return random.below(2) == 0;
  };
  return {.tail_size = 1 + static_cast<int>(random.below(3)),
          .scan = maybe(),
          .pack = maybe(),
          .by_lead = maybe(),
          .invert = maybe(),
          .lazy = random.below(5) == 0,
          .pools = random.below(3) == 0,
          .chunks = maybe(),
          .compact = random.below(8) == 0,
          .all_threads = true,
          .strip_tails = random.below(2) == 0 ? 4096U : 8U,
          .tile_lines = 1U << random.below(14),
          .lists = random.below(4) == 0,
          .lookups = maybe()};
}

/// Every instruction set as it ships, and on 1 to 4 threads with forced variants.
void expect_all_match_reference(const Job& job, Random& random) {
  SCOPED_TRACE(job.describe());
  const engine::PhaseResult expected = reference_result(job);
  for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
    for (int threads = 0; threads <= 4; ++threads) {
      const Context context{.threads = threads};
      const cpu::Tuning tuning = threads == 0 ? cpu::Tuning{} : random_tuning(random);
      const engine::PhaseResult actual = run_job(*cpu::make_backend(kernels, context, tuning), job);
      ASSERT_EQ(actual.picks, expected.picks) << kernels.name << ", threads " << threads;
      ASSERT_EQ(actual.uvcds, expected.uvcds) << kernels.name << ", threads " << threads;
    }
  }
}

TEST(CpuBackend, MatchesAlgorithm1OnRandomJobs) {
  for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    expect_all_match_reference(random_job(seed), random);
  }
}

TEST(CpuBackend, MatchesAlgorithm1AtBoundaries) {
  Random random(1);
  for (const Job& job : boundary_jobs()) expect_all_match_reference(job, random);
}

TEST(CpuBackend, RunsBatchesAndTracks) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const auto& usable = cpu::usable_kernels();
    const Context context{.threads = 1 + static_cast<int>(random.below(4))};
    const auto backend =
        cpu::make_backend(usable[seed % usable.size()], context, random_tuning(random));
    expect_batch_matches_reference(*backend, random_job(seed), 1 + random.below(6));
    expect_tracker_matches_reference(*backend, random_job(seed));
  }
}

TEST(CpuBackend, EveryKindOfScorerMatchesTheReference) {
  for (std::uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    Random random(seed);
    const Context context{.threads = 1 + static_cast<int>(random.below(3))};
    expect_scorer_matches_reference(
        *cpu::make_backend(cpu::usable_kernels().back(), context, random_tuning(random)),
        random_job(seed));
  }
}

TEST(CpuBackend, MeasuresAlikeInWindowsOfAnySize) {
  for (std::uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    Random random(seed);
    Job job = random_job(seed);
    job.phase.chosen.insert(job.phase.chosen.end(), job.phase.candidates.begin(),
                            job.phase.candidates.end());
    job.phase.candidates.clear();
    cpu::Tuning tuning = random_tuning(random);
    tuning.window_bytes = 1 << random.below(14);
    tuning.batch_rows = 1 + random.below(2 * job.rows.size() + 1);
    const Context context{.threads = 1 + static_cast<int>(random.below(3))};
    expect_matches_reference(*cpu::make_backend(cpu::usable_kernels().back(), context, tuning),
                             job);
  }
}

/// Too large for Algorithm 1, so lazy greedy on scalar probes, which has no update, stands in.
TEST(CpuBackend, UpdatesAgreeWithRescoringOnLargerJobs) {
  const Context context{.threads = 2};
  const auto rescoring = cpu::make_backend(cpu::usable_kernels().front(), context,
                                           {.tail_size = 1, .scan = false, .lazy = true});
  for (const Job& job : {full_job(std::vector<std::uint32_t>(15, 4), 2600, 4, 2),
                         full_job({6, 6, 5, 5, 6, 20, 3, 6}, 9000, 4, 3),
                         full_job(std::vector<std::uint32_t>(36, 2), 40, 5, 4)}) {
    const engine::PhaseResult expected = run_job(*rescoring, job);
    for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
      EXPECT_TRUE(run_job(*cpu::make_backend(kernels, context), job) == expected)
          << kernels.name << ": " << job.describe();
    }
  }
}

/// Rows that copy most of the one before agree more widely than any unrolled code, and above 32
/// columns their places fill both halves of a word. At strength 3, 33 are the most for paired
/// lines.
TEST(CpuBackend, LookupsAgreeWithAddersAtAnyWidthAndAgreement) {
  const Context context{.threads = 2};
  const auto adders = cpu::make_backend(cpu::usable_kernels().back(), context,
                                        {.lazy = false, .lists = false, .lookups = false});
  struct Shape {
    std::size_t columns;
    std::size_t rows;
    int strength;
  };
  for (const Shape shape : {Shape{7, 8300, 3},
                            {13, 60, 6},
                            {16, 60, 5},
                            {32, 50, 4},
                            {33, 50, 3},
                            {34, 50, 3},
                            {58, 40, 3}}) {
    Random random(shape.columns);
    std::vector<std::uint32_t> value_counts(shape.columns);
    for (std::uint32_t& count : value_counts) count = 2 + random.below(3);
    value_counts.back() = 19;
    Job job = full_job(value_counts, shape.rows, shape.strength, shape.columns);
    for (std::size_t at = shape.columns; at < job.rows.cells.size(); ++at) {
      if (random.below(8) < at / shape.columns % 9)
        job.rows.cells[at] = job.rows.cells[at - shape.columns];
      if (random.below(50) == 0) job.rows.cells[at] = kUnset;
    }
    job.phase.limit = 30;
    const engine::PhaseResult expected = run_job(*adders, job);
    for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
      for (const int tail_size : {1, 2}) {
        const cpu::Tuning tuning{.tail_size = tail_size,
                                 .scan = true,
                                 .lazy = false,
                                 .pools = false,
                                 .all_threads = true,
                                 .lists = false,
                                 .lookups = true};
        EXPECT_TRUE(run_job(*cpu::make_backend(kernels, context, tuning), job) == expected)
            << kernels.name << ", " << shape.columns << " columns, tails of " << tail_size;
      }
    }
  }
}

/// Blocks of many lines are cut both ways, and the rows fill several batches.
TEST(CpuBackend, MeasuresAlikeInTilesOfAnySize) {
  const Context context{.threads = 2};
  Job job = full_job({2, 3, 6, 4, 5, 6, 6, 5, 4, 6, 5, 6, 6, 3, 6, 6, 6, 5}, 150, 4, 5);
  std::swap(job.phase.chosen, job.phase.candidates);
  const engine::PhaseResult expected = reference_result(job);
  for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
    for (const std::uint32_t tile_lines : {1, 300, 8192}) {
      for (const int tail_size : {2, 3}) {
        const cpu::Tuning tuning{
            .tail_size = tail_size, .scan = true, .all_threads = true, .tile_lines = tile_lines};
        EXPECT_TRUE(run_job(*cpu::make_backend(kernels, context, tuning), job) == expected)
            << kernels.name << ", " << tile_lines << " lines, tails of " << tail_size;
      }
    }
  }
}

/// Heads have from no column to five, and the last chunk from one row to all.
TEST(CpuBackend, MeasuresAlikeInChunksOfAnyLength) {
  const Context context{.threads = 3};
  for (const std::size_t rows : {1, 63, 64, 65, 129}) {
    Job job = full_job({3, 2, 4, 2, 5, 3, 2}, rows, 6, 7);
    std::swap(job.phase.chosen, job.phase.candidates);
    const engine::PhaseResult expected = reference_result(job);
    for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
      for (const int tail_size : {1, 3}) {
        const cpu::Tuning tuning{
            .tail_size = tail_size, .scan = true, .chunks = true, .all_threads = true};
        EXPECT_TRUE(run_job(*cpu::make_backend(kernels, context, tuning), job) == expected)
            << kernels.name << ", " << rows << " rows, tails of " << tail_size;
      }
    }
  }
}

TEST(CpuBackend, AStopLeavesAPrefixOfTheOrder) {
  const Job job = full_job({4, 4, 4, 4, 4}, 200, 3, 0);
  std::stop_source source;
  const Context context{.threads = 2, .stop = source.get_token(), .on_progress = [&](Progress now) {
                          if (now.done == 7) source.request_stop();
                        }};
  const engine::PhaseResult result = run_job(
      *cpu::make_backend(cpu::usable_kernels().back(), context, {.all_threads = true}), job);
  std::vector<RowIndex> expected = reference_result(job).picks;
  expected.resize(7);
  EXPECT_TRUE(result.interrupted);
  EXPECT_EQ(result.picks, expected);
}

}  // namespace
}  // namespace tway::testing
