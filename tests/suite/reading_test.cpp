#include <algorithm>

#include "base/files.hpp"
#include "base/random.hpp"
#include "suite/tables.hpp"
#include "support/shared_data.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const Grid kClean = {
    {"OS", "DB", "TLS"}, {"mac", "pg", "on"}, {"mac", "my", "off"}, {"win", "pg", "off"}};

TEST(Reading, EveryWayToSaveATableGivesTheSameCells) {
  for (const char* text : {
           "OS,DB,TLS\nmac,pg,on\nmac,my,off\nwin,pg,off\n",
           "OS,DB,TLS\nmac,pg,on\nmac,my,off\nwin,pg,off",
           "OS;DB;TLS\r\nmac;pg;on\r\nmac;my;off\r\nwin;pg;off\r\n",
           "OS\tDB\tTLS\rmac\tpg\ton\rmac\tmy\toff\rwin\tpg\toff\r",
           "OS|DB|TLS\r\r\nmac|pg|on\r\r\nmac|my|off\r\r\nwin|pg|off\r\r\n",
           "OS|DB|TLS\n---|:-:|---\nmac|pg|on\nmac|my|off\nwin|pg|off\n",
           "\xEF\xBB\xBF\"OS\",DB,\"TLS\"\nmac, \"pg\" ,on\r\nmac,my,\"off\"\r\nwin,pg,off\n",
           " OS , DB,TLS\xC2\xA0\nmac,pg,on\nmac,my,off\nwin,pg,off\n",
           "\n,,\nOS,DB,TLS\n\nmac,pg,on\n , ,\nmac,my,off\nwin,pg,off\n,,,,\n\n",
           "Nightly tests\n\nOS,DB,TLS\nmac,pg,on\nmac,my,off\nwin,pg,off\n",
           "Tests, March\nOS;DB;TLS\nmac;pg;on\nmac;my;off\nwin;pg;off\n",
           "Tests, March\nOS,DB,TLS\nmac,pg,on\nmac,my,off\nwin,pg,off\n",
           "\"Big\" tests\nOS,DB,TLS\nmac,pg,on\nmac,my,off\nwin,pg,off\n",
           "Tests;;\nExported;today;\n;;\nOS;DB;TLS\nmac;pg;on\nmac;my;off\nwin;pg;off\n",
           "# one\n# two, three\n# padded,,\nOS,DB,TLS\nmac,pg,on\nmac,my,off\nwin,pg,off\n",
           "sep=:\nOS:DB:TLS\nmac:pg:on\nmac:my:off\nwin:pg:off\n",
           "\"sep=;\"\r\nOS;DB;TLS\nmac;pg;on\nmac;my;off\nwin;pg;off\n",
           "OS,DB,TLS\nmac,pg,on\nOS,DB,TLS\nmac,my,off\nwin,pg,off\n",
           R"([{"OS":"mac","DB":"pg","TLS":"on"},{"TLS":"off","OS":"mac","DB":"my"},
               {"OS":"win","DB":"\u0070g","TLS":"off"}])",
           R"({"include": [{"OS":"mac","DB":"pg","TLS":"on"},{"OS":"mac","DB":"my","TLS":"off"},
               {"OS":"win","DB":"pg","TLS":"off"}]})",
       }) {
    SCOPED_TRACE(text);
    const Table table = table_of(text);
    EXPECT_EQ(grid_of(table), kClean);
    EXPECT_EQ(format_table(table, std::vector<RowIndex>{0, 1, 2}), text);
    EXPECT_EQ(table_of(format_table(table, reversed_rows(table))).row(0), kClean[3]);
  }
}

TEST(Reading, WhatIsPassedOverGetsANoteUnlessItIsAComment) {
  Notes titled, commented;
  table_of("Tests\na,b\nx,y\n", {}, titled.context);
  table_of("# Tests\na,b\nx,y\n", {}, commented.context);
  EXPECT_THAT(titled.text, HasSubstr("t:2: the table starts here"));
  EXPECT_EQ(commented.text, "");
}

TEST(Reading, ExpectedNamesTellTheHeaderOfOneColumnFromItsTitle) {
  const ReadOptions options{.expected_names = {"Browser", "ID"}};
  for (const std::string title : {"", "Run last night\n", "Monday, 3 May\n\nSmoke tests\n"}) {
    EXPECT_EQ(grid_of(table_of(title + " id\nT1\nBrowser\n", options)),
              (Grid{{"id"}, {"T1"}, {"Browser"}}))
        << title;
  }
  EXPECT_EQ(grid_of(table_of("T1\nT2\n", options)), (Grid{{"T1"}, {"T2"}}));
  EXPECT_EQ(grid_of(table_of("Browser\nID,Os\nT1,mac\n", options)),
            (Grid{{"ID", "Os"}, {"T1", "mac"}}));
}

TEST(Reading, QuotedCellsHoldSeparatorsQuotesAndLines) {
  const Table table =
      table_of("a,b\r\n\"1,5\",\"say \"\"hi\"\"\"\r\n\"x\r\ny\",5\" disk\r\n0001,2.10\r\n");
  EXPECT_EQ(grid_of(table),
            (Grid{{"a", "b"}, {"1,5", "say \"hi\""}, {"x\r\ny", "5\" disk"}, {"0001", "2.10"}}));
  EXPECT_EQ(table.line(1), 3U);
  EXPECT_EQ(table.line(2), 5U);
}

TEST(Reading, DecimalCommasDoNotMakeTheCommaTheSeparator) {
  EXPECT_EQ(table_of("a;b\n1,5;2,5\n3,5;4,5\n").row(1), (Strings{"3,5", "4,5"}));
  EXPECT_EQ(table_of("a, b\tc\n1, 2\t3\n").row(0), (Strings{"1, 2", "3"}));
}

TEST(Reading, CommasInACellOfManyLinesDoNotMakeTheCommaTheSeparator) {
  const std::string steps = "open, wait\nlog in, wait\npay, wait";
  EXPECT_EQ(grid_of(table_of("os;steps\nmac;\"" + steps + "\"\n")),
            (Grid{{"os", "steps"}, {"mac", steps}}));
}

TEST(Reading, TwoEquallyGoodSeparatorsAreRefused) {
  const std::string text = "size, cm;colour\n1,5;red\n2,5;blue\n";
  EXPECT_THAT(read_error(text), HasSubstr("--separator"));
  EXPECT_EQ(table_of(text, {.separator = ';'}).row(0), (Strings{"1,5", "red"}));
}

TEST(Reading, AStrayQuoteAmongTabsSwallowsNoRows) {
  EXPECT_EQ(grid_of(table_of("a\tb\n\"x\t1\ny\"\t2\nz\t3\n")),
            (Grid{{"a", "b"}, {"\"x", "1"}, {"y\"", "2"}, {"z", "3"}}));
  EXPECT_EQ(table_of("a\tb\n\"x\t1\ny\t2\n").size(), 2U);
  EXPECT_EQ(grid_of(table_of("a\tb\n\"x\ny\"\t\"1\t2\"\n")), (Grid{{"a", "b"}, {"x\ny", "1\t2"}}));
}

TEST(Reading, AHashCanNameAColumn) {
  EXPECT_EQ(grid_of(table_of("# note\n#,a,b\n#1,x,y\n")),
            (Grid{{"#", "a", "b"}, {"#1", "x", "y"}}));
}

TEST(Reading, AnUnnamedFirstColumnIsNoTitle) {
  EXPECT_EQ(table_of(",a\n0,x\n1,y\n").names(), (Strings{"", "a"}));
  EXPECT_EQ(table_of("a,b,\nx,y,late\nx,z,\nw,y,odd\n").names(), (Strings{"a", "b", ""}));
}

TEST(Reading, ActsExportsStateTheirStrength) {
  const auto strength = [](const std::string& degree) {
    return make_suite(table_of("# Degree of interaction coverage: " + degree + "\na,b,c\n1,*,3\n"))
        .strength;
  };
  EXPECT_EQ(strength("3"), 3);
  EXPECT_EQ(strength("2,,"), 2);
  EXPECT_EQ(strength("-1"), std::nullopt);
}

TEST(Reading, AMissingHeaderIsNotTakenForOne) {
  const std::string text = "mac,pg\nmac,my\nwin,pg\n";
  EXPECT_THAT(read_error(text), AllOf(StartsWith("t:1:"), HasSubstr("--no-header")));
  EXPECT_EQ(grid_of(table_of(text, {.header = false})),
            (Grid{{"p1", "p2"}, {"mac", "pg"}, {"mac", "my"}, {"win", "pg"}}));
  EXPECT_EQ(table_of(text, {.header = true}).size(), 2U);
}

TEST(Reading, ADoubtfulHeaderIsRefused) {
  for (const char* text :
       {"OS,RAM\n,-\nmac,8\nmac,16\nwin,8\nwin,16\n", "OS,RAM\n(name),(GB)\nmac,8\n",
        "Tests,March\nOS,DB\nmac,pg\nmac,my\nwin,pg\nwin,my\n"}) {
    EXPECT_THAT(read_error(text), AllOf(StartsWith("t:2:"), HasSubstr("--header"))) << text;
    EXPECT_EQ(read_error(text, {.header = true}), "no error");
  }
  EXPECT_EQ(table_of("Test,Result\na,fail\nb,pass\nc,pass\nd,pass\ne,pass\n").size(), 5U);
  EXPECT_THAT(read_error("8,2\n3,4\n"), HasSubstr("--no-header"));
  EXPECT_EQ(table_of("0,1\nmac,pg\n").size(), 1U);
}

TEST(Reading, ALineOfSumsIsNoTest) {
  const std::string tests = "a,b,cost\nx,y,1\nz,y,1\n";
  for (const char* footer :
       {",Total:,2\n", "TOTAL,2 tests,2\n\n", "Total: 2\n", "Sum,,2\nAverage,,1\n"}) {
    EXPECT_EQ(table_of(tests + footer).size(), 2U) << footer;
  }
  EXPECT_EQ(table_of(tests + "sum,y,2\n").size(), 3U);
  EXPECT_EQ(table_of("op,n\nmin,1\nmax,2\nsum,1\n").size(), 3U);
}

TEST(Reading, AMarkdownFenceIsNeverData) {
  for (const char* text : {"```\nos\nlinux\nmac\n```\n", "\n```csv\r\nos,db\r\nmac,pg\r\n```",
                           "\xEF\xBB\xBF```\n0 1\n1 0\n```\n\n", "```json\n[{\"a\": 1}]\n```\n"}) {
    EXPECT_THAT(read_error(text, {.short_rows = true}), HasSubstr("remove the two lines of ```"));
  }
  EXPECT_EQ(grid_of(table_of("mark\n~~~\n```\n")), (Grid{{"mark"}, {"~~~"}, {"```"}}));
}

TEST(Reading, AFileNamedAsJsonIsFaultedAsJson) {
  EXPECT_THAT(error_of([] { parse_table("// mine\n[]", "a.json"); }), HasSubstr("not valid JSON"));
}

TEST(Reading, FaultsNameTheLineAndTheCause) {
  const std::vector<Strings> cases = {
      {"", "t:", "empty"},
      {"\xEF\xBB\xBF\n,,\n", "t:", "empty"},
      {"# only\n", "t:", "comments"},
      {"a,b,c\n1,2,3\n4,5\n", "t:3:", "has 2 cells but the header on line 1 has 3"},
      {"a,b\n1,2\n3,4,5\n", "t:3:", "needs quotes"},
      {"a,b\n1,2,3\n4,5,6\n", "t:2:", "has 3 cells"},
      {"a,b,c\n1,2\n3,4\n", "t:2:", "has 2 cells"},
      {"a,b\nx,y,z\nx,w,z\n", "t:2:", "has 3 cells"},
      {"a,b\n1,2\n# end\n", "t:3:", "above the header"},
      {"a,b\n\"1\n2\",3\n\"4,5\n6,7\n", "t:4:", "never closed"},
      {"a,b\n\"1\"2,3\n", "t:2:", "after the closing"},
      {"a,b\n1,2\nGr\xF6\xDF,3\n", "t:3:", "--encoding"},
      {"a,b\n1,\xF6\xBC\xB7\xB8\n", "t:2:", "--encoding"},
      {std::string("a\0,\0b\0", 6), "t:1:", "--encoding"},
      {"PK\x03\x04rest", "t:", "save its sheet as CSV"},
      {"[{\"a\": 1},\n{\"a\": " + std::string(65, '['), "t:2:", "\"a\" is nested more than 64"},
      {"[{\"a\": 1},\n\n{\"a\": 1, \"a\": 2}]", "t:3:", "twice"},
      {"[{\"a\": 1},\n{\"a\": 1,}]", "t:2:", "not valid JSON"},
      {"[{\"a\": 1}, 2]", "t:1:", "array of objects"},
      {"{\"include\": [{\"a\": 1}],\n\"os\": [1]}", "t:2:", "unexpected key \"os\""},
      {std::string(100'000, '['), "t:1:", "array of objects"},
      {"2\n0 1\n1\n", "t:3:", "has 1 cell"},
      {"2\n0 1\n1 x\n", "t:3:", "whole numbers"},
      {"1 3 2^2 2\n0 1\n", "t:1:", "states 3 columns"},
      {"1 2 2^2 2\n0 3\n", "t:2:", "column 2 holds \"3\""},
  };
  for (const Strings& each : cases) {
    EXPECT_THAT(read_error(each[0]), AllOf(StartsWith(each[1]), HasSubstr(each[2])))
        << each[0].substr(0, 80);
  }
}

TEST(Reading, RefusesTooManyColumnsAtOnce) {
  for (const std::string& text :
       {"a" + std::string(100'000, ','), std::string("1 9 2^99999999999 2\n0\n")}) {
    EXPECT_THAT(error_of<ResourceError>([&] { table_of(text); }), HasSubstr("100,000 columns"));
  }
}

TEST(Reading, OtherEncodingsComeBackAsTheyWere) {
  const std::string text = "Größe;Ort\r\ngroß;Köln\r\nklein;Ulm\r\n";
  for (const char* encoding : {"windows-1252", "utf-16", "utf-16be"}) {
    const std::string bytes = files::encode(text, encoding);
    const Table table = table_of(bytes, {.encoding = encoding});
    EXPECT_EQ(grid_of(table), grid_of(table_of(text)));
    EXPECT_EQ(format_table(table, std::vector<RowIndex>{0, 1}), bytes);
  }
  EXPECT_THAT(read_error(text, {.encoding = "klingon"}), HasSubstr("unknown encoding"));
}

TEST(Reading, AnEncodingThatHoldsALetterBackGivesItUpAtTheEnd) {
  EXPECT_EQ(table_of("a,b\n1,fast", {.encoding = "windows-1258"}).row(0)[1], "fast");
  EXPECT_EQ(table_of("a,b\n1,\xE0", {.encoding = "windows-1255"}).row(0)[1], "\u05D0");
  EXPECT_EQ(files::encode("\u8A9E", "iso-2022-jp"), "\x1B$B8l\x1B(B");
}

TEST(Reading, JsonKeepsTheSpellingOfNumbers) {
  const Table table = table_of(R"([{"v": 2.10, "on": true}, {"v": 2.1, "n": -3, "on": null}])");
  EXPECT_EQ(grid_of(table), (Grid{{"v", "on", "n"}, {"2.10", "true", ""}, {"2.1", "", "-3"}}));
  EXPECT_EQ(table_of("[OS],[DB]\nmac,pg\n").format(), TableFormat::kCsv);
}

TEST(Reading, ArrayTablesHaveTheirOwnUnsetCells) {
  const Table nist = table_of("2\r\n0 - 10 \r\n- 1  2 \n \r\n");
  EXPECT_EQ(grid_of(nist), (Grid{{"p1", "p2", "p3"}, {"0", "*", "10"}, {"*", "1", "2"}}));
  const Table mixed = table_of("C made up\n2 3 3^1 2^2 2\n2 2 0\n3 1 1\nC done\n");
  EXPECT_EQ(grid_of(mixed), (Grid{{"p1", "p2", "p3"}, {"2", "*", "0"}, {"*", "1", "1"}}));
  EXPECT_EQ(make_suite(mixed).strength, 2);
  EXPECT_EQ(make_suite(nist, {.unset = {"x"}}).rows[0][1], kUnset);
  EXPECT_EQ(make_suite(table_of("a,b\n-,1\n")).rows[0][0], 0);

  EXPECT_THAT(read_error("3\n0 1\n1 0\n"), HasSubstr("states 3 rows, but the file ends after 2"));
}

/// Writes by the letter of RFC 4180, with none of the library's code.
std::string save(const Grid& grid, char separator, const std::string& newline, bool quote_all) {
  std::string text;
  for (const Strings& row : grid) {
    for (const std::string& cell : row) {
      const bool quoted = quote_all || cell.starts_with(' ') || cell.ends_with(' ') ||
                          cell.find_first_of(",;|\t\"\r\n") != std::string::npos;
      if (quoted) text += '"';
      for (const char byte : cell) text.append(byte == '"' ? 2 : 1, byte);
      if (quoted) text += '"';
      text += &cell == &row.back() ? newline : std::string(1, separator);
    }
  }
  return text;
}

TEST(Reading, RandomTablesSurviveSavingMovingAndConverting) {
  const Strings pieces = {"a",    "B", "7",  " ", ",", ";", "\"", "\n",
                          "\r\n", "é", "語", "#", "=", "|", "\\"};
  Random random(1);
  for (int round = 0; round < 600; ++round) {
    const std::size_t height = 2 + random.below(8);
    Grid grid(height, Strings(2 + random.below(4)));
    for (std::size_t column = 0; column < grid[0].size(); ++column) {
      grid[0][column] = "name" + std::to_string(column);
      for (std::size_t row = 1; row < grid.size(); ++row) {
        std::string& cell = grid[row][column] = column == 0 ? "x" : "";
        for (auto count = random.below(4); count > 0; --count)
          cell += pieces[random.below(pieces.size())];
      }
    }
    const char separator = ",;\t"[round % 3];
    const std::string newline = round % 2 == 0 ? "\n" : "\r\n";
    const std::string text = save(grid, separator, newline, round % 5 == 0);
    SCOPED_TRACE(text);
    const Table table = table_of(text);
    ASSERT_EQ(grid_of(table), grid);

    std::reverse(grid.begin() + 1, grid.end());
    ASSERT_EQ(format_table(table, reversed_rows(table)),
              save(grid, separator, newline, round % 5 == 0));
    for (const auto format : {OutputFormat::kCsv, OutputFormat::kTsv, OutputFormat::kJson}) {
      ASSERT_EQ(grid_of(table_of(format_table(table, reversed_rows(table), format))), grid);
    }
  }
}

TEST(Reading, PublicTablesHaveTheirKnownSizes) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::vector<std::tuple<std::string, std::size_t, std::size_t>> cases = {
      {"arrays/ca.5.3^30.txt", 1'715, 30}, {"arrays/ca.6.2^29.txt", 421, 29},
      {"suites/acts-2way.csv", 16, 3},     {"suites/acts-mixed-strength.csv", 195, 13},
      {"suites/jhipster.csv", 26'256, 18}, {"suites/pandas-results.csv", 47, 18}};
  for (const auto& [name, rows, width] : cases) {
    Notes notes;
    const Table table = read_table(shared_path(name), {}, notes.context);
    EXPECT_EQ(table.size(), rows) << name;
    EXPECT_EQ(table.width(), width) << name;
    EXPECT_EQ(notes.text, "");
  }
}

}  // namespace
}  // namespace tway::testing
