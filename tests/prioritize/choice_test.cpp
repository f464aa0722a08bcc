// Priorities from history, shards, and the search for a better set of rows.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "api/backends.hpp"
#include "prioritize/priorities.hpp"
#include "prioritize/row_ledger.hpp"
#include "random_case.hpp"
#include "support/shared_data.hpp"
#include "tway/errors.hpp"
#include "tway/inventory.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::vector<Cells> random_rows(Random& random, std::size_t count, std::size_t width, int values) {
  std::vector<Cells> rows(count, Cells(width));
  for (Cells& row : rows) {
    for (int& cell : row) cell = static_cast<int>(random.below(values));
  }
  return rows;
}

std::uint64_t sum(const std::vector<std::uint64_t>& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), std::uint64_t{0});
}

/// The definition, on each configuration's number of failures.
double plain_priority(const Cells& row, const std::map<Cells, int>& failures) {
  double mean = 0;
  for (const auto& [past, count] : failures) mean += double(count) / double(failures.size());
  double product = 1;
  int set = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (row[column] < 0) continue;
    double above = 2, below = 2;
    for (const auto& [past, count] : failures) {
      if (past[column] != row[column]) continue;
      above += count / mean;
      ++below;
    }
    product *= above / below;
    ++set;
  }
  return set == 0 ? 1 : std::pow(product, 2.0 / set);
}

TEST(History, GivesThePrioritiesOfTheDefinition) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    std::vector<Cells> rows = random_rows(random, 12, 3, 3);
    rows[seed % 12][seed % 3] = -1;
    PrioritizeOptions options;
    std::map<Cells, int> failures;
    // Two files whose rows repeat, have a value that the suite lacks, and do not all count.
    for (int file = 0; file < 2; ++file) {
      const std::vector<Cells> runs = random_rows(random, 40, 3, 4);
      PastRuns& past = options.history.emplace_back(PastRuns{make_suite(runs)});
      for (const Cells& run : runs) {
        const auto outcome = past.outcomes.emplace_back(static_cast<Outcome>(random.below(3)));
        if (outcome != Outcome::kNoVerdict) failures[run] += outcome == Outcome::kFail ? 1 : 0;
      }
    }
    const auto whole = ordering::combine_priorities(make_suite(rows), options, {});
    ASSERT_EQ(whole.size(), rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      ASSERT_NEAR(double(whole[row]) / double(whole[0]),
                  plain_priority(rows[row], failures) / plain_priority(rows[0], failures), 1e-8);
    }
  }
}

TEST(History, WithoutAFailureChangesNothingAndSaysSo) {
  Random random(1);
  const Suite suite = make_suite(random_rows(random, 30, 4, 3));
  std::string notes;
  const Context context{.on_note = [&](std::string_view note) { notes += note; }};
  const PrioritizeOptions options{.history = {{suite, std::vector(30, Outcome::kPass)}}};
  EXPECT_EQ(prioritize(suite, options, context).order, prioritize(suite).order);
  EXPECT_THAT(notes, HasSubstr("nothing failed in the history"));
}

TEST(Priorities, WrittenAsDecimalsKeepTheirRatiosExactly) {
  EXPECT_THAT(ordering::whole_priorities({{0.1, 0.3, 0.1 * 1.1}}),
              ElementsAre(10'000'000'000'000, 30'000'000'000'000, 11'000'000'000'000));
  EXPECT_THAT(ordering::whole_priorities({{1e-30, 7e40}}), ElementsAre(1, 70'000'000'000'000));
  EXPECT_THAT(ordering::whole_priorities({{5, 5}}), IsEmpty());
}

TEST(Priorities, TimesScoresAndCostsMayPass128Bits) {
  // The first two rows differ by one part in 10^19 of gain per cost.
  const Suite suite = make_suite({{0, 0}, {1, 1}, {2, 2}});
  constexpr std::uint64_t kDear = 10'000'000'000'000'000'000U;
  const PrioritizeOptions options{.weights = {Weights::Kind::kList, {1, 1ULL << 59}},
                                  .costs = {kDear + 1, kDear, kDear / 3 + 1},
                                  .priorities = {3, 3, 1}};
  EXPECT_THAT(prioritize(suite, options).order, ElementsAre(1, 0, 2));
}

TEST(Steering, IsTheSameOnEveryBackEnd) {
  Random random(2);
  const Suite suite = make_suite(random_rows(random, 700, 9, 3));
  PrioritizeOptions options{.strength = 3, .switch_costs = {{"p0", 4}}};
  for (int row = 0; row < 700; ++row) options.priorities.push_back(1 + double(random.below(9)) / 4);
  const auto expected = prioritize(suite, options, {.backend = "cpu:scalar", .threads = 1}).order;
  for (const std::string& backend : take_inventory().backends) {
    EXPECT_EQ(prioritize(suite, options, {.backend = backend, .threads = 3}).order, expected)
        << backend;
  }
}

TEST(Shards, AreDisjointWholeInOrderAndBalanced) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Case test(seed, Strategy::kAsps);
    if (seed % 2 == 0) test.steer(seed);
    test.options.annotations = true;
    const Ordering whole = prioritize(test.world.suite, test.options);
    const std::size_t count = 2 + seed % 4;
    std::multiset<RowIndex> dealt;
    std::vector<std::uint64_t> loads;
    std::uint64_t dearest = 0;
    for (std::size_t number = 1; number <= count; ++number) {
      test.options.shard = {number, count};
      const Ordering shard = prioritize(test.world.suite, test.options);
      auto place = whole.order.begin();
      for (std::size_t at = 0; at < shard.order.size(); ++at) {
        place = std::find(place, whole.order.end(), shard.order[at]);
        ASSERT_NE(place, whole.order.end());
        ASSERT_EQ(shard.annotations.wasd[at], whole.annotations.wasd[place - whole.order.begin()]);
      }
      dealt.insert(shard.order.begin(), shard.order.end());
      const std::vector<std::uint64_t> costs = test.costs_of(shard.order);
      ASSERT_EQ(shard.cost, loads.emplace_back(sum(costs)));
      for (const std::uint64_t cost : costs) dearest = std::max(dearest, cost);
    }
    ASSERT_EQ(dealt, std::multiset(whole.order.begin(), whole.order.end()));
    ASSERT_LE(std::ranges::max(loads) - std::ranges::min(loads), dearest);
  }
}

TEST(Until, FindsACutPastTheFirstAttempt) {
  Random random(3);
  const Suite suite = make_suite(random_rows(random, 1500, 3, 30));
  std::vector<RowIndex> order = prioritize(suite, {.strength = 2, .until = 80}).order;
  ASSERT_GT(order.size(), 256U);
  EXPECT_EQ(order, prioritize(suite, {.strength = 2, .limit = order.size()}).order);
  const auto covered = [&](std::optional<std::vector<RowIndex>> rows) {
    return measure_coverage(suite, {.strength = 2, .order = std::move(rows)}).required.covered;
  };
  EXPECT_GE(covered(order) * 100, covered({}) * 80);
  order.pop_back();
  EXPECT_LT(covered(order) * 100, covered({}) * 80);
}

TEST(RowLedger, KeepsEveryStakeThroughChanges) {
  Random random(4);
  std::vector<Cells> cells = random_rows(random, 70, 4, 4);
  for (int hole = 0; hole < 20; ++hole) cells[random.below(70)][random.below(4)] = -1;
  const SmallWorld world{.rows = cells, .suite = make_suite(cells), .negative = Cells(4, -1)};
  std::set<RowIndex> members{3, 9, 66};
  ordering::RowLedger ledger(engine::full_space(world.suite.rows.value_counts, 2, 2),
                             world.suite.rows, {{3, 9, 66}}, api::with_backends({}));
  const auto held = [&](const std::set<RowIndex>& rows) {
    std::vector<Cells> some;
    some.reserve(rows.size());
    for (const RowIndex row : rows) some.push_back(cells[row]);
    return world.earned(some, world.sets(2, 2)).size();
  };
  for (int step = 0; step < 40; ++step) {
    const auto moved = static_cast<RowIndex>(step % 3 == 2 ? *members.begin() : random.below(70));
    if (members.insert(moved).second) {
      ledger.insert(moved);
    } else {
      members.erase(moved);
      ledger.erase(moved);
    }
    for (RowIndex row = step % 5; row < 70; row += 5) {
      std::set<RowIndex> with = members, without = members;
      with.insert(row);
      without.erase(row);
      ASSERT_EQ(ledger.stake(row), held(with) - held(without)) << step << ", " << row;
    }
  }
}

TEST(Effort, KeepsTheConditionsAndIsNeverWorse) {
  int improved = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    Case test(seed, static_cast<Strategy>(seed % kStrategies));
    PrioritizeOptions& options = test.options;
    if (seed % 3 != 0) options.limit = 2 + seed % 5;
    if (seed % 3 != 1) options.until = 70 + seed % 31;
    test.keep_strength();
    const Ordering plain = prioritize(test.world.suite, options);
    options.effort = 1;
    const Ordering better = prioritize(test.world.suite, options);

    std::set<RowIndex> rows(better.order.begin(), better.order.end());
    rows.insert(options.done.begin(), options.done.end());
    ASSERT_EQ(rows.size(), better.order.size() + options.done.size());
    ASSERT_LE(better.order.size(), options.limit);
    ASSERT_LE(better.cost, options.budget.value_or(plain.cost));
    for (std::size_t at = 0; at < std::min(options.first.size(), options.limit); ++at) {
      ASSERT_EQ(better.order[at], options.first[at]);
    }
    const std::size_t total = plain_share(test.world, test.strength(), test.world.rows);
    const auto met = [&](const Ordering& ordering) {
      return options.until &&
             double(test.held_by(ordering.order)) * 100 >= *options.until * double(total);
    };
    if (met(plain)) {
      ASSERT_TRUE(met(better));
      ASSERT_LE(better.cost, plain.cost);
      improved += better.cost < plain.cost ? 1 : 0;
    } else {
      ASSERT_GE(test.held_by(better.order), test.held_by(plain.order));
      improved += test.held_by(better.order) > test.held_by(plain.order) ? 1 : 0;
    }
  }
  EXPECT_GT(improved, 15);
}

TEST(Effort, FindsTheBestFourRowsOfTheSpreadsheet) {
  const Table table = read_table(case_path("spreadsheet/export.csv"));
  const Suite suite = make_suite(table, ColumnChoice{.ignore = {"Erwartet", "Minuten"}});
  const auto share = [&](int effort) {
    return prioritize(suite, {.strength = 2, .limit = 4, .cut = true, .effort = effort})
        .cut.value()
        .share;
  };
  EXPECT_EQ(share(0), (Share{22, 33}));
  EXPECT_EQ(share(1), (Share{23, 33}));
}

TEST(Effort, RaisesTenRowsOfJhipster) {
  SKIP_WITHOUT_SHARED_DATA();
  const Suite suite = make_suite(read_table(shared_path("suites/jhipster.csv")));
  const Cut cut =
      prioritize(suite, {.strength = 2, .limit = 10, .cut = true, .effort = 1}).cut.value();
  // Greedy holds 732. Higher efforts are measured in results/prioritize.md.
  EXPECT_GE(cut.share.value().covered, 750U);
}

TEST(Cut, FollowsTheDefinitions) {
  int bounded = 0, untested = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Case test(seed, Strategy::kAsps);
    test.options.limit = 1 + seed % 3;
    test.options.cut = true;
    const SmallWorld& world = test.world;
    const Ordering ordering = prioritize(world.suite, test.options);
    ASSERT_EQ(ordering.cut.has_value(),
              ordering.order.size() + test.options.done.size() < world.rows.size());
    if (!ordering.cut) continue;
    const Cut& cut = *ordering.cut;
    ASSERT_EQ(cut.share, (Share{test.held_by(ordering.order),
                                plain_share(world, test.strength(), world.rows)}));

    std::vector<Cells> run = test.elsewhere;
    for (const auto* rows : {&ordering.order, &std::as_const(test.options.done)}) {
      for (const RowIndex row : *rows) run.push_back(world.rows[row]);
    }
    std::set<Cells> values = world.earned(world.rows, world.sets(1, 1));
    for (const Cells& value : world.earned(run, world.sets(1, 1))) values.erase(value);
    ASSERT_EQ(cut.untested.size(), values.size());
    untested += values.empty() ? 0 : 1;

    if (!cut.bound) continue;
    ++bounded;
    ASSERT_GE(*cut.bound, cut.share.value().covered);
    if (world.model || run.size() > ordering.order.size()) continue;
    std::size_t bound = 0;
    for (const unsigned set : world.sets(test.strength(), test.strength())) {
      bound += std::min(run.size(), world.earned(world.rows, {set}).size());
    }
    ASSERT_EQ(cut.bound, bound);
  }
  EXPECT_GT(bounded, 20);
  EXPECT_GT(untested, 20);
}

TEST(Favour, IsToldFromAColonInAValue) {
  const Suite suite{.parameters = {{"a=b", {"x"}}, {"Image", {"os:22.04", "py", "py:3"}}}};
  const auto parsed = [&](std::string_view text) {
    const Favour favour = parse_favour(text, suite);
    return favour.parameter + '|' + favour.value + '|' + std::to_string(int(favour.factor * 10));
  };
  EXPECT_EQ(parsed("image=os:22.04"), "Image|os:22.04|20");
  EXPECT_EQ(parsed("Image=os:22.04:0.5"), "Image|os:22.04|5");
  EXPECT_EQ(parsed("Image = PY:3.0"), "Image|py|30");
  EXPECT_EQ(parsed("a=b=x"), "a=b|x|20");
  for (const auto& each : std::map<std::string, std::string>{{"Image=py:3", "can mean"},
                                                             {"Image=py:0", "factor"},
                                                             {"Image=py:-1", "factor"},
                                                             {"Imago=py", "\"Image\"?"},
                                                             {"Image=go", "no value of"},
                                                             {"Image", "NAME=VALUE"}}) {
    EXPECT_THAT([&] { parsed(each.first); }, ThrowsMessage<InputError>(HasSubstr(each.second)));
  }
}

TEST(Choice, RefusesWhatMakesNoSense) {
  const Suite suite = make_suite({{0, 0}, {1, 1}});
  const std::vector<std::pair<PrioritizeOptions, std::string>> cases{
      {{.strategy = static_cast<Strategy>(7)}, "--strategy"},
      {{.priorities = {1}}, "1 priorities for 2 rows"},
      {{.priorities = {1, 0}}, "row 2 has the priority 0"},
      {{.priorities = {NAN, 1}}, "row 1 has the priority"},
      {{.favours = {{"p0", "7"}}}, "no value of"},
      {{.favours = {{"p0", "1", -1}}}, "factor"},
      {{.history = {{suite, {Outcome::kFail}}}}, "1 outcome for 2 rows"},
      {{.history = {{make_suite({Cells{0}}), {Outcome::kFail}}}}, "no parameter of the history"},
      {{.switch_costs = {{"q", 1}}}, "no parameter"},
      {{.switch_costs = {{"p0", 1}, {"P0", 2}}}, "two switching costs"},
      {{.budget = 3, .first = {0, 1}, .switch_costs = {{"p0", 2}}}, "only 1 of 2 fit"},
      {{.budget = 3, .switch_costs = {{"p0", 2}}, .effort = 1}, "cannot keep switching costs"},
      {{.costs = {4, 5}, .budget = 3}, "no row fits the budget of 3"},
      {{.strategy = Strategy::kArt, .priorities = {1, 2}}, "follow priorities"},
      {{.limit = 1, .priorities = {1, 2}, .effort = 1}, "by coverage alone"},
      {{.budget_percent = 101}, "--budget"},
      {{.until = 0}, "--until"},
      {{.effort = 10}, "--effort"},
      {{.shard = {0, 2}}, "--shard"},
      {{.shard = {3, 2}}, "--shard"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { prioritize(suite, each.first); },
                ThrowsMessage<InputError>(HasSubstr(each.second)));
  }
  Suite broken = suite;
  broken.rows.cells[0] = 9;
  EXPECT_THROW(prioritize(broken), InputError);
}

}  // namespace
}  // namespace tway::testing
