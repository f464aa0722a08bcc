#include "reading.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

TEST(Pict, ReadsAliasesWeightsNegativesAndReferences) {
  const Model model = parsed(
      "# comment\n"
      "File system: FAT | vfat (10), ~ bad|worse, f(x), g (0)\n"
      "Other: <file system>, C#\n"
      "$Result: ok, error\n");
  ASSERT_EQ(model.value_counts(), (std::vector<std::uint32_t>{4, 5, 2}));
  EXPECT_EQ(model.parameters[0].name, "File system");
  EXPECT_THAT(model.suite_parameters()[1].values,
              ElementsAre("FAT", "~bad", "f(x)", "g (0)", "C#"));
  const auto& values = model.parameters[1].values;
  EXPECT_THAT(values[0].aliases, ElementsAre("vfat"));
  EXPECT_EQ(values[0].weight, 10U);
  EXPECT_TRUE(values[1].negative);
  EXPECT_THAT(values[1].aliases, ElementsAre("~worse"));
  EXPECT_TRUE(model.parameters[2].result);
  EXPECT_TRUE(model.has_negative_values());
}

TEST(Pict, TakesOtherSeparators) {
  const Model model =
      parsed("A: 1,5; 2/two; !3\nB: x; y\n{A; B}\n",
             {.value_separator = ";", .alias_separator = '/', .negative_prefix = '!'});
  EXPECT_THAT(model.suite_parameters()[0].values, ElementsAre("1,5", "2", "!3"));
  EXPECT_TRUE(model.parameters[0].values[2].negative);
  EXPECT_THAT(model.submodels.at(0).columns, ElementsAre(0, 1));
}

TEST(Pict, ReadsSubmodelsAndOwnStrengths) {
  const Model model = parsed("A @ 3: 1\nB@4: 1\nC @ 3: 1\nD: 1\ne@mail: 1\n{ d, A } @ 2\n{B}\n");
  EXPECT_EQ(model.parameters[1].name, "B");
  EXPECT_EQ(model.parameters[4].name, "e@mail");
  ASSERT_EQ(model.submodels.size(), 2U);
  EXPECT_THAT(model.submodels[0].columns, ElementsAre(0, 3));
  EXPECT_EQ(model.submodels[0].strength, 2);
  EXPECT_EQ(model.submodels[1].strength, std::nullopt);
  EXPECT_THAT(model.groups.at(0).columns, ElementsAre(0, 1, 2));
  EXPECT_EQ(model.groups.at(0).strength, 3);
  EXPECT_THAT(error_of("A: 1\nB: 1\n{A, B} @ 3"), HasSubstr("m:3: a group of 2 parameters cannot"));
  EXPECT_THAT(error_of("A: 1\n{A} 3"), StartsWith("m:2: write a sub-model as"));
}

TEST(Pict, TellsParametersFromRules) {
  for (const std::string name : {"if", "iface[0]", "Not set [s]", "2nd [mm]", "(old)", "Model",
                                 "Model name", "Parameters", "IsNegative"}) {
    EXPECT_EQ(parsed(name + ": a[1], b\nB: 1\n").parameters.at(0).name, name);
  }
  for (const std::string rule : {"NOT [A] = 1;", "2 * [A] = 4;", "IF\n[A] = 1 THEN [A] = 2;",
                                 "(\n[A] = 2);", "IsNegative(A) OR [A] = 2;", "-[A] < -1;"}) {
    EXPECT_THAT(rows_of("A: 1, 2\n" + rule), ElementsAre("2")) << rule;
  }
  EXPECT_THAT(rows_of("Time: 1:30, 2:00\n[Time] = \"1:30\";"), ElementsAre("1:30"));
}

TEST(Pict, IgnoresCaseUnlessAsked) {
  const std::string text = "OS: Étoile, étoile, b\n[OS] = \"étoile\";";
  EXPECT_THAT(rows_of(text), ElementsAre("Étoile", "étoile"));
  EXPECT_THAT(rows_of(text, {.case_sensitive = true}), ElementsAre("étoile"));
  EXPECT_EQ(error_of("OS: a\nos: b"), "m:2: the parameter \"os\" is already defined on line 1");
  EXPECT_EQ(parsed("OS: a\nos: b", {.case_sensitive = true}).parameters.size(), 2U);
  EXPECT_THAT(rows_of("A: _, b, Z\n[A] > \"z\";"), ElementsAre("_"));
}

TEST(Pict, MatchesPatternsAndEscapes) {
  EXPECT_THAT(rows_of("A: abab, aéb, ab, ba\n[A] LIKE \"A?*b\";"), ElementsAre("abab", "aéb"));
  EXPECT_THAT(rows_of("A: aéb, ab\n[A] LIKE \"a?b\";"), ElementsAre("aéb"));
  EXPECT_THAT(rows_of(R"(A]: x"\, y)"
                      "\n"
                      R"([A\]] = "x\"\\";)"),
              ElementsAre(R"(x"\)"));
  EXPECT_THAT(error_of("A: a, b\n[A] NOT LIKE \"c*\";"), StartsWith("m:2: no value of"));
  EXPECT_THAT(rows_of("A: a, b\n[A] NOT LIKE \"c*\";", {.lenient = true}), ElementsAre("a", "b"));
}

TEST(Pict, FunctionsWithoutANameLookAtEveryParameter) {
  EXPECT_THAT(rows_of("A: 1, ~2\nB: 1, ~2\n$R: ok, bad\n"
                      "IF IsPositive() THEN [$R] = \"ok\" ELSE [$R] = \"bad\";"),
              ElementsAre("1 1 ok", "1 ~2 bad", "~2 1 bad"));
}

TEST(Pict, NeverTakesOneNumberForItsTwin) {
  const std::string versions = "V: 2.1, 2.10, 3\n";
  EXPECT_THAT(rows_of(versions + "[V] = 2.10;"), ElementsAre("2.10"));
  EXPECT_THAT(rows_of(versions + "[V] NOT IN {2.1};"), ElementsAre("2.10", "3"));
  EXPECT_THAT(rows_of(versions + "[V] = 3.0;"), ElementsAre("3"));
  EXPECT_THAT(error_of(versions + "[V] = 2.100;"), HasSubstr("could be \"2.1\" or \"2.10\""));
  EXPECT_THAT(error_of(versions + "[V] > 2.1;"), HasSubstr("[V] IN {2.10, 3}"));
  EXPECT_THAT(error_of(versions + "W: 2.1\n[V] = [W];"), HasSubstr("equals"));
  EXPECT_THAT(rows_of("V: 1, 1.0, 1.5\nW: 1.50\n[V] = [W];"), ElementsAre("1.5 1.50"));
}

TEST(Pict, NumbersAreExact) {
  EXPECT_THAT(rows_of("N: 18446744073709551615, 18446744073709551616, 1e400, -1e-9\n"
                      "[N] > 18446744073709551615;"),
              ElementsAre("18446744073709551616", "1e400"));
  EXPECT_THAT(rows_of("N: -10, -9.5, -0, .5, 0x10\n[N] >= -9.5 AND [N] < 16;"),
              ElementsAre("-9.5", "-0", ".5"));
  EXPECT_THAT(rows_of("A: 0.1, 0.2\n[A] + 0.2 = 0.3;"), ElementsAre("0.1"));
  EXPECT_THAT(rows_of("A: 6, 7\nB: 0, -2\n[A] / [B] = -3.5;"), ElementsAre("7 -2"));
  EXPECT_THAT(rows_of("A: 1, 2, 3\n[A]-1 IN {0, 2};"), ElementsAre("1", "3"));
}

TEST(Pict, LenientDoesAsPictDoes) {
  const std::string text = "A: a, b | c\n{A, Z}\n[Z] = 1 AND [A] = \"a\";\n[A] <> \"c\";\n";
  EXPECT_THAT(rows_of(text, {.lenient = true}), ElementsAre("a", "b"));
  EXPECT_THAT(notes_of(text, {.lenient = true}),
              ElementsAre(HasSubstr("sub-model is skipped"), HasSubstr("m:3: unknown parameter"),
                          HasSubstr("is an alias")));
  EXPECT_THAT(error_of(text), StartsWith("m:2: unknown parameter \"Z\""));
}

TEST(Pict, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"[A] = 1\n[A] = 2;", "m:3: expected AND, OR or the ; that ends a constraint"},
      {"[A] = 1;\n\nnonsense", "m:5: expected a [parameter]"},
      {"[A] != 1;", "m:3: expected one of PICT's operators"},
      {"[B] = “x”;", "curly quote"},
      {"[B] = \"x;", "m:3: a quote, bracket or comment is never closed"},
      {"[B] = x;", "text in quotes, but found \"x\""},
      {"[B] = 1;", "put 1 in quotes"},
      {"[A] = \"1\";", "a number without quotes"},
      {"[A] = 3;", "m:3: \"A\" has no value \"3\""},
      {"[B] = \"~y\";", "without its prefix"},
      {"[A] = [B];", "cannot be compared with the text of \"B\""},
      {"[B] + 1 = 2;", "arithmetic needs numbers"},
      {"0 < [A] < 3;", "cannot compare a condition"},
      {"[A] = 1;\nLate one: a", "m:4: a parameter follows the constraints"},
      {"IsNegative(B) AND [A] = 1;\nC: ~1", "m:4:"},
  };
  for (const auto& [rules, message] : faults) {
    EXPECT_THAT(error_of("A: 1, 2\nB: x, ~y\n" + rules), HasSubstr(message)) << rules;
  }
  EXPECT_THAT(error_of("A: 1, ~2\nB: 1, ~2\n[A] = 2;\n[A] > 0;\n[B] = 2;"),
              AllOf(HasSubstr("lines 3 and 5"), HasSubstr("at most one negative value")));
}

std::vector<std::string> values_of(const std::string& list, const ModelOptions& options = {}) {
  const std::string text = "A: " + list + "\nB: x, y\n";
  EXPECT_THAT(notes_of(text, options), IsEmpty()) << list;
  return parsed(text, options).suite_parameters()[0].values;
}

TEST(Pict, SplitsAListAsItWasMeant) {
  using Values = std::vector<std::string>;
  for (const auto& [list, values] : std::vector<std::pair<std::string, Values>>{
           {"linux, mac # no windows yet, sorry", {"linux", "mac"}},
           {"linux, mac\t// for now", {"linux", "mac"}},
           {"C#, #fff, bug #1, #", {"C#", "#fff", "bug #1", "#"}},
           {"room #a, room #b", {"room #a", "room #b"}},
           {R"("Paris, TX", "Rome", Oslo)", {"Paris, TX", "Rome", "Oslo"}},
           {R"('a,b', "1,000", "x | y", "~ # z")", {"a,b", "1,000", "x | y", "~ # z"}},
           {R"("x", 13", 15", it's, men's)", {"\"x\"", "13\"", "15\"", "it's", "men's"}},
           {R"(-DX="a,b", f(1, g(2,3)), [0, 5))", {"-DX=\"a,b\"", "f(1, g(2,3))", "[0, 5)"}},
           {"!, (, ), :(, :)", {"!", "(", ")", ":(", ":)"}},
           {"Windows (10), Windows (11), Linux", {"Windows (10)", "Windows (11)", "Linux"}},
           {"Office (2019), Word (2016)", {"Office (2019)", "Word (2016)"}},
           {"Windows (10), Linux (2)", {"Windows", "Linux"}},
           {"1,2,300,400", {"1", "2", "300", "400"}},
           {"1, 2, 1", {"1", "2"}},
           {", -g", {"", "-g"}},
           {"<empty>, a;b, Windows 11", {"<empty>", "a;b", "Windows 11"}},
       }) {
    EXPECT_EQ(values_of(list), values);
  }
  EXPECT_EQ(parsed("A: 1, 2, 1").parameters[0].values[0].weight, 2U);
  EXPECT_THAT(values_of(R"("a, b" # c, W (1), W (2))", {.lenient = true}),
              ElementsAre("\"a", "b\" # c", "W"));
  EXPECT_THAT(rows_of("A: 1, 2\nB: x\n{A, B} @ 2 # all\n[A] = 1; # why"), ElementsAre("1 x"));
}

TEST(Pict, RefusesAListWithTwoReadings) {
  for (const auto& [list, cause] : std::vector<std::pair<std::string, std::string>>{
           {"500, 1,000, 10,000", "\"1,000\" may be one value or two"},
           {"1,000,20,000", "may be one value or two"},
           {"0,5 s, 1,5 s", "may be one value or two"},
           {"linux, mac #later", "may be a comment"},
           {"linux, mac, # later", "may be a comment"},
           {"linux; mac; win", "--value-separator semicolon"},
           {"linux | mac", "--value-separator pipe"},
           {"1, 2，3", "--value-separator ，"},
           {"linux, mac;", "does not end in a semicolon"},
           {"linux,mac,,,", "several values are empty"},
           {"(linux, mac)", "no brackets around it"},
           {"1..10", "a range would be one value"},
           {"“Paris, TX”, Rome", "curly quotes"},
           {"<Bee>", "unknown parameter \"Bee\""},
           {"z, <B>", "further down"},
       }) {
    const std::string text = "A: " + list + "\nB: x, y\n";
    EXPECT_THAT(error_of(text), AllOf(StartsWith("m:1: "), HasSubstr(cause)));
    EXPECT_THAT(notes_of(text, {.lenient = true}), IsEmpty());
  }
  for (const char* line : {"Printer, draft 2", "DB pg,my", "win,bsd"}) {
    EXPECT_THAT(error_of(std::string("A: 1, 2,\n") + line + "\nC: 1, 2\nD: 1, 2"),
                StartsWith("m:2: this line has no colon"));
  }
  EXPECT_THAT(error_of("A: 1, 2\n// TODO: more, later"), StartsWith("m:2: a comment starts"));
  EXPECT_THAT(notes_of("URL: http://a/b\nDir: /tmp\nOS: Mac OS\nA: 1, 2"), IsEmpty());
  EXPECT_THAT(notes_of("A: 1, 2\nB,x,y\nC , u, v"), IsEmpty());
}

TEST(Pict, ReadsTheSameHoweverItWasSaved) {
  for (const std::string end : {"\n", "\r\n", "\r", " \t\n\n"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const char* line :
         {"A:\u00A01, 2", "  # note", "IF [A]\u00A0= 1", "# inside", "THEN [A] = 2;"}) {
      text.append(line).append(end);
    }
    EXPECT_THAT(rows_of(text), ElementsAre("2"));
  }
}

}  // namespace
}  // namespace tway::testing
