// Tables that are not rows under a header, and files that are no tables.

#include "base/files.hpp"
#include "base/random.hpp"
#include "formats/detect.hpp"
#include "suite/tables.hpp"
#include "support/shared_data.hpp"

namespace tway::testing {
namespace {

using formats::FileKind;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string in_place(const Table& table) {
  std::vector<RowIndex> order = reversed_rows(table);
  std::ranges::reverse(order);
  return format_table(table, order);
}

TEST(Samples, EverySpellingGivesTheSameCells) {
  const Grid bits = {{"p1", "p2", "p3"}, {"1", "1", "0"}, {"1", "0", "1"}, {"0", "0", "0"}};
  for (const char* text : {
           "1 1 0\n1 0 1\n0 0 0\n",
           "# by a sampler\r\n1 1 0 \r\n1  0 1 \r\n0 0 0 ",
           "110\n101\n000\n",
           "\uFEFF110\r\n\r\n101 \r\n000",
           "1 2 -3 0\n1 -2 3 0\n-1 -2 -3 0\n",
           "1 2 -3\n1 -2 3\n-1 -2 -3\n",
           "-3 +2 +1 0\r3 1 -2 0\r-2 -1 -3 0\r",
           "1,2,-3\n1,-2,3\n-1,-2,-3\n",
           "1\t2\t-3\t0\n1\t-2\t3\t0\n-1\t-2\t-3\t0\n",
           "1, 1 2 -3\n2, 1 -2 3\n3, -1 -2 -3\n",
           "v1 2 -3 0:1\nv1 -2 3 0:1\nv-1 -2 -3 0:4\n",
           "c seed 1\ns SATISFIABLE\nv 1 2\nv -3 0\nv 1 -2 3 0\nSAT\nv -1 -2 -3\nv 0\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = table_of(text);
    EXPECT_EQ(grid_of(table), bits);
    EXPECT_EQ(in_place(table), text);
    EXPECT_EQ(table_of(format_table(table, reversed_rows(table))).row(0), bits[3]);
  }
  EXPECT_EQ(table_of("X - true\n- + F\n").row(1), (Strings{"-", "+", "F"}));
}

TEST(Samples, PlainNumbersAreNoLiterals) {
  EXPECT_EQ(table_of("2 1 0\n1 2 0\n").row(0), (Strings{"2", "1", "0"}));
  EXPECT_EQ(table_of("1 -1 0\n2 -1 0\n").row(0), (Strings{"1", "-1", "0"}));
  EXPECT_EQ(table_of("1,-2\n-1,2\n", {.header = false}).row(0), (Strings{"1", "-2"}));
  EXPECT_EQ(table_of("10\n11\n", {.header = false}).width(), 1U);
}

TEST(Samples, AVariableThatIsNotListedIsUnset) {
  const Table table = table_of("1 -2 3 0\n-1 3 0\n");
  const Suite suite = make_suite(table, {.unset = {}});
  EXPECT_THAT(suite.rows[1], ElementsAre(1, kUnset, 0));
  EXPECT_EQ(format_table(table, std::vector<RowIndex>{1}, OutputFormat::kCsv), "p1,p2,p3\n0,*,1\n");
}

TEST(Samples, FaultsNameTheLine) {
  const ReadOptions literals{.format = TableFormat::kLiterals};
  EXPECT_THAT(read_error("1 -2 0\n1 -1 0\n", literals), StartsWith("t:2: variable 1 is set twice"));
  EXPECT_THAT(read_error("1 -2 0\n1 0 2\n", literals), StartsWith("t:2: expected signed"));
  EXPECT_THAT(read_error("101\n10\n", {.format = TableFormat::kBits}),
              StartsWith("t:2: expected 3 bits"));
  EXPECT_THAT(error_of<ResourceError>([] { table_of("1 -2147483648 0\n"); }), HasSubstr("limit"));
}

TEST(Transposed, GivesTheCellsOfTheUsualTableAndIsWrittenBackSo) {
  Random random(5);
  const Strings pieces = {"a", "b", "7", "é", "\"x,y\"", "\"1\n2\"", "\" p\""};
  for (int round = 0; round < 60; ++round) {
    const std::size_t width = 2 + random.below(4);
    Grid cells(3 + random.below(4), Strings(width));
    for (std::size_t row = 0; row < cells.size(); ++row) {
      for (std::size_t column = 0; column < width; ++column) {
        cells[row][column] = row == 0 ? "n" + std::to_string(column) : pieces[random.below(7)];
      }
    }
    const auto save = [&](bool transposed) {
      std::string text;
      for (std::size_t line = 0; line < (transposed ? width : cells.size()); ++line) {
        for (std::size_t at = 0; at < (transposed ? cells.size() : width); ++at) {
          (text += transposed ? cells[at][line] : cells[line][at]) += ';';
        }
        text.replace(text.size() - 1, 1, round % 2 == 0 ? "\n" : "\r\n");
      }
      return text;
    };
    SCOPED_TRACE(save(true));
    const Table table = table_of(save(true), {.separator = ';', .transpose = true});
    ASSERT_EQ(grid_of(table), grid_of(table_of(save(false), {.separator = ';', .header = true})));
    std::vector<RowIndex> order = reversed_rows(table);
    order.pop_back();
    std::reverse(cells.begin() + 1, cells.end());
    cells.pop_back();
    ASSERT_EQ(format_table(table, order), save(true));
  }
}

TEST(Transposed, LabelsAreSetAsideAndAnnotationsAreLines) {
  const Table table = table_of("Plan;;;\nFeature;T1;T2;\nOS;mac;win;\nDB;pg;pg;\ntway_rank;1;2;\n",
                               {.transpose = true});
  EXPECT_THAT(parameter_columns(table), ElementsAre(1, 2));
  const AddedColumn rank{"tway_rank", [](std::size_t at) { return std::to_string(at + 7); }};
  EXPECT_EQ(format_table(table, reversed_rows(table), OutputFormat::kSame, {&rank, 1}),
            "Plan;;;\nFeature;T2;T1;\nOS;win;mac;\nDB;pg;pg;\ntway_rank;7;8;\n");
  EXPECT_THAT(parameter_columns(table_of("Jobs,1,2\nOS,a,a\n", {.transpose = true})),
              ElementsAre(0, 1));
}

TEST(Transposed, AFileWithTheExpectedNamesOnTopIsReadAsUsual) {
  const ReadOptions options{.expected_names = {"ID", "OS"}, .transpose = true};
  for (const char* text : {"ID\nT1\nT2\n", "ID,T1,T2\n"}) {
    EXPECT_EQ(grid_of(table_of(text, options)), (Grid{{"ID"}, {"T1"}, {"T2"}})) << text;
  }
}

TEST(Transposed, IsNotTakenForTheUsualTable) {
  for (const char* text : {
           "Feature\\Product;a;b;c\nNet;X;-;X\nTls;X;X;-\n",
           "Feature;Basic;Pro\nNet;X;X\nTls;-;X\n",
           "Parameter,p1,p2,p3\nOS,mac,win,bsd\nDB,pg,my,lite\n",
           ",0,1,2\nOS,mac,win,mac\nDB,pg,pg,my\n",
           "Name\tTest 1\tTest 2\nOS\tmac\twin\nDB\tpg\tpg\n",
           "OS,mac,win,mac\nDB,pg,pg,my\nTLS,on,off,off\n",
           "Configuration;0;1;2\nNet;+;-;+\nTls;-;-;+\n",
           "Net,1,0,1\nTls,1,1,0\nZip,0,0,1\n",
       }) {
    EXPECT_THAT(read_error(text), HasSubstr("--transpose")) << text;
  }
  for (const char* text :
       {"ID,p1,p2\nlogin,0,0\npay,1,1\n", ",0,1\n0,a,b\n1,a,a\n",
        "Feature,OS,DB\nlogin,mac,pg\npay,win,my\n", "ID,1,2\nT1,a,b\nT2,b,b\n"}) {
    EXPECT_EQ(read_error(text), "no error") << text;
  }
  const Table table = table_of("OS,mac,win\nDB,pg,my\nTLS,on,off\n");
  EXPECT_THAT(error_of([&] { make_suite(table, {.model_names = {"OS", "DB", "TLS"}}); }),
              HasSubstr("--transpose"));
}

TEST(ActsTestSet, IsASuiteWhoseTestsMoveInsideTheSystem) {
  const std::string text = files::read_text(case_path("model-as-suite/system.xml"));
  const Table table = table_of(text);
  Grid expected = {{"Screen", "Reader", "Paper"},
                   {"small", "chip", "roll"},
                   {"small", "tap", "none"},
                   {"large", "chip", "none"}};
  EXPECT_EQ(grid_of(table), expected);
  EXPECT_EQ(table.line(1), 30U);
  EXPECT_EQ(make_suite(table).strength, 2);
  EXPECT_EQ(in_place(table), text);
  std::swap(expected[1], expected[3]);
  EXPECT_EQ(grid_of(table_of(format_table(table, reversed_rows(table)))), expected);
}

TEST(ActsTestSet, FollowsItsHeaderAndNamesFaults) {
  const auto system = [](const std::string& tests) {
    return "<System><Header><Value/><Value>B</Value><Value>A</Value></Header>\n<Testset>" + tests +
           "</Testset></System>";
  };
  const std::string test =
      "<Testcase><Value>x&amp;y</Value><Value/><!-- </Testcase> --></Testcase>";
  const Table table = table_of(system(test + test));
  EXPECT_EQ(grid_of(table), (Grid{{"B", "A"}, {"x&y", ""}, {"x&y", ""}}));
  EXPECT_EQ(format_table(table, std::vector<RowIndex>{1}), system(test));
  EXPECT_THAT(read_error(system("")), HasSubstr("it is a model"));
  EXPECT_THAT(read_error(system("<Testcase/>")), StartsWith("t:2: this test has 0 values"));
  EXPECT_THAT(read_error(system("<Testcase>")), StartsWith("t:2: faulty XML"));
}

TEST(ActsTestSet, PublicSystemsHaveTheirKnownSizes) {
  SKIP_WITHOUT_SHARED_DATA();
  const Table table = read_table(shared_path("models/acts-xml/Spin_Verifier.xml"));
  EXPECT_EQ(table.size(), 174U);
  EXPECT_EQ(table.width(), 55U);
}

TEST(OtherKinds, AreNamed) {
  const std::vector<std::tuple<std::string, std::string, FileKind>> cases = {
      {"# tests\nOS: mac, win\nDB: pg, my\n\nIF [OS] = \"mac\"\nTHEN [DB] = \"pg\";\n",
       "PICT model", FileKind::kModel},
      {"os: [mac, win]\r\ndb: [pg, my]\r\n", "matrix in YAML", FileKind::kModel},
      {"name: CI\njobs:\n  a:\n    steps:\n      - run: make\n", "no job of this workflow",
       FileKind::kModel},
      {"os:linux\npy:a,b\ncc:gcc\n", "PICT model", FileKind::kModel},
      {"{\"os\": [\"mac\"], \"db\": [\"pg\"]}", "is a model", FileKind::kModel},
      {"[System]\nName: a\n[Parameter]\nOS (enum): mac, win\n", "ACTS model", FileKind::kModel},
      {"/* a\n b */\nModel M\nParameters:\na : Boolean\n", "CTWedge", FileKind::kModel},
      {"c 1 Net\np cnf 2 1\n-2 1 0\n", "DIMACS", FileKind::kModel},
      {"namespace A\nfeatures\n\tRoot\n\t\toptional\n", "UVL", FileKind::kModel},
      {"<featureModel>\n<struct/>\n</featureModel>\n", "FeatureIDE", FileKind::kModel},
      {"\xEF\xBB\xBF<?xml version=\"1.0\"?>\n<!-- <a> -->\n<testsuites/>", "JUnit",
       FileKind::kOther},
      {"<!DOCTYPE html>\n<html>\n<p>Sign in\n", "HTML", FileKind::kOther},
      {"<rows>\n<row a=\"1\"/>\n</rows>\n", "XML", FileKind::kOther},
      {"[matrix]\nos = [\"a\", \"b\"]\ndb = [\"c\", \"d\"]\n", "TOML", FileKind::kOther},
      {"OS DB\nmac pg\nmac my\nwin pg\n", "--separator space", FileKind::kTable},
      {"OS:DB\nmac:pg\nmac:my\nwin:pg\n", "--separator ':'", FileKind::kTable},
      {"\x1F\x8B\x08", "compressed", FileKind::kTable},
  };
  for (const auto& [text, name, kind] : cases) {
    EXPECT_THAT(read_error(text), HasSubstr(name)) << text;
    EXPECT_EQ(formats::detect_format(text, "t").kind, kind) << text;
  }
}

TEST(OtherKinds, ATableThatResemblesOneIsATable) {
  for (const char* text :
       {"<OS>,<DB>\n<mac>,<pg>\n", "Project: shop\nDate: today\n\nOS,DB\nmac,pg\n",
        "Q1: age,Q2: size\n1,2\n", "Browser name\nGoogle Chrome\nMozilla Firefox\n",
        "Setting,OS\nlevel = 1,mac\nlevel = 2,mac\n", "features\nnet\ntls\n"}) {
    EXPECT_EQ(read_error(text), "no error") << text;
    EXPECT_EQ(formats::detect_format(text, "t").kind, FileKind::kTable) << text;
  }
  EXPECT_EQ(table_of("a: 1,b\nc: 2,d\n", {.separator = ','}).size(), 1U);
}

TEST(OtherKinds, TheExtensionDecidesWhatNoSignatureDoes) {
  const auto kind = [](const char* text, const char* name) {
    return formats::detect_format(text, name).kind;
  };
  EXPECT_EQ(kind("A,1,2\nB,x,y\n", "m.pict"), FileKind::kModel);
  EXPECT_EQ(kind("A,1,2\nB,x,y\n", "m.txt"), FileKind::kTable);
  EXPECT_EQ(kind("By: me\nOn: 3 May\nFor: shop\nOS,DB\nmac,pg\n", "s.csv"), FileKind::kTable);
  EXPECT_EQ(kind("OS: mac, win\nDB: pg, my\n", "s.csv"), FileKind::kModel);
}

TEST(Matrix, OfNothingButIncludeIsASuite) {
  const std::string workflow = R"(jobs:
  test:
    strategy:
      matrix:
        include:
          - {os: mac, py: 3.10}
          - os: ${{ inputs.os }}
)";
  const Table table = table_of(workflow);
  EXPECT_EQ(grid_of(table), (Grid{{"os", "py"}, {"mac", "3.10"}, {"${{ inputs.os }}", ""}}));
  EXPECT_EQ(format_table(table, std::vector<RowIndex>{0}, OutputFormat::kMatrix),
            "{\"include\":[{\"os\":\"mac\",\"py\":\"3.10\"}]}\n");
  EXPECT_THAT(error_of([&] { format_table(table, reversed_rows(table), OutputFormat::kMatrix); }),
              StartsWith("t:7:"));
  EXPECT_EQ(table_of("---\n- os: mac\n  db: pg\n- os: win\n  db: pg\n").size(), 2U);
}

TEST(Matrix, KeepsTheTypesOfJsonAndNestedValues) {
  const std::string jobs =
      R"({"include":[{"py":3.10,"on":false,"word":"true","x":null,"cfg":{"a:":["[",1.50,null,{}],"b":[]}},{"py":"3.9"}]})";
  const Table table = table_of(jobs);
  const std::vector<RowIndex> order = {0, 1};
  EXPECT_EQ(format_table(table, order, OutputFormat::kMatrix), jobs + "\n");
  EXPECT_THAT(format_table(table, order, OutputFormat::kJson),
              AllOf(HasSubstr(R"("on": "false")"), HasSubstr(R"("cfg": {"a:":["[",1.50,)")));
  EXPECT_EQ(format_table(table, {}, OutputFormat::kMatrix), "{\"include\":[]}\n");
}

TEST(Matrix, OfTextHasStringsAndTruthValues) {
  const Table table = table_of("py, on, say,\n3.10, false, \" \"\"hi\"\"\",\n");
  EXPECT_EQ(format_table(table, std::vector<RowIndex>{0}, OutputFormat::kMatrix),
            R"({"include":[{"py":"3.10","on":false,"say":" \"hi\""}]})"
            "\n");
  const Suite suite{{{"n", {"1", "true"}, {true, false}}, {"on", {"true"}}},
                    {{2, 1}, {0, 0, 1, kUnset}}};
  EXPECT_EQ(format_suite(suite, OutputFormat::kMatrix),
            R"({"include":[{"n":1,"on":true},{"n":"true"}]})"
            "\n");
}

}  // namespace
}  // namespace tway::testing
