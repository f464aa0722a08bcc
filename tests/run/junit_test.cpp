#include "tway/junit.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "locate/command_fixture.hpp"
#include "tway/errors.hpp"
#include "tway/results.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::ThrowsMessage;

std::vector<TestCase> report_of(const std::string& cases) {
  return parse_junit("<testsuite>\n" + cases + "</testsuite>", "r.xml");
}

std::string outcome_letters(std::span<const TestCase> tests) {
  std::string letters;
  for (const TestCase& test : tests) letters += "PF?"[static_cast<int>(test.outcome)];
  return letters;
}

TEST(Junit, ReadsTheOutcomesOfCommonTools) {
  const auto tests = report_of(R"(<testcase name="a"><system-out>error</system-out></testcase>
    <testsuite><testcase name="b"><error message="boom"><![CDATA[x < y]]></error></testcase></testsuite>
    <testcase name="c"><skipped/></testcase>
    <testcase name="d" status="notrun"/>
    <testcase name="e" status="run" result="skipped"/>
    <testcase name="f" status="fail"/>
    <testcase name="g"><flakyFailure message="once"/></testcase>
    <testcase time="0.000"/>)");
  EXPECT_EQ(outcome_letters(tests), "PF???FFP");
  EXPECT_EQ(tests[1].message, "boom");
  EXPECT_EQ(tests[1].details, "x < y");
  EXPECT_EQ(tests[1].line, 3U);
}

TEST(Junit, ReadsTimesInAnyLocale) {
  const auto seconds = [](const char* first, const char* second) {
    return report_of(fmt::format(R"(<testcase name="a" time="{}"/><testcase name="b" time="{}"/>)",
                                 first, second))[0]
        .seconds;
  };
  EXPECT_EQ(seconds("1,234.5", "1"), 1234.5);
  EXPECT_EQ(seconds("1,234", "0.5"), 1234);
  EXPECT_EQ(seconds("1,250", "0,5"), 1.25);
  EXPECT_EQ(seconds("1.234,5", "0,5"), 1234.5);
  EXPECT_EQ(seconds("2.5e-1", ""), 0.25);
  EXPECT_EQ(seconds("", "1"), std::nullopt);
  EXPECT_EQ(seconds("NaN", "1"), std::nullopt);
  EXPECT_THROW(seconds("0,5", "0.5"), InputError);
  EXPECT_THROW(seconds("soon", "1"), InputError);
}

TEST(Junit, ReadsAlikeInEachEncoding) {
  for (const char* encoding : {"utf-8", "utf-16", "windows-1252"}) {
    const std::string bytes =
        files::encode(fmt::format("<?xml version=\"1.0\" encoding=\"{}\"?>\r\n<!-- a > b -->\r\n"
                                  "<testsuites><testcase name=\"Größe €\"/></testsuites>",
                                  encoding),
                      encoding);
    EXPECT_TRUE(is_junit(bytes)) << encoding;
    const auto tests = parse_junit(bytes, "r.xml");
    ASSERT_EQ(tests.size(), 1U);
    EXPECT_EQ(tests[0].name, "Größe €");
    EXPECT_EQ(tests[0].line, 3U);
  }
  EXPECT_FALSE(is_junit("<System><testsuite/></System>"));
  EXPECT_FALSE(is_junit("<!-- <testsuite"));
}

TEST(Junit, RefusesWhatIsNoWholeReport) {
  EXPECT_THAT([] { parse_junit("<testsuite>\n<testcase name=\"a\"/>", "r.xml"); },
              ThrowsMessage<InputError>(HasSubstr("r.xml:2: faulty XML")));
  EXPECT_THROW(parse_junit("", "r.xml"), InputError);
  EXPECT_THROW(parse_junit("<System/>", "r.xml"), InputError);
}

TEST(Junit, MatchesNamesHoweverTheyAreQualified) {
  const auto tests = report_of(R"(<testcase classname="tests.io.Zip" name="go[a/b]" time="1"/>
    <testcase classname="tests.io.Tar" name="go[a/b]" time="5"/>
    <testcase classname="tests.io.Zip" name="go[a/b]" time="2"><failure/></testcase>
    <testcase classname="org.Pack" name='stop()' time="0"><skipped/></testcase>)");
  const auto suite = [](const std::string& rows) {
    return parse_table("Os,Test\n" + rows, "s.csv");
  };
  const Table table = suite("a,tests/io.py::Zip::go[a/b]\nb, Tar.go[a/b]\na,Pack#stop\nb,new\n");
  EXPECT_EQ(find_name_column(table, tests), 1U);
  EXPECT_THAT(test_durations(table, tests), ElementsAre(1.5, 5, std::nullopt, std::nullopt));
  for (const auto& [rows, cause] : {std::pair{"a,go[a/b]\n", "put its class before it"},
                                    {"a,stop\nb,stop\n", "lines 2 and 3 both fit"},
                                    {"a,ip.go[a/b]\n", "no column names a test"}}) {
    const Table faulty = suite(rows);
    EXPECT_THAT([&] { test_durations(faulty, tests); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST_F(LocateCommand, TakesOutcomesFromJunit) {
  use_case("junit");
  for (const ProgramResult& result :
       {folder.run({"locate", "suite.csv", "results.xml"}),
        folder.run({"locate", "-", "suite.csv"}, {.input = folder.read("results.xml")})}) {
    EXPECT_THAT(
        result.out,
        HasSubstr(": Format=xz\n  Runs:    2 failed, 0 passed\n  Output:  checksum differs\n"))
        << result;
    EXPECT_THAT(result.err, HasSubstr("2 failed, 3 passed, 2 gave no evidence"));
  }
  expect_refusal(folder.run({"locate", "results.xml"}), "give the suite too");
  expect_refusal(folder.run({"locate", "suite.csv", "results.xml", "-o", "results.xml"}),
                 "would overwrite");
}

TEST_F(LocateCommand, PastRunsComeFromATableOrAReport) {
  use_case("junit");
  const Table table = read_table(folder.path("suite.csv"));
  const Suite suite = make_suite(table, {.ignore = {"ID"}});
  const auto runs_in = [&](const char* name) {
    const PastRuns past = read_past_runs(folder.path(name), table, suite);
    Words runs;
    for (std::size_t row = 0; row < past.outcomes.size(); ++row) {
      if (past.outcomes[row] != Outcome::kFail) continue;
      runs.push_back(describe_cells(past.suite.rows[row], past.suite.parameters));
    }
    return runs;
  };
  EXPECT_THAT(runs_in("results.xml"),
              ElementsAre("Format=xz, Level=fast", "Format=xz, Level=best"));
  folder.write("past.tsv", "level\tResult\tformat\nbest\tKO\trar\nfast\tOK\tzip\n");
  EXPECT_THAT(runs_in("past.tsv"), ElementsAre("Format=rar, Level=best"));
  folder.write("past.xml", R"(<testsuite><testcase name="x"><failure/><properties>
    <property name="Level" value="best"/><property name="Format" value="7z"/></properties></testcase></testsuite>)");
  EXPECT_THAT(runs_in("past.xml"), ElementsAre("Format=7z, Level=best"));
  EXPECT_THROW(runs_in("followup.csv"), InputError);
  EXPECT_THROW(read_past_runs(folder.path("past.xml"), table, {}), InputError);
}

}  // namespace
}  // namespace tway::testing
