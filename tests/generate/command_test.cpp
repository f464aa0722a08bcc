#include <gmock/gmock.h>

#include <sstream>

#include "support/program.hpp"
#include "support/shared_data.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

void expect_refusal(const ProgramResult& result, const std::string& cause, int exit_code = 2) {
  EXPECT_EQ(result.exit_code, exit_code) << result;
  EXPECT_THAT(result.err, HasSubstr(cause));
  EXPECT_EQ(result.out, "");
}

TEST(GenerateCommand, PrintsATabSeparatedSuiteAndItsSizeBesideTheBound) {
  const ProgramResult result = run_program({"generate", "2^2"});
  EXPECT_THAT(lines_of(result.out), UnorderedElementsAre("p1\tp2", "0\t0", "0\t1", "1\t0", "1\t1"));
  EXPECT_THAT(result.err, HasSubstr("4 rows, lower bound 4"));
  EXPECT_EQ(run_program({"generate", "2^2", "-q"}).err, "");
  EXPECT_THAT(run_program({"generate", "2^2", "--format", "csv"}).out, StartsWith("p1,p2\n"));
  EXPECT_THAT(run_program({"generate", "2^2", "--format", "json"}).out, StartsWith("["));
}

TEST(GenerateCommand, LetsAliasesTakeTurnsAndKeepsTheOneGiven) {
  const Workspace folder;
  folder.write("m.pict", "OS: win | windows, dos\nCpu: a, b, c, d\n[OS] <> \"dos\";\n");
  folder.write("old.csv", "OS,Cpu\nwindows,c\n");
  const auto fresh = lines_of(folder.run({"generate", "m.pict"}).out);
  EXPECT_THAT(fresh, ElementsAre("OS\tCpu", StartsWith("win\t"), StartsWith("windows\t"),
                                 StartsWith("win\t"), StartsWith("windows\t")));
  EXPECT_EQ(lines_of(folder.run({"generate", "m.pict", "--extend", "old.csv"}).out).at(1),
            "windows\tc");
}

TEST(GenerateCommand, ExtendsASuiteWithItsOtherColumnsAndCompletesItsCells) {
  const Workspace folder;
  folder.write("m.pict", "A: x, y\nB: 1, 2\nC: on\n");
  folder.write("old.csv", "\xEF\xBB\xBFID;b;A;Owner\r\nT1;2;Y;ann\r\n;;;\r\nT2;*;y;\"b;c\"\r\n");
  const ProgramResult result =
      folder.run({"generate", "m.pict", "--extend", "old.csv", "--format", "csv", "-o", "old.csv"});
  EXPECT_THAT(result.err, HasSubstr("4 rows (2 given)"));
  EXPECT_THAT(
      lines_of(folder.read("old.csv")),
      ElementsAre("\xEF\xBB\xBFID;b;A;Owner;C\r", "T1;2;Y;ann;on\r", ";;;\r", "T2;1;y;\"b;c\";on\r",
                  ::testing::EndsWith(";x;;on\r"), ::testing::EndsWith(";x;;on\r")));
}

TEST(GenerateCommand, RefusesGivenRowsThatItWouldMisread) {
  const Workspace folder;
  folder.write("m.pict", "Browser: edge, lynx\nLogin: on, off\n");
  folder.write("slip.csv", "Browsr,Login\nedge,on\n");
  folder.write("other.csv", "Planet,Moon\nmars,two\n");
  folder.write("retired.csv", "Browser,Login\nmosaic,off\n");
  for (const std::string option : {"--extend", "--require"}) {
    expect_refusal(folder.run({"generate", "m.pict", option, "slip.csv"}), "Browser");
    expect_refusal(folder.run({"generate", "m.pict", option, "other.csv"}), "other.csv");
    expect_refusal(folder.run({"generate", "m.pict", option, "retired.csv"}), "mosaic");
  }
  expect_refusal(folder.run({"generate", "m.pict", "--repair"}), "--extend");
  const ProgramResult repaired =
      folder.run({"generate", "m.pict", "--extend", "retired.csv", "--repair"});
  EXPECT_THAT(repaired.err, AllOf(HasSubstr("retired.csv:2"), HasSubstr("mosaic")));
  EXPECT_THAT(lines_of(repaired.out).at(1), HasSubstr("\toff"));
}

TEST(GenerateCommand, StartsFromTheTestSetOfAnActsModel) {
  const Workspace folder;
  folder.write("m.txt",
               "[System]\nName: s\n[Parameter]\na (int) : 1, 2, 3\nb (int) : 1, 2\n"
               "[Test Set]\na,b\n3,2\n2,*\n");
  const auto lines = lines_of(folder.run({"generate", "m.txt"}).out);
  ASSERT_THAT(lines, SizeIs(7));
  EXPECT_EQ(lines[1], "3\t2");
  EXPECT_THAT(lines[2], StartsWith("2\t"));
}

TEST(GenerateCommand, PrintsAStarWhereAnyValueWouldDo) {
  EXPECT_THAT(run_program({"generate", "6 6 2", "--keep-unset"}).out, HasSubstr("*"));
  EXPECT_THAT(run_program({"generate", "6 6 2"}).out, Not(HasSubstr("*")));
}

TEST(GenerateCommand, WritesTheBestSuiteSoFarOnCtrlC) {
  const Workspace folder;
  RunningProgram program = folder.start(
      {"generate", "3^15", "-t", "3", "--method", "ipog", "--effort", "9", "-o", "out"});
  ASSERT_TRUE(program.wait_until_busy_for(0.5));
  program.interrupt();
  EXPECT_EQ(program.wait().exit_code, 130);
  EXPECT_FALSE(folder.has("out"));
  EXPECT_EQ(folder.run({"coverage", "out.partial", "-t", "3", "--min", "100"}).exit_code, 0);
}

TEST(GenerateCases, AnInvalidGivenRowIsAnErrorUnlessRepaired) {
  const std::string suite = case_path("existing-suite/suite.csv");
  for (const char* model : {"existing-suite/model.pict", "existing-suite/model.acts.txt"}) {
    const ProgramResult refused = run_program({"generate", case_path(model), "--extend", suite});
    expect_refusal(refused, "suite.csv:5: given row 4 breaks the rule");
    EXPECT_THAT(refused.err, HasSubstr("--repair"));

    const ProgramResult result =
        run_program({"generate", case_path(model), "--extend", suite, "--repair"});
    EXPECT_THAT(result.err, AllOf(HasSubstr("Login=password, Audit=off"), HasSubstr("27 of 27")));
    EXPECT_EQ(lines_of(result.out).at(4), "corp\tsso\ton\tus");
    EXPECT_LE(lines_of(result.out).size(), 1 + 6 + 3U);
  }
}

TEST(GenerateCases, ThreeMoreRowsCompleteTheValidOnes) {
  const ProgramResult result =
      run_program({"generate", case_path("existing-suite/model.pict"), "--extend", "-"},
                  "Plan,Login,Audit,Region\nfree,password,off,eu\nteam,sso,on,us\ncorp,sso,on,eu\n"
                  "team,password,on,eu\nfree,password,off,eu\n");
  EXPECT_THAT(result.err, HasSubstr("8 rows (5 given)"));
}

TEST(GenerateCases, FourRowsMeetFiveRequirementsAndTwoCannot) {
  const auto run = [](const std::string& rows) {
    return run_program({"generate", case_path("exactly-n-rows/model.pict"), "--require",
                        case_path("exactly-n-rows/require.tsv"), "--rows", rows});
  };
  const ProgramResult result = run("4");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.err, AllOf(HasSubstr("24 of 36"), HasSubstr("lower bound 8")));
  EXPECT_THAT(lines_of(result.out),
              AllOf(SizeIs(5), Contains(StartsWith("win")), Contains(HasSubstr("pg\ton")),
                    Contains(AllOf(HasSubstr("mac"), HasSubstr("debug"))),
                    Contains(AllOf(HasSubstr("maria"), HasSubstr("release"))),
                    Contains(AllOf(HasSubstr("linux"), HasSubstr("off")))));
  expect_refusal(run("2"), "2 rows cannot hold all 5 required rows");
}

TEST(GenerateCases, SomeParametersOrEveryRow) {
  const auto summary = [](const char* model, std::vector<std::string> words) {
    words.insert(words.begin(), {"generate", case_path("some-parameters") / model});
    return run_program(words).err;
  };
  EXPECT_THAT(summary("model.pict", {"--parameters", "Engine,Tier"}),
              AllOf(HasSubstr("5 rows"), HasSubstr("5 of 5")));
  EXPECT_THAT(summary("model.cnf", {"--parameters", "p1,p2,p3"}), HasSubstr("12 of 12"));
  EXPECT_THAT(summary("model.pict", {"-t", "max"}), HasSubstr("56 rows"));
  EXPECT_THAT(summary("model.pict", {"-t", "max", "--parameters", "Engine,Tier,Arch"}),
              HasSubstr("7 rows"));
  EXPECT_THAT(summary("model.pict", {"--columns", "Engine,Tier"}),
              AllOf(HasSubstr("none is read"), HasSubstr("--parameters")));
  EXPECT_THAT(summary("model.pict", {"-t", "max", "--effort", "2"}),
              HasSubstr("--effort does nothing"));
  EXPECT_THAT(summary("model.pict", {"--parameter-order", "random"}), HasSubstr("--method medici"));
  expect_refusal(run_program({"generate", "2^3", "-t", "max", "--rows", "4"}), "not both");
  expect_refusal(run_program({"generate", "2^40", "-t", "max"}), "100,000,000 valid rows", 3);
}

TEST(GenerateCases, AnUndecidedResultIsAQuestionMarkThatReadsBack) {
  const std::string model = case_path("undecided-result/model.pict");
  const std::string suite = run_program({"generate", model}).out;
  EXPECT_THAT(lines_of(suite),
              UnorderedElementsAre("Size\tMode\t$Expect", "small\tfast\tok", "small\tsafe\tok",
                                   "big\tfast\t?", "big\tsafe\t?"));
  EXPECT_EQ(run_program({"generate", model, "--extend", "-"}, suite).out, suite);
  EXPECT_THAT(
      run_program({"generate", model, "--extend", "-"}, "Size,Mode,$Expect\nbig,fast,error\n").out,
      HasSubstr("big\tfast\terror\n"));
}

TEST(GenerateCases, ShortRowsEndInUnsetCells) {
  for (const char* option : {"--extend", "--require"}) {
    const ProgramResult result = run_program({"generate", case_path("short-given-rows/model.pict"),
                                              option, case_path("short-given-rows/seed.tsv")});
    EXPECT_THAT(result.err, HasSubstr("12 of 12"));
    EXPECT_THAT(lines_of(result.out),
                AllOf(Contains("linux\tpg\ton"), Contains(StartsWith("mac\tlite\to"))));
  }
}

TEST(GenerateCases, ASuiteWithAnEmptyOrStarValuePassesItsGateAndIsKept) {
  for (const char* name : {"empty-value/model.pict", "empty-value/star.pict"}) {
    const std::string model = case_path(name);
    const std::string suite = run_program({"generate", model}).out;
    EXPECT_EQ(run_program({"coverage", "-", "--model", model, "-t", "2", "--min", "100"}, suite)
                  .exit_code,
              0);
    EXPECT_EQ(run_program({"generate", model, "--extend", "-", "--seed", "1"}, suite).out, suite);
  }
  const std::string model = "A: 1, 2, 3\nB: 1, 2, 3\nC: *";
  const std::vector<std::string> words = {"generate", "-", "--parameters", "A,B", "--keep-unset"};
  EXPECT_THAT(run_program(words, model + ", x\n").out,
              AllOf(HasSubstr("\t\n"), Not(HasSubstr("*"))));
  expect_refusal(run_program(words, model + ", , x\n"), "cannot be left unset");
}

TEST(GenerateCases, AWorkflowsIncludedJobIsOneMoreRowAndAMatrixKeepsTypes) {
  const ProgramResult result =
      run_program({"generate", case_path("matrix-as-model/workflow.yml"), "--format", "matrix"});
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("and 1 from the matrix's include"), HasSubstr("20 of 20")));
  EXPECT_THAT(result.out, AllOf(HasSubstr(R"("python":"3.10")"),
                                ::testing::EndsWith(
                                    R"({"os":"ubuntu-24.04","python":"3.13","database":"sqlite"}]})"
                                    "\n")));
  EXPECT_EQ(run_program({"generate", "-", "-t", "max", "--format", "matrix"},
                        "node: [20, '22']\ntls: [false]\ninclude:\n  - {node: 20, lint: 'true'}\n")
                .out,
            R"({"include":[{"node":20,"tls":false,"lint":"true"},{"node":"22","tls":false}]})"
            "\n");
}

TEST(GenerateCommand, OnlyTheExtendedSuiteMayBeReplaced) {
  const Workspace folder;
  folder.write("m.pict", "A: x, y\nB: 1, 2\n");
  folder.write("must.tsv", "A\nx\n");
  for (const std::string input : {"m.pict", "must.tsv"}) {
    const std::string before = folder.read(input);
    expect_refusal(folder.run({"generate", "m.pict", "--require", "must.tsv", "-o", input}), input);
    EXPECT_EQ(folder.read(input), before);
  }
}

TEST(GenerateCases, FaultyModelsAreRefused) {
  expect_refusal(run_program({"generate", case_path("typos/bad-name.pict")}), "Paper");
  expect_refusal(run_program({"generate", case_path("typos/bad-value.pict")}), "card");
  expect_refusal(run_program({"generate", case_path("contradiction/model.pict")}), "6, 8 and 10");
  expect_refusal(run_program({"generate", "9^200", "-t", "6"}), "strength", 3);
}

}  // namespace
}  // namespace tway::testing
