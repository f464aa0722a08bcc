#include <gmock/gmock.h>

#include <bit>

#include "base/files.hpp"
#include "model/solver.hpp"
#include "model/solver/propagator.hpp"
#include "reading.hpp"
#include "support/shared_data.hpp"

namespace tway::testing {
namespace {

using ::testing::HasSubstr;

/// The model allows just the selections that `allows` does. Bit i is child i of the root.
void expect_selections(const std::string& text, unsigned children,
                       const std::function<bool(unsigned)>& allows) {
  const Model model = parsed(text);
  ASSERT_EQ(model.parameters.size(), children + 1) << text;
  model::Solver solver(model);
  for (unsigned bits = 0; bits < 2U << children; ++bits) {
    std::vector<Value> row;
    for (unsigned at = 0; at <= children; ++at) row.push_back(bits >> at & 1U);
    EXPECT_EQ(solver.can_complete(row), (bits & 1U) != 0 && allows(bits >> 1)) << text << bits;
  }
}

std::string with_constraint(const std::string& constraint) {
  return "features\n R\n  optional\n   a {w 2}\n   \"b b\" {abstract, w 3.5, tags ['x', 'y']}\n"
         "   c {w -1}\nconstraints\n " +
         constraint;
}

TEST(FeatureModels, CaseHasItsCountsInBothFormats) {
  const std::string uvl = files::read_text(case_path("feature-model/model.uvl"));
  const std::string xml = files::read_text(case_path("feature-model/model.xml"));
  EXPECT_EQ(parsed(uvl).parameters.size(), 8U);
  EXPECT_EQ(total(parsed(uvl), 2), 77U);
  EXPECT_EQ(rows_of(uvl).size(), 9U);
  EXPECT_EQ(rows_of(xml), rows_of(uvl));
  EXPECT_THAT(notes_of(uvl), ::testing::IsEmpty());
  EXPECT_EQ(rows_of(xml.substr(xml.find("<featureModel"))), rows_of(uvl));
  std::string resaved = "\xEF\xBB\xBF/* a\nbike */ namespace Shop\ninclude\n  Boolean.*\n\n";
  for (const char letter : uvl) {
    resaved += letter == '\t' ? "  " : letter == '\n' ? " // note\r\n\r\n" : std::string(1, letter);
  }
  EXPECT_EQ(rows_of(resaved), rows_of(uvl));
}

TEST(FeatureModels, GroupsHoldTheirBounds) {
  const auto expect_group = [](const std::string& group, int least, int most) {
    expect_selections(
        "features\n R\n  " + group + "\n   a\n   b\n   c\n   d\n   e\n", 5,
        [=](unsigned bits) { return std::popcount(bits) >= least && std::popcount(bits) <= most; });
  };
  for (int least = 0; least <= 5; ++least) {
    for (int most = least; most <= 6; ++most) {
      expect_group("[" + std::to_string(least) + ".." + std::to_string(most) + "]", least, most);
    }
  }
  expect_group("[2]", 2, 2);
  expect_group("[2..*]", 2, 5);
  expect_group("or", 1, 5);
  expect_group("alternative", 1, 1);
  expect_group("mandatory", 5, 5);
  expect_group("optional", 0, 5);
}

TEST(FeatureModels, PropagationAloneEnforcesAGroupsBounds) {
  std::string text = "features\n R\n  [2..3]\n";
  for (int at = 0; at < 20; ++at) text.append("   f").append(std::to_string(at)).append("\n");
  const Model model = parsed(text);
  model::Encoder encoder(*model.constraints);
  for (const model::Rule& rule : model.constraints->rules) encoder.require(rule.condition);
  const auto selected = [&](Column column) { return encoder.segment_literals(column)[1]; };

  model::Propagator propagator(encoder.clauses);
  for (const Column column : {4, 11, 17}) ASSERT_TRUE(propagator.assume(selected(column)));
  for (const Column column : {1, 8, 20}) EXPECT_TRUE(propagator.is_false(selected(column)));
  propagator.backtrack(0);
  for (Column column = 2; column < 20; ++column) {
    ASSERT_TRUE(propagator.assume(model::negate(selected(column))));
  }
  EXPECT_TRUE(propagator.is_true(selected(1)) && propagator.is_true(selected(20)));
}

TEST(FeatureModels, ReadingEndsAtAStop) {
  std::stop_source source;
  source.request_stop();
  for (const char* text : {"features\n R", "p cnf 2 0",
                           "<featureModel><struct><feature name='R'/></struct></featureModel>"}) {
    EXPECT_THROW(parse_model(text, "m", {}, {.stop = source.get_token()}), Interrupted);
  }
}

TEST(FeatureModels, QuestionsAboutAWideOneEndAtAStop) {
  std::string text = "features\n R\n  optional\n";
  for (int at = 0; at < 1000; ++at) text.append("   f").append(std::to_string(at)).append("\n");
  const Model model = parsed(text);
  std::stop_source source;
  model::Solver solver(model, source.get_token());
  const std::vector<Value> row(model.parameters.size(), kUnset);
  EXPECT_TRUE(solver.can_set(row, 1, 1));
  source.request_stop();
  EXPECT_THROW(solver.can_set(row, 1, 1), Interrupted);
}

TEST(Uvl, ConstraintsBindAsItsGrammarSays) {
  const auto expect = [](const std::string& constraint, bool (*allows)(bool, bool, bool)) {
    expect_selections(with_constraint(constraint), 3, [&](unsigned bits) {
      return allows((bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0);
    });
  };
  expect(R"(!a & "b b" | c)", [](bool a, bool b, bool c) { return (!a && b) || c; });
  expect(R"(a <=> "b b" => c)", [](bool a, bool b, bool c) { return a == (!b || c); });
  expect(R"(a => "b b" => c)", [](bool a, bool b, bool c) { return (a && !b) || c; });
  expect("a\n (c |\n \"b b\")", [](bool a, bool b, bool c) { return a && (b || c); });
  expect("a\n -c.w > 0", [](bool a, bool /*b*/, bool c) { return a && c; });
  expect("sum(w) < 4.5", [](bool a, bool b, bool /*c*/) { return !(a && b); });
  expect("sum(w, a) + sum(c, w) == 2", [](bool a, bool /*b*/, bool c) { return a && !c; });
  expect("avg(w) == 0.5", [](bool a, bool b, bool c) { return a && !b && c; });
  expect("a.w + 2 * c.w == 0", [](bool a, bool /*b*/, bool c) { return a == c; });
  expect_selections(
      "features\n R {constraints [a | b, !b], constraint !c}\n  optional\n   a\n   b\n   c", 3,
      [](unsigned bits) { return bits == 1; });
}

TEST(Uvl, NamesWhatItCannotRead) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {with_constraint("a => d"), "m:8: unknown parameter \"d\""},
           {with_constraint("a c"), "m:8: expected an operator or the end"},
           {with_constraint("a > 3"), "m:8: this constraint needs the value of a feature"},
           {with_constraint("a.x > 3"), "has no attribute \"x\""},
           {"features\n R\n  or\n     a\n    b", "m:5: this line is indented unlike"},
           {"features\n R\n  a", "m:3: expected mandatory"},
           {"features\n R\n  or\n  a", "m:3: this group has no features"},
           {"features\n R\n S", "m:3: expected `constraints`"},
           {"features\n Left wing", "needs double quotes"},
           {"features\n R\n  or\n   R", "already defined on line 2"},
           {"features\n R cardinality [1..3]", "several copies"},
           {"features\n R {a 1", "closes the attributes"},
           {"imports\n sub\nfeatures\n R", "m:2: imports are not followed"},
       }) {
    EXPECT_THAT(error_of(text), HasSubstr(cause)) << text;
  }
  EXPECT_EQ(rows_of(with_constraint("a == 'x'\n len(a) > 1\n !c"), {.lenient = true}).size(), 4U);
  EXPECT_THAT(error_of<ResourceError>(with_constraint(repeated("!", 600) + "a")),
              HasSubstr("500 levels"));
}

TEST(FeatureIde, ReadsEveryFormula) {
  const auto model = [](const std::string& rule) {
    return "<extendedFeatureModel><properties/><struct><and name='R'><description>x</description>"
           "<feature name='a'><graphics/></feature><feature name='b' mandatory='false'/>"
           "<alt name='c'/></and></struct>\n<constraints><rule><description/>" +
           rule + "</rule></constraints></extendedFeatureModel>";
  };
  const std::string all = "<var>a</var><var> b </var><var>c</var>";
  expect_selections(model("<atmost1>" + all + "</atmost1>"), 3,
                    [](unsigned bits) { return std::popcount(bits) <= 1; });
  expect_selections(model("<disj>" + all + "</disj>"), 3, [](unsigned bits) { return bits != 0; });
  expect_selections(model("<eq><var>a</var><not><var>b</var></not></eq>"), 3,
                    [](unsigned bits) { return std::popcount(bits & 3U) == 1; });
  EXPECT_THAT(error_of(model("<imp>" + all + "</imp>")), HasSubstr("m:2: <imp> needs 2 operands"));
  EXPECT_THAT(error_of(model("<dsij>" + all + "</dsij>")), HasSubstr("did you mean \"disj\""));
  EXPECT_THAT(error_of(model("<var>d</var>")), HasSubstr("unknown parameter"));
  EXPECT_THAT(error_of("<featureModel><struct/></featureModel>"), HasSubstr("one root feature"));
  EXPECT_THAT(error_of<ResourceError>(
                  model(repeated("<not>", 600) + "<var>a</var>" + repeated("</not>", 600))),
              HasSubstr("500 levels"));
}

}  // namespace
}  // namespace tway::testing
