#include "model/solver.hpp"

#include <fmt/format.h>

#include <stop_token>

#include "base/counting.hpp"
#include "formats/models/readers.hpp"
#include "model/bind.hpp"
#include "reading.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using Row = std::vector<Value>;

constexpr std::string_view kShop =
    "Plan: free, Corp | enterprise\nLogin: password, sso, ~none\nAudit: off, on\nSeats: 1, ~0\n"
    "$Result: ok, bad\n"
    "IF [Plan] = \"corp\" THEN [Login] = \"sso\";\n"
    "IF [Login] = \"sso\" THEN [Audit] = \"on\";\n";

TEST(Solver, KnowsWhichColumnsAreLinked) {
  const Model model = parsed("A: 1, 2\nB: 1, 2\nC: 1, 2\nD: 1, 2\n[A] = [C] AND [D] = 1;");
  const model::Solver solver(model);
  EXPECT_THAT(std::vector(solver.linked_columns(2).begin(), solver.linked_columns(2).end()),
              ElementsAre(0, 2));
  EXPECT_EQ(solver.linked_columns(3).size(), 1U);
  EXPECT_FALSE(solver.is_constrained(1));
  EXPECT_FALSE(solver.all_rows_valid());
  EXPECT_TRUE(model::Solver(read_model("2^3")).all_rows_valid());
}

TEST(Solver, SaysWhyARowIsInvalid) {
  const Model model = parsed(kShop);
  model::Solver solver(model);
  EXPECT_EQ(solver.why_invalid(Row{1, 0, 0, 0, 0}), "breaks the rule on line 6 of m");
  EXPECT_EQ(solver.why_invalid(Row{0, 2, 0, 1, 0}),
            "holds two negative values, Login=~none and Seats=~0");
  EXPECT_EQ(solver.why_invalid(Row{1, kUnset, 0, 0, 0}),
            "cannot be completed under the rules on lines 6 and 7 of m");
}

TEST(Solver, RefusesAModelThatWasChanged) {
  Model model = parsed(kShop);
  model.parameters[0].values.push_back({"team"});
  EXPECT_THROW(model::Solver{model}, InputError);
}

/// With Spare = 0, seven parameters must differ and have six values: propagation cannot tell.
std::string pigeonhole() {
  std::string text = "Spare: 0, 1\n";
  for (int pigeon = 0; pigeon < 7; ++pigeon)
    text += fmt::format("P{}: 1, 2, 3, 4, 5, 6, 7\n", pigeon);
  for (int pigeon = 0; pigeon < 7; ++pigeon) {
    text += fmt::format("IF [Spare] = 0 THEN [P{}] < 7;\n", pigeon);
    for (int other = 0; other < pigeon; ++other)
      text += fmt::format("[P{}] <> [P{}];\n", pigeon, other);
  }
  return text;
}

TEST(Solver, FindsWhatPropagationCannot) {
  for (const auto method : {model::Method::kBest, model::Method::kSearch}) {
    const Model model = model::parse_model_with(method, pigeonhole(), "m", {}, {});
    EXPECT_EQ(total(model, 1), 1 + 7 * 7U);
    EXPECT_EQ(total(model, 3), 21 * (7 * 6) + 35 * (7 * 6 * 5U));
    EXPECT_EQ(total(model, 8), 5040U);
  }
}

TEST(Counting, SumsOverWideRangesAreExact) {
  const Model model = parsed(
      "Model m Parameters: x: [0 .. 999] y: [0 .. 999] z: [1 .. 60000]\n"
      "Constraints: # x + y <= 999 # # z > 50000 => x < 10 #");
  EXPECT_EQ(total(model, 2),
            1000 * 1001 / 2 + (50'000 * 1000 + 10'000 * 10) + std::uint64_t{60'000} * 1000);

  std::string text;
  std::string sum = "0";
  for (int at = 0; at < 40; ++at) {
    text += fmt::format("P{}: 0, 1, 2\n", at);
    sum += fmt::format(" + [P{}]", at);
  }
  // Three values from 0 to 2 sum to at most 3 in 17 ways.
  EXPECT_EQ(total(parsed(text + sum + " = 3;"), 3), base::binomial(40, 3) * 17);
}

TEST(Counting, FreeParametersCostNothingAndTotalsSaturate) {
  const Model model = parsed("p cnf 5000 1\n1 2 0");
  EXPECT_EQ(total(model, 4), base::binomial(5000, 4) * 16 - base::binomial(4998, 2) * 4);
  EXPECT_EQ(total(model, 12), base::kTooMany);
}

TEST(Counting, StopsOnRequest) {
  const Model model = parsed(kShop);
  std::stop_source stop;
  stop.request_stop();
  const Context context{.stop = stop.get_token()};
  const auto pairs = engine::full_layer(5, 2);
  EXPECT_THROW(model::count_valid(model, pairs, {}, context), Interrupted);
  EXPECT_THROW(model::for_each_missing(
                   model, pairs, {}, [](auto, auto) { return true; }, context),
               Interrupted);
  EXPECT_THROW(parse_model(kShop, "m", {}, context), Interrupted);
}

TEST(Counting, ListsMissingCombinationsOfAHugeSetUntilTold) {
  const Model model = read_model("60000^5");
  std::vector<Value> last_cells;
  model::for_each_missing(model, engine::full_layer(5, 5), {model.value_counts(), {0, 0, 0, 0, 1}},
                          [&](auto, auto values) {
                            last_cells.push_back(values.back());
                            return last_cells.size() < 3;
                          });
  EXPECT_THAT(last_cells, ElementsAre(0, 2, 3));
}

TEST(Counting, RequiredSetsLeaveOutResultParameters) {
  const Model model = parsed("A: 1\nB: 1\nC: 1\nD: 1\n$R: 1\n{A, B, C, $R} @ 4\n{C, D}");
  std::vector<std::uint64_t> sets;
  for (const auto& layer : model::required_space(model, 2).layers) {
    sets.push_back(engine::count_sets(layer));
  }
  EXPECT_THAT(sets, ElementsAre(4, 6, 1));
}

Suite suite_of(std::vector<Parameter> parameters, std::vector<Value> cells) {
  Suite suite{std::move(parameters), {{}, std::move(cells)}, {}, "s.csv", {2, 3, 5}};
  for (const Parameter& parameter : suite.parameters) {
    suite.rows.value_counts.push_back(parameter.values.size());
  }
  return suite;
}

TEST(Binding, MatchesNamesLooselyAndFindsInvalidRows) {
  const Suite suite = suite_of({{"Notes", {"x"}},
                                {"seats ", {"1", "0"}},
                                {"AUDIT", {"Off", " on"}},
                                {"Plan", {"ENTERPRISE", "free"}},
                                {"Login", {"sso", "~none", "unused"}}},
                               {0, 0, 1, 0, 0, 0, 0, 0, 0, kUnset, 0, 1, 0, 1, 1});
  const model::BoundSuite bound = model::bind_suite(parsed(kShop), suite);
  EXPECT_THAT(bound.suite_columns, ElementsAre(3, 4, 2, 1, std::nullopt));
  EXPECT_THAT(bound.rows.cells,
              ElementsAre(1, 1, 1, 0, kUnset, 1, kUnset, 0, 0, kUnset, 0, 2, 0, 1, kUnset));
  EXPECT_THAT(bound.invalid, ElementsAre(1, 2));
}

TEST(Binding, RefusesWhatTheModelLacks) {
  const Model model = parsed("Paper: plain, card\nInk: mono");
  const auto refused = [&](const Suite& suite, const char* message) {
    EXPECT_THAT([&] { model::bind_suite(model, suite); },
                ThrowsMessage<InputError>(HasSubstr(message)));
  };
  refused(suite_of({{"Paper", {"card", "crad"}}, {"Ink", {"mono"}}}, {0, 0, 0, 0, 1, 0}),
          "s.csv:5: in m, \"Paper\" has no value \"crad\"; did you mean \"card\"?");
  refused(suite_of({{"Paper", {"card"}}, {"Inc", {"mono"}}}, {0, 0}),
          "no column for the parameter \"Ink\" of m; did you mean \"Inc\"?");
  refused(suite_of({{"Paper", {"card"}}, {"paper", {"card"}}}, {0, 0}), "name the same parameter");

  const auto partial =
      model::bind_suite(model, suite_of({{"Paper", {"card"}}}, {0}), model::Absent::kLeaveUnset);
  EXPECT_THAT(partial.rows.cells, ElementsAre(1, kUnset));
  EXPECT_THAT(partial.invalid, IsEmpty());
}

TEST(Binding, AnExactSpellingWinsAndAnAmbiguousOneIsNoMatch) {
  const Model model = parsed("A: ab, AB, 1, ~1");
  EXPECT_EQ(model::find_value(model, 0, "AB"), 1);
  EXPECT_EQ(model::find_value(model, 0, "1"), 2);
  EXPECT_EQ(model::find_value(model, 0, "Ab"), std::nullopt);
  EXPECT_EQ(model::find_parameter(model, " a"), 0U);
  EXPECT_EQ(model::find_parameter(parsed("A: 1", {.case_sensitive = true}), "a"), std::nullopt);
}

}  // namespace
}  // namespace tway::testing
