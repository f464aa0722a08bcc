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
  // Only one failure runs again, to show that it still stands.
  EXPECT_EQ(std::ranges::count(folder.read("ran"), '\n'), first["runs"].get<int>() + 1);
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
       "sh", "-c", R"(echo "$1" >>ran; [ "$1" != t2 ] && [ "$1" != t4 ])", "sh", "{ID}"});
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.out, ::testing::ContainsRegex("^Cause 1[a-z ()]*: Format=xz\n"));
  EXPECT_THAT(folder.read("ran"), ::testing::MatchesRegex("t1\nt2\nt3\n(t[2456]\n)+"));
  EXPECT_THAT(folder.run({"locate", "tests.csv", "out.xml"}).err, HasSubstr("1 failed, 2 passed"));
}

TEST_F(RunCommand, ARealTestThatFailedByChanceRunsAgainAndIsNoCause) {
  const ProgramResult result =
      folder.run({"run", "tests.csv", "--", "sh", "-c", "[ $0 != t4 ] || ! mkdir once", "{ID}"});
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.out,
              ::testing::AllOf(HasSubstr("Flaky: Format=xz, Level=best"), Not(HasSubstr("Cause"))));
}

TEST_F(RunCommand, AStarIsAValueOrAGapAsTheUserSays) {
  folder.write("s.csv", "A,B\nx,u\n,u\nx,*\n");
  const Words run = {"run", "s.csv", "--strategy", "original"};
  const Words command = {"--", "sh", "-c", R"(echo "<$1><$2>" >>ran)", "sh", "{A}", "{B}"};
  expect_refusal(folder.run(run + command), "s.csv:4: \"B\" has a *");
  expect_refusal(folder.run(Words{"locate", "s.csv"} + command), "--no-unset");
  folder.run(run + Words{"--unset", "*"} + command);
  folder.run(run + Words{"--no-unset"} + command);
  EXPECT_EQ(folder.read("ran"), "<x><u>\n<><u>\n<x><u>\n<x><u>\n<><u>\n<x><*>\n");
  EXPECT_EQ(folder.run(run + Words{"--", "true", "{A}"}).exit_code, 0);
}

TEST_F(RunCommand, ValuesArriveAsWrittenButWithoutANegativesPrefix) {
  folder.write("m.pict", "N: ~-1, 0\nOS: win10|win11, mac\n");
  folder.write("s.csv", "N,OS\n~-1,win11\n-1,Mac\n0,win10\n");
  const Words command = {"--", "sh", "-c", R"(echo "$1 $2" >>ran)", "sh", "{N}", "{OS}"};
  folder.run(Words{"run", "s.csv", "--model", "m.pict", "--strategy", "original"} + command);
  EXPECT_EQ(folder.read("ran"), "-1 win11\n-1 Mac\n0 win10\n");
  folder.run(Words{"run", "m.pict"} + command);
  EXPECT_THAT(folder.read("ran"), Not(HasSubstr("~")));
}

TEST_F(RunCommand, BracesAreAColumnOrAScriptsOrRefused) {
  folder.write("s.csv", "ID,Flags,CC\nt1,,clang\nt2,-g,gcc\n");
  const Words echo = {"run", "s.csv", "--strategy", "original",
                      "--",  "sh",    "-c",         R"(IFS=/; echo "$*" >>ran)",
                      "sh"};
  folder.run(echo + Words{"{Flags}", "{Flags?}", "-D{Flags?}={CC}", "{id}"});
  EXPECT_EQ(folder.read("ran"), "/t1\n-g/-g/-D-g=gcc/t2\n");

  const Words both = echo + Words{"{Flags}", "{CC}"};
  for (const char* text : {"{}", "{print}", "${CC}", "%{http_code}", "HEAD^{tree}", "{{.Id}}",
                           "{a,b}", "x{3}", "print(f'{size}')", R"({"k": 1})"}) {
    EXPECT_EQ(folder.run(both + Words{text}).exit_code, 0) << text;
    EXPECT_THAT(folder.read("ran"), ::testing::EndsWith(std::string(text) + "\n"));
  }
  folder.run(both + Words{"\\{Nope}"});
  EXPECT_THAT(folder.read("ran"), ::testing::EndsWith("gcc/{Nope}\n"));
  for (const char* slip : {"{Nope}", "--db={database?}", "echo {Nope}", "echo {flag}"}) {
    expect_refusal(folder.run(both + Words{slip}), "is none of");
  }
  expect_refusal(folder.run(echo + Words{"{Flags}", "echo {compiler}"}), "{compiler}");
  expect_refusal(folder.run(echo + Words{"{Flags}", "{{Compiler}}"}), "{Compiler}");
  for (const char* slip : {"${CC}", "echo $CC", "{CC", "CC}", "%CC%", "<CC>"}) {
    expect_refusal(folder.run(echo + Words{"{Flags}", slip}), "write {CC}");
  }
}

TEST_F(RunCommand, RunningNothingIsNoPass) {
  folder.write("m.pict", "A: x, y\nB: u, v\nIF [A] = \"y\" THEN [B] = \"u\";\n");
  folder.write("s.csv", "A,B\ny,v\n");
  for (const Words& start : {Words{"run"}, {"run", "--shard", "2/2"}, {"locate"}}) {
    const ProgramResult result =
        folder.run(start + Words{"s.csv", "--model", "m.pict", "--", "true", "{A}", "{B}"});
    EXPECT_EQ(result.exit_code, 2) << result;
  }
}

TEST_F(RunCommand, ASavedFileNeverSpeaksForAChangedTest) {
  folder.write("test.sh", ". ./subject");
  const Words command = {"--", "sh", "test.sh", "{Format}", "{Level}"};
  const auto run = [&](const char* name, const Words& options = {}) {
    return folder.run(Words{"run", "tests.csv", "--save", name} + options + command);
  };
  folder.write("subject", "true");
  EXPECT_EQ(run("green.csv").exit_code, 0);
  EXPECT_EQ(run("begun.csv", {"--limit", "2"}).exit_code, 0);
  const std::string green = folder.read("green.csv");

  folder.write("subject", "[ $1 != xz ]");
  expect_refusal(run("green.csv"), "holds a finished run");
  EXPECT_EQ(folder.read("green.csv"), green);
  EXPECT_EQ(run("red.csv").exit_code, 1);
  EXPECT_EQ(run("red.csv").exit_code, 1);
  folder.write("subject", "true");
  expect_refusal(run("red.csv"), "no longer fails");

  expect_refusal(
      folder.run(Words{"run", "tests.csv", "--save", "begun.csv"} + command + Words{"-v"}),
      "another command");
  folder.write("test.sh", "false");
  expect_refusal(run("begun.csv"), "script has changed");
}

TEST_F(RunCommand, ATimeOutIsAFailureUntilThereIsMoreTime) {
  folder.write("s.csv", "A\nx\ny\n");
  const auto run = [&](const char* seconds) {
    return folder.run({"run", "s.csv", "--timeout", seconds, "--max-runs", "0", "--save",
                       "saved.csv", "--junit", "out.xml", "--", "sh", "-c",
                       "[ $0 = x ] || [ -e quick ] || sleep 600", "{A}"});
  };
  // The row that passes is saved first, so that a busy machine cannot make it time out.
  folder.write("saved.csv", "A,seconds (tway v1),result (tway v1)\nx,0.001,pass\n");
  const ProgramResult hung = run("0.05");
  EXPECT_EQ(hung.exit_code, 1);
  EXPECT_THAT(hung.out,
              ::testing::AllOf(HasSubstr(": A=y\n"), HasSubstr("Timeout: 1 run timed out"),
                               HasSubstr("1 failed (1 timed out), 1 passed")));
  EXPECT_EQ(json_of({"saved.csv"})["causes"][0]["timed_out"], 1);
  EXPECT_THAT(folder.read("out.xml"), HasSubstr("<failure message=\"timed out\""));
  folder.write("quick", "");
  EXPECT_EQ(run("600").exit_code, 0);
}

TEST_F(RunCommand, ANumberIsTheOutcomeAndAnotherThresholdNeedsNoFirstRun) {
  const std::string script =
      "echo 2 warm-ups; case $1$3 in -O0gcc) echo 90.5 ms ;; -O1*) echo 40 ms ;; *) echo 10 ms ;; "
      "esac";
  const auto run = [&](const char* option, const char* limit) {
    return folder.run(on_flags({option, limit, "--save", "saved.csv", "--format", "json"}, script));
  };
  const Json slow = Json::parse(run("--fail-above", "50").out)["causes"];
  ASSERT_EQ(slow.size(), 1U) << slow;
  EXPECT_EQ(slow[0]["text"], "Opt=-O0, CC=gcc");
  EXPECT_EQ(slow[0]["typical"], Json({{"inside", 90.5}, {"outside", 10}}));
  EXPECT_THAT(folder.run({"locate", "saved.csv"}).out,
              HasSubstr("Typical: 90.5 inside, 10 outside"));
  EXPECT_EQ(json_of({"saved.csv", "--fail-above", "100"})["causes"].size(), 0U);
  EXPECT_EQ(run("--fail-above", "100").exit_code, 0);

  const ProgramResult stricter = run("--fail-above", "20");
  EXPECT_THAT(stricter.err, Not(HasSubstr("/8]")));
  const auto blames_o1 = [](const Json& cause) { return cause["text"] == "Opt=-O1"; };
  EXPECT_TRUE(std::ranges::any_of(Json::parse(stricter.out)["causes"], blames_o1)) << stricter;
  EXPECT_EQ(run("--fail-below", "-1e3").exit_code, 0);
}

TEST_F(RunCommand, AThresholdNeedsANumberAndAnExitCodeStillCounts) {
  expect_refusal(folder.run(on_flags({"--fail-above", "5"}, "echo done")), "no number");
  expect_refusal(folder.run(on_flags({"--fail-above", "5ms"}, "echo 1")), "no unit");
  for (const char* script : {"echo 1; exit 1", "echo nan"}) {
    EXPECT_EQ(folder.run(on_flags({"--fail-above", "5"}, script)).exit_code, 1) << script;
  }
}

TEST_F(RunCommand, LocateRunsRowsThatArePendingAndCellsArriveAsWritten) {
  folder.write("s.csv", "UI,Reply,Result\nEdge,ok,pending\nedge,error,\nLynx,ok,\nLynx,error,\n");
  for (const Words& options : {Words{}, {"--result", "Result"}}) {
    folder.write("ran", "");
    folder.run(Words{"locate", "s.csv"} + options +
               Words{"--", "sh", "-c", "echo $0 $1 >>ran", "{UI}", "{Reply}"});
    EXPECT_EQ(folder.read("ran"), "Edge ok\nedge error\nLynx ok\nLynx error\n");
  }
}

TEST_F(RunCommand, LocateRunsASuiteWithoutOutcomesAndFindsTheSameCauses) {
  const Words rest = {"tests.csv", "--ignore", "ID",
                      "--format",  "json",     "--",
                      "sh",        "-c",       "[ $0 = tar ] || [ $1 = fast ]",
                      "{Format}",  "{Level}"};
  const Json ran = Json::parse(folder.run(Words{"run", "--strategy", "original"} + rest).out);
  EXPECT_EQ(ran["causes"][0]["text"], "Level=best, Format is not tar");
  EXPECT_EQ(Json::parse(folder.run(Words{"locate"} + rest).out)["causes"], ran["causes"]);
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
