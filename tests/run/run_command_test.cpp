#include "locate/command_fixture.hpp"
#include "tway/junit.hpp"

namespace tway::testing {
namespace {

class RunCommand : public LocateCommand {
 protected:
  RunCommand() {
    folder.write("flags.txt", "Opt: -O0, -O1, -O2, -Os\nMath: , -ffast-math\nCC: gcc, clang\n");
    folder.write("tests.csv",
                 "ID,Format,Level\nt1,zip,fast\nt2,xz,fast\nt3,zip,best\nt4,xz,best\nt5,tar,"
                 "fast\nt6,tar,best\n");
  }

  /// Runs a script that has Opt, Math and CC as $1 to $3.
  static Words on_flags(Words options, const std::string& script) {
    options.insert(options.begin(), {"run", "flags.txt"});
    options.insert(options.end(), {"--", "sh", "-c", script, "sh", "{Opt}", "{Math}", "{CC}"});
    return options;
  }

  const std::string fails_on_fast_math =
      R"(echo "$*" >>ran; if [ "$2" ] && [ "$1" != -O0 ]; then echo 'error: 1 < NaN'; echo bye; exit 1; fi)";
};

TEST_F(RunCommand, GoesFromAModelToOneCauseAndItsRuleRemovesIt) {
  const ProgramResult result = folder.run(on_flags({"-j", "3"}, fails_on_fast_math));
  EXPECT_EQ(result.exit_code, 1) << result;
  const std::string rule = R"(IF [Math] = "-ffast-math" THEN [Opt] = "-O0";)";
  EXPECT_THAT(result.out, ::testing::StartsWith("Cause 1: Math=-ffast-math, Opt is not -O0\n"));
  EXPECT_THAT(result.out, HasSubstr("  Output:  error: 1 < NaN\n  Exclude: " + rule + "\n"));
  EXPECT_THAT(result.out, Not(HasSubstr("Cause 2")));
  EXPECT_THAT(result.err, HasSubstr("[8/8] "));

  folder.write("flags.txt", folder.read("flags.txt") + rule);
  EXPECT_EQ(folder.run(on_flags({}, fails_on_fast_math)).exit_code, 0);
}

TEST_F(RunCommand, AnIncludedJobRunsAsItIsOrIsRefused) {
  folder.write("m.yml", "os: [a, b]\npy: [1, 2]\ninclude:\n- {os: c}\n- {os: a, lint: true}\n");
  const Words fails_on_c = {"--", "sh", "-c", "test $1 != c", "sh", "{os}", "{py}"};
  EXPECT_EQ(folder.run(Words{"run", "m.yml"} + fails_on_c).exit_code, 1);

  folder.run({"generate", "m.yml", "--format", "csv", "-o", "s.csv"});
  const std::string suite = folder.read("s.csv");
  EXPECT_EQ(folder.run(Words{"run", "s.csv"} + fails_on_c).exit_code, 1);
  EXPECT_THAT(folder.run(Words{"run", "s.csv", "--model", "m.yml"} + fails_on_c).err,
              HasSubstr("s.csv:6: this row is outside the matrix"));
  EXPECT_EQ(folder.run({"generate", "m.yml", "--extend", "s.csv", "--format", "csv"}).out, suite);

  folder.write("r.csv", "os,py,result\na,1,pass\nc,1,fail\n");
  EXPECT_THAT(folder.run({"locate", "r.csv", "--model", "m.yml"}).err,
              HasSubstr("r.csv:3: this row is outside the matrix"));
  EXPECT_THAT(folder.run({"generate", "m.yml", "--extend", "r.csv"}).err,
              HasSubstr("r.csv:3: this row is outside the matrix"));
}

TEST_F(RunCommand, KeepsTheFilesThatTheCommandNames) {
  folder.write("test.sh", "true");
  const ProgramResult result =
      folder.run({"run", "tests.csv", "--junit", "test.sh", "--", "sh", "test.sh", "{ID}"});
  EXPECT_THAT(result.err, HasSubstr("--junit would overwrite test.sh"));
  EXPECT_EQ(folder.read("test.sh"), "true");
}

TEST_F(RunCommand, OnlyAShardMayBeEmptyAndItsReportIsAHistory) {
  folder.write("s.csv", "A,B,Cost\nx,y,5\nz,w,5\n");
  const Words run = {"run", "s.csv", "--cost", "Cost"};
  const Words command = {"--junit", "out.xml", "--", "true", "{A}", "{B}"};
  const ProgramResult none = folder.run(run + Words{"--budget", "1"} + command);
  EXPECT_EQ(none.exit_code, 2);
  EXPECT_THAT(none.err, HasSubstr("no row fits the budget"));
  EXPECT_EQ(folder.run(run + Words{"--shard", "3/3"} + command).exit_code, 0);
  EXPECT_EQ(folder.run({"prioritize", "s.csv", "--history", "out.xml"}).exit_code, 0);
}

TEST_F(RunCommand, ShardsThatPassTheBudgetBySwitchingSaySo) {
  folder.write("s.csv", "A,B\nx,1\nx,2\ny,1\ny,2\n");
  EXPECT_THAT(
      folder
          .run({"prioritize", "s.csv", "--budget", "14", "--switch-cost", "A=10", "--shard", "1/2"})
          .err,
      HasSubstr("over the budget: each shard pays for its own switches, so together they "
                "cost 24, and not 14"));
}

TEST_F(RunCommand, JsonCountsTheRunsAndASavedFileSparesThem) {
  const Words words = on_flags({"--format", "json", "--save", "saved.csv", "--junit", "out.xml"},
                               fails_on_fast_math);
  Json first = Json::parse(folder.run(words).out);
  const std::string ran = folder.read("ran");
  EXPECT_EQ(first["runs"], std::ranges::count(ran, '\n'));
  EXPECT_EQ(first["runs"], first["passed"].get<int>() + first["failed"].get<int>());
  EXPECT_EQ(first["runs"], 8 + first["extra_runs"].get<int>());
  EXPECT_EQ(first["causes"][0]["values"]["Opt"], Json({"-O1", "-O2", "-Os"}));

  const ProgramResult again = folder.run(words);
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_EQ(folder.read("ran"), ran);
  first["extra_runs"] = 0;
  first["resumed"] = first["runs"];
  EXPECT_EQ(Json::parse(again.out), first);
  EXPECT_EQ(json_of({"saved.csv", "--no-unset"})["candidates"].size(), first["candidates"].size());

  const std::vector<TestCase> tests = read_junit(folder.path("out.xml"));
  EXPECT_EQ(tests.size(), 8U);
  EXPECT_EQ(std::ranges::count(tests, "error: 1 < NaN", &TestCase::message), 3);
  const ProgramResult next = folder.run(
      on_flags({"--history", "out.xml", "--durations", "out.xml", "--limit", "1"}, "true"));
  EXPECT_EQ(next.exit_code, 0) << next;

  folder.write("flags.txt", "Opt: -O0, -O1\nMath: , -ffast-math\nCC: gcc, clang\n");
  expect_refusal(folder.run(words), "saved for another suite");
}

TEST_F(RunCommand, AnIdIsAPlaceholderAndFollowUpsAreThenRealTests) {
  const ProgramResult result = folder.run(
      {"run", "tests.csv", "--limit", "3", "--strategy", "original", "--junit", "out.xml", "--",
       "sh", "-c", R"(echo "$1" >>ran; [ "$1" != t2 ] && [ "$1" != t4 ])", "sh", "{ID}", "{Nope}"});
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.out, ::testing::StartsWith("Cause 1: Format=xz\n"));
  EXPECT_THAT(folder.read("ran"), ::testing::MatchesRegex("t1\nt2\nt3\nt4\n(t[56]\n)*"));
  EXPECT_THAT(result.err, HasSubstr("warning: \"{Nope}\" in the command names no column"));
  EXPECT_THAT(folder.run({"locate", "tests.csv", "out.xml"}).err, HasSubstr("1 failed, 2 passed"));
}

TEST_F(RunCommand, EmptyCellsStayEmptyAndStarsGetAValue) {
  const ProgramResult result = folder.run({"run", "-", "--strategy", "original", "--", "sh", "-c",
                                           R"(echo "<$1><$2>" >>ran)", "sh", "{A}", "{B}"},
                                          {.input = "A,B\nx,u\n,u\nx,*\n"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(folder.read("ran"), "<x><u>\n<><u>\n<x><u>\n");
}

TEST_F(RunCommand, ShardsTogetherRunEachRowOnce) {
  for (const char* shard : {"1/2", "2/2"}) {
    EXPECT_EQ(
        folder
            .run({"run", "tests.csv", "--shard", shard, "--", "sh", "-c", "echo $0 >>ran", "{ID}"})
            .exit_code,
        0);
  }
  const std::string ran = folder.read("ran");
  EXPECT_TRUE(std::ranges::is_permutation(ran, std::string("t1\nt2\nt3\nt4\nt5\nt6\n"))) << ran;
}

TEST_F(RunCommand, OnlyPassesAndSomeSkipsExitWithZero) {
  EXPECT_EQ(folder.run(on_flags({}, "[ $3 = gcc ] || exit 125")).exit_code, 0);
  EXPECT_EQ(folder.run(on_flags({}, "exit 125")).exit_code, 1);
  const ProgramResult broken = folder.run(on_flags({}, "echo no licence; exit 1"));
  EXPECT_EQ(broken.exit_code, 1);
  EXPECT_THAT(broken.out,
              ::testing::AllOf(HasSubstr("no licence"), HasSubstr("Check the test itself"),
                               HasSubstr("8 rows: 8 failed")));
  const ProgramResult hung =
      folder.run(on_flags({"--timeout", "0.05", "--limit", "1"}, "sleep 600"));
  EXPECT_EQ(hung.exit_code, 1);
  EXPECT_THAT(hung.out, HasSubstr("Timed out: 1 run"));
}

TEST_F(RunCommand, AnInterruptEndsEveryJobAndSavesNoFailure) {
  RunningProgram running = folder.start(
      on_flags({"-j", "2", "--save", "saved.csv", "--junit", "out.xml"},
               "sleep 600 & mkdir first && n=a || n=b; echo $! >$n.new; mv $n.new $n; wait"));
  ASSERT_TRUE(eventually([&] { return folder.has("a") && folder.has("b"); }));
  running.interrupt();
  const ProgramResult stopped = running.wait();
  EXPECT_EQ(stopped.exit_code, 130) << stopped;
  EXPECT_THAT(stopped.out, HasSubstr("8 more did not run"));
  EXPECT_TRUE(ends("a") && ends("b"));
  EXPECT_EQ(rows_in("saved.csv"), 0U);
  EXPECT_THAT(folder.read("out.xml"), HasSubstr("skipped=\"8\""));
}

TEST_F(RunCommand, RefusesWhatCannotWorkBeforeItRuns) {
  expect_refusal(folder.run({"run", "flags.txt"}), "add -- COMMAND");
  expect_refusal(folder.run({"run", "flags.txt", "-j", "2", "--", "./absent", "{CC}"}),
                 "cannot start");
  for (const char* option : {"-o", "--save", "--junit"}) {
    expect_refusal(folder.run(on_flags({option, "flags.txt"}, "touch ran")), "would overwrite");
  }
  EXPECT_FALSE(folder.has("ran"));
}

}  // namespace
}  // namespace tway::testing
