#include <gmock/gmock.h>

#include <algorithm>

#include "generate/brute_force.hpp"
#include "generate/problem/row_rules.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"

namespace tway::testing {
namespace {

using namespace generating;

/// Asks about random cells of several rows in turn, and returns how many were refused.
int expect_the_solvers_answers(const Model& model, Random& random, int questions) {
  model::Solver solver(model);
  const Context context;
  int refused = 0;
  for (const Part part : list_parts(model, solver)) {
    const Problem problem = make_problem(model, part, plain_factors(model, part, solver),
                                         required_blocks(model, part, 2));
    CoverTask task{problem, {problem, solver}, problem.no_rows(), random, context};
    Rows rows = problem.no_rows();
    for (int row = 0; row < 4; ++row) add_row(rows);
    RowRules rules(task, rows, 1);
    for (int asked = 0; asked < questions; ++asked) {
      const auto row = static_cast<RowIndex>(random.below(rows.size()));
      const auto factor = static_cast<Column>(random.below(rows.width()));
      const auto level = static_cast<Value>(random.below(problem.levels[factor]));
      if (rows[row][factor] != kUnset) continue;
      const bool possible = task.rules.can_set(rows[row], factor, level);
      EXPECT_EQ(rules.admit(row, {&factor, 1}, {&level, 1}), possible);
      refused += possible ? 0 : 1;
      if (!possible) continue;
      rows[row][factor] = level;
      for (const Cell cell : rules.forced()) {
        for (std::uint32_t other = 0; other < problem.levels[cell.column]; ++other) {
          if (rows[row][cell.column] != kUnset) break;
          EXPECT_EQ(task.rules.can_set(rows[row], cell.column, other), other == cell.value);
        }
      }
    }
  }
  return refused;
}

TEST(RowRules, AgreeWithTheSolverOnSmallModelsWithNegativeValues) {
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 60; ++round) {
    refused += expect_the_solvers_answers(random_puzzle(random).model, random, 40);
  }
  EXPECT_GT(refused, 30);
}

TEST(RowRules, AgreeWithTheSolverWherePropagationIsNotEnough) {
  Random random(2);
  int refused = 0;
  for (int round = 0; round < 10; ++round) {
    // Random clauses of three, of which the first literal keeps the row of all true valid.
    std::string text = "p cnf 30 120\n";
    const auto literal = [&] { return std::to_string(1 + random.below(30)); };
    for (int clause = 0; clause < 120; ++clause) {
      text += literal();
      for (int at = 0; at < 2; ++at)
        text.append(random.below(4) == 0 ? " " : " -").append(literal());
      text += " 0\n";
    }
    refused += expect_the_solvers_answers(parse_model(text), random, 200);
  }
  EXPECT_GT(refused, 100);
}

TEST(Medici, TakesTheParametersInTheOrderAskedFor) {
  // The first two that it takes fill the leading rows, one combination each.
  const Model model = parse_model("3 4 2 5 6 2");
  for (const auto& [order, first, second] : {std::tuple{ParameterOrder::kLargest, 4, 3},
                                             {ParameterOrder::kSmallest, 2, 5},
                                             {ParameterOrder::kDeclared, 0, 1}}) {
    const Rows rows = generate(model, {.method = Method::kMedici, .parameter_order = order}).rows;
    const std::size_t count = rows.value_counts[first] * rows.value_counts[second];
    std::vector<bool> seen(count);
    for (std::size_t at = 0; at < count; ++at) {
      seen[rows[at][first] * rows.value_counts[second] + rows[at][second]] = true;
    }
    EXPECT_THAT(seen, ::testing::Each(true)) << first;
  }
}

TEST(Require, PacksManyLinesAsPlainFirstFitDoes) {
  const Model model = parse_model("2 200 70 5^5");
  Random random(3);
  Suite wanted{.rows = {model.value_counts()}};
  // Equally full, so they are taken in order. All set the first column.
  for (int line = 0; line < 1500; ++line) {
    const std::span<Value> row = add_row(wanted.rows);
    std::vector<Column> columns = {1, 2, 3, 4, 5, 6, 7};
    random.shuffle(std::span(columns));
    for (const Column column : {Column{0}, columns[0], columns[1], columns[2], columns[3]}) {
      row[column] = static_cast<Value>(random.below(wanted.rows.value_counts[column]));
    }
  }
  Rows packed{model.value_counts()};
  for (std::size_t line = 0; line < wanted.rows.size(); ++line) {
    const auto agree = [](Value a, Value b) { return a == kUnset || b == kUnset || a == b; };
    std::size_t at = 0;
    while (at < packed.size() && !std::ranges::equal(packed[at], wanted.rows[line], agree)) ++at;
    const std::span<Value> row = at < packed.size() ? packed[at] : add_row(packed);
    std::ranges::transform(row, wanted.rows[line], row.begin(), std::ranges::min);
  }
  ASSERT_GT(packed.size(), 400U);
  const Rows rows = generate_plainly(model, {.strength = 1, .require = wanted}).rows;
  ASSERT_GE(rows.size(), packed.size());
  for (std::size_t at = 0; at < packed.size(); ++at) ASSERT_TRUE(holds(rows[at], packed[at])) << at;
}

TEST(Generate, ChecksWhatItIsHanded) {
  const Model model = parse_model("2^3");
  EXPECT_THROW(generate({.parameters = {{"a", {}}}}, {}), InputError);
  EXPECT_THROW(generate(model, {.strength = 2, .every_row = true}), InputError);
  EXPECT_THROW(generate(model, {.require = {.rows = {{2, 2, 2}, {0, 1, 2}}}}), InputError);
  EXPECT_THROW(format_generated(model, {{2, 2, 2}, {0, 1, 2}}), InputError);
  EXPECT_THROW(format_generated(model, {{2, 2}, {0, 1}}), InputError);
  const SeedTable other = bind_seed_table(parse_model("2^2"), parse_table("p1,p2\n0,1\n", "t"));
  EXPECT_THROW(format_generated(model, generate(model, {}).rows, OutputFormat::kCsv, &other),
               InputError);
  try {
    generate(model, {.rows = 0});
    ADD_FAILURE();
  } catch (const InputError& error) {
    EXPECT_THAT(error.options(), ::testing::ElementsAre(OptionName{"rows"}));
  }
}

}  // namespace
}  // namespace tway::testing
