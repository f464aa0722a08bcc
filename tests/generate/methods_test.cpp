#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "base/subsets.hpp"
#include "generate/brute_force.hpp"
#include "support/shared_data.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"

namespace tway::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Generated make(std::string_view model, const GenerateOptions& options = {}) {
  return generate_plainly(parse_model(model), options);
}

bool starts_with(const Rows& rows, const Rows& prefix) {
  return rows.size() >= prefix.size() &&
         std::equal(prefix.cells.begin(), prefix.cells.end(), rows.cells.begin());
}

std::size_t count_distinct(const Rows& rows, const std::vector<Column>& columns) {
  std::set<std::vector<Value>> distinct;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    std::vector<Value> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), [&](Column column) { return rows[at][column]; });
    distinct.insert(cells);
  }
  return distinct.size();
}

TEST(Ipog, IsOptimalWhereAnOrthogonalArrayExists) {
  for (const auto& [shape, strength, rows] :
       {std::tuple("3^4", 2, 9U), std::tuple("4^6", 3, 64U), std::tuple("5^6", 4, 625U),
        std::tuple("8^9", 2, 64U), std::tuple("9^10", 3, 729U), std::tuple("27^28", 2, 729U)}) {
    const Generated made = make(shape, {.strength = strength});
    EXPECT_EQ(made.rows.size(), rows) << shape;
    EXPECT_EQ(made.lower_bound, rows) << shape;
  }
  EXPECT_LE(make("15^15").rows.size(), 256U);
}

TEST(Ipog, CoversHighStrengthsAndLevelsThatSpanWords) {
  for (const auto& [shape, strength] : {std::pair("2^8", 7), std::pair("3^3 2^5", 5),
                                        std::pair("70 66 3 2", 3), std::pair("130 2^3", 1)}) {
    const Puzzle puzzle{.text = shape, .model = parse_model(shape)};
    const BruteForce truth(puzzle, strength);
    EXPECT_EQ(truth.covered(generate_plainly(puzzle.model, {.strength = strength}).rows),
              truth.required())
        << shape;
  }
}

TEST(Ipog, GivesTheSameRowsWhenThreadsShareEachRow) {
  // Wide enough for the last parameters to be scored by several threads.
  const Model model = parse_model("2^26");
  const GenerateOptions options{.strength = 6};
  EXPECT_EQ(generate_plainly(model, options, {.threads = 1}).rows,
            generate_plainly(model, options, {.threads = 2}).rows);
}

TEST(Incremental, MakesEachSuiteAPrefixOfTheNext) {
  for (const Method method : {Method::kDda, Method::kIpog, Method::kHybrid}) {
    Rows previous;
    for (int strength = 2; strength <= 4; ++strength) {
      const Rows rows =
          make("3^2 2^6", {.strength = strength, .method = method, .incremental = true}).rows;
      EXPECT_TRUE(starts_with(rows, previous));
      previous = rows;
    }
  }
}

TEST(RowLimit, CutsTheSequenceOfAMethodThatGoesRowByRow) {
  for (const Method method : {Method::kDda, Method::kTsg, Method::kArt, Method::kHybrid}) {
    EXPECT_TRUE(starts_with(make("3^7", {.strength = 3, .method = method}).rows,
                            make("3^7", {.strength = 3, .method = method, .rows = 25}).rows));
  }
}

TEST(RowLimit, SpendsSpareRowsOnHigherStrengthsAndRepeatsOnlyWhenItMust) {
  EXPECT_EQ(count_distinct(make("3^3", {.rows = 27}).rows, {0, 1, 2}), 27U);
  std::vector<std::string> notes;
  const Context context{.on_note = [&](std::string_view note) { notes.emplace_back(note); }};
  EXPECT_EQ(generate_plainly(parse_model("3^3"), {.rows = 30}, context).rows.size(), 30U);
  EXPECT_THAT(notes, Contains(HasSubstr("the last 3 repeat")));
}

TEST(RowLimit, IsMetWithWholeCoverageWhereSearchFindsIt) {
  ASSERT_GT(make("3^13").rows.size(), 17U);
  const Generated made = make("3^13", {.rows = 17});
  EXPECT_EQ(made.covered, made.required);
}

TEST(Art, KeepsRowsFartherApartThanChanceDoes) {
  // Random rows differ in 15 of 30 cells on average, and the nearest two of 12 in about 9.
  std::size_t sum = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Rows rows = make("2^30", {.method = Method::kArt, .seed = seed, .rows = 12}).rows;
    std::size_t least = rows.width();
    for (std::size_t a = 0; a < rows.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        std::size_t distance = 0;
        for (std::size_t at = 0; at < rows.width(); ++at) distance += rows[a][at] != rows[b][at];
        least = std::min(least, distance);
      }
    }
    sum += least;
  }
  EXPECT_GE(sum, 115U);
}

TEST(Dda, IsAsSmallAsInThePaperOnAdaptiveRandomTesting) {
  // The largest sizes of its Table 2 for 14 variables.
  for (const auto& [strength, most] : {std::pair(2, 10U), std::pair(3, 23U), std::pair(4, 53U)}) {
    std::size_t sum = 0;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      sum += make("2^14", {.strength = strength, .method = Method::kDda, .seed = seed}).rows.size();
    }
    EXPECT_LE(sum, 5 * most) << strength;
  }
}

/// A combination as a row that is unset elsewhere.
using Seen = std::set<std::vector<Value>>;

Seen new_triples(std::span<const Value> row, const Seen& seen) {
  Seen fresh;
  base::for_each_subset(row.size(), 3, [&](auto columns) {
    std::vector<Value> triple(row.size(), kUnset);
    for (const Column column : columns) triple[column] = row[column];
    if (std::ranges::count(triple, kUnset) + 3 == std::ssize(row) && !seen.contains(triple)) {
      fresh.insert(triple);
    }
  });
  return fresh;
}

TEST(Tsg, LeavesNoRowThatAChangeOfOneCellWouldImprove) {
  const Rows rows = make("7 5 3 2^2", {.strength = 3, .method = Method::kTsg}).rows;
  Seen seen;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    Seen own = new_triples(rows[at], seen);
    for (Column column = 0; column < rows.width(); ++column) {
      std::vector<Value> other(rows[at].begin(), rows[at].end());
      for (other[column] = 0; other[column] < rows.value_counts[column]; ++other[column]) {
        ASSERT_LE(new_triples(other, seen).size(), own.size()) << at;
      }
    }
    seen.merge(own);
  }
}

TEST(KeepUnset, LeavesOnlyTheCellsOfNewCombinationsInATallSuite) {
  const Rows rows =
      make("13^3 2", {.strength = 3, .method = Method::kDda, .keep_unset = true}).rows;
  Seen seen;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    std::vector<Value> needed(rows.width(), kUnset);
    for (const std::vector<Value>& triple : new_triples(rows[at], seen)) {
      for (Column column = 0; column < rows.width(); ++column) {
        if (triple[column] != kUnset) needed[column] = triple[column];
      }
      seen.insert(triple);
    }
    ASSERT_THAT(rows[at], ::testing::ElementsAreArray(needed)) << at;
  }
  EXPECT_EQ(seen.size(), 13U * 13 * 13 + 3 * 13 * 13 * 2);
}

TEST(Effort, ReachesKnownOptima) {
  for (const auto& [shape, strength, rows] :
       {std::tuple("2^10", 2, 6U), std::tuple("3^5", 2, 11U), std::tuple("2^11", 3, 12U),
        std::tuple("4^3 5^3 6^2", 2, 36U)}) {
    const Generated made = make(shape, {.strength = strength, .effort = 2});
    EXPECT_EQ(made.rows.size(), rows) << shape;
    EXPECT_LE(made.lower_bound, rows) << shape;
  }
}

TEST(Effort, ReachesTheBestKnownSizeOfAStrongGroupInAWideModel) {
  Model model = parse_model("3^15");
  model.groups.push_back({.columns = {0, 1, 2, 3, 4, 5, 6}, .strength = 3});
  EXPECT_LE(generate(model, {.method = Method::kIpog, .effort = 3}).rows.size(), 39);
}

TEST(Effort, KeepsTheBestSuiteSoFarWhenStopped) {
  const Puzzle puzzle{.text = "", .model = parse_model("3^7")};
  std::stop_source stop;
  const Context context{.stop = stop.get_token(), .on_progress = [&](const Progress& now) {
                          if (now.task == "Removing rows" && now.done > 2'000'000)
                            stop.request_stop();
                        }};
  const Generated made = generate_plainly(puzzle.model, {.strength = 3, .effort = 9}, context);
  EXPECT_TRUE(made.interrupted);
  EXPECT_LT(made.rows.size(), generate_plainly(puzzle.model, {.strength = 3}).rows.size());
  const BruteForce truth(puzzle, 3);
  EXPECT_EQ(truth.covered(made.rows), truth.required());
}

TEST(LowerBound, CountsValidCombinationsAndRepeatsAmongGivenRows) {
  EXPECT_EQ(make("A: 1, 2, 3\nB: 1, 2, 3\nC: 1, 2\n[A] <> [B];").lower_bound, 6U);
  EXPECT_EQ(make("2^35").lower_bound, 8U);
  const Suite thrice{.rows = {{3, 3}, {0, 0, 0, 0, 0, 0}}};
  const Generated made = make("3^2", {.extend = thrice});
  EXPECT_EQ(made.lower_bound, 11U);
  EXPECT_EQ(made.rows.size(), 11U);
}

TEST(Weights, DecideOnlyTies) {
  for (const int effort : {0, 1}) {
    const Rows rows =
        make("A: 1,2,3,4,5,6,7,8\nB: 1,2,3,4,5,6,7,8\nC: rare, usual (50)", {.effort = effort})
            .rows;
    ASSERT_EQ(rows.size(), 64U);
    std::size_t usual = 0;
    for (std::size_t at = 0; at < rows.size(); ++at) usual += rows[at][2];
    EXPECT_GE(usual, 45U);
  }
}

TEST(ResultParameters, FollowTheRulesAndCostNoRows) {
  const Rows rows =
      make("A: 0, 1\nB: 0, 1\n$R: x, y, z\nIF [A] = 1 AND [B] = 1 THEN [$R] = \"z\";").rows;
  ASSERT_EQ(rows.size(), 4U);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    EXPECT_EQ(rows[at][2], rows[at][0] + rows[at][1] < 2 ? kUnset : 2);
  }
}

TEST(Require, BacktracksWhereFirstFitNeedsTooManyRows) {
  // The conflicts form a path, 0-2-3-1. First fit puts 0 with 1, and then needs three rows.
  constexpr Value u = kUnset;
  const Suite wanted{.rows = {{2, 2, 2, 2}, {0, u, u, 0, u, u, 0, 0, 1, 0, u, u, u, 1, 1, u}}};
  EXPECT_EQ(make("2^4", {.require = wanted, .rows = 2}).rows.size(), 2U);
  EXPECT_THAT([&] { make("2^4", {.require = wanted, .rows = 1}); },
              ThrowsMessage<InputError>(HasSubstr("1 row cannot hold all 4")));
}

TEST(Completion, AddsLittleToASuiteThatLacksRowsStrengthOrCells) {
  const Model model = parse_model("4^3 3^5 2^4");
  const Rows whole = generate_plainly(model, {}).rows;
  EXPECT_EQ(generate_plainly(model, {.extend = {.rows = whole}}).rows, whole);

  Suite fewer{.rows = whole};
  fewer.rows.cells.resize(whole.cells.size() - whole.width());
  EXPECT_LE(generate_plainly(model, {.extend = fewer}).rows.size(), whole.size());

  const Rows raised = generate_plainly(model, {.strength = 3, .extend = {.rows = whole}}).rows;
  EXPECT_TRUE(starts_with(raised, whole));
  EXPECT_LT(raised.size(), generate_plainly(model, {.strength = 3}).rows.size() + whole.size() / 2);

  Suite holed{.rows = whole};
  for (std::size_t at = 0; at < holed.rows.cells.size(); at += 17) holed.rows.cells[at] = kUnset;
  EXPECT_LE(generate_plainly(model, {.extend = holed}).rows.size(), whole.size() + 2);
}

TEST(Auto, IsTheDefaultAndSearches) {
  EXPECT_EQ(generate(parse_model("3^13"), {}).rows.size(), 15U);
}

TEST(Auto, PutsTheBestRowsFirstAfterTheGivenOnes) {
  const Puzzle puzzle{.text = "", .model = parse_model("5^2 4^2 2")};
  const Suite given{.rows = {puzzle.model.value_counts(), {0, 0, 0, 0, 0, 0, 0, 0, 0, 1}}};
  Rows rows = generate(puzzle.model, {.strength = 4, .extend = given}).rows;
  EXPECT_TRUE(starts_with(rows, given.rows));
  rows.cells.resize(40 * rows.width());
  const BruteForce pairs(puzzle, 2);
  EXPECT_EQ(pairs.covered(rows), pairs.required());
}

TEST(Limits, AreRefusedWithTheirCause) {
  EXPECT_THAT([] { make("2^3", {.strength = 4}); },
              ThrowsMessage<InputError>(HasSubstr("3 parameters")));
  EXPECT_THAT([] { make("1000^3", {.strength = 3}); },
              ThrowsMessage<ResourceError>(HasSubstr("1000000000 rows")));
  EXPECT_THROW(generate_plainly(parse_model("6^30"), {.strength = 5}, {.max_memory = 1 << 20}),
               ResourceError);
  EXPECT_THAT([] { make("2^2", {.extend = {.rows = {{2, 2}, {0, 0, 1, 1}}}, .rows = 1}); },
              ThrowsMessage<InputError>(HasSubstr("2 given rows")));
  EXPECT_THROW(make("2^2", {.extend = {.rows = {{2, 2}, {0, 2}}}}), InputError);
  EXPECT_THROW(make("2^2", {.effort = 10}), InputError);
  EXPECT_EQ(make("A: x, y, z").rows.size(), 3U);
}

TEST(Cases, CoverTheCountsFoundByBruteForce) {
  for (const auto& [file, strength, count] :
       {std::tuple("not-applicable/model.pict", 2, 748U),
        std::tuple("not-applicable/model.pict", 3, 6490U),
        std::tuple("existing-suite/model.pict", 2, 27U),
        std::tuple("existing-suite/model.acts.txt", 3, 33U), std::tuple("typos/model.pict", 2, 15U),
        std::tuple("arithmetic/model.pict", 2, 84U),
        std::tuple("arithmetic/model.acts.txt", 3, 112U),
        std::tuple("negative-values/model.pict", 2, 23U),
        std::tuple("variable-strength/model.acts.txt", 2, 67U + 18U),
        std::tuple("exactly-n-rows/model.pict", 2, 36U)}) {
    const Model model = read_model(case_path(file));
    for (const Method method : {Method::kIpog, Method::kDda, Method::kArt}) {
      EXPECT_EQ(generate_plainly(model, {.strength = strength, .method = method}).covered, count)
          << file;
    }
  }
}

TEST(Cases, AGroupNeeds18RowsWhereASubmodelNeeds54) {
  EXPECT_EQ(
      generate_plainly(read_model(case_path("variable-strength/model.acts.txt")), {}).rows.size(),
      18U);
  const Generated made =
      generate_plainly(read_model(case_path("variable-strength/model.pict")), {});
  EXPECT_EQ(made.rows.size(), 54U);
  EXPECT_EQ(made.lower_bound, 54U);
  EXPECT_EQ(count_distinct(made.rows, {0, 1, 2, 3}), 54U);
  EXPECT_EQ(count_distinct(made.rows, {0, 1, 2, 4}), 36U);
}

TEST(Published, VariableStrengthSizesOfSimulatedAnnealingAreReached) {
  SKIP_WITHOUT_SHARED_DATA();
  std::size_t seen = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("variable-strength"))) {
    for (const auto& [name, rows] : {std::pair("a-3x3.", 27U), std::pair("b-44455.", 100U)}) {
      if (!entry.path().filename().string().starts_with(name)) continue;
      EXPECT_EQ(generate_plainly(read_model(entry.path()), {.effort = 5}).rows.size(), rows)
          << name;
      ++seen;
    }
  }
  EXPECT_EQ(seen, 2U);
}

}  // namespace
}  // namespace tway::testing
