// The files that people have, and those that must not be lost.

#include "cli/fixture.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

using RealFiles = ProgramTest;

TEST_F(RealFiles, HoldTheirKnownPairs) {
  const auto expect_pairs = [&](const std::string& suite, const Words& more, const char* pairs) {
    EXPECT_THAT(output_of(Words{"coverage", suite, "-t", "2"} + more),
                HasSubstr(std::string("Required: ") + pairs))
        << suite;
  };
  expect_pairs(case_path("features-down-the-side/sample.csv"), {"--transpose"}, "173 of 220");
  expect_pairs(case_path("model-as-suite/system.xml"), {}, "9 of 12");
  expect_pairs(case_path("last-letter/suite.csv"), {"--encoding", "windows-1258"}, "4 of 4");
  for (const std::string name : {"bits.txt", "literals.txt", "marks.csv", "words.csv"}) {
    expect_pairs(case_path("sample-spellings/" + name),
                 {"--model", case_path("sample-spellings/model.cnf")}, "9 of 11");
  }
  for (const std::string name : {"model.pict", "star.pict"}) {
    const std::string model = case_path("empty-value/" + name);
    folder.write("own.tsv", output_of({"generate", model}));
    expect_pairs("own.tsv", {"--model", model, "--min", "100"}, "16 of 16");
  }
  const ProgramResult result =
      folder.run({"coverage", case_path("features-down-the-side/sample.csv")});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("--transpose"));
}

using Inputs = ProgramTest;

TEST_F(Inputs, AreNeverReplacedByAnotherKindOfFile) {
  const std::vector<std::pair<std::string, std::string>> inputs = {
      {"m.pict", "a: 0, 1\nb: 0, 1\n"},
      {"s.csv", "a,b,Result\n0,0,pass\n1,1,fail\n"},
      {"done.csv", "a,b\n0,0\n"},
      {"order", "2\n1\n"},
      {"faults.csv", "f\n0\n1\n"},
      {"s.xml",
       "<System><Header><Value>a</Value></Header><Testset><Testcase><Value>0</Value>"
       "</Testcase></Testset></System>"}};
  for (const auto& [name, content] : inputs) folder.write(name, content);
  std::filesystem::create_symlink("m.pict", folder.path("link"));
  std::filesystem::create_hard_link(folder.path("done.csv"), folder.path("twin"));
  for (const Words& arguments : std::vector<Words>{
           {"coverage", "s.csv", "-o", "./s.csv"},
           {"coverage", "s.csv", "--order", "order", "-o", "order"},
           {"coverage", "s.csv", "--faults", "faults.csv", "--report", "faults.csv"},
           {"prioritize", "s.csv", "--format", "index", "-o", "s.csv"},
           {"prioritize", "s.csv", "--model", "m.pict", "--report", "link"},
           {"prioritize", "s.csv", "--done", "done.csv", "-o", "twin"},
           {"prioritize", "s.csv", "--done", "s.csv", "-o", "s.csv"},
           {"prioritize", "s.xml", "--format", "csv", "-o", "s.xml"},
           {"generate", "m.pict", "-o", "m.pict"},
           {"generate", "m.pict", "--require", "done.csv", "-o", "done.csv"},
           {"generate", "m.pict", "--extend", "done.csv", "--format", "matrix", "-o", "done.csv"},
           {"locate", "s.csv", "-o", "s.csv"},
           {"locate", "s.csv", "--model", "m.pict", "--suggest", "m.pict"},
       }) {
    const ProgramResult result = folder.run(arguments);
    EXPECT_EQ(result.exit_code, 2) << ::testing::PrintToString(arguments);
    EXPECT_THAT(result.err, HasSubstr("would overwrite"));
  }
  for (const auto& [name, content] : inputs) EXPECT_EQ(folder.read(name), content);
  EXPECT_EQ(output_of({"generate", "m.pict", "--extend", "done.csv", "-o", "done.csv"}), "");
  EXPECT_EQ(count_lines(folder.read("done.csv")), 5U);
}

using Results = ProgramTest;

TEST_F(Results, OutliveAReportThatCannotBeWritten) {
  for (const std::string command : {"prioritize", "coverage"}) {
    const ProgramResult result = folder.run({command, "paper.csv", "--report", "/dev/full"});
    EXPECT_EQ(result.exit_code, 3);
    EXPECT_EQ(result.out, output_of({command, "paper.csv"}));
  }
}

TEST_F(Results, AreNotNamedAsWhatTheyAreNot) {
  EXPECT_EQ(output_of({"generate", "2^3", "-o", "x.csv"}), "");
  EXPECT_THAT(folder.read("x.csv"), ::testing::StartsWith("p1,p2,p3\n"));
  EXPECT_EQ(folder.run({"generate", "2^3", "-o", "x.XLSX"}).exit_code, 2);
  EXPECT_FALSE(folder.has("x.XLSX"));
}

using Flags = ProgramTest;

TEST_F(Flags, OfPictNameOurs) {
  for (const auto& [flag, ours] : std::vector<std::pair<std::string, std::string>>{
           {"-o:3", "-t 3"}, {"/O:3", "-t 3"}, {"/e:a.tsv", "--extend a.tsv"}, {"-r", "--seed"}}) {
    const ProgramResult result = folder.run({"generate", "2^4", flag});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr(ours));
  }
  EXPECT_FALSE(folder.has(":3"));
  EXPECT_NE(output_of({"generate", "2^4", "--seed", "/r"}), "");
}

TEST_F(Flags, ThatDoNothingSaySo) {
  EXPECT_THAT(folder.run({"generate", "2^3", "--columns", "p1"}).err,
              HasSubstr("name them with --parameters"));
  EXPECT_THAT(folder.run({"info", "--encoding", "utf-16"}).err,
              HasSubstr("warning: --encoding does nothing"));
  folder.write("a.json", R"([{"a": 1, "b": 2}])");
  EXPECT_THAT(folder.run({"coverage", "a.json", "--transpose"}).err,
              HasSubstr("warning: --transpose does nothing"));
  EXPECT_THAT(folder.run({"coverage", "paper.csv", "--columns", "p1,p2"}).err,
              Not(HasSubstr("does nothing")));
}

using Terminal = ProgramTest;

TEST_F(Terminal, GetsNoControlCharactersButAFileDoes) {
  const std::string suite = "a,b\n\x1b]0;x\a,\xE2\x80\xAEy\n";
  folder.write("\x1b[2J.csv", suite);
  const ProgramResult result =
      folder.run({"prioritize", "\x1b[2J.csv", "-o", "/dev/stderr"}, {.terminal = true});
  EXPECT_THAT(result.err, AllOf(HasSubstr("\\u001b]0;x\\u0007,\\u202ey"),
                                HasSubstr("\\u001b[2J.csv"), Not(HasSubstr("\x1b[2J"))));
  EXPECT_THAT(folder.run({"coverage", "\x1b[3J"}).err, HasSubstr("\\u001b[3J: cannot read"));
  EXPECT_EQ(output_of({"prioritize", "\x1b[2J.csv"}), suite);
}

}  // namespace
}  // namespace tway::testing
