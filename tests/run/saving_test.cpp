// The --save file, and what a shutdown leaves of a search.
#include <fmt/format.h>
#include <sched.h>

#include <csignal>
#include <cstdlib>

#include "locate/command_fixture.hpp"
#include "run/results/saved_runs.hpp"

namespace tway::testing {
namespace {

using ::testing::StartsWith;

constexpr const char* kScript =
    R"(case "$1-$2" in say*-sans) exit 1 ;; Gr*-mono) exit 125 ;; esac)";
constexpr const char* kCause = "Cause 1: Title=\"say \\\"hi\\\"\", Font=sans\n";

class LocateSaving : public LocateCommand {
 protected:
  /// The search that release 15e653a ran to make whole.csv, and for three runs to make begun.csv.
  /// Release e9fded7 wrote the same bytes.
  ProgramResult go_on_from(const std::string& saved) {
    folder.write("saved.csv", saved);
    return folder.run({"locate", "results.csv", "--save", "saved.csv", "--", "sh", "-c", kScript,
                       "sh", "{Title}", "{Font}", "{Size}", "{Paper}"});
  }
};

TEST_F(LocateSaving, AFileOfTheFirstReleaseOpensWholeAndGoesOn) {
  use_case("saved-by-15e653a");
  for (const char* name : {"begun.csv", "whole.csv"}) {
    const ProgramResult result = go_on_from(folder.read(name));
    EXPECT_THAT(result.err, HasSubstr(fmt::format("going on from {} runs", rows_in(name))))
        << result;
    EXPECT_THAT(result.out, StartsWith(kCause));
    EXPECT_THAT(folder.read("saved.csv"), StartsWith(folder.read(name)));
    EXPECT_THAT(go_on_from(folder.read("saved.csv")).err, HasSubstr(" 0 of them run now"));
  }
}

TEST_F(LocateSaving, ARunOfTheSecondReleaseOpensWholeAndGoesOn) {
  use_case("saved-by-e9fded7");
  for (const std::string name : {"begun.csv", "whole.csv"}) {
    const std::string before = folder.read(name);
    const std::size_t rows = rows_in(name);
    const ProgramResult result =
        folder.run({"run", "suite.csv", "--strategy", "original", "--save", name, "--", "sh", "-c",
                    kScript, "sh", "{Title}", "{Font}", "{Size}"});
    EXPECT_THAT(result.err, HasSubstr(fmt::format("going on from {} runs", rows))) << result;
    EXPECT_THAT(result.err, Not(HasSubstr("[4/9]")));
    EXPECT_THAT(result.out, StartsWith(kCause));
    EXPECT_THAT(result.out, HasSubstr("Output:  -error: no glyph, sorry\n"));
    EXPECT_THAT(folder.read(name), StartsWith(before));
    EXPECT_EQ(json_of({name})["causes"][0]["values"]["Font"], Json({"sans"}));
  }
}

TEST_F(LocateSaving, LocateGoesOnWithTheSearchOfARun) {
  use_case("saved-by-e9fded7");
  const Words command = {"--", "sh", "-c", kScript, "sh", "{Title}", "{Font}", "{Size}"};
  folder.run(Words{"run", "suite.csv", "--max-runs", "0", "--save", "saved.csv"} + command);
  const Json found = json_of(Words{"saved.csv", "--save", "saved.csv"} + command);
  EXPECT_GT(found["extra_runs"], 0);
  EXPECT_EQ(rows_in("saved.csv"), 9 + found["extra_runs"].get<std::size_t>());
}

TEST_F(LocateSaving, AFileTornAtAnyByteKeepsItsWholeRows) {
  const std::vector<Parameter> parameters = {{"A", {"x,\n\"y\"", "Größe"}}, {"B", {"pass", ""}}};
  const std::string path = folder.path("saved.csv");
  const std::vector<std::vector<Value>> rows = {{0, 0}, {1, 1}};
  const auto save_the_rest = [&] {
    running::SavedRuns saved(path, parameters, {});
    const std::size_t kept = saved.read().size();
    for (std::size_t at = kept; at < rows.size(); ++at) {
      saved.add({.run = {.row = rows[at], .run = {Outcome::kFail}}});
    }
    return kept;
  };
  save_the_rest();
  const std::string whole = folder.read("saved.csv");
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    const std::string kept = whole.substr(0, size);
    folder.write("saved.csv", kept);
    const std::size_t whole_rows =
        (size >= whole.find("fail") + 4 ? 1 : 0) + (size >= whole.rfind("fail") + 4 ? 1 : 0);
    ASSERT_EQ(save_the_rest(), whole_rows) << kept;
    ASSERT_EQ(folder.read("saved.csv"), whole) << kept;
  }
}

TEST_F(LocateSaving, GoesOnAfterATornLineButKeepsAwayFromOtherFiles) {
  use_case("saved-by-15e653a");
  go_on_from(folder.read("begun.csv"));
  const std::string finished = folder.read("saved.csv");
  for (const std::string& torn : {std::string("\"say \"\"h"), std::string(9, '\0')}) {
    EXPECT_THAT(go_on_from(folder.read("begun.csv") + torn).err,
                HasSubstr("saved.csv:5: this last line was cut short"));
    EXPECT_EQ(folder.read("saved.csv"), finished);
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
