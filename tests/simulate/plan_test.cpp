#include <gmock/gmock.h>

#include "studies.hpp"
#include "tway/errors.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kSuite = "a,b,c\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n";

std::string refusal(const Workspace& folder, const std::string& plan) {
  try {
    run_plan(folder, plan);
  } catch (const InputError& error) {
    EXPECT_FALSE(folder.has("out")) << plan;
    return error.what();
  }
  return "accepted";
}

TEST(Plan, AllMistakesAreReportedAtOnceWithTheirLines) {
  const Workspace folder;
  folder.write("suite.csv", kSuite);
  const std::string message = refusal(folder, R"(kind = "ordering"
runs = 0
stratgies = ["icbp"]
budgets = [10, 120]
[[subject]]
suite = "absent.csv"
[[subject]]
suite = "suite.csv"
strength = 4
seed = 3
)");
  for (const char* part : {"has 6 mistakes", "plan.toml:2: runs: expected a whole number from 1",
                           "plan.toml:3: stratgies: no such key here; did you mean \"strategies\"?",
                           "plan.toml:4: budgets: expected numbers from 0.001 to 100, not 120",
                           "plan.toml:6: suite: ", "absent.csv", "plan.toml:9: strength: ",
                           "plan.toml:10: seed: this key is the whole study's"}) {
    EXPECT_THAT(message, HasSubstr(part));
  }
}

TEST(Plan, EachMistakeIsNamedBeforeAnyWork) {
  const Workspace folder;
  folder.write("suite.csv", kSuite);
  folder.write("empty.csv", "a,b\n");
  folder.write("short.csv", "f1,f2\n0,1\n");
  folder.write("none.txt", "");
  folder.write("short.txt", "1\n2\n");
  folder.write("twice.txt", "1\n2\n2\n3\n");
  folder.write("broken.txt", "A: a & b\n\nB: a & (b\n");
  folder.write("blank.txt", "# nothing\n");
  folder.write("never.pict", "A: 1, 2\nB: 1, 2\n[A] = 1;\n[A] = 2;\n");
  const std::string ordering = "kind = 'ordering'\n[[subject]]\nsuite = 'suite.csv'\n";
  const auto subject = [](const std::string& kind) {
    return "kind = '" + kind + "'\n[[subject]]\n";
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "kind: this key is missing"},
      {"kind = ordering", "plan.toml:1: this is not TOML"},
      {"kind = 'localisation'", "did you mean \"localization\"?"},
      {"version = 3\nkind = 'later'", "reads plans up to version 2, not 3"},
      {"kind = 'ordering'", "subject: this key is missing"},
      {"kind = 'ordering'\nsubject = 'x'", "expected a table"},
      {"runs = '5'\n" + ordering, "not the text \"5\""},
      {"runs = 5.0\n" + ordering, "not 5.0"},
      {"seed = -1\n" + ordering, "not -1"},
      {"baseline = 'art'\n" + ordering, "\"art\" is unknown"},
      {ordering + "strategies = []", "not an empty list"},
      {ordering + "strategies = ['icbp', 'icbp']", "listed twice"},
      {ordering + "strategies = ['greedy']", "greedy"},
      {ordering + "strategies = ['asps-heavy']", "heavy"},
      {ordering + "strength = 2\nstrategies = ['asps-1,2,3']", "one weight for each strength"},
      {ordering + "budgets = [nan]", "not nan"},
      {ordering + "budgets = [0.1, 0.5, 1]", "for a share of 0.1 write 10"},
      {ordering + "masking = 10", "masking: no such key here"},
      {ordering + "columns = ['d']", "\"d\""},
      {ordering + "faults = 'short.csv'", "short.csv"},
      {ordering + "faults = 'short.csv'\nfault_sizes = [1]", "not both"},
      {ordering + "planted_faults = 5", "fault_sizes: this key is missing"},
      {ordering + "fault_sizes = [0, 0]", "above 0"},
      {ordering + "fault_sizes = [1, 1, 1, 1]", "more than 3 parameters"},
      {ordering + "orders.mine = 'none.txt'", "lists no row"},
      {ordering + "orders.mine = 'order-{run}.txt'", "order-1.txt"},
      {ordering + "strategies = 'asps-history'", "faults: this key is missing"},
      {ordering + "strategies = 'asps-cost'", "cost: this key is missing"},
      {ordering + "cost = 'minutes'", "minutes"},
      {ordering + "sample = 10", "without the strategy asps-sample"},
      {ordering + "max_detection = 80", "faults: this key is missing"},
      {ordering + "orders.mine = 'twice.txt'", "twice.txt"},
      {ordering + "orders.random = 'short.txt'", "cannot name an order"},
      {ordering + "[[subject]]\nsuite = 'suite.csv'", "\"suite.csv\" is taken"},
      {subject("ordering"), "suite: this key is missing"},
      {subject("ordering") + "suite = 'empty.csv'", "no rows"},
      {subject("ordering") + "model = '2^3'\nfaults = 'short.csv'", "suite: this key is missing"},
      {subject("ordering") + "model = '2^3'\nstrength = 4", "more than the 3 parameters"},
      {subject("detection"), "either this key or expressions"},
      {subject("detection") + "expressions = 'broken.txt'", "broken.txt:3: a '(' is never closed"},
      {subject("detection") + "expressions = 'blank.txt'", "holds no expression"},
      {subject("detection") + "expression = 'a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q'", "17 variables"},
      {subject("detection") + "expression = 'a'\nunlimited = false", "more than the 1 variables"},
      {subject("completion") + "model = 'never.pict'", "never.pict"},
      {subject("completion") + "model = '2^2'", "sinc cannot raise 2"},
      {subject("completion") + "model = '2^4'\nstrategies = ['ipog']", "\"ipog-extend\""},
      {subject("localization") + "model = '2^4'\nfault_size = 5", "from 1 to 4"},
      {subject("localization") + "model = '2^4'\nmasking = [0.1, 0.3]", "percent"},
      {subject("generation") + "model = '2^4'\ngroups = [{parameters = [1, 5], strength = 2}]",
       "not 5"}};
  for (const auto& [plan, cause] : cases)
    EXPECT_THAT(refusal(folder, plan), HasSubstr(cause)) << plan;
}

TEST(Plan, ASubjectsKeyOverridesTheOneAbove) {
  const Workspace folder;
  run_plan(folder,
           "kind = 'generation'\nruns = 1\nstrength = 3\nmodel = '2^3'\n"
           "[[subject]]\nname = 'a'\n[[subject]]\nname = 'b'\nstrength = 1\n");
  EXPECT_EQ(mean_of(folder, "a", "ipog", "rows"), 8);
  EXPECT_EQ(mean_of(folder, "b", "ipog", "rows"), 2);
}

TEST(Plan, FilesAsWindowsSavesThemMeanTheSame) {
  const Workspace folder;
  folder.write("a.txt", "A: a & b | c\nB: !a | b\n");
  run_plan(folder, "kind = 'detection'\nruns = 2\n[[subject]]\nexpressions = 'a.txt'\n", "clean");
  folder.write("a.txt", "\xEF\xBB\xBF# logic\r\n A : a AND b OR c \r\n\r\nB:!a|b # second\r\n");
  run_plan(folder,
           "\xEF\xBB\xBFkind = 'detection'\r\nruns = 2\r\n[[subject]]\r\nexpressions = 'a.txt'");
  EXPECT_EQ(exact_files(folder, "out"), exact_files(folder, "clean"));
}

TEST(Plan, OnlyAChangeThatMattersIsRunAnew) {
  const Workspace folder;
  folder.write("a.csv", kSuite);
  folder.write("b.csv", kSuite);
  folder.write("order.txt", "4\n3\n1\n2\n");
  const std::string subjects =
      "[[subject]]\nsuite = 'a.csv'\n[[subject]]\nsuite = 'b.csv'\norders.mine = 'order.txt'\n";
  std::vector<std::size_t> reused;
  int fresh = 0;
  const auto run = [&](const std::string& top, const std::string& tail = "") {
    const std::string plan = "kind = 'ordering'\nfault_sizes = [1, 1]\n" + top + subjects + tail;
    reused.push_back(run_plan(folder, plan).reused);
    const std::string other = std::to_string(++fresh);
    run_plan(folder, plan, other);
    EXPECT_EQ(exact_files(folder, "out"), exact_files(folder, other)) << plan;
  };
  run("runs = 3\n");
  run("# More runs.\nruns = 4\ntitle = 'New'\nbaseline = 'icbp'\n");
  run("runs = 4\n", "strength = 3\n");
  run("runs = 4\nseed = 1\n");
  run("runs = 4\nbudgets = [50]\n");
  folder.write("order.txt", "4\n3\n2\n1\n");
  run("runs = 4\n");
  folder.write("a.csv", std::string(kSuite) + "1,1,1\n");
  run("runs = 4\n");
  EXPECT_THAT(reused, ElementsAre(0, 6, 4, 0, 0, 4, 4));
}

TEST(Plan, AStudyThatCannotFitIsRefusedAtOnce) {
  const Workspace folder;
  EXPECT_THROW(run_plan(folder, "kind = 'ordering'\nruns = 1000000\n[[subject]]\nmodel = '2^4'",
                        "out", {.max_memory = 64 << 20}),
               ResourceError);
  EXPECT_FALSE(folder.has("out"));
}

}  // namespace
}  // namespace tway::testing
