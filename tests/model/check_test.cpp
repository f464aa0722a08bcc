#include "model/check.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "reading.hpp"

namespace tway::testing {
namespace {

using ::testing::HasSubstr;

std::string fault_after(const std::function<void(Model&)>& change) {
  Model model = parsed("A: 1, 2\nB: x, y, z\nC: p, q\nIF [A] = 1 THEN [B] = \"x\";");
  change(model);
  try {
    model::check_model(model);
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

TEST(CheckModel, NamesWhatIsWrongWithAModelFilledByHand) {
  EXPECT_EQ(fault_after([](Model& m) { m.groups = {{{0, 2}, 2}}; }), "(accepted)");
  EXPECT_THAT(fault_after([](Model& m) { m = {}; }), HasSubstr("no parameter"));
  EXPECT_THAT(fault_after([](Model& m) { m.parameters[2].values = {}; }), HasSubstr("no values"));
  EXPECT_THAT(fault_after([](Model& m) { m.groups = {{{0, 3}}}; }), HasSubstr("has column 3"));
  EXPECT_THAT(fault_after([](Model& m) { m.groups = {{{1, 1}}}; }), HasSubstr("each once"));
  EXPECT_THAT(fault_after([](Model& m) { m.submodels = {{{0, 1}, 0}}; }), HasSubstr("strength 0"));
  EXPECT_THAT(fault_after([](Model& m) { m.test_set.cells = {0, 1}; }), HasSubstr("whole rows"));
  EXPECT_THAT(fault_after([](Model& m) { m.test_set.cells = {0, 3, 0}; }), HasSubstr("value 3"));
  EXPECT_THAT(fault_after([](Model& m) { m.parameters[1].values.pop_back(); }),
              HasSubstr("were changed"));
  EXPECT_THAT(fault_after([](Model& m) { m.parameters[1].values[2].negative = true; }),
              HasSubstr("were changed"));
}

TEST(RequireOnly, LeavesTheCombinationsOfTheNamedParameters) {
  const Model model =
      require_only(parsed("A: 1, 2\nB: x, y, z\nC: p, q\n{A, B, C} @ 3\n"
                          "IF [A] = 1 THEN [C] = \"p\";\nIF [C] = \"p\" THEN [B] <> \"z\";"),
                   std::vector<std::string>{"b", "A"});
  const engine::Space space = model::required_space(model, 2);
  ASSERT_EQ(space.layers.size(), 2);
  EXPECT_EQ(model::count_valid(model, space.layers[1]), 5);
  EXPECT_THROW(require_only(model, std::vector<std::string>{"D"}), InputError);
}

TEST(RequireOnly, KeepsASuitesNamedColumns) {
  const Suite suite = keep_parameters(
      {{{"A", {"1", "2"}}, {"B", {"x"}}, {"C", {"p", "q"}}}, {{2, 1, 2}, {0, 0, 1, 1, 0, kUnset}}},
      std::vector<std::string>{"C", "A"});
  EXPECT_EQ(suite.parameters[1].name, "C");
  EXPECT_EQ(suite.rows, (Rows{{2, 2}, {0, 1, 1, kUnset}}));
}

}  // namespace
}  // namespace tway::testing
