#include <gmock/gmock.h>

#include <stop_token>

#include "engine/space.hpp"
#include "measure/scored_suite.hpp"
#include "prioritize/weights.hpp"
#include "support/small_world.hpp"
#include "tway/errors.hpp"
#include "tway/prioritize.hpp"

namespace tway::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

/// Table 2 of Huang, Chen, Towey, Chan and Lu.
Suite paper_suite() {
  return make_suite({{0, 3, 7, 9},
                     {0, 4, 6, 8},
                     {0, 5, 7, 8},
                     {1, 3, 6, 9},
                     {1, 4, 7, 8},
                     {1, 5, 6, 9},
                     {2, 3, 7, 8},
                     {2, 4, 6, 9},
                     {2, 5, 6, 8}});
}

/// Every row of so many two-valued parameters.
Suite exhaustive_suite(int width) {
  std::vector<Cells> rows(1U << width, Cells(width));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (int column = 0; column < width; ++column) rows[row][column] = row >> column & 1;
  }
  return make_suite(rows);
}

Suite random_suite(int rows, int width, int values) {
  Random random(7);
  std::vector<Cells> cells(rows, Cells(width));
  for (Cells& row : cells) {
    for (int& cell : row) cell = static_cast<int>(random.below(values));
  }
  return make_suite(cells);
}

std::vector<std::string> notes_of(const Suite& suite, const PrioritizeOptions& options) {
  std::vector<std::string> notes;
  prioritize(suite, options, {.on_note = [&](std::string_view note) { notes.emplace_back(note); }});
  return notes;
}

void expect_refused(const PrioritizeOptions& options, const std::string& cause) {
  EXPECT_THAT([&] { prioritize(paper_suite(), options); },
              ThrowsMessage<InputError>(HasSubstr(cause)));
}

TEST(Paper, AspsOrder) {
  EXPECT_THAT(from_one(prioritize(paper_suite(), {.strength = 2}).order),
              ElementsAre(1, 9, 5, 4, 2, 7, 8, 3, 6));
  EXPECT_THAT(from_one(prioritize(paper_suite()).order), ElementsAre(1, 9, 5, 4, 2, 7, 8, 3, 6));
}

TEST(Paper, IcbpOrder) {
  EXPECT_THAT(from_one(prioritize(paper_suite(), {.strategy = Strategy::kIcbp}).order),
              ElementsAre(1, 2, 6, 5, 7, 8, 3, 4, 9));
}

TEST(Paper, WasdOfTheSecondRow) {
  const Annotations figures =
      prioritize(paper_suite(), {.first = {0, 1}, .annotations = true}).annotations;
  EXPECT_DOUBLE_EQ(figures.wasd[0], 1);
  EXPECT_DOUBLE_EQ(figures.wasd[1], 0.875);
  EXPECT_THAT(std::span(figures.uvcds).first(4), ElementsAre(4, 6, 3, 6));
  EXPECT_DOUBLE_EQ(figures.coverage[1], 100.0 * 12 / 37);
  EXPECT_DOUBLE_EQ(figures.coverage[8], 100);
}

TEST(Strength, IsTheStatedOneAndAModelsBeforeASuites) {
  Suite suite = exhaustive_suite(4);
  EXPECT_EQ(prioritize(suite).strength, 4);
  suite.strength = 3;
  EXPECT_EQ(prioritize(suite).strength, 3);
  Model model = parse_model("p0: 0, 1\np1: 0, 1\np2: 0, 1\np3: 0, 1\n");
  model.strength = 2;
  EXPECT_EQ(prioritize(suite, {.model = &model}).strength, 2);
  suite.strength = 9;
  EXPECT_EQ(prioritize(suite).strength, 4);
}

TEST(Strength, IsNeverChosenOrRaisedAboveSix) {
  const Ordering ordering = prioritize(exhaustive_suite(8));
  EXPECT_EQ(ordering.strength, 6);
  EXPECT_THAT(ordering.raises, IsEmpty());
}

TEST(Strength, IsChosenOnlyWithinTheBoundsOnWorkAndCombinations) {
  // C(1000, 3) is 166,167,000, and 2^33 lies between 51 and 52 times that.
  const auto allows_three = [](const Suite& suite) {
    return measure::may_choose(measure::ScoredSuite(suite, nullptr, {}), 3);
  };
  EXPECT_TRUE(allows_three(random_suite(51, 1000, 2)));
  EXPECT_FALSE(allows_three(random_suite(52, 1000, 2)));
  Suite suite{.rows = {{2048, 1024, 1024}, {0, 0, 0}}};
  EXPECT_TRUE(allows_three(suite));
  ++suite.rows.value_counts[0];
  EXPECT_FALSE(allows_three(suite));
}

TEST(Strength, SeesOneMissingCombinationThatSamplesWouldNot) {
  // Only the last three of 40 columns lack a triple.
  Suite suite = random_suite(200, 40, 2);
  ASSERT_GE(prioritize(suite, {.limit = 1}).strength, 3);
  for (std::size_t row = 0; row < suite.rows.size(); ++row) {
    if (suite.rows[row][37] + suite.rows[row][38] == 0) suite.rows[row][39] = 0;
  }
  EXPECT_EQ(prioritize(suite, {.limit = 1}).strength, 2);
}

TEST(Strength, IsFixedByAListOfWeights) {
  const Ordering ordering = prioritize(exhaustive_suite(5), {.weights = parse_weights("1,1")});
  EXPECT_EQ(ordering.strength, 2);
  EXPECT_EQ(ordering.order, prioritize(exhaustive_suite(5), {.strength = 2}).order);

  Model model = parse_model("p0: 0, 1, 2\np1: 3, 4, 5\np2: 6, 7\np3: 8, 9\n");
  model.groups = {{{0, 1, 2}, 3}};
  EXPECT_EQ(
      prioritize(paper_suite(), {.weights = parse_weights("1,1,1"), .model = &model}).strength, 2);
}

TEST(Notes, SayWhereRowsStopAdding) {
  Suite suite = make_suite({{0, 0}, {0, 1}, {1, 1}, {0, 1}});
  EXPECT_THAT(notes_of(suite, {.strength = 1}),
              ElementsAre(HasSubstr("from position 3 on, no row adds anything at strength 1")));
  EXPECT_THAT(notes_of(suite, {.strength = 1, .limit = 2}), IsEmpty());
  suite.strength = 1;
  EXPECT_THAT(notes_of(suite, {}), ElementsAre(HasSubstr("position 4 on")));
  EXPECT_THAT(prioritize(suite).raises, ElementsAre(2));
}

TEST(Notes, NameAnInvalidRowAndItsRule) {
  const Model model = parse_model("p0: 0, 1\np1: 0, 1\nIF [p0] = 1 THEN [p1] = 1;\n");
  const Suite suite = make_suite({{1, 0}, {0, 0}, {0, 0}});
  EXPECT_THAT(from_one(prioritize(suite, {.model = &model}).order), ElementsAre(2, 3, 1));
  EXPECT_THAT(notes_of(suite, {.model = &model}),
              Contains(::testing::AllOf(HasSubstr("row 1 "), HasSubstr("line 3"))));
}

TEST(Costs, PutUsefulFreeRowsFirstAndSkipWhatDoesNotFit) {
  const Suite suite = make_suite({{0, 0}, {1, 1}, {2, 2}, {2, 2}, {3, 3}});
  const PrioritizeOptions options{.costs = {9, 2, 0, 0, 3}, .budget = 6};
  EXPECT_THAT(from_one(prioritize(suite, options).order), ElementsAre(3, 2, 5, 4));
}

TEST(Summary, SetsTheGivenOrderBeside) {
  EXPECT_THAT(prioritize(paper_suite(), {.summary = true}).summary,
              ::testing::ContainsRegex(R"(1 +10 +80\.00 \(73\.33\) +3 \(4\) +3 \(7\))"));
  EXPECT_THAT(prioritize(paper_suite(), {.limit = 3, .summary = true}).summary,
              ::testing::ContainsRegex(R"(1 +10 +3 \(3\) +10 \(8\) +100% \(80\.0%\))"));
}

TEST(Summary, IsLeftOutWhereOnlyArtFits) {
  const Suite wide = random_suite(30, 3000, 20);
  const Context small{.max_memory = 20 << 20};
  const Ordering ordering = prioritize(wide, {.strategy = Strategy::kArt, .summary = true}, small);
  EXPECT_EQ(ordering.order.size(), 30U);
  EXPECT_THAT(ordering.summary, IsEmpty());
  EXPECT_THROW(prioritize(wide, {}, small), ResourceError);
}

TEST(Report, ThatCannotFitIsRefusedBeforeAnyRowIsOrdered) {
  const Context small{.max_memory = 20 << 20, .on_progress = [](const Progress&) { FAIL(); }};
  EXPECT_THROW(prioritize(random_suite(30, 3000, 20),
                          {.strength = 8, .strategy = Strategy::kArt, .report = true}, small),
               ResourceError);
}

TEST(Suite, WithNoRowsGivesAnEmptyOrder) {
  const Suite empty{.rows = {{0, 0, 0}, {}}};
  EXPECT_THAT(prioritize(empty, {.annotations = true, .summary = true, .report = true}).order,
              IsEmpty());
  EXPECT_THROW(prioritize(Suite{}), InputError);
}

TEST(Interruption, ReturnsAPrefix) {
  const Suite suite = random_suite(1000, 8, 4);
  for (const Strategy strategy : {Strategy::kAsps, Strategy::kInctpri, Strategy::kArt}) {
    const PrioritizeOptions options{.strength = 4, .strategy = strategy, .first = {5, 3}};
    std::stop_source stop;
    // The engine reports progress only in long jobs, so it is stopped from the start.
    if (strategy != Strategy::kArt) stop.request_stop();
    const Context context{.stop = stop.get_token(), .on_progress = [&](const Progress& progress) {
                            if (progress.done > 100) stop.request_stop();
                          }};
    const Ordering cut = prioritize(suite, options, context);
    EXPECT_TRUE(cut.interrupted);
    ASSERT_GE(cut.order.size(), strategy == Strategy::kArt ? 100U : 2U);
    ASSERT_LT(cut.order.size(), 1000U);
    std::vector<RowIndex> full = prioritize(suite, options).order;
    full.resize(cut.order.size());
    EXPECT_EQ(cut.order, full);
  }
}

TEST(Options, AreChecked) {
  expect_refused({.strength = 5}, "above the number of parameters, 4");
  expect_refused({.strength = 0, .strategy = Strategy::kReverse}, "at least 1");
  expect_refused({.strength = 2, .weights = parse_weights("1,2,3")}, "from 1 to 2, not 3");
  expect_refused({.weights = parse_weights("1,2,3,4,5")}, "from 1 to 4, not 5");
  expect_refused({.weights = {Weights::Kind::kList, {0, 0}}}, "all zero");
  expect_refused({.weights = {Weights::Kind::kList, {}}}, "one weight for each");
  expect_refused({.costs = {1, 2}}, "2 costs for 9 rows");
  expect_refused({.budget = 5}, "needs costs");
  expect_refused({.done = {9}}, "row 10");
  expect_refused({.done = {2}, .first = {2}}, "row 3 is twice");
  expect_refused({.costs = std::vector<std::uint64_t>(9, 3), .budget = 5, .first = {0, 1}},
                 "only 1 of 2 fit");
  EXPECT_THROW(prioritize(random_suite(2, 20, 1), {.strength = 17}), ResourceError);
}

TEST(Options, AreReadExactly) {
  EXPECT_EQ(parse_strategy(" inCTPri"), Strategy::kInctpri);
  EXPECT_EQ(parse_strategy("original"), Strategy::kOriginal);
  EXPECT_THROW(parse_strategy("best"), InputError);

  EXPECT_EQ(parse_weights("Halving").kind, Weights::Kind::kHalving);
  EXPECT_THAT(parse_weights("0.5, .25,3,0").list, ElementsAre(50, 25, 300, 0));
  for (const char* bad : {"", "1,", "1,-1", "0,0.0", "1e3", "nan", "1.2.3", "1;2", ".", "1/3",
                          "99999999999999999999", "1000000000000,0.0000000001"}) {
    EXPECT_THROW(parse_weights(bad), InputError) << bad;
  }

  EXPECT_EQ(parse_limit("300", 10), 300U);
  EXPECT_EQ(parse_limit("29%", 100), 29U);
  EXPECT_EQ(parse_limit("12.5 %", 15), 1U);
  EXPECT_EQ(parse_limit("1%", 9), 1U);
  for (const char* bad : {"", "0", "-1", "1.5", "%", "0%", "101%", "nan%", "ten"}) {
    EXPECT_THROW(parse_limit(bad, 10), InputError) << bad;
  }
}

TEST(Scores, AreTheSmallestWholeNumbersOrRefused) {
  const auto scores = [](std::size_t width, const std::vector<std::uint64_t>& weights) {
    const std::vector<std::uint32_t> counts(width, 2);
    return ordering::exact_scores(weights, engine::full_space(counts, 1, weights.size()).layers);
  };
  EXPECT_THAT(scores(4, {1, 1}), ElementsAre(3, 2));
  EXPECT_THAT(scores(4, {500, 0, 1000}), ElementsAre(1, 0, 2));
  // One set of two columns and two sets of one: the highest score is the sum of the weights.
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 62;
  EXPECT_THAT(scores(2, {kHalf, kHalf - 1}), ElementsAre(kHalf / 2, kHalf - 1));
  EXPECT_THAT([&] { scores(2, {kHalf, kHalf + 1}); },
              ThrowsMessage<ResourceError>(HasSubstr("fewer digits")));
}

}  // namespace
}  // namespace tway::testing
