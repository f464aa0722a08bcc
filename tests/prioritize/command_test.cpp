// The options that choose rows, as users type them.

#include <gmock/gmock.h>

#include <array>

#include "support/program.hpp"
#include "support/shared_data.hpp"

namespace tway::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class OrderOptions : public ::testing::Test {
 protected:
  OrderOptions() {
    folder.write("suite.csv",
                 "ID,CC,Opt,Risk,Time\n"
                 "t1,gcc,O0,1,1min\n"
                 "t2,clang,O2,1,1min\n"
                 "t3,gcc,O2,\"1,5\",1min\n"
                 "t4,clang,O0,1,1min\n");
    folder.write("report.xml",
                 "<testsuite><testcase name='t1' time='9'/><testcase name='t2' time='0.125'/>"
                 "<testcase name='t4' time='2'><failure/></testcase>"
                 "<testcase name='deleted' time='1'/></testsuite>");
  }

  [[nodiscard]] ProgramResult run(std::vector<std::string> words) const {
    words.insert(words.begin(),
                 {"prioritize", "suite.csv", "--columns", "CC,Opt", "--format", "index"});
    return folder.run(words);
  }
  [[nodiscard]] std::string order(const std::vector<std::string>& words) const {
    ProgramResult result = run(words);
    EXPECT_EQ(result.exit_code, 0) << result;
    std::erase(result.out, '\n');
    return result.out;
  }

  Workspace folder;
};

TEST_F(OrderOptions, Priorities) {
  EXPECT_EQ(order({}), "1234");
  EXPECT_EQ(order({"--priority", "Risk"}), "3412");
  EXPECT_EQ(order({"--favour", "cc=clang", "--favour", "Opt=O0:1.5"}), "4213");
  folder.write("past.csv", "Opt,CC,Result\nO2,gcc,fail\nO0,clang,pass\nO3,icc,skipped\n");
  EXPECT_EQ(order({"--history", "past.csv", "--limit", "1"}), "3");
  EXPECT_EQ(order({"--history", "report.xml", "--limit", "1"}), "4");
}

TEST_F(OrderOptions, CostsSwitchesAndShards) {
  const ProgramResult switched = run({"--cost", "Time", "--switch-cost", "CC=5min"});
  EXPECT_EQ(switched.out, "1\n3\n2\n4\n");
  EXPECT_THAT(switched.err, HasSubstr("for a cost of 0:09:00 with 1 switch."));
  EXPECT_EQ(order({"--switch-cost", "CC=2.5", "--budget", "5.5"}), "132");
  EXPECT_EQ(order({"--cost", "Time", "--budget", "74%"}), "12");
  EXPECT_EQ(order({"--shard", "1/3"}) + ' ' + order({"--shard", "3/3"}), "14 3");
  EXPECT_THAT(run({"--shard", "9/9"}).err, HasSubstr("shard 9 of 9 is empty"));
  EXPECT_EQ(order({"--until", "75%"}), "123");
}

TEST_F(OrderOptions, DeletedAndNewTestsAreEverydayEvents) {
  EXPECT_THAT(run({"--durations", "report.xml"}).err, HasSubstr("--default-cost median"));
  const ProgramResult timed =
      run({"--durations", "report.xml", "--default-cost", "median", "--budget", "5s"});
  EXPECT_EQ(timed.out, "2\n3\n4\n");
  EXPECT_THAT(timed.err, HasSubstr("for a cost of 0:00:04.125"));
  folder.write("smoke.csv", "ID\ndeleted\nt4\n");
  EXPECT_EQ(run({"--first", "smoke.csv"}).exit_code, 2);
  EXPECT_EQ(order({"--first", "smoke.csv", "--skip-unknown", "--limit", "2"}), "43");
}

TEST_F(OrderOptions, TheSummaryNamesWhatACutLeavesUntested) {
  EXPECT_THAT(run({"--limit", "1"}).err,
              HasSubstr("The 1 row holds 1 (25.0%) of the 4 pairs that the whole suite holds, the "
                        "most that any 1 row can. Left untested: CC=clang, Opt=O2."));
  EXPECT_THAT(run({}).err, Not(HasSubstr("untested")));
  EXPECT_THAT(run_program({"prioritize", source_path("examples/checkout/suite.csv"), "--cost",
                           "Minutes", "--budget", "30"})
                  .err,
              HasSubstr("Payment=invoice"));
}

TEST_F(OrderOptions, GiveAMatrixAndFollowSomeParameters) {
  folder.write(
      "jobs.json",
      R"([{"os":"a","tls":true,"n":1},{"os":"a","tls":false,"n":2},{"os":"b","tls":true,"n":1}])");
  EXPECT_EQ(folder.run({"prioritize", "jobs.json", "--format", "matrix", "--limit", "1"}).out,
            R"({"include":[{"os":"a","tls":true,"n":1}]})"
            "\n");
  EXPECT_EQ(folder.run({"prioritize", "jobs.json", "--format", "index", "--parameters", "os"}).out,
            "1\n3\n2\n");
  EXPECT_EQ(
      folder.run({"prioritize", "jobs.json", "--format", "matrix", "-o", "jobs.json"}).exit_code,
      2);
}

TEST_F(OrderOptions, CountTheInputAndTheFiguresTowardTheMemoryLimit) {
  std::string rows = "a,b\n";
  for (int row = 0; row < 150'000; ++row) rows += row % 3 == 0 ? "x,y\n" : "z,w\n";
  folder.write("tall.csv", rows);
  const ProgramResult result = folder.run({"prioritize", "tall.csv", "-t", "2", "--strategy",
                                           "original", "--report", "r.html", "--max-memory", "4M"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.err, HasSubstr("the input"));
  EXPECT_FALSE(folder.has("r.html"));
}

TEST_F(OrderOptions, ThatDoNothingSaySo) {
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{"--effort", "3"},
                                             {"--skip-unknown"},
                                             {"--default-cost", "1"},
                                             {"--weights", "halving", "--strategy", "icbp"}}) {
    EXPECT_THAT(run(words).err, HasSubstr(words[0] + " does nothing"));
  }
  EXPECT_THAT(run({"--favour", "CC=gcc", "--strategy", "art"}).err, HasSubstr("follow priorities"));
}

TEST_F(OrderOptions, AreRefusedWithTheirCause) {
  for (const auto& [option, value, cause] :
       std::vector<std::array<std::string, 3>>{{"--until", "0.9", "such as 95%"},
                                               {"--shard", "0/2", "I from 1 to N"},
                                               {"--priority", "CC", "above 0"},
                                               {"--favour", "CC=clank", "did you mean \"clang\""},
                                               {"--switch-cost", "CC", "NAME=COST"},
                                               {"--switch-cost", "Risk=1", "no parameter"},
                                               {"--budget", "150%", "percentage"},
                                               {"--history", "suite.csv", "suite.csv"}}) {
    const ProgramResult result = run({option, value});
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_EQ(run({"--history", "report.xml", "-o", "report.xml"}).exit_code, 2);
}

}  // namespace
}  // namespace tway::testing
