// The --save file, and what a shutdown leaves of a search.
#include <fmt/format.h>
#include <sched.h>

#include <csignal>
#include <cstdlib>

#include "locate/command_fixture.hpp"
#include "tway/test_command.hpp"

namespace tway::testing {
namespace {

class LocateSaving : public LocateCommand {
 protected:
  /// The search that release 15e653a ran to make whole.csv, and for three runs to make begun.csv.
  ProgramResult go_on_from(const std::string& saved) {
    folder.write("saved.csv", saved);
    return folder.run({"locate", "results.csv", "--save", "saved.csv", "--", "sh", "-c",
                       R"(case "$1-$2" in say*-sans) exit 1 ;; Gr*-mono) exit 125 ;; esac)", "sh",
                       "{Title}", "{Font}", "{Size}", "{Paper}"});
  }
};

TEST_F(LocateSaving, AFileOfTheFirstReleaseOpensWholeAndGoesOn) {
  use_case("saved-by-15e653a");
  const ProgramResult result = go_on_from(folder.read("begun.csv"));
  EXPECT_THAT(result.err, HasSubstr("going on from 3 runs")) << result;
  EXPECT_THAT(result.out, ::testing::EndsWith(R"(Title="say \"hi\"", Font=sans)"
                                              "\n"));
  EXPECT_EQ(folder.read("saved.csv"), folder.read("whole.csv"));
  EXPECT_THAT(go_on_from(folder.read("whole.csv")).err, HasSubstr(" 0 of them run now"));
}

TEST_F(LocateSaving, AFileTornAtAnyByteKeepsItsWholeRows) {
  const std::vector<Parameter> parameters = {{"A", {"x,\n\"y\"", "Größe"}}, {"B", {"pass", ""}}};
  const std::string path = folder.path("saved.csv");
  const std::vector<std::vector<Value>> rows = {{0, 0}, {1, 1}};
  const auto save_from = [&](std::size_t first) {
    SavedRuns saved(path, parameters);
    for (std::size_t at = first; at < rows.size(); ++at) saved.add(rows[at], {Outcome::kFail});
  };
  save_from(0);
  const std::string whole = folder.read("saved.csv");
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    const std::string kept = whole.substr(0, size);
    folder.write("saved.csv", kept);
    const std::size_t whole_rows =
        (size >= whole.find("fail") + 4 ? 1 : 0) + (size >= whole.rfind("fail") + 4 ? 1 : 0);
    const std::optional<Table> table = read_saved_runs(path);
    ASSERT_EQ(table ? table->size() : 0, whole_rows) << kept;
    save_from(whole_rows);
    ASSERT_EQ(folder.read("saved.csv"), whole) << kept;
  }
}

TEST_F(LocateSaving, GoesOnAfterATornLineButKeepsAwayFromOtherFiles) {
  use_case("saved-by-15e653a");
  for (const std::string& torn : {std::string("\"say \"\"h"), std::string(9, '\0')}) {
    EXPECT_THAT(go_on_from(folder.read("begun.csv") + torn).err,
                HasSubstr("saved.csv:5: this last line was cut short"));
    EXPECT_EQ(folder.read("saved.csv"), folder.read("whole.csv"));
  }
  std::string stray_quote = folder.read("whole.csv");
  stray_quote.insert(stray_quote.find('\n') + 1, "\"");
  for (const std::string& other : {std::string("my notes"), stray_quote}) {
    EXPECT_EQ(go_on_from(other).exit_code, 2);
    EXPECT_EQ(folder.read("saved.csv"), other);
  }
}

TEST_F(LocateSaving, ATestKilledJustBeforeTheProgramIsNoFailure) {
  const std::string then_stop_us = "(sleep 0.05; kill -TERM $PPID) & ";
  for (const std::string& script :
       {then_stop_us + "kill -TERM $$", then_stop_us + "kill -KILL $$", then_stop_us + "exit 143",
        std::string("trap 'exit 1' TERM; kill -TERM $PPID; sleep 600 & wait")}) {
    folder.write("saved.csv", "");
    const ProgramResult result = folder.run(searching({"--save", "saved.csv"}, script));
    EXPECT_EQ(result.exit_code, 130) << script << result;
    EXPECT_EQ(rows_in("saved.csv"), 0U) << script;
  }
}

TEST_F(LocateSaving, AHangUpEndsTheTest) {
  for (const int signal : {SIGHUP, SIGQUIT, SIGPIPE}) {
    // The program would keep it ignored, as under nohup.
    std::signal(signal, SIG_DFL);
    const std::string script =
        fmt::format("sleep 600 & echo $! >child; kill -{} $PPID; wait", signal);
    const ProgramResult result = folder.run(searching({"--max-runs", "1"}, script));
    EXPECT_EQ(result.exit_code, 130) << signal << result;
    EXPECT_TRUE(ends("child"));
  }
}

TEST_F(LocateSaving, TheCommandKeepsEveryProcessorUnderOpenMpBinding) {
  cpu_set_t ours;
  ASSERT_EQ(sched_getaffinity(0, sizeof ours, &ours), 0);
  if (CPU_COUNT(&ours) < 2) GTEST_SKIP() << "one processor";
  setenv("OMP_PROC_BIND", "true", 1);
  folder.run(
      searching({"--max-runs", "1"}, "env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc >seen"));
  unsetenv("OMP_PROC_BIND");
  EXPECT_EQ(folder.read("seen"), fmt::format("{}\n", CPU_COUNT(&ours)));
}

}  // namespace
}  // namespace tway::testing
