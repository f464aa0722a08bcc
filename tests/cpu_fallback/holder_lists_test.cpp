#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "base/random.hpp"
#include "cpu_fallback/cpu_backend.hpp"
#include "cpu_fallback/instruction_sets.hpp"
#include "cpu_fallback/packed_numbers.hpp"
#include "cpu_fallback/set_chains.hpp"
#include "support/backend_properties.hpp"
#include "support/reference.hpp"

namespace tway::testing {
namespace {

std::unique_ptr<engine::Backend> listing_backend(const Context& context) {
  return cpu::make_backend(cpu::usable_kernels().back(), context,
                           {.all_threads = true, .lists = true});
}

TEST(PackedNumbers, ComeBackAtEveryWidth) {
  Random random(1);
  for (unsigned bits = 1; bits <= 32; ++bits) {
    const std::uint64_t most = (std::uint64_t{1} << bits) - 1;
    std::vector<std::uint32_t> numbers(1 + random.below(40));
    for (std::uint32_t& number : numbers)
      number = random.below(3) == 0 ? most : random.next() & most;
    std::vector<std::byte> bytes(cpu::PackedNumbers::bytes(numbers.size(), bits));
    const cpu::PackedNumbers packed(bytes.data(), bits);
    packed.assign(numbers);
    for (std::size_t at = 0; at < numbers.size(); ++at) ASSERT_EQ(packed[at], numbers[at]) << bits;
  }
}

TEST(SetChains, HoldEachWeightedSetOnceAsAPrefix) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Job job = random_job(seed);
    std::vector<std::vector<Column>> expected;
    for (std::size_t layer = 0; layer < job.space.layers.size(); ++layer) {
      engine::for_each_set(job.space.layers[layer], [&](std::span<const Column> set) {
        expected.emplace_back(set.begin(), job.phase.weights[layer] > 0 ? set.end() : set.begin());
      });
    }
    std::vector<std::vector<Column>> chained(expected.size());
    for (const cpu::SetChain& chain : cpu::chain_sets(job.space, job.phase.weights)) {
      for (const cpu::SetChain::Link& link : chain.links) {
        std::vector<Column>& set = chained.at(link.set);
        set.insert(set.end(), chain.columns.begin(), chain.columns.begin() + link.size);
        std::ranges::sort(set);
      }
    }
    ASSERT_EQ(chained, expected) << seed;
  }
}

TEST(SetChains, AreAsFewAsTheLargestLayerHasSets) {
  const auto chains = [](std::size_t width, int strength) {
    return cpu::chain_sets(engine::full_space(std::vector<std::uint32_t>(width, 2), 1, strength),
                           std::vector<engine::Score>(strength, 1))
        .size();
  };
  EXPECT_EQ(chains(8, 4), 70U);
  EXPECT_EQ(chains(16, 3), 560U);
  EXPECT_EQ(chains(6, 6), 20U);
}

TEST(HolderLists, MatchTheReference) {
  const Context context{.threads = 3};
  const auto backend = listing_backend(context);
  for (const Job& job : boundary_jobs()) expect_matches_reference(*backend, job);
  for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    expect_scorer_matches_reference(*backend, random_job(seed));
  }
}

TEST(HolderLists, KeepScoresOfAnyWidth) {
  const Context context{.threads = 2};
  const auto backend = listing_backend(context);
  // With 5 sets of strength 1 and 10 of strength 2, the highest score is 15 times the weight.
  for (const engine::Score weight : {2184UL, 2185UL, 4370UL, 1UL << 58}) {
    Job job = full_job({3, 4, 2, 5, 3}, 70, 2, weight);
    job.phase.weights = {weight, weight};
    expect_scorer_matches_reference(*backend, job);
    expect_matches_reference(*backend, job);
  }
}

TEST(SharedLists, MatchTheReferenceInPickingAndInMeasuring) {
  const Context context{.threads = 2};
  const auto backend =
      cpu::make_backend(cpu::usable_kernels().back(), context, {.shared_lists = true});
  for (std::uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
    const Job job = random_job(seed);
    Random random(seed);
    // More orders than are measured side by side, of any length and with repeats.
    std::vector<engine::Phase> batch(seed % 8 == 0 ? 34 : 3);
    for (engine::Phase& phase : batch) {
      phase.chosen.resize(random.below(job.rows.size() + 1));
      for (RowIndex& row : phase.chosen) row = random.below(job.rows.size());
    }
    if (seed % 4 != 0) {
      batch[0] = {job.phase.weights, job.phase.chosen, job.phase.candidates, job.phase.limit};
    }
    const std::vector<engine::PhaseResult> results = backend->run(job.space, job.rows, batch);
    for (std::size_t at = 0; at < batch.size(); ++at) {
      EXPECT_EQ(results[at], reference_phase(job.space, job.rows, batch[at])) << seed << ' ' << at;
    }
  }
}

}  // namespace
}  // namespace tway::testing
