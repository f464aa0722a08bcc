// The library's side of `tway run`.
#include "tway/run.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <numeric>

#include "locate/fixtures.hpp"
#include "run/results/failure_line.hpp"
#include "support/program.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/model.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kFlagsModel =
    "Opt: -O0, -O1, -O2, -O3, -Os\nMath: strict, fast\nCC: gcc, clang\nBits: 16, 32, 64\nLto: on, "
    "off\n";

RunRow runs_failing_on(const Patterns& culprits) {
  return [test = failing_on(culprits)](auto row, auto, const auto&) {
    return TestRun{.outcome = test(row),
                   .output = "checking\nerror: in " + pattern_of(row) + "\nbye\n"};
  };
}

std::vector<std::string> cause_texts(const RunReport& report) {
  std::vector<std::string> texts;
  texts.reserve(report.diagnosis.causes.size());
  for (const Cause& cause : report.diagnosis.causes)
    texts.push_back(describe_cause(cause, report.named.parameters));
  return texts;
}

TEST(RunModel, OneBugIsOneCause) {
  const Model model = parse_model(kFlagsModel);
  const std::vector<std::pair<Patterns, std::string>> bugs = {
      {{"11---", "21---", "31---", "41---"}, "Math=fast, Opt is not -O0"},
      {{"2-1--", "3-1--"}, "CC=clang, Opt is -O2 or -O3"},
      {{"2---0", "3---0", "4---0"}, "Lto=on, Opt is neither -O0 nor -O1"},
      {{"0--0-", "0--1-", "1--0-", "1--1-"}, "Opt is -O0 or -O1, Bits <= 32"}};
  for (const auto& [culprits, text] : bugs) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const RunReport report =
          run_model(model, 2, runs_failing_on(culprits), {.locate = {.seed = seed}});
      EXPECT_THAT(cause_texts(report), ElementsAre(text)) << seed;
      EXPECT_FALSE(report.succeeded());
    }
  }
}

TEST(RunModel, ARuleExcludesExactlyItsCause) {
  const std::string text = "A]: 1, 2.5, ~-1\nB: , say \"x\", c:\\d, 4\nC: u, v\n";
  const Model model = parse_model(text);
  const Rows all = generate(parse_model("3 4 2"), {.strength = 3, .method = Method::kIpog}).rows;
  for (const Cause& cause :
       {Cause{{{2}, {}, {}}}, {{{1}, {0}, {}}}, {{{0, 1}, {1, 2}, {1}}}, {{{}, {0, 1, 2}, {}}}}) {
    const std::string rule = excluding_rule(cause, model.suite_parameters(), &model);
    const Model ruled = parse_model(text + rule);
    std::vector<RowIndex> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    const RunReport report = run_suite({model.suite_parameters(), all}, order, runs_failing_on({}),
                                       {.locate = {.model = &ruled}});
    Patterns ran;
    for (const RowRun& each : report.runs) ran.insert(pattern_of(each.row));
    for (std::size_t row = 0; row < all.size(); ++row) {
      EXPECT_NE(ran.contains(pattern_of(all[row])), cause.is_held_by(all[row]))
          << rule << pattern_of(all[row]);
    }
  }
}

TEST(RunModel, RowsRunAtOnceAndTheReportIsTheSame) {
  const Model model = parse_model(kFlagsModel);
  const RunRow test = runs_failing_on({"2-1--", "---01"});
  std::latch three_at_once(3);
  std::atomic<int> started = 0;
  const RunRow meeting = [&](auto row, auto position, const auto& stop) {
    if (++started <= 3) three_at_once.arrive_and_wait();
    return test(row, position, stop);
  };
  const std::string in_turn = run_json(run_model(model, 2, test));
  EXPECT_EQ(run_json(run_model(model, 2, meeting, {.jobs = 3})), in_turn);
  EXPECT_THAT(in_turn, HasSubstr(R"("output": "error: in 2)"));
}

TEST(RunModel, StoppedAtAnyRunItGoesOnToTheSameEnd) {
  const Model model = parse_model("3^3 2");
  const RunRow test = runs_failing_on({"12--"});
  const RunReport whole = run_model(model, 2, test);
  const Workspace folder;
  std::size_t runs = 0;
  RunReport step;
  do {
    std::stop_source stop;
    const RunRow once = [&](auto row, auto position, const auto& token) {
      ++runs;
      stop.request_stop();
      return test(row, position, token);
    };
    step =
        run_model(model, 2, once, {.save = folder.path("saved.csv")}, {.stop = stop.get_token()});
    ASSERT_EQ(step.runs.size(), std::min(runs, whole.runs.size()));
  } while (step.end == SearchEnd::kInterrupted);
  EXPECT_EQ(run_text(step), run_text(whole));
}

TEST(RunModel, AnErrorInOneJobStopsTheOthers) {
  std::atomic<int> started = 0;
  const RunRow test = [&](auto, auto, const std::stop_token& stop) -> TestRun {
    if (++started == 2) throw InputError("cannot start");
    std::latch stopped(1);
    const std::stop_callback wake(stop, [&] { stopped.count_down(); });
    stopped.wait();
    throw Interrupted();
  };
  EXPECT_THROW(run_model(parse_model("3^3"), 2, test, {.jobs = 2}), InputError);
  EXPECT_EQ(started, 2);
}

TEST(RunCommandOutput, TheStartAndTheEndOfMuchAreKept) {
  const Table table = parse_table("CC\nclang\n", "suite.csv");
  const std::string script =
      R"(echo "$0"; seq 100000; printf '\033[1;31merror:\033[m \001\377\r\nbye'; exit 3)";
  const RunReport report = run_command(table, make_suite(table), std::vector<RowIndex>{0},
                                       {{"sh", "-c", script, "{CC}"}});
  const TestRun& run = report.runs.at(0).run;
  EXPECT_EQ(run.reason, "exit code 3");
  EXPECT_THAT(run.output,
              ::testing::AllOf(::testing::StartsWith("clang\n1\n"), ::testing::EndsWith("bye")));
  EXPECT_LT(run.output.size(), 40'000U);
  EXPECT_THAT(running::failure_line(run), ::testing::StartsWith("error: \\u0001"));
  EXPECT_EQ(running::failure_line({.output = "one\ntwo\n\n"}), "two");
  EXPECT_EQ(running::failure_line({.reason = "signal 11"}), "signal 11");
}

TEST(RunSuite, RefusesWhatDoesNotFit) {
  const Suite suite{{{"A", {"x", "y"}}}, {{2}, {0, 1}}};
  const RunRow test = runs_failing_on({});
  const std::vector<RowIndex> order = {1, 0};
  EXPECT_TRUE(run_suite(suite, order, test).succeeded());
  for (const std::vector<RowIndex>& faulty : {std::vector<RowIndex>{2}, {0, 0}}) {
    EXPECT_THROW(run_suite(suite, faulty, test), InputError);
  }
  EXPECT_THROW(run_suite({suite.parameters, {{2}, {2, 0}}}, order, test), InputError);
  EXPECT_THROW(run_suite(suite, order, {}), InputError);
  EXPECT_THROW(run_suite(suite, order, test, {.jobs = 0}), InputError);
  EXPECT_THROW(run_suite(suite, order, test, {.threshold = {1, 2}}), InputError);
  const Table table = parse_table("A\nx\ny\n", "suite.csv");
  EXPECT_THROW(run_command(table, suite, order, {}), InputError);
  EXPECT_THROW(run_command(table, suite, order, {{"true", "{A}"}, -1.0}), InputError);
  EXPECT_THROW(run_text({}), InputError);
  for (const Cause& cause : {Cause{}, Cause{.values = {{2}}}}) {
    EXPECT_THROW(excluding_rule(cause, suite.parameters), InputError);
  }
}

}  // namespace
}  // namespace tway::testing
