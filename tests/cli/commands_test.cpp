#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/fixture.hpp"

namespace tway::testing {
namespace {

using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Commands : public ProgramTest {
 protected:
  /// The order on one line.
  [[nodiscard]] std::string order_of(const Words& arguments, const std::string& input = "") const {
    std::string order = output_of(Words{"prioritize", "--format", "index"} + arguments, input);
    std::ranges::replace(order, '\n', ' ');
    return std::string(text::trim(order));
  }

  [[nodiscard]] Json coverage_of(const Words& arguments, const std::string& input = "") const {
    return Json::parse(output_of(Words{"coverage", "--format", "json"} + arguments, input));
  }

  /// Such as "20/27".
  [[nodiscard]] std::string required(const Words& arguments, const std::string& input = "") const {
    const Json share = coverage_of(arguments, input)["required"];
    return share["covered"].dump() + "/" + share["total"].dump();
  }
};

using Prioritize = Commands;
using Coverage = Commands;
using Cases = Commands;
using Info = Commands;

TEST_F(Prioritize, GivesThePapersOrders) {
  EXPECT_EQ(order_of({"paper.csv", "-t", "2"}), "1 9 5 4 2 7 8 3 6");
  EXPECT_EQ(order_of({"paper.csv", "-t2", "--strategy", "icbp"}), "1 2 6 5 7 8 3 4 9");
  EXPECT_EQ(order_of({"paper.csv", "--weights=0,1"}), "1 2 6 5 7 8 3 4 9");
  EXPECT_EQ(order_of({"-", "--limit", "50%"}, kPaperSuite), "1 9 5 4");
  EXPECT_EQ(order_of({"paper.csv", "--strategy", "reverse", "--limit", "2"}), "9 8");
}

TEST_F(Prioritize, OnlyTheSeedChangesTheResult) {
  const std::string seeded = order_of({"paper.csv", "--seed", "5"});
  EXPECT_NE(seeded, order_of({"paper.csv"}));
  const Json info = Json::parse(output_of({"info", "--format", "json"}));
  for (const std::string backend : info["backends"]) {
    EXPECT_EQ(order_of({"paper.csv", "--seed", "5", "--backend", backend, "--threads", "3"}),
              seeded);
  }
}

TEST_F(Prioritize, WritesEveryFormat) {
  const Words two = {"prioritize", "-", "--limit", "2", "--ignore", "id"};
  const std::string input = "# by hand\r\nID;a;b\r\n1;x;\"p\"\r\n2;x;p\r\n3;y;q\r\n";
  EXPECT_EQ(output_of(two, input), "# by hand\r\nID;a;b\r\n1;x;\"p\"\r\n3;y;q\r\n");
  EXPECT_EQ(output_of(two + Words{"--format", "csv"}, input), "ID,a,b\n1,x,p\n3,y,q\n");
  EXPECT_EQ(output_of(two + Words{"--format", "TSV"}, input), "ID\ta\tb\n1\tx\tp\n3\ty\tq\n");
  EXPECT_EQ(Json::parse(output_of(two + Words{"--format", "json"}, input)),
            Json::parse(R"([{"ID":"1","a":"x","b":"p"}, {"ID":"3","a":"y","b":"q"}])"));
}

TEST_F(Prioritize, AnnotationsAreNotTakenForParameters) {
  const std::string annotated = output_of({"prioritize", "paper.csv", "-t", "2", "--annotate"});
  EXPECT_THAT(annotated,
              StartsWith("p1,p2,p3,p4,tway_rank,tway_row,tway_uvcd_1,tway_uvcd_2,tway_wasd,"
                         "tway_coverage\n0,3,7,9,1,1,4,6,1,16.2162\n2,5,6,8,2,9,4,6,1,32.4324\n"
                         "1,4,7,8,3,5,2,6,0.75,48.6486\n"));
  EXPECT_EQ(coverage_of({"-"}, annotated)["parameters"], 4);
  const std::string again = output_of({"prioritize", "-", "-t", "2", "--annotate"}, annotated);
  EXPECT_EQ(again.substr(0, again.find('\n')), annotated.substr(0, annotated.find('\n')));
}

TEST_F(Prioritize, TakesTheOptionsThatDescribeAFile) {
  EXPECT_EQ(order_of({"-", "--no-header", "--separator", "space"}, "0 0\n0 0\n1  1\n"), "1 3 2");
  EXPECT_EQ(order_of({"-", "--input-format", "nist"}, "3\n0\n0\n1\n"), "1 3 2");
  EXPECT_EQ(order_of({"-", "--columns", "a, b"}, "\"a, b\",c\nx,1\nx,2\ny,1\n"), "1 3 2");
  EXPECT_EQ(order_of({"-", "--unset", "NA,-"}, "a,b\nNA,-\nx,*\n"), "2 1");
  EXPECT_EQ(order_of({"-"}, "a,b\n*,\nx,y\n"), "2 1");
  EXPECT_EQ(order_of({"-", "--no-unset"}, "a,b\n*,\nx,y\n"), "1 2");
  EXPECT_EQ(output_of({"prioritize", "-", "--encoding", "latin1"}, "a,b\n\xE4,1\n\xE4,1\n\xF6,2\n"),
            "a,b\n\xE4,1\n\xF6,2\n\xE4,1\n");
}

TEST_F(Prioritize, TakesPictsSwitches) {
  folder.write("m.txt", "a: x/ex; X; !bad\nb: p; q\nIF [c] = 1 THEN [b] = \"p\";\n");
  EXPECT_EQ(required({"-", "--model", "m.txt", "--value-separator", ";", "--alias-separator", "/",
                      "--negative-prefix", "!", "--case-sensitive", "--lenient", "-t", "2"},
                     "a,b\nex,p\nX,p\n!bad,q\n"),
            "3/6");
}

TEST_F(Prioritize, FirstRowsCountTowardTheLimitAndDoneRowsDoNot) {
  folder.write("first.csv", "p1,p2\n2,3\n");
  folder.write("done.csv", "p1,p2,p3,p4\n0,3,7,9\n2,5,6,8\n");
  EXPECT_EQ(order_of({"paper.csv", "--done", "done.csv", "--limit", "2"}), "5 4");
  EXPECT_THAT(order_of({"paper.csv", "--done", "done.csv", "--first", "first.csv", "--limit", "2"}),
              ::testing::MatchesRegex("7 [2-8]"));
  // Row 1 holds only what the row from elsewhere holds.
  folder.write("done.csv", "Run last night\n\nID\nb\n");
  EXPECT_EQ(order_of({"-", "--ignore", "id", "--done", "done.csv"}, "id,p\na,x\nb,y\nc,z\n"),
            "1 3");
  folder.write("done.csv", "a,b,c\nx,p,new\n");
  EXPECT_EQ(order_of({"-", "--done", "done.csv"}, "a,b,c\nx,p,*\ny,q,*\n*,*,old\n"), "2 3 1");
}

TEST_F(Prioritize, OnlyATerminalGetsTheComparison) {
  const Words command = {"prioritize", "-"};
  const std::string input = "a,b\nx,p\nx,*\ny,p\n";
  EXPECT_THAT(folder.run(command, {.input = input}).err,
              AllOf(HasSubstr("3 rows, 2 parameters, 1 unset cell"), Not(HasSubstr("APCC"))));
  EXPECT_THAT(folder.run(command, {.input = input, .terminal = true}).err, HasSubstr("APCC"));
  EXPECT_EQ(folder.run(command + Words{"-q"}, {.input = input, .terminal = true}).err, "");
}

TEST_F(Prioritize, BothCommandsWriteAReport) {
  for (const std::string command : {"prioritize", "coverage"}) {
    EXPECT_EQ(output_of({command, "paper.csv", "--report", command + ".html"}),
              output_of({command, "paper.csv"}));
    EXPECT_THAT(folder.read(command + ".html"), HasSubstr("</html>"));
  }
}

TEST_F(Prioritize, OrdersThePublicSuites) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto sorted_lines = [](const std::string& file) {
    auto lines = text::split(file, '\n');
    std::ranges::sort(lines);
    return Words(lines.begin(), lines.end());
  };
  for (const char* name : {"suites/acts-2way.csv", "suites/acts-mixed-strength.csv",
                           "suites/pandas-results.csv", "arrays/ca.3.4^12.txt"}) {
    const std::string given = files::read_bytes(shared_path(name));
    const std::string ordered = output_of({"prioritize", shared_path(name)});
    EXPECT_NE(ordered, given) << name;
    EXPECT_EQ(sorted_lines(ordered), sorted_lines(given)) << name;
  }
}

TEST_F(Coverage, HasTheDocumentedShape) {
  Json coverage = coverage_of({"paper.csv"});
  EXPECT_NEAR(coverage["strengths"][0]["apcc"].get<double>(), 100.0 * 66 / 90, 1e-12);
  for (Json& strength : coverage["strengths"]) strength.erase("apcc");
  EXPECT_EQ(coverage, Json::parse(R"({"rows": 9, "parameters": 4, "invalid_rows": [],
      "strengths": [{"strength": 1, "covered": 10, "total": 10},
                    {"strength": 2, "covered": 37, "total": 37},
                    {"strength": 3, "covered": 35, "total": 60}],
      "required": {"covered": 37, "total": 37}})"));
  EXPECT_THAT(output_of({"coverage", "paper.csv"}),
              AllOf(HasSubstr("37 of 37 combinations (100.00%)"), HasSubstr("ignore constraints")));
}

TEST_F(Coverage, MeasuresAnOrderFromPrioritize) {
  const std::string order = output_of({"prioritize", "paper.csv", "--format", "index"});
  EXPECT_EQ(
      coverage_of({"paper.csv", "--order", "-", "--limit", "3"}, order)["strengths"][0]["covered"],
      10);
  EXPECT_EQ(coverage_of({"paper.csv", "--limit", "3"})["strengths"][0]["covered"], 8);
}

TEST_F(Coverage, ListsWhatIsMissingAsText) {
  const std::string input = "a,\"b\"\"\"\nx,p\nx,\"q,\n\"\n<y>,p\n";
  EXPECT_EQ(coverage_of({"-", "--missing", "-t", "2"}, input)["missing"],
            Json::parse(R"([{"a": "<y>", "b\"": "q,\n"}])"));
  EXPECT_THAT(output_of({"coverage", "-", "--missing", "-t", "2"}, input),
              ::testing::EndsWith("Missing:\n  a=<y>, \"b\\\"\"=\"q,\\n\"\n"));
  EXPECT_EQ(coverage_of({"paper.csv", "--missing"})["missing"], Json::array());
}

TEST_F(Coverage, TheMinimumIsJudgedExactly) {
  const auto exit_code = [&](const Words& options, const std::string& head = "") {
    return folder.run(Words{"coverage", "-"} + options, {.input = head + "a,b\nx,p\nx,q\ny,p\n"})
        .exit_code;
  };
  EXPECT_EQ(exit_code({"-t", "2", "--min", "75"}), 0);
  EXPECT_EQ(exit_code({"-t", "2", "--min", "75.001%"}), 1);
  EXPECT_EQ(exit_code({"--min", "75"}), 2);
  EXPECT_EQ(exit_code({"--min", "100"}, "# Degree of interaction coverage: 2\n"), 1);
  EXPECT_EQ(exit_code({"-t", "2", "--min", "101"}), 2);
}

TEST_F(Coverage, BoundsATotalThatIsEstimated) {
  std::string model;
  for (int at = 1; at <= 12; ++at) model += "p" + std::to_string(at) + ": 0, 1\n";
  folder.write("free.pict", model);
  folder.write("ruled.pict", model + "[p1] <> [p2];\n");
  const std::string suite = output_of({"generate", "ruled.pict"});
  const Words job{"coverage", "-", "-t", "4", "--sample", "400", "--model"};
  // The exact total is 16 C(12, 4) - 8 C(10, 2), or 7,560.
  EXPECT_THAT(output_of(job + Words{"ruled.pict"}, suite), HasSubstr("total at ~7,295 to ~7,646"));
  EXPECT_THAT(output_of(job + Words{"free.pict"}, suite), Not(HasSubstr("total at")));
}

TEST_F(Cases, ExistingSuite) {
  for (const char* model : {"existing-suite/model.pict", "existing-suite/model.acts.txt"}) {
    const Words suite = {case_path("existing-suite/suite.csv"), "--model", case_path(model)};
    EXPECT_EQ(required(suite + Words{"-t", "2"}), "20/27");
    EXPECT_EQ(required(suite + Words{"-t", "3"}), "16/33");
    const Json coverage = coverage_of(suite + Words{"-t", "2", "--missing"});
    EXPECT_EQ(coverage["invalid_rows"], Json::array({4}));
    EXPECT_EQ(coverage["missing"].size(), 7U);
    EXPECT_THAT(order_of(suite), ::testing::EndsWith(" 4"));
  }
}

TEST_F(Cases, NegativeValues) {
  const Words suite = {case_path("negative-values/suite.csv"), "--model",
                       case_path("negative-values/model.pict")};
  EXPECT_EQ(required(suite), "7/23");
  EXPECT_EQ(coverage_of(suite)["invalid_rows"], Json::array({4}));
}

TEST_F(Cases, Spreadsheet) {
  const std::string sheet = case_path("spreadsheet/export.csv");
  const Words measured = {sheet, "-t", "2", "--ignore", "erwartet,minuten"};
  const Words costed = {sheet, "-t", "2", "--ignore", "Erwartet", "--cost", "Minuten"};
  const auto covered_by = [&](const Words& options, const std::string& done = "") {
    return required(measured + Words{"--order", "-"},
                    done + output_of(Words{"prioritize", "--format", "index"} + options));
  };
  EXPECT_EQ(coverage_of(measured)["rows"], 14);
  EXPECT_EQ(coverage_of(measured)["parameters"], 4);
  EXPECT_EQ(required(measured), "33/37");
  EXPECT_EQ(covered_by(measured + Words{"--limit", "4"}), "22/37");
  EXPECT_EQ(covered_by(costed + Words{"--budget", "12"}), "28/37");
  const std::string yesterday = "1\n5\n9\n14\n";
  EXPECT_EQ(required(measured + Words{"--order", "-"}, yesterday), "21/37");
  EXPECT_EQ(covered_by(measured + Words{"--limit", "4", "--done",
                                        case_path("spreadsheet/ran-yesterday.csv")},
                       yesterday),
            "33/37");
  EXPECT_EQ(output_of(Words{"prioritize", "--strategy", "original"} + measured),
            files::read_bytes(sheet));
}

TEST_F(Cases, OrderMetrics) {
  const Words suite = {case_path("order-metrics/suite.csv"), "-t", "2", "--model",
                       case_path("order-metrics/model.pict")};
  const Words growth = {"6/24", "9/24", "12/24", "15/24", "18/24", "20/24"};
  for (std::size_t rows = 1; rows <= growth.size(); ++rows) {
    EXPECT_EQ(required(suite + Words{"--limit", std::to_string(rows)}), growth[rows - 1]);
  }
  const Json faults =
      coverage_of(suite + Words{"--faults", case_path("order-metrics/faults.csv")})["faults"];
  EXPECT_EQ(faults["total"], 4);
  EXPECT_EQ(faults["detectable"], 3);
  EXPECT_EQ(faults["detected"], 3);
  EXPECT_NEAR(faults["napfd"].get<double>(), 52.78, 0.005);
}

TEST_F(Prioritize, TakesItsFormatFromTheOutputsNameUnlessOneIsGiven) {
  EXPECT_EQ(output_of({"prioritize", "paper.csv", "-o", "new.json"}), "");
  EXPECT_EQ(Json::parse(folder.read("new.json")).size(), 9U);
  EXPECT_EQ(output_of({"prioritize", "paper.csv", "-o", "new.json", "--format", "tsv"}), "");
  EXPECT_THAT(folder.read("new.json"), ::testing::StartsWith("p1\tp2"));
}

using Bench = ProgramTest;

TEST_F(Bench, TimesEachInputJobBackEndAndNumberOfThreads) {
  folder.write("holes.csv", "a,b,c\n0,*,1\n1,0,*\n0,1,0\n1,1,1\n*,0,0\n");
  const Json timed = Json::parse(
      output_of({"bench", "holes.csv", "2^4", "-t", "2", "--backend", "cpu", "--backend",
                 "cpu:scalar", "--threads", "1,2", "--format", "json", "--report", "r.html"}));
  ASSERT_EQ(timed["runs"].size(), 2U * 3 * 2 * 2);
  ASSERT_EQ(timed["baselines"].size(), 2U * 3);
  for (const char* list : {"runs", "baselines"}) {
    for (const Json& run : timed[list]) {
      EXPECT_EQ(run["same"], true) << run;
      EXPECT_EQ(run["strength"], 2);
      EXPECT_GT(run["combinations_per_second"], 0);
    }
  }
  EXPECT_EQ(timed["runs"][0]["rows"], 5);
  EXPECT_EQ(timed["runs"].back()["input"], "2^4");
  EXPECT_EQ(timed["runs"].back()["job"], "batch");
  EXPECT_THAT(folder.read("r.html"), HasSubstr("<canvas"));
  EXPECT_EQ(folder.run({"bench", "2^4", "--backend", "abacus"}).exit_code, 2);
}

TEST_F(Info, NamesTheVersionAndTheBackEnds) {
  const Json info = Json::parse(output_of({"info", "--format", "json"}));
  EXPECT_EQ(info["version"], TWAY_VERSION);
  EXPECT_TRUE(info["cuda_built"].is_boolean());
  EXPECT_THAT(info["backends"].get<Words>(), ::testing::Contains("cpu:scalar"));
  EXPECT_THAT(output_of({"info"}), HasSubstr("cpu:scalar"));
  EXPECT_EQ(output_of({"--version"}), "tway " TWAY_VERSION "\n");
  EXPECT_THAT(output_of({"--help"}), HasSubstr("prioritize"));
  EXPECT_THAT(output_of({"help", "coverage"}), HasSubstr("--missing"));
}

}  // namespace
}  // namespace tway::testing
