#include <fmt/format.h>

#include "command_fixture.hpp"

namespace tway::testing {
namespace {

TEST_F(LocateCommand, ThreePairsExplainTheCaseEqually) {
  const Json found = json_of({"results.csv", "--model", "model.pict"});
  EXPECT_EQ(found["ambiguous"], true);
  EXPECT_EQ(found["extra_runs"], 0);
  ASSERT_EQ(found["candidates"].size(), 3U);
  for (const Json& candidate : found["candidates"]) {
    EXPECT_EQ(candidate["values"].size(), 2U);
    EXPECT_EQ(candidate["values"]["Alloc"], "pool");
    EXPECT_EQ(candidate["failed"], 1);
    EXPECT_EQ(candidate["passed"], 0);
  }
  EXPECT_EQ(found["flaky"],
            Json::parse(R"([{"Arch":"arm","Alloc":"arena","Lto":"off","Libc":"gnu"}])"));
  const std::string text = folder.run({"locate", "results.csv", "--ignore", "Job"}).out;
  EXPECT_THAT(text, HasSubstr("  Or:      Alloc=pool, "));
  EXPECT_THAT(text, HasSubstr("both passed and failed (results.csv:9, results.csv:10)"));
}

TEST_F(LocateCommand, TheFollowUpFileLeavesOnePair) {
  folder.write("reordered.tsv",
               "Status\tlibc\tLto\tAlloc\tArch\nOK\tgnu\toff\tpool\tarm\n"
               "OK\tgnu\ton\tpool\tx64\nKO\tmusl\toff\tpool\tx64\n");
  for (const Words& words :
       {Words{"results.csv", "followup.csv", "--model", "model.pict"},
        Words{"results.csv", "followup.csv"}, Words{"results.csv", "reordered.tsv"}}) {
    const Json found = json_of(words);
    EXPECT_EQ(found["ambiguous"], false);
    ASSERT_EQ(found["candidates"].size(), 1U);
    EXPECT_EQ(found["candidates"][0]["values"], pool_with_musl);
    EXPECT_EQ(found["candidates"][0]["failed"], 2);
  }
}

TEST_F(LocateCommand, RanksThePapersExample) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::string path = shared_path("locate/paper-example.csv");
  EXPECT_EQ(json_of({path})["candidates"][0]["values"], Json({{"b", "2"}, {"c", "2"}}));
  EXPECT_TRUE(json_of({path, "--score", "growth"})["candidates"][0]["score"].is_number());
}

TEST_F(LocateCommand, ExplainsJhipsterWithAFewReliableCombinations) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::string path = shared_path("suites/jhipster.csv");
  const Json found = json_of({path})["candidates"];
  EXPECT_EQ(found[0]["values"], Json({{"DataBaseProd", "MariaDB"}, {"BackEnd", "Gradle"}}));
  EXPECT_EQ(found[0]["failed"], 4248);

  const Table table = read_table(path);
  const Words outcomes = table.column(table.require_column("Test"));
  std::vector<bool> explained(table.size());
  for (std::size_t rank = 0; rank < std::min<std::size_t>(10, found.size()); ++rank) {
    std::vector<bool> holds(table.size(), true);
    for (const auto& [name, value] :
         found[rank]["values"].get<std::map<std::string, std::string>>()) {
      const Words cells = table.column(table.require_column(name));
      for (std::size_t row = 0; row < cells.size(); ++row)
        holds[row] = holds[row] && cells[row] == value;
    }
    std::ptrdiff_t failed = 0;
    for (std::size_t row = 0; row < table.size(); ++row) {
      if (!holds[row] || outcomes[row] != "KO") continue;
      ++failed;
      explained[row] = true;
    }
    EXPECT_GE(failed * 100, std::count(holds.begin(), holds.end(), true) * 95) << found[rank];
  }
  EXPECT_GE(std::count(explained.begin(), explained.end(), true) * 10,
            std::ranges::count(outcomes, "KO") * 9);
}

TEST_F(LocateCommand, SaysPlainlyWhenThereIsNothingToRank) {
  for (const auto& [rows, message] :
       {std::pair{"x,pass\ny,skipped\n", "No row failed"},
        {"x,fail\ny,\n", "Every row failed"},
        {"x,cancelled\ny,\n", "no evidence"},
        {"x,fail\nx,pass\ny,pass\n", "No row failed, flaky ones aside"}}) {
    const std::string table = fmt::format("A,Result\n{}", rows);
    const ProgramResult result = run_on(table);
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_THAT(result.out, HasSubstr(message));
    EXPECT_THAT(run_on(table, {"--format", "json"}).err, HasSubstr(message));
  }
}

TEST_F(LocateCommand, NamesTheCauseOfBadInput) {
  expect_refusal(run_on("A,Run\nx,pass\ny,fail\nx,wobbly\n"),
                 ":4: \"wobbly\" in the column \"Run\"");
  expect_refusal(run_on("A,B\nx,y\nz,y\n"), "no column holds outcomes");
  expect_refusal(run_on("Reply,Result\nok,pass\nfail,fail\n"), "name it with --result");
  expect_refusal(run_on("Reply,Result\nok,pass\nfail,wobbly\n"), "name it with --result");
  expect_refusal(run_on("A,Result\nx,pass\nx,fail\n", {"--masking", "1"}), "below 1");
  expect_refusal(run_on("A,Result\nx,pass\nx,fail\n", {"--save", "s.csv"}), "need a command");
  expect_refusal(run_on("A,Result\nx,pass\nx,fail\n", {"followup.csv"}),
                 "followup.csv: no column \"A\"");
  expect_refusal(run_on("A,result (tway v2)\nx,pass\n"), "another version");
  EXPECT_THAT(
      run_on("Status,Test\nok,pass\nfail,fail\n", {"--result", "Test", "--columns", "Status"}).out,
      HasSubstr("Status=fail"));
}

TEST_F(LocateCommand, TakesTheUsersOwnOutcomeWords) {
  const std::string table = "A,B,Exit\nx,u,0\ny,u,1\nx,v,Green\ny,v,139\nz,v,skipped\nz,u,ok\n";
  const ProgramResult result =
      run_on(table, {"--result", "exit", "--pass", "0,green", "--fail", "1, 139"});
  EXPECT_THAT(result.out, HasSubstr("A=y\n")) << result;
  EXPECT_THAT(result.err, HasSubstr("2 failed, 3 passed, 1 gave no evidence"));
  expect_refusal(run_on(table, {"--result", "Exit", "--pass", "0,green", "--fail", "1"}),
                 ":5: \"139\"");
  expect_refusal(run_on(table, {"--pass", "0"}), "need --result");
  expect_refusal(run_on(table, {"--result", "Exit", "--pass", "0,"}), "is empty");
  expect_refusal(run_on(table, {"--result", "Exit", "--pass", "red", "--fail", "RED"}),
                 "both --pass and --fail");
}

TEST_F(LocateCommand, ANumberOrATimeOutInAFileIsAnOutcome) {
  const std::string table =
      "A,B,Latency\nx,u,10 ms\nx,v,12 ms\ny,u,95 ms\ny,v,timeout\nz,u,11 ms\nz,v,\n";
  const ProgramResult result = run_on(table, {"--result", "Latency", "--fail-above", "50"});
  EXPECT_THAT(result.out,
              HasSubstr("A=y\n  Runs:    2 failed, 0 passed\n  Timeout: 1 run timed out\n"
                        "  Typical: 95 inside, 11 outside\n"))
      << result;
  expect_refusal(run_on(table, {"--fail-above", "50"}), "name it with --result");
  expect_refusal(run_on(table + "z,u,2 s\n", {"--result", "Latency", "--fail-below", "5"}),
                 "one unit");
}

TEST_F(LocateCommand, ATableWithoutAHeaderTakesTheModelsNames) {
  folder.write("model.pict", "A: x, y\nB: u, v\n");
  const ProgramResult result =
      run_on("x,u,pass\ny,u,fail\nx,v,pass\ny,v,fail\n", {"--no-header", "--model", "model.pict"});
  EXPECT_THAT(result.out, HasSubstr("A=y\n")) << result;
}

TEST_F(LocateCommand, WarnsIfEvenTheFirstCauseOftenPasses) {
  std::string table = "A,B,C,Result\n";
  for (int row = 0; row < 81; ++row) {
    const bool is_masked = row * row % 83 < 25;
    table += fmt::format("x,{0},{1},pass\ny,{0},{1},{2}\n", row / 9, row % 9,
                         is_masked ? "pass" : "fail");
  }
  EXPECT_THAT(run_on(table).out, ::testing::AllOf(HasSubstr(": A=y\n"), HasSubstr("\nUnreliable")));
  EXPECT_THAT(run_on(table, {"--masking", "0.3"}).out, Not(HasSubstr("Unreliable")));
  folder.write("often.csv", table);
  EXPECT_EQ(json_of({"often.csv"})["unreliable"], true);
  EXPECT_EQ(json_of({"often.csv", "--masking", "0.3"})["unreliable"], false);
}

TEST_F(LocateCommand, LeavesOutRowsThatTheModelForbids) {
  folder.write("model.pict", "A: x, y\nB: u, v\nIF [A] = \"y\" THEN [B] = \"u\";\n");
  const ProgramResult result =
      run_on("A,B,Result\nx,u,pass\ny,v,fail\n", {"--model", "model.pict"});
  EXPECT_THAT(result.out, HasSubstr("No row failed"));
  EXPECT_THAT(result.err, HasSubstr("1 row that the model forbids left out; line 3"));
}

TEST_F(LocateCommand, SuggestedRowsSettleTheCase) {
  json_of({"results.csv", "--model", "model.pict", "--suggest", "next.csv"});
  const Table next = read_table(folder.path("next.csv"));
  ASSERT_EQ(next.names(), (Words{"Arch", "Alloc", "Lto", "Libc"}));
  std::string ran = "Arch,Alloc,Lto,Libc,Result\n";
  for (std::size_t at = 0; at < next.size(); ++at) {
    const Words row = next.row(at);
    ran += fmt::format("{},{},{},{},{}\n", row[0], row[1], row[2], row[3],
                       row[1] == "pool" && row[3] == "musl" ? "fail" : "pass");
  }
  folder.write("ran.csv", ran);
  const Json found = json_of({"results.csv", "ran.csv", "--model", "model.pict"});
  EXPECT_EQ(found["candidates"][0]["values"], pool_with_musl);
  EXPECT_EQ(found["ambiguous"], false);

  json_of({"results.csv", "--model", "model.pict", "--suggest", "next.json"});
  EXPECT_EQ(Json::parse(folder.read("next.json")).size(), next.size());
}

TEST_F(LocateCommand, NeverOverwritesResults) {
  const std::string before = folder.read("results.csv");
  expect_refusal(folder.run({"locate", "results.csv", "--suggest", "./results.csv"}),
                 "would overwrite");
  expect_refusal(folder.run(searching({"--save", "results.csv"}, "true")), "name a new file");
  expect_refusal(folder.run(searching({"--save", "s.csv", "-o", "s.csv"}, "true")),
                 "would overwrite");
  EXPECT_EQ(folder.read("results.csv"), before);
}

TEST_F(LocateCommand, RunsTheCommandAndSavesResultsThatGiveTheSameAnswer) {
  const ProgramResult result =
      folder.run(searching({"--save", "saved.csv"}, "echo chatter; " + fails_on_pool_with_musl));
  const Json found = Json::parse(result.out);
  EXPECT_EQ(found["candidates"][0]["values"], pool_with_musl);
  EXPECT_EQ(found["extra_runs"], rows_in("saved.csv"));
  EXPECT_THAT(result.err, HasSubstr("chatter"));
  EXPECT_EQ(json_of({"results.csv", "saved.csv", "--model", "model.pict"})["candidates"],
            found["candidates"]);
  // Named twice, the file still counts once, and nothing is left to run.
  const Json again =
      Json::parse(folder.run(searching({"saved.csv", "--save", "saved.csv"}, "false")).out);
  EXPECT_EQ(again["candidates"], found["candidates"]);
  EXPECT_EQ(again["extra_runs"], 0);
}

TEST_F(LocateCommand, AnInterruptedSearchLosesNothingAndGoesOn) {
  const std::string script =
      "if [ -e once ] && mkdir waiting; then sleep 600; fi; touch once; " + fails_on_pool_with_musl;
  const Words words = searching({"--save", "saved.csv"}, script);
  RunningProgram running = folder.start(words);
  ASSERT_TRUE(eventually([&] { return folder.has("waiting"); }));
  EXPECT_EQ(rows_in("saved.csv"), 1U);
  EXPECT_THAT(folder.run(searching({"--save", "saved.csv"}, "true")).err,
              HasSubstr("another search"));
  running.interrupt();
  const ProgramResult stopped = running.wait();
  EXPECT_EQ(stopped.exit_code, 130) << stopped;
  EXPECT_EQ(Json::parse(stopped.out)["extra_runs"], 1);

  const Json resumed = Json::parse(folder.run(words).out);
  const Json whole = Json::parse(folder.run(searching({}, script)).out);
  EXPECT_EQ(resumed["candidates"], whole["candidates"]);
  EXPECT_EQ(rows_in("saved.csv"), whole["extra_runs"]);
}

TEST_F(LocateCommand, ExitCodesAndSignalsBecomeOutcomes) {
  for (const auto& [script, word] : {std::pair{"exit 0", ",pass\n"},
                                     {"exit 125", ",skipped\n"},
                                     {"exit 127", ",fail\n"},
                                     {"kill -KILL $$", ",fail\n"}}) {
    folder.write("saved.csv", "");
    EXPECT_EQ(folder.run(searching({"--save", "saved.csv", "--max-runs", "1"}, script)).exit_code,
              0);
    EXPECT_THAT(folder.read("saved.csv"), ::testing::EndsWith(word)) << script;
  }
}

TEST_F(LocateCommand, ATimeOutIsAFailureAndEndsTheWholeGroup) {
  const ProgramResult result =
      folder.run(searching({"--timeout", "2", "--max-runs", "1", "--save", "saved.csv"},
                           "trap '' TERM; sleep 600 & echo $! >child; wait"));
  EXPECT_THAT(result.err, HasSubstr("TIMED OUT"));
  EXPECT_THAT(folder.read("saved.csv"), ::testing::EndsWith(",timed out\n"));
  EXPECT_TRUE(ends("child"));
}

TEST_F(LocateCommand, AFullDiskLeavesWholeRows) {
  const Words words = searching({"--save", "saved.csv", "-q"}, fails_on_pool_with_musl);
  const ProgramResult result = folder.run(words, {.file_size_limit = 220});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(folder.read("saved.csv"), ::testing::EndsWith("\n"));
  EXPECT_EQ(rows_in("saved.csv"), 1U);
}

TEST_F(LocateCommand, RefusesACommandThatCannotWork) {
  const auto with = [&](Words command) {
    command.insert(command.begin(), {"locate", "results.csv", "--model", "model.pict", "--"});
    return folder.run(command);
  };
  expect_refusal(with({"./absent", "{Arch}"}), "cannot start \"./absent\"");
  expect_refusal(with({"make test {Arch}"}), "no shell");
  expect_refusal(with({"true"}), "names no parameter");
  expect_refusal(with({"true", "{Arch}", "{Aloc}"}), "did you mean \"Alloc\"");
  EXPECT_THAT(with({"true", "{Arch}", "{}"}).err, HasSubstr("not told the value of \"Alloc\""));
}

TEST_F(LocateCommand, ANameInTheCommandMatchesInAnyLetterCase) {
  const ProgramResult result = run_on("Os,Print,Result\nbsd,1,fail\nmac,2,pass\n",
                                      {"--max-runs", "1", "--", "sh", "-c", R"(echo "$@" >seen)",
                                       "sh", "{ OS }", "${os}", "{Print}", "{print}"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(folder.read("seen"),
              ::testing::MatchesRegex("(bsd|mac) [$][{]os[}] [12] [{]print[}]\n"));
}

TEST_F(LocateCommand, AValueReachesTheCommandAsOneArgument) {
  for (const std::string value : {"; touch x", "$(date)", "`touch x` * 'a b'", "{B}", "--help"}) {
    folder.write("seen", "");
    const ProgramResult result =
        run_on(fmt::format("A,B,Result\n{0},1,fail\nplain,2,pass\n", value),
               {"--columns", "A,B", "--", "sh", "-c",
                R"(echo "$#<$1><$2>" >>seen; [ "$1" = plain ])", "sh", "{A}", "-D{A}={B}"});
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_THAT(folder.read("seen"), HasSubstr(fmt::format("2<{0}><-D{0}=2>\n", value)));
    EXPECT_THAT(result.out, Not(HasSubstr("B=")));
    EXPECT_FALSE(folder.has("x"));
  }
}

}  // namespace
}  // namespace tway::testing
