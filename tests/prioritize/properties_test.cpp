#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "api/backends.hpp"
#include "base/nearest_rows.hpp"
#include "measure/scored_suite.hpp"
#include "plain_order.hpp"
#include "prioritize/batch.hpp"
#include "random_case.hpp"

namespace tway::testing {
namespace {

class EveryStrategy : public ::testing::TestWithParam<int> {
 protected:
  static Strategy strategy() { return static_cast<Strategy>(GetParam()); }
};

TEST_P(EveryStrategy, GivesThePlainOrder) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    const Case test(seed, strategy());
    ASSERT_EQ(prioritize(test.world.suite, test.options).order,
              plain_order(test.world, test.options, test.elsewhere).order)
        << "seed " << seed;
  }
}

TEST_P(EveryStrategy, GivesThePlainOrderWithPrioritiesSwitchesAndGoals) {
  for (std::uint64_t seed = 500; seed < 580; ++seed) {
    Case test(seed, strategy());
    if (seed % 4 != 0) test.steer(seed);
    if (seed % 4 < 2) test.options.until = seed % 3 == 0 ? 100 : 40 + seed % 60;
    if (test.options.until) test.keep_strength();
    const Ordering ordering = prioritize(test.world.suite, test.options);
    ASSERT_EQ(ordering.order, plain_order(test.world, test.options, test.elsewhere).order)
        << "seed " << seed;
    const std::vector<std::uint64_t> costs = test.costs_of(ordering.order);
    ASSERT_EQ(ordering.cost, std::accumulate(costs.begin(), costs.end(), std::uint64_t{0}));
  }
}

TEST_P(EveryStrategy, GivesAPrefixUnderALimit) {
  for (std::uint64_t seed = 200; seed < 230; ++seed) {
    Case test(seed, strategy());
    if (seed % 3 == 0) test.steer(seed);
    std::vector<RowIndex> order = prioritize(test.world.suite, test.options).order;
    for (std::size_t limit = order.size(); limit > 0; limit = limit * 2 / 3) {
      test.options.limit = limit;
      order.resize(limit);
      ASSERT_EQ(prioritize(test.world.suite, test.options).order, order) << "seed " << seed;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Prioritize, EveryStrategy, ::testing::Range(0, kStrategies));

TEST(Annotations, FollowTheDefinitions) {
  int raised = 0;
  for (std::uint64_t seed = 300; seed < 350; ++seed) {
    SCOPED_TRACE(seed);
    Case test(seed, Strategy::kAsps);
    const SmallWorld& world = test.world;
    test.options.weights = {};
    test.options.annotations = true;
    const Ordering ordering = prioritize(world.suite, test.options);
    const Annotations& figures = ordering.annotations;
    const PlainOrder plain = plain_order(world, test.options, test.elsewhere);
    ASSERT_EQ(ordering.order, plain.order);
    if (plain.order.empty()) continue;
    raised += ordering.raises.empty() ? 0 : 1;
    const int last = plain.strengths.back();
    ASSERT_EQ(figures.strengths, world.top_strength(last));

    std::vector<Cells> before = test.elsewhere;
    for (const RowIndex row : test.options.done) before.push_back(world.rows[row]);
    for (std::size_t at = 0; at < plain.order.size(); ++at) {
      std::vector<Cells> after = before;
      after.push_back(world.rows[plain.order[at]]);
      const auto gain = [&](const std::vector<unsigned>& sets) {
        return world.earned(after, sets).size() - world.earned(before, sets).size();
      };
      double wasd = 0;
      const int top = world.top_strength(plain.strengths[at]);
      for (int strength = 1; strength <= figures.strengths; ++strength) {
        ASSERT_EQ(figures.uvcds[at * figures.strengths + strength - 1],
                  gain(world.sets(strength, last)));
        const std::vector<unsigned> sets = world.sets(strength, plain.strengths[at]);
        if (strength <= top) wasd += double(gain(sets)) / double(sets.size()) / top;
      }
      ASSERT_NEAR(figures.wasd[at], wasd, 1e-12);
      before = after;
    }
  }
  EXPECT_GT(raised, 3);
}

TEST(Batch, GivesEachRunItsOwnOrder) {
  for (std::uint64_t seed = 400; seed < 410; ++seed) {
    Random random(seed);
    const SmallWorld world = random_world(random, seed % 2 == 0);
    std::vector<ordering::Variant> runs(3 * kStrategies);
    for (std::size_t at = 0; at < runs.size(); ++at) {
      runs[at] = {
          static_cast<Strategy>(at % kStrategies), {static_cast<Weights::Kind>(at % 3)}, at};
    }
    const Context context = api::with_backends({.threads = 2});
    const measure::ScoredSuite scored(world.suite, world.model_or_null(), context);
    const ordering::Conditions job{.strength = world.automatic_strength(), .may_raise = true};
    const auto outcomes = ordering::order_batch(scored, job, runs, context);
    for (std::size_t at = 0; at < runs.size(); ++at) {
      const PrioritizeOptions alone{.strategy = runs[at].strategy,
                                    .weights = runs[at].weights,
                                    .seed = runs[at].seed,
                                    .model = world.model_or_null()};
      ASSERT_EQ(outcomes[at].order, prioritize(world.suite, alone).order) << seed << ", " << at;
    }
  }
}

TEST(NearestRows, AgreesWithCountingOnBothSidesOfABlock) {
  Random random(1);
  for (const std::size_t width : {1, 3, 4, 9, 70}) {
    Rows rows;
    for (std::size_t column = 0; column < width; ++column) {
      rows.value_counts.push_back(column == 1 ? 65'535 : 1 + random.below(9));
    }
    for (std::size_t cell = 0; cell < 600 * width; ++cell) {
      const bool unset = cell % width % 3 == 2 && random.below(4) == 0;
      rows.cells.push_back(unset ? kUnset : random.below(rows.value_counts[cell % width]));
    }
    base::NearestRows nearest(rows);
    const auto widest = static_cast<std::uint32_t>(width);
    std::vector<base::NearestRows::Search> resumed(20, {widest});
    std::vector<std::uint32_t> expected(20, widest);
    for (std::size_t added = 20; added < rows.size(); ++added) {
      nearest.add(rows[added]);
      for (std::size_t asked = 0; asked < expected.size(); ++asked) {
        std::uint32_t distance = 0;
        for (std::size_t column = 0; column < width; ++column) {
          const Value ours = rows[asked][column];
          const Value theirs = rows[added][column];
          distance += ours != kUnset && theirs != kUnset && ours != theirs ? 1 : 0;
        }
        expected[asked] = std::min(expected[asked], distance);
        if (added % (1 + asked * asked) != 0) continue;
        nearest.resume(rows[asked], resumed[asked], 0);
        ASSERT_EQ(resumed[asked].distance, expected[asked]) << width << ", " << added;
      }
    }
  }
}

TEST(Art, GivesThePlainOrderOverSeveralBlocks) {
  Random random(2);
  SmallWorld world{.negative = Cells(7, -1)};
  world.rows.assign(530, Cells(7));
  for (Cells& row : world.rows) {
    for (int& cell : row) cell = static_cast<int>(random.below(3));
  }
  const PrioritizeOptions options{.strategy = Strategy::kArt, .seed = 5};
  EXPECT_EQ(prioritize(make_suite(world.rows), options).order, plain_order(world, options).order);
}

/// Pearson's statistic for counts that should all be alike.
double chi_square(const std::map<std::vector<RowIndex>, int>& counts, int cells, int draws) {
  const double expected = double(draws) / cells;
  double sum = (cells - double(counts.size())) * expected;
  for (const auto& [order, count] : counts)
    sum += (count - expected) * (count - expected) / expected;
  return sum;
}

TEST(Shuffle, MakesEveryOrderOfFiveRowsEquallyLikely) {
  const Suite suite = make_suite({{0}, {1}, {2}, {3}, {4}});
  constexpr int kDraws = 24'000;
  std::map<std::vector<RowIndex>, int> counts;
  for (int seed = 0; seed < kDraws; ++seed) {
    ++counts[prioritize(suite, {.strategy = Strategy::kRandom, .seed = seed}).order];
  }
  // The 0.1% and 99.9% points of the distribution with 119 degrees of freedom.
  const double statistic = chi_square(counts, 120, kDraws);
  RecordProperty("chi_square", std::to_string(statistic));
  EXPECT_GT(statistic, 76.9);
  EXPECT_LT(statistic, 172.5);
}

TEST(Shuffle, BreaksTiesAsTheRandomStrategyOrders) {
  const Suite all_tied = make_suite({{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}});
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(prioritize(all_tied, {.seed = seed}).order,
              prioritize(all_tied, {.strategy = Strategy::kRandom, .seed = seed}).order);
  }
}

}  // namespace
}  // namespace tway::testing
