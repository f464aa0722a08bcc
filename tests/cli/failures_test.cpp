// Bad input, failed writes and Ctrl-C.

#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>

#include "base/descriptor.hpp"
#include "base/random.hpp"
#include "cli/fixture.hpp"

namespace tway::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string random_suite(std::size_t rows, std::size_t width, std::size_t values) {
  Random random(3);
  std::string text;
  for (std::size_t row = 0; row <= rows; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      text += row == 0 ? "p" : "";
      text += std::to_string(row == 0 ? column : random.below(values));
      text += column + 1 < width ? ',' : '\n';
    }
  }
  return text;
}

struct Failure {
  Words arguments;
  int exit_code;
  std::string message;
};

using Failures = ProgramTest;

TEST_F(Failures, GiveOneMessageAndLeaveTheOutputAsItWas) {
  folder.write("empty.csv", "");
  folder.write("header.csv", "a,b\n");
  folder.write("ragged.csv", "a,b\n1,2\n3\n");
  folder.write("costs.csv", "a,b,Time\nx,p,1:30\nx,p,2:00\n");
  folder.write("wide.csv", random_suite(40, 200, 9));
  folder.write("out", "precious");
  const std::string bad_model = case_path("typos/bad-name.pict");
  const std::vector<Failure> failures = {
      {{"prioritize", "empty.csv"}, 2, "empty.csv: the file is empty"},
      {{"prioritize", "header.csv"}, 2, "header.csv: there are no rows"},
      {{"prioritize", "absent.csv"}, 2, "absent.csv: cannot read it"},
      {{"prioritize", "ragged.csv"}, 2, "ragged.csv:3: this row has 1 cell"},
      {{"coverage", "ragged.csv"}, 2, "ragged.csv:3:"},
      {{"prioritize", "costs.csv", "--ignore", "Tmie"}, 2, "did you mean \"Time\"?"},
      {{"prioritize", "costs.csv", "--cost", "time"}, 2, "costs.csv:2: the cost \"1:30\""},
      {{"prioritize", "paper.csv", "-t", "5"}, 2, "above the number of parameters"},
      {{"prioritize", "paper.csv", "-t", "0"}, 2, "--strength: \"0\" is not"},
      {{"prioritize", "paper.csv", "-t", "2", "-t", "3"}, 2, "more than once"},
      {{"prioritize", "paper.csv", "--weights", "1,x"}, 2, "--weights"},
      {{"prioritize", "paper.csv", "--weights", "0,0"}, 2, "--weights"},
      {{"prioritize", "paper.csv", "--weights", "1,2,3", "-t", "2"}, 2, "weight"},
      {{"prioritize", "paper.csv", "--limit", "0"}, 2, "limit"},
      {{"prioritize", "paper.csv", "--limit", ""}, 2, "--limit"},
      {{"prioritize", "paper.csv", "--seed", " "}, 2, "--seed"},
      {{"prioritize", "paper.csv", "--budget", "3min"}, 2, "--budget counts rows"},
      {{"prioritize", "paper.csv", "--format", "jsn"}, 2, "did you mean \"json\"?"},
      {{"prioritize", "paper.csv", "--format", "index", "--annotate"}, 2, "--annotate"},
      {{"prioritize", "paper.csv", "--stratgy", "art"}, 2, "did you mean \"--strategy\"?"},
      {{"prioritize", "paper.csv", "--max-memory", "lots"}, 2, "such as 500M or 2G"},
      {{"prioritize", "paper.csv", "--strategy", "reverse", "--backend", "gpu2"}, 2, "gpu2"},
      {{"prioritize", "paper.csv", "--report", "./paper.csv"}, 2, "would overwrite"},
      {{"prioritize", "paper.csv", "--report", "out"}, 2, "a file of its own"},
      {{"prioritize", "paper.csv", "--model", bad_model}, 2, "Paper"},
      {{"prioritize", "paper.csv", "extra.csv"}, 2, "unexpected argument \"extra.csv\""},
      {{"prioritize", "-", "--done", "-"}, 2, "only one file can come from standard input"},
      {{"prioritize"}, 2, "SUITE is missing"},
      {{"prioritise", "paper.csv"}, 2, "did you mean \"prioritize\"?"},
      {{"prioritize", "wide.csv", "-t", "9"}, 3, "highest strength that fits"},
      {{"prioritize", "wide.csv", "-t", "3", "--max-memory", "60M"}, 3, "fits is 2"},
      {{"prioritize", "paper.csv", "--report", "absent/r.html"}, 3, "absent/r.html: cannot write"},
  };
  for (const Failure& failure : failures) {
    const ProgramResult result =
        folder.run(failure.arguments + Words{"-o", "out"}, {.input = kPaperSuite});
    SCOPED_TRACE(::testing::PrintToString(failure.arguments));
    EXPECT_EQ(result.exit_code, failure.exit_code);
    EXPECT_THAT(result.err, AllOf(StartsWith("tway: "), HasSubstr(failure.message)));
    EXPECT_EQ(count_lines(result.err), 1U) << result;
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(folder.read("out"), "precious");
  }
  EXPECT_THAT(folder.run({"prioritize", "paper.csv", "-t"}).err,
              HasSubstr("--strength needs a value"));
}

TEST_F(Failures, AFullDiskLeavesTheOldFileAndNoOther) {
  folder.write("big.csv", random_suite(500, 4, 3));
  folder.write("results/out", "precious");
  const ProgramResult result =
      folder.run({"prioritize", "big.csv", "-q", "-o", "results/out"}, {.file_size_limit = 2000});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.err, StartsWith("tway: results/out: cannot write it"));
  EXPECT_EQ(folder.read("results/out"), "precious");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path("results")), {}), 1);
}

TEST_F(Failures, AFullDeviceIsAFailedWrite) {
  for (const ProgramResult& result :
       {folder.run({"prioritize", "paper.csv"}, {.output = "/dev/full"}),
        folder.run({"coverage", "paper.csv", "-o", "/dev/full"})}) {
    EXPECT_EQ(result.exit_code, 3);
    EXPECT_THAT(result.err, HasSubstr("No space left"));
    EXPECT_EQ(count_lines(result.err), 1U) << result;
  }
}

using Output = ProgramTest;

TEST_F(Output, MayNameTheInput) {
  const std::string ordered = output_of({"prioritize", "paper.csv"});
  EXPECT_EQ(output_of({"prioritize", "paper.csv", "-o", "paper.csv"}), "");
  EXPECT_EQ(folder.read("paper.csv"), ordered);
}

TEST_F(Output, ToStandardOutputByNameKeepsWhatIsThere) {
  folder.write("log", "before\n");
  const Words command = {"prioritize", "paper.csv", "--limit", "1", "--format", "index"};
  EXPECT_EQ(folder.run(command + Words{"-o", "/dev/stdout"}, {.output = "log"}).exit_code, 0);
  EXPECT_EQ(folder.read("log"), "before\n1\n");
}

TEST_F(Output, ToAClosedPipeEndsQuietly) {
  // More than a pipe holds, so the write cannot finish before the reader leaves.
  folder.write("big.csv", random_suite(20'000, 4, 3));
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  files::Descriptor reader(open(folder.path("pipe").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  RunningProgram program =
      folder.start({"prioritize", "big.csv", "--strategy", "reverse"}, {.output = "pipe"});
  reader.close();
  const ProgramResult result = program.wait();
  EXPECT_EQ(result.exit_code, 128 + SIGPIPE);
  EXPECT_EQ(result.err, "");
}

class CtrlC : public ProgramTest {
 protected:
  /// Far more work than the tests wait for, of which the first rows take a moment.
  CtrlC() { folder.write("long.csv", random_suite(20'000, 30, 5)); }

  [[nodiscard]] ProgramResult interrupted(const Words& arguments) const {
    RunningProgram program = folder.start(arguments);
    EXPECT_TRUE(program.wait_until_busy_for(1.5));
    program.interrupt();
    return program.wait();
  }

  const Words order = {"prioritize", "long.csv",  "-t", "5",         "--format",
                       "index",      "--threads", "1",  "--backend", "cpu"};
};

TEST_F(CtrlC, KeepsTheRowsChosenSoFar) {
  folder.write("out", "precious");
  const ProgramResult result = interrupted(order + Words{"-o", "out"});
  EXPECT_EQ(result.exit_code, 130);
  EXPECT_THAT(result.err, HasSubstr("out.partial"));
  EXPECT_EQ(folder.read("out"), "precious");
  const std::string partial = folder.read("out.partial");
  ASSERT_GT(count_lines(partial), 0U);
  ASSERT_LT(count_lines(partial), 20'000U);
  const std::size_t rows = std::min<std::size_t>(count_lines(partial), 20);
  EXPECT_THAT(partial, StartsWith(output_of(order + Words{"--limit", std::to_string(rows)})));
}

TEST_F(CtrlC, WritesThemToStandardOutputWithoutAFile) {
  const ProgramResult result = interrupted(order);
  EXPECT_EQ(result.exit_code, 130);
  EXPECT_THAT(result.out, StartsWith("1\n"));
}

TEST_F(CtrlC, EndsAWaitForInput) {
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  RunningProgram program = folder.start({"coverage", "pipe", "-o", "out"});
  program.interrupt();
  EXPECT_EQ(program.wait().exit_code, 130);
  EXPECT_FALSE(folder.has("out"));
}

}  // namespace
}  // namespace tway::testing
