#include <fmt/format.h>

#include "reading.hpp"
#include "support/program.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

TEST(Acts, ReadsEverySectionInAnyOrder) {
  const Model model = parsed(
      "-- a title\n[system]\nName: x\n"
      "[Test Set]\nc, A\n-1, *\n2, --fast\n"
      "[Parameter] -- three\nA (enum) : --fast, a--b, x y -- flags\nB (Boolean): TRUE, FALSE\n"
      "C : -1, 2\n"
      "[Relation]\nR1 : (C, A, 2)\n"
      "[Constraints]\nC1: A = \"x y\" => !B -- why\n");
  EXPECT_THAT(model.suite_parameters()[0].values, ElementsAre("--fast", "a--b", "x y"));
  EXPECT_THAT(model.groups.at(0).columns, ElementsAre(0, 2));
  EXPECT_THAT(model.test_set.cells, ElementsAre(kUnset, kUnset, 0, 0, kUnset, 1));
  EXPECT_THAT(model.test_set_lines, ElementsAre(6, 7));
  EXPECT_EQ(total(model, 3), 10U);
}

TEST(Acts, ATestSetNeedsNoHeader) {
  const std::string parameters = "[Parameter]\na (int): 1, 2\nb (enum): x, y\n[Test Set]\n";
  EXPECT_THAT(parsed(parameters + "2, y").test_set.cells, ElementsAre(1, 1));
  EXPECT_THAT(error_of(parameters + "2"), StartsWith("m:5: this row of the test set has 1 cell"));
  EXPECT_THAT(error_of(parameters + "2, z"), StartsWith("m:5: \"b\" has no value \"z\""));
}

TEST(Acts, QuotesKeepAValueWholeAndATitleIsPassedOver) {
  const std::string text =
      "Shop tests\n[System]\nName: a, b\n[Parameter]\na (enum): \"Paris, TX\", Rome\n"
      "b (enum): x, y\n[Test Set]\n\"Paris, TX\", y";
  EXPECT_THAT(parsed(text).suite_parameters()[0].values, ElementsAre("Paris, TX", "Rome"));
  EXPECT_THAT(parsed(text).test_set.cells, ElementsAre(0, 1));
  EXPECT_THAT(notes_of(text), IsEmpty());
}

TEST(Acts, AnExactSpellingGoesFirst) {
  const std::string text = "[Parameter]\nOr (enum): a, A, b\nor (int): 1\n[Constraint]\n";
  EXPECT_THAT(rows_of(text + "Or = A"), ElementsAre("A 1"));
  EXPECT_THAT(rows_of(text + "Or = \"B\" && or = \"1\""), ElementsAre("b 1"));
}

TEST(Acts, DivisionDropsTheFractionAndFailsOnZero) {
  const std::string text = "[Parameter]\na (int): -7, 7\nb (int): 0, 2\n[Constraint]\n";
  EXPECT_THAT(rows_of(text + "a / b = -3 && a % b = -1"), ElementsAre("-7 2"));
  EXPECT_THAT(rows_of(text + "a / b != 3"), ElementsAre("-7 2"));
  EXPECT_THAT(rows_of(text + "a--7 = 0 && b = 0"), ElementsAre("-7 0"));
}

TEST(Acts, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"[Constrant]", "m:4: unknown section \"[Constrant]\"; did you mean \"[Constraint]\"?"},
      {"c (int): 1 2", "m:4: \"1 2\" is not a number"},
      {"c (enum): a; b", "m:4: \"a; b\" is one value"},
      {"c (int): 500, 1,000", "m:4: \"1,000\" may be one value or two"},
      {"[System]\nname = \"a\" => size = 1", "m:5: \"name = \"a\" => size = 1\" stands outside"},
      {"[System]\nc (enum) : a, b", "stands outside [Parameter]"},
      {"[Constraint]\nsize != 3", "m:5: \"size\" has no value \"3\""},
      {"on (enum): off, x\n[Constraint]\nmode = on", "m:6: \"on\" is both a parameter and a value"},
      {"c (boolean): yes, no", "true or false, not \"yes\""},
      {"c (float): 1", "unknown type"},
      {"c (enum): x,", "a value is empty"},
      {"size = 1", "m:4: expected a parameter"},
      {"[Relation]\nR: (size, mode)", "m:5: a strength is a whole number"},
      {"[Relation]\nR: (size, mod, 2)", "did you mean \"mode\"?"},
      {"[Constraint]\nsize = 1 => mode = \"of\"", "m:5: \"mode\" has no value \"of\"; did you"},
      {"[Constraint]\nsise > 1", "unknown parameter \"sise\"; did you mean \"size\"?"},
      {"[Constraint]\nsize > sise", "unknown parameter \"sise\""},
      {"[Constraint]\nmod = \"on\"", "unknown parameter \"mod\""},
      {"[Constraint]\n!mode = \"on\"", "put it in parentheses"},
      {"[Constraint]\nmode > \"on\"", "name the values that are meant"},
      {"[Constraint]\nsize = 1 => size = 2 => size = 1", "two readings"},
      {"[Constraint]\n(size = 1", "m:5: expected an operator or )"},
  };
  for (const auto& [rest, message] : faults) {
    EXPECT_THAT(error_of("[Parameter]\nsize (int): 1, 2\nmode (enum): on, off\n" + rest),
                HasSubstr(message));
  }
}

std::string xml_system(std::string_view rest) {
  return fmt::format(R"(<?xml version="1.0"?>
<System name="s"><Parameters>
  <Parameter name="a" type="0"><values><value> 1 </value><value>2</value></values>
    <invalidValues><invalidValue>-1</invalidValue></invalidValues></Parameter>
  <Parameter name="b" type="1"><values><value>x&amp;y</value><value>z</value></values></Parameter>
</Parameters>
{}</System>)",
                     rest);
}

TEST(ActsXml, ReadsRelationsRulesAndInvalidValues) {
  const std::string text = xml_system(R"(<Relations><Relation Strength="1" Default="true"/>
    <Relation Strength="2" Default="false"><Parameter name="b"/><Parameter name="a"/></Relation>
    </Relations><Constraints><Constraint text="a &lt; 2 =&gt; b = &quot;z&quot;"/></Constraints>)");
  const Model model = parsed(text);
  EXPECT_EQ(model.strength, 1);
  EXPECT_THAT(model.groups.at(0).columns, ElementsAre(0, 1));
  EXPECT_TRUE(model.parameters[0].values[2].negative);
  EXPECT_THAT(rows_of(text), ElementsAre("1 z", "2 x&y", "2 z", "-1 z"));
}

TEST(ActsXml, ExtendsATestSetUnlessItIsSavedOutput) {
  const std::string rows =
      "<Testset><Testcase><Value>1</Value><Value>z</Value><Value>*</Value></Testcase></Testset>"
      "<Header><Value/><Value>B</Value><Value>A</Value></Header>";
  EXPECT_THAT(parsed(xml_system(rows)).test_set.cells, ElementsAre(kUnset, 1));
  EXPECT_THAT(parsed(xml_system(rows + "<Stat-Data/>")).test_set.cells, IsEmpty());
}

TEST(ActsXml, ErrorsNameTheLine) {
  EXPECT_THAT(error_of(xml_system("\n<Relations>")), StartsWith("m:8: faulty XML"));
  EXPECT_THAT(error_of(xml_system("<Constraints>\n<Constraint text='c = 1'/></Constraints>")),
              StartsWith("m:8: unknown parameter \"c\""));
  EXPECT_THAT(error_of(xml_system("<constraints/>")), HasSubstr("did you mean \"Constraints\"?"));
  EXPECT_THAT(error_of("<?xml version=\"1.0\"?>\n<html/>"), StartsWith("m: this looks like HTML"));
}

TEST(Ctwedge, ReadsEveryKindOfParameter) {
  const Model model = parsed(
      "/* a\ntitle */ Model m // name\nParameters:\n"
      "a: Boolean; b : { -1 0 1 }\nc: {x, \"y z\", c++, 2.5}\nd: [-2 .. 9] step 4\nstep: "
      "[1..2];\n");
  const auto parameters = model.suite_parameters();
  ASSERT_EQ(parameters.size(), 5U);
  EXPECT_THAT(parameters[0].values, ElementsAre("true", "false"));
  EXPECT_THAT(parameters[1].values, ElementsAre("-1", "0", "1"));
  EXPECT_THAT(parameters[2].values, ElementsAre("x", "y z", "c++", "2.5"));
  EXPECT_THAT(parameters[3].values, ElementsAre("-2", "2", "6"));
  EXPECT_THAT(parameters[4].values, ElementsAre("1", "2"));
}

TEST(Ctwedge, ReadsRulesOverSeveralLines) {
  const std::string text = "Model m\nParameters:\na: Boolean\nb: {a, -1}\nConstraints:\n";
  EXPECT_THAT(rows_of(text + "# NOT a\n AND b == -1 #"), ElementsAre("false -1"));
  EXPECT_THAT(rows_of(text + "# (b = -1) != a # # a = TRUE #"), ElementsAre("true a"));
  EXPECT_THAT(rows_of(text + "# b = a & a #"), ElementsAre("true a"));
  EXPECT_THAT(error_of(text + "# a => a => b = -1 #"), HasSubstr("two readings"));
  EXPECT_THAT(rows_of(text + "# a => a => b = -1 #", {.lenient = true}),
              ElementsAre("true -1", "false -1"));
  EXPECT_THAT(error_of(text + "# a\n\n b #"), StartsWith("m:6: expected an operator or the #"));
  EXPECT_THAT(error_of("Model m\nParameters:\na: {x\nb: Boolean"), HasSubstr("the { on line 3"));
  EXPECT_THAT(error_of("Model m\nParameters:\na: {Windows 10, Linux}"), StartsWith("m:3: a space"));
  EXPECT_THAT(error_of("Model m\nParameters:\na: [3 .. 1]"),
              StartsWith("m:3: a range runs upwards"));
}

TEST(Dimacs, NamesVariablesAndJoinsLines) {
  const std::string text = "c a title\nc 1 Root bool\nc 3$ Helper\np cnf 3 2\n1\n-2 0 2\t0\n%\n0\n";
  const auto parameters = parsed(text).suite_parameters();
  EXPECT_EQ(parameters.at(0).name, "Root");
  EXPECT_EQ(parameters.at(1).name, "p2");
  EXPECT_EQ(parameters.at(2).name, "Helper");
  EXPECT_THAT(rows_of(text), ElementsAre("1 1 0", "1 1 1"));
}

TEST(Dimacs, ErrorsNameTheLineAndTheCause) {
  EXPECT_THAT(error_of("p cnf 2 1\n1 3 0"), StartsWith("m:2: there is no variable 3"));
  EXPECT_THAT(error_of("p cnf 2 1\n1 x 0"), StartsWith("m:2: \"x\" is not a number"));
  EXPECT_THAT(error_of("p cnf 2 2\n1 2 0"), StartsWith("m:1: this line announces 2 clauses"));
  EXPECT_THAT(error_of("p cnf 2 2\n1 0\n0"), HasSubstr("line 3 can never hold"));
  EXPECT_THAT(rows_of("p cnf 1 2\n-1", {.lenient = true}), ElementsAre("0"));
}

TEST(Shape, IsReadFromItsName) {
  const Model model = read_model("2^3 3^2  5");
  EXPECT_THAT(model.value_counts(), ElementsAre(2, 2, 2, 3, 3, 5));
  EXPECT_EQ(model.parameters[5].name, "p6");
  EXPECT_THAT(model.suite_parameters()[3].values, ElementsAre("0", "1", "2"));
  for (const char* faulty : {"2^", "2^0", "0", "2^3^4", "no-such-file"}) {
    EXPECT_THROW(read_model(faulty), InputError) << faulty;
  }
  EXPECT_THROW(parse_model_format("csv"), InputError);
}

TEST(ModelFile, IsDecodedAsAsked) {
  const Workspace folder;
  folder.write("m.pict", "Caf\xE9: a, b\n");
  EXPECT_EQ(read_model(folder.path("m.pict"), {.encoding = "windows-1252"}).parameters.at(0).name,
            "Café");
  EXPECT_THAT([&] { read_model(folder.path("m.pict")); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("--model-encoding windows-1252")));
}

std::string refusal_of(std::string_view text) { return error_of<ResourceError>(text); }

TEST(Limits, NestingIsRefused) {
  for (const std::string& rule :
       {repeated("(", 100'000) + "[A] = 1", repeated("NOT ", 100'000) + "[A] = 1",
        "[A] = " + repeated("-", 100'000) + "1", "[A]" + repeated(" + 1", 100'000) + " = 1"}) {
    EXPECT_EQ(refusal_of("A: 1, 2\n" + rule + ";"), "m:2: a rule may nest at most 500 levels");
  }
  EXPECT_THAT(rows_of("A: 1, 2\n" + repeated("(", 490) + "[A] = 1" + repeated(")", 490) + ";"),
              ElementsAre("1"));
  EXPECT_THAT(rows_of("A: 1, 2\n[A] = 1" + repeated(" OR [A] = 1", 5000) + ";"), ElementsAre("1"));
}

TEST(Limits, AShapeIsCountedAcrossItsGroups) {
  EXPECT_THAT(refusal_of("2^15000 3^5001"), HasSubstr("20,000 parameters"));
  EXPECT_THAT(refusal_of("2^18446744073709551615"), HasSubstr("20,000 parameters"));
  EXPECT_THAT(refusal_of("1000^600 2000^300"), HasSubstr("values in all"));
  EXPECT_THAT(refusal_of("2 65536"), HasSubstr("65,535 values"));
  EXPECT_EQ(read_model("2^15000 3^5000").parameters.size(), 20'000U);
}

TEST(Limits, SizesAreRefused) {
  EXPECT_THAT(refusal_of("Model m Parameters: a: [0 .. 999999999999]"), HasSubstr("65,535 values"));
  EXPECT_EQ(parsed("Model m Parameters: a: [1 .. 65535]").value_counts()[0], 65'535U);
  EXPECT_THAT(refusal_of("2^99999999999"), HasSubstr("20,000 parameters"));
  EXPECT_THAT(refusal_of("99999999999"), HasSubstr("65,535 values"));
  EXPECT_THAT(refusal_of("60000^20"), HasSubstr("1,000,000 values"));
  EXPECT_THAT(refusal_of("p cnf 999999999 0"), HasSubstr("20,000 variables"));
  EXPECT_THAT(refusal_of(std::string((16 << 20) + 1, ' ')), HasSubstr("16 MiB"));
  EXPECT_THAT(
      refusal_of("A: " + std::string(1 << 20, 'x') + "\nB: <A>" + repeated(", <A>", 60'000)),
      HasSubstr("MiB of names"));
}

TEST(Limits, ArithmeticIsRefused) {
  EXPECT_THAT(refusal_of("A: 1, 9000000000000000000\n[A] * 2 > 0;"),
              HasSubstr("m:2: this arithmetic"));
  EXPECT_THAT(refusal_of("Model m Parameters: a: [1 .. 999] b: [1 .. 999] c: [1 .. 999]\n"
                         "Constraints: # a * b * c > 5 #"),
              HasSubstr("m:2: the comparisons up to here take more than"));
}

}  // namespace
}  // namespace tway::testing
