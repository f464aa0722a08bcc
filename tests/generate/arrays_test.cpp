#include "generate/arrays/arrays.hpp"

#include <gmock/gmock.h>

#include <string>

#include "generate/arrays/algebra/constructions.hpp"
#include "generate/arrays/families/completion.hpp"
#include "generate/arrays/families/hashed.hpp"
#include "generate/arrays/orbits/developed.hpp"
#include "generate/brute_force.hpp"
#include "generate/plain_cover.hpp"
#include "support/program.hpp"
#include "tway/generate.hpp"
#include "tway/model.hpp"

namespace tway::testing {
namespace {

using generating::BestArray;
using generating::Budget;
using generating::Shape;

std::string name_of_shape(const Shape& shape) {
  return std::to_string(shape.levels) + "^" + std::to_string(shape.width) + " at strength " +
         std::to_string(shape.strength);
}

/// The array that `offer` finds, which must be whole.
template <class Offer>
Rows array_from(const Shape& shape, std::uint64_t below, std::uint64_t work, const Offer& offer) {
  const Context context;
  Budget budget(context, work);
  BestArray best(shape, below);
  offer(best, budget);
  EXPECT_EQ(count_missing(best.rows(), shape.strength), 0U) << name_of_shape(shape);
  return best.rows();
}

TEST(PlainCover, CountsWhatIsMissing) {
  const Rows rows{{2, 2, 3}, {0, 0, 0, 1, 1, kUnset, 0, 0, 2}};
  EXPECT_EQ(count_missing(rows, 1), 1U);
  EXPECT_EQ(count_missing(rows, 2), 2U + 4U + 4U);
}

TEST(Constructions, GiveThePublishedSizesForTwoLevels) {
  const auto size = [](const Shape& shape, const auto& offer) {
    return array_from(shape, 200, 50'000'000, offer).size();
  };
  EXPECT_EQ(size({3, 11, 2}, generating::offer_cyclotomic), 12U);
  EXPECT_EQ(size({4, 12, 2}, generating::offer_cyclotomic), 24U);
  EXPECT_EQ(size({4, 13, 2}, generating::offer_nordstrom_robinson), 32U);
  EXPECT_EQ(size({5, 14, 2}, generating::offer_nordstrom_robinson), 64U);
  for (const auto& [width, rows] : {std::pair{3U, 4U}, {10U, 6U}, {11U, 7U}, {35U, 8U}}) {
    EXPECT_EQ(generating::two_level_pairs(width).size(), rows);
    EXPECT_EQ(count_missing(generating::two_level_pairs(width), 2), 0U);
  }
}

TEST(Constructions, CoverStrengthThreeOnTwoPlanes) {
  for (const auto& [order, width] :
       {std::pair{2U, 7U}, {3U, 13U}, {4U, 21U}, {5U, 16U}, {9U, 8U}}) {
    const generating::VectorSpace space(order, 3);
    const generating::HashFamily family = generating::two_planes(space, width);
    const Rows rows = expand(space, family);
    EXPECT_EQ(rows.size(), count_rows(space, family));
    EXPECT_LT(rows.size(), 2 * order * order * order);
    EXPECT_EQ(count_missing(rows, 3), 0U) << order;
  }
}

TEST(Constructions, MultiplyTheColumnsOfAnyArray) {
  const auto any_array = [](const std::string& shape, int strength) {
    return generate_plainly(parse_model(shape), {.strength = strength}).rows;
  };
  for (const std::string shape : {"2^7", "3^5", "6^4"}) {
    EXPECT_EQ(
        count_missing(generating::double_columns(any_array(shape, 3), any_array(shape, 2)), 3), 0U);
  }
  const auto raised = [&](const std::string& shape, const Shape& wide, std::uint32_t exponent) {
    const Rows array = any_array(shape, static_cast<int>(wide.strength));
    return count_missing(generating::raise_columns(array, wide, exponent), wide.strength);
  };
  EXPECT_EQ(raised("2^5", {3, 25, 2}, 2), 0U);
  EXPECT_EQ(raised("2^4", {3, 30, 2}, 3), 0U);
  EXPECT_EQ(raised("3^3", {3, 9, 3}, 2), 0U);
  EXPECT_EQ(raised("2^4", {4, 16, 2}, 2), 0U);
}

TEST(HashFamilies, KnowTheirGapsAndAreCompleted) {
  Random random(1);
  const Context context;
  base::Team team;
  for (const Shape shape : {Shape{2, 70, 3}, {3, 16, 3}, {3, 14, 4}, {4, 11, 3}, {5, 9, 2}}) {
    for (const std::uint32_t frozen : {0U, 1U}) {
      SCOPED_TRACE(name_of_shape(shape));
      const generating::VectorSpace space(shape.levels, shape.strength);
      const generating::Faces faces(shape);
      Budget budget(context, 300'000);
      generating::FamilySearch search(
          space, faces, {random_block(space, shape.width, frozen, random)}, random.next(), budget);
      ASSERT_FALSE(search.run(budget, team));
      std::uint64_t lacking = 0;
      for (const auto gap : search.best_gaps()) {
        const std::vector<bool> held = covered_tuples(space, search.best(), search.columns_of(gap));
        EXPECT_THAT(held, ::testing::Contains(false));
        lacking += std::count(held.begin(), held.end(), false);
      }
      EXPECT_EQ(lacking, count_missing(expand(space, search.best()), shape.strength));
      array_from(shape, 5 * shape.tuples(), 3'000'000, [&](BestArray& best, Budget& part) {
        if (shape.strength > 2) {
          EXPECT_TRUE(offer_completed(space, search, best, part, random));
        } else {
          offer_hashed(best, part, random);
        }
      });
    }
  }
}

TEST(SmallArrays, AreWholeForRandomShapes) {
  Random random(2);
  for (int round = 0; round < 12; ++round) {
    Shape shape{.strength = 2 + static_cast<std::uint32_t>(round % 3)};
    shape.levels = 2 + random.below(shape.strength == 4 ? 3 : 6);
    shape.width = shape.strength + 1 + random.below(shape.strength == 2 ? 80 : 8);
    for (const auto offer :
         {generating::offer_hashed, generating::offer_developed, generating::offer_all}) {
      array_from(shape, 10 * shape.tuples(), 12'000'000,
                 [&](BestArray& best, Budget& budget) { offer(best, budget, random); });
    }
  }
}

TEST(Smallest, NeedsFewerRowsThanIpog) {
  for (const std::string text :
       {"4^12", "5^10 2^4", "2^14",
        "a: 1,2,3,4\nb: 1,2,3,4\nc: 1,2,3,4\nd: 1,2,3,4\ne: 1,2,3,4\nf: 1,2,3,4\ng: 1,2,3,4\n"
        "h: 1,2,3,4\ni: 1,2,3,4\nj: 1,2,3,4\nIF [a] = 1 THEN [b] <> 2;\n"}) {
    const Model model = parse_model(text);
    const Generated plain = generate_plainly(model, {.strength = 4});
    const Generated small =
        generate(model, {.strength = 4, .method = Method::kSmallest, .effort = 1});
    EXPECT_LT(small.rows.size() * 10, plain.rows.size() * 9) << text;
    EXPECT_EQ(count_missing(small.rows, 4), count_missing(plain.rows, 4)) << text;
  }
}

TEST(Smallest, GivesTheSameRowsOnAnyThreads) {
  // Large enough for threads to share the scoring, and with several groups to try.
  for (const auto& [shape, method] :
       {std::pair{"3^24", Method::kCphf}, {"2^15", Method::kSmallest}}) {
    const Model model = parse_model(shape);
    const GenerateOptions options{.strength = 4, .method = method, .effort = 1};
    EXPECT_EQ(generate(model, options, {.threads = 1}).rows,
              generate(model, options, {.threads = 3}).rows);
  }
}

TEST(Smallest, KeepsTheBestWholeSuiteWhenStopped) {
  const Model model = parse_model("3^16");
  std::stop_source stop;
  const Context context{.stop = stop.get_token(), .on_progress = [&](const Progress& now) {
                          if (now.done > 30'000'000) stop.request_stop();
                        }};
  const Generated made = generate(model, {.strength = 4, .method = Method::kCphf}, context);
  EXPECT_TRUE(made.interrupted);
  EXPECT_EQ(count_missing(made.rows, 4), 0U);
  EXPECT_LT(made.rows.size(), generate_plainly(model, {.strength = 4}).rows.size());
}

TEST(Smallest, LeavesIpogOutWhereThatWouldBeSlow) {
  bool grew = false;
  const Context context{
      .on_progress = [&](const Progress& now) { grew |= now.task == "Adding parameters"; }};
  const Generated made = generate(
      parse_model("7^12"), {.strength = 5, .method = Method::kSmallest, .effort = 1}, context);
  EXPECT_FALSE(grew);
  EXPECT_EQ(made.covered, made.required);
  EXPECT_LE(made.rows.size(), 3U * 7 * 7 * 7 * 7 * 7);
}

TEST(HashFamilies, SaySoWhenNoneHelps) {
  EXPECT_THAT(
      run_program({"generate", "9 2^5", "--method", "cphf", "--effort", "1", "-t", "3"}).err,
      ::testing::HasSubstr("no hash family"));
}

}  // namespace
}  // namespace tway::testing
