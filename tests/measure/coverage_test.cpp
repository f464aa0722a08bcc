#include "tway/coverage.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "api/backends.hpp"
#include "measure/curves.hpp"
#include "measure/gaps.hpp"
#include "model/bind.hpp"
#include "support/small_world.hpp"
#include "tway/errors.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;

struct Case {
  SmallWorld world;
  CoverageOptions options{};
  std::vector<RowIndex> order{};
  std::vector<Cells> measured{};
  int base = 0;

  explicit Case(std::uint64_t seed) {
    Random random(seed);
    world = random_world(random, seed % 3 != 0);
    options.model = world.model_or_null();
    if (random.below(2) == 0) options.strength = 1 + static_cast<int>(random.below(world.width()));
    base = options.strength.value_or(world.automatic_strength());
    order = measure::original_order(world.rows.size());
    if (random.below(2) == 0) options.order = order = measure::shuffled_order(order.size(), seed);
    if (random.below(2) == 0) order.resize(options.limit = 1 + random.below(order.size()));
    for (const RowIndex row : order) measured.push_back(world.rows[row]);
  }

  [[nodiscard]] std::vector<unsigned> required_sets() const {
    std::vector<unsigned> all;
    for (int strength = base; strength <= world.top_strength(base); ++strength) {
      for (const unsigned set : world.sets(strength, base, true)) all.push_back(set);
    }
    return all;
  }

  [[nodiscard]] Share share(const std::vector<unsigned>& sets) const {
    return {world.earned(measured, sets).size(), world.earned(world.valid_rows, sets).size()};
  }
};

TEST(Coverage, EqualsBruteForce) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Case test(seed);
    const Coverage coverage = measure_coverage(test.world.suite, test.options);
    ASSERT_EQ(coverage.strength, test.base);
    ASSERT_EQ(coverage.rows, test.order.size());
    ASSERT_EQ(coverage.required, test.share(test.required_sets()));

    std::set<RowIndex> invalid(test.order.begin(), test.order.end());
    std::erase_if(invalid, [&](RowIndex row) { return test.world.is_valid(test.world.rows[row]); });
    ASSERT_THAT(coverage.invalid_rows, ::testing::ElementsAreArray(invalid));

    // A chosen strength that is whole is followed by the next.
    const int top = test.world.top_strength(test.base);
    const Share highest = test.share(test.world.sets(top, test.base));
    const bool shows_next = !test.options.strength && top == test.base &&
                            top < test.world.width() && highest.covered == highest.total;
    ASSERT_EQ(std::ssize(coverage.strengths), shows_next ? top + 1 : top);
    for (const StrengthCoverage& figures : coverage.strengths) {
      const std::vector<unsigned> sets =
          test.world.sets(figures.strength, figures.strength > top ? top + 1 : test.base);
      ASSERT_EQ(figures.share, test.share(sets));
      std::set<Cells> held;
      double area = 0;
      for (const Cells& row : test.measured) {
        area += double(held.size());
        held.merge(test.world.earned({row}, sets));
      }
      const double whole = double(held.size() * test.measured.size());
      ASSERT_NEAR(figures.apcc, held.empty() ? 0 : 100 * area / whole, 1e-9);
    }
  }
}

TEST(Coverage, ListsWhatIsMissingAmongManyValues) {
  // The columns take several words of bits, and some have too many values for one.
  const std::vector<int> counts{30, 3, 70, 40, 2, 64, 5};
  Random random(5);
  std::vector<Cells> rows(300, Cells(counts.size()));
  for (int row = 0; row < 300; ++row) {
    for (std::size_t at = 0; at < counts.size(); ++at) {
      rows[row][at] = row < 70 ? row % counts[at] : int(random.below(counts[at] + 1)) - 1;
    }
  }
  const SmallWorld world{.rows = rows, .suite = make_suite(rows), .negative = Cells(7, -1)};
  const std::set<Cells> held = world.earned(rows, world.sets(2, 2));
  std::set<Cells> listed;
  for_each_missing(world.suite, {.strength = 2}, [&](std::span<const Setting> settings) {
    Cells cells(counts.size(), -1);
    for (const Setting& one : settings) {
      cells[one.parameter[1] - '0'] = std::stoi(std::string(one.value));
    }
    ASSERT_FALSE(held.contains(cells));
    listed.insert(cells);
  });
  EXPECT_EQ(listed.size() + held.size(),
            measure_coverage(world.suite, {.strength = 2}).required.total);
}

TEST(Coverage, ListsExactlyWhatIsMissing) {
  for (std::uint64_t seed = 200; seed < 320; ++seed) {
    const Case test(seed);
    std::set<Cells> missing = test.world.earned(test.world.valid_rows, test.required_sets());
    for (const Cells& held : test.world.earned(test.measured, test.required_sets())) {
      missing.erase(held);
    }
    std::vector<Cells> listed;
    for_each_missing(test.world.suite, test.options, [&](std::span<const Setting> settings) {
      Cells& cells = listed.emplace_back(test.world.width(), -1);
      for (const Setting& one : settings)
        cells[one.parameter.back() - '0'] = one.value.back() - '0';
    });
    std::ranges::sort(listed);
    ASSERT_EQ(listed, std::vector(missing.begin(), missing.end())) << "seed " << seed;
  }
}

TEST(Coverage, ByParameterEqualsBruteForce) {
  for (std::uint64_t seed = 400; seed < 460; ++seed) {
    const Case test(seed);
    const measure::ScoredSuite scored(test.world.suite, test.options.model, {});
    const engine::Layer layer = scored.layers(test.base).back();
    const std::vector<Share> shares =
        measure::coverage_by_parameter(scored, layer, test.order, api::with_backends({}));
    for (int column = 0; column < test.world.width(); ++column) {
      std::vector<unsigned> sets = test.world.sets(layer.strength, test.base);
      std::erase_if(sets, [&](unsigned set) { return (set >> column & 1) == 0; });
      ASSERT_EQ(shares[column], test.share(sets)) << "seed " << seed << ", column " << column;
    }
  }
}

/// The job is just large enough for two threads and two batches of sets.
TEST(Coverage, ThreadsFindTheSameGapsInTheSameOrder) {
  Random random(1);
  std::vector<Cells> rows(2400, Cells(18));
  for (Cells& row : rows) {
    for (int& cell : row) cell = static_cast<int>(random.below(3));
  }
  const Suite suite = make_suite(rows);
  const measure::ScoredSuite scored(suite, nullptr, {});
  const engine::Layer layer = scored.layers(5).back();
  const std::vector<RowIndex> order = measure::original_order(rows.size());
  const auto find_on = [&](int threads) {
    const Context context = api::with_backends({.threads = threads});
    std::vector<std::pair<std::vector<Column>, std::vector<Value>>> gaps;
    const auto list = [&](std::span<const Column> columns, std::span<const Value> values) {
      gaps.push_back({{columns.begin(), columns.end()}, {values.begin(), values.end()}});
      return true;
    };
    measure::for_each_gap(scored, layer, order, list, context);
    return std::pair(gaps, measure::coverage_by_parameter(scored, layer, order, context));
  };
  const auto on_two = find_on(2);
  const Share required = measure_coverage(suite, {.strength = 5}).required;
  EXPECT_GT(on_two.first.size(), 0U);
  EXPECT_EQ(on_two.first.size(), required.total - required.covered);
  EXPECT_EQ(on_two, find_on(1));
}

TEST(Coverage, OfRowsInAModelsCodesEqualsBruteForce) {
  for (std::uint64_t seed = 500; seed < 560; ++seed) {
    Case test(seed);
    if (!test.world.model) continue;
    test.measured = test.world.rows;
    const Rows rows = model::bind_suite(*test.world.model, test.world.suite).rows;
    const measure::ScoredSuite scored(*test.world.model, rows, {});
    Share share;
    for (const engine::Layer& layer : scored.required_layers(test.base)) {
      share.covered += measure::count_covered(scored, layer, measure::original_order(rows.size()),
                                              api::with_backends({}));
      share.total += scored.total(layer, {});
    }
    ASSERT_EQ(share, test.share(test.required_sets())) << "seed " << seed;
  }
}

TEST(Coverage, LeavesResultParametersOut) {
  const Model model = parse_model("p0: 0, 1\np1: 0, 1\n$r: a, b\nIF [p0] = 0 THEN [$r] = \"a\";\n");
  const Coverage coverage = measure_coverage(make_suite({{0, 0}, {1, 0}}), {.model = &model});
  EXPECT_EQ(coverage.required, (Share{2, 4}));
}

TEST(Coverage, ChoosesAStrengthWithoutCountingAHigherOne) {
  const Model model = parse_model(
      "p0: 0, 1\np1: 0, 1\np2: 0, 1\np3: 0, 1\n"
      "IF [p0] = 1 AND [p1] = 1 AND [p2] = 1 THEN [p3] = 1;\n");
  const Suite suite = make_suite({{0, 0, 0, 0}, {1, 1, 1, 1}, {0, 1, 0, 1}});
  const auto steps_of_counting = [&](std::optional<int> strength) {
    int steps = 0;
    const auto count = [&](const Progress& now) {
      steps += now.task.starts_with("counting") ? 1 : 0;
    };
    measure_coverage(suite, {.strength = strength, .model = &model}, {.on_progress = count});
    return steps;
  };
  ASSERT_GT(steps_of_counting(2), 0);
  EXPECT_EQ(steps_of_counting(std::nullopt), steps_of_counting(2));
}

TEST(Coverage, CountsOnlyTheRequiredParameters) {
  const std::vector<std::string> names{"p0", "p2"};
  const Model model = require_only(
      parse_model("p0: 0, 1\np1: 0, 1\np2: 0, 1\nIF [p0] = 1 THEN [p1] = 1;\n"), names);
  // The last row is invalid through a parameter that is not required.
  const Suite suite = make_suite({{0, 0, 0}, {1, 1, 1}, {1, 0, 0}});
  EXPECT_EQ(measure_coverage(suite, {.model = &model}).required, (Share{2, 4}));
}

Suite meeting_suite() {
  return make_suite(
      {{0, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 1, 1}, {0, 1, 1, 0}, {1, 0, 1, 1}, {1, 1, 1, 0}});
}

FaultMatrix meeting_faults() {
  return {{"f1", "f2", "f3", "f4"},
          {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0}};
}

TEST(Curves, GrowRowByRowFromWhatIsDone) {
  const Suite suite = meeting_suite();
  const measure::ScoredSuite scored(suite, nullptr, {});
  const std::vector<std::vector<RowIndex>> orders{{0, 1, 2, 3, 4, 5}, {2, 3}, {}};
  const auto curves = measure::measure_curves(scored, 2, orders, api::with_backends({}));
  EXPECT_THAT(curves[0][1], ElementsAre(0, 6, 9, 12, 15, 18, 20));
  EXPECT_THAT(curves[2][1], ElementsAre(0));
  EXPECT_EQ(measure::rows_to_reach(curves[0][1], 90), 5U);
  EXPECT_EQ(measure::rows_to_reach(curves[0][1], 100), 6U);
  const std::vector<RowIndex> done{0, 1};
  EXPECT_THAT(measure::measure_curves(scored, 2, std::span(orders).subspan(1),
                                      api::with_backends({}), done)[0][1],
              ElementsAre(9, 12, 15));
}

TEST(Faults, CountOnlyThoseThatTheSuiteDetects) {
  const FaultMatrix faults = meeting_faults();
  const FaultDetection all = *measure_coverage(meeting_suite(), {.faults = &faults}).faults;
  EXPECT_EQ(all.total, 4U);
  EXPECT_EQ(all.detectable, 3U);
  EXPECT_EQ(all.detected, 3U);
  EXPECT_NEAR(all.napfd, 52.7778, 1e-4);
  EXPECT_THAT(all.f_measures, ElementsAre(1, 3, 6, 0));

  // Two of three, at positions 1 and 2 of 2: 2/3 - 3/6 + 1/6.
  const CoverageOptions cut{.order = {{5, 0, 2}}, .limit = 2, .faults = &faults};
  const FaultDetection some = *measure_coverage(meeting_suite(), cut).faults;
  EXPECT_EQ(some.detectable, 3U);
  EXPECT_NEAR(some.napfd, 100.0 / 3, 1e-12);
  EXPECT_THAT(some.f_measures, ElementsAre(2, 0, 1, 0));

  EXPECT_EQ(measure::detect_faults(faults, std::vector<RowIndex>{3, 4}).napfd, 0);
}

TEST(Coverage, RefusesAFaultySuiteOrModel) {
  Suite suite = meeting_suite();
  const Model no_values{.parameters = {{"p0", {}}}};
  EXPECT_THROW(measure_coverage(suite, {.model = &no_values}), InputError);
  EXPECT_THROW(for_each_missing({.rows = suite.rows}, {}, [](auto) {}), InputError);
  suite.rows.cells[3] = 2;
  EXPECT_THROW(measure_coverage(suite), InputError);
  EXPECT_THROW(for_each_missing(suite, {}, [](auto) {}), InputError);
}

TEST(Coverage, RefusesABadOrderOrMatrix) {
  const FaultMatrix too_short{{"f1"}, {1, 0}};
  EXPECT_THROW(measure_coverage(meeting_suite(), {.faults = &too_short}), InputError);
  EXPECT_THROW(measure_coverage(meeting_suite(), {.order = {{0, 6}}}), InputError);
  EXPECT_THROW(measure_coverage(meeting_suite(), {.order = {{1, 1}}}), InputError);
}

}  // namespace
}  // namespace tway::testing
