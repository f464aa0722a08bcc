#include <fmt/format.h>

#include "base/names.hpp"
#include "formats/tables/extend_table.hpp"
#include "formats/tables/write_table.hpp"
#include "suite/layout/dictionary.hpp"
#include "suite/outcomes.hpp"
#include "suite/tables.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Strings parameters_of(const std::string& text, const ColumnChoice& choice = {},
                      const Context& context = {}) {
  Strings names;
  for (const Parameter& each : make_suite(table_of(text), choice, context).parameters) {
    names.push_back(each.name);
  }
  return names;
}

std::string numbered_rows(std::size_t rows, const std::string& header = "ID,a,b") {
  std::string text = header + "\n";
  for (std::size_t row = 0; row < rows; ++row) (text += std::to_string(row)) += ",x,y\n";
  return text;
}

/// Each row of OS, DB and UI with one more column.
std::string with_column(const std::string& name, const Strings& cells) {
  std::string text = "OS,DB,UI," + name + "\n";
  for (std::size_t row = 0; row < 8; ++row) {
    text +=
        fmt::format("o{},d{},u{},{}\n", row % 2, row / 2 % 2, row / 4, cells[row % cells.size()]);
  }
  return text;
}

TEST(Columns, AreSetAsideWhereNameAndCellsAgree) {
  const Strings combined = {"1", "2", "2", "1", "2", "1", "1", "2"};
  const Strings distinct = {"a", "b", "c", "d", "e", "f", "g", "h"};
  for (const auto& [name, cells] : std::vector<std::pair<std::string, Strings>>{
           {"ID", distinct},
           {"Test case", distinct},
           {"TestId", {"a", "b", "c", "d", "e", "f", "f", ""}},
           {"Minutes", {"4", "2.5", "4", "7", "n/a"}},
           {"Time (s)", {"1", "2", "1", "3"}},
           {"Notes", {"", "", "", "", "ask the vendor first"}},
           {"Result", {"pass", "fail", ""}},
           {"Remarks", {"checked"}},
           {"Tester", {""}}}) {
    EXPECT_THAT(parameters_of(with_column(name, cells)), ElementsAre("OS", "DB", "UI")) << name;
  }
  for (const auto& [name, cells] :
       std::vector<std::pair<std::string, Strings>>{{"ID", combined},
                                                    {"Cost", combined},
                                                    {"Timeout seconds", {"1", "2", "3"}},
                                                    {"Runtime", {"node", "deno", "bun"}},
                                                    {"Output", {"pdf", "png", "svg"}},
                                                    {"Browser", distinct}}) {
    EXPECT_EQ(parameters_of(with_column(name, cells)).back(), name);
  }
}

TEST(Columns, AFeatureMayHaveAnyName) {
  EXPECT_EQ(parameters_of("Net,Tls,Date,Log\n1,0,1,0\n0,0,1,0\n1,1,0,0\n").size(), 4U);
}

TEST(Columns, ConflictingSignsAreRefusedUnlessNothingDependsOnThem) {
  const std::string text = with_column("Backend", {"ok", "error", "timeout", "ok"});
  EXPECT_THAT(error_of([&] { parameters_of(text); }), HasSubstr("\"Backend\" may be"));
  EXPECT_EQ(parameters_of(text, {.keep_doubtful = true}).back(), "Backend");
  EXPECT_EQ(parameters_of(text, {.ignore = {"Backend"}}).back(), "UI");
  EXPECT_THROW(parameters_of(with_column("Minutes", {"1", "2", "3"})), InputError);
  EXPECT_THAT(parameters_of("OS,Minutes\nmac,0\nmac,59\nwin,0\nwin,59\n"),
              ElementsAre("OS", "Minutes"));
}

TEST(Columns, AreFoundWhateverTheirCaseAndSpacesOrByPosition) {
  const Table table = table_of("Größe,ΟΔΟΣ,Ёж,2,a,A\nu,v,w,x,y,z\n");
  EXPECT_EQ(table.find_column(" GRÖßE "), 0U);
  EXPECT_EQ(table.find_column("οδος"), 1U);
  EXPECT_EQ(table.find_column("ёЖ"), 2U);
  EXPECT_EQ(table.require_column("2"), 3U);
  EXPECT_EQ(table.require_column("3"), 2U);
  EXPECT_EQ(table.require_column("A"), 5U);
  EXPECT_THAT(error_of([&] { (void)table.require_column("Grösße"); }),
              HasSubstr("mean \"Größe\"?"));
  EXPECT_THAT(error_of([&] { (void)table.require_column("7"); }), HasSubstr("the columns are"));
  EXPECT_THAT(error_of([] { (void)table_of("a,b,a\nx,y,z\n").find_column("a"); }),
              HasSubstr("columns 1 and 3"));
}

TEST(Columns, AnIdentifierOfAnyNameTakesTenRowsToTell) {
  Notes ten;
  EXPECT_THAT(parameters_of(numbered_rows(10, "Ticket,a,b"), {}, ten.context),
              ElementsAre("a", "b"));
  EXPECT_THAT(ten.text, HasSubstr("set aside as an identifier: \"Ticket\""));
  EXPECT_THAT(parameters_of(numbered_rows(9, "Ticket,a,b")), ElementsAre("Ticket", "a", "b"));
  EXPECT_THROW(parameters_of(numbered_rows(10, "Ticket,a,b") + "3,x,y\n"), InputError);
  EXPECT_THAT(parameters_of(numbered_rows(3, ",a,b")), ElementsAre("a", "b"));
}

TEST(Columns, OutcomesAnnotationsAndPaddingAreSetAside) {
  EXPECT_THAT(parameters_of("a,Build,tway_rank,tway_uvcd_2,tway_x,\nx,OK,1,1,1,\nx, ko ,1,1,1,\n"),
              ElementsAre("a", "tway_x"));
  EXPECT_THAT(parameters_of("Payment,Result\nsuccess,pass\nfailure,pass\n"),
              ElementsAre("Payment"));
  EXPECT_THAT(parameters_of("a,Retry\nx,skip\nx,timeout\n"), ElementsAre("a", "Retry"));
}

TEST(Columns, OptionsAndModelsOverrideTheRules) {
  const std::string text = numbered_rows(10);
  EXPECT_THAT(parameters_of(text, {.columns = {"B", "1"}}), ElementsAre("ID", "b"));
  EXPECT_THAT(parameters_of(text, {.ignore = {"2"}}), ElementsAre("b"));
  EXPECT_THAT(parameters_of(text, {.set_aside = {2}}), ElementsAre("a"));
  EXPECT_THAT(parameters_of(text, {.model_names = {"id", "A", "other"}}), ElementsAre("ID", "a"));
  EXPECT_THAT(parameters_of("2\n0 1\n1 0\n", {.model_names = {"x", "y"}}), ElementsAre("x", "y"));
  EXPECT_THAT(error_of([&] { parameters_of(text, {.ignore = {"a", "b"}}); }),
              HasSubstr("--columns"));
  EXPECT_THAT(error_of([&] { parameters_of(text, {.model_names = {"z"}}); }),
              HasSubstr("the model has"));
}

TEST(Encoding, CellsAreText) {
  const Table table = table_of("a,b\n2.10,*\n2.1,\n0001, * \n2.10,NA\n");
  const Suite suite = make_suite(table);
  EXPECT_THAT(suite.parameters[0].values, ElementsAre("2.10", "2.1", "0001"));
  EXPECT_THAT(suite.rows.cells, ElementsAre(0, kUnset, 1, 0, 2, kUnset, 0, 1));
  EXPECT_THAT(suite.rows.value_counts, ElementsAre(3, 2));
  EXPECT_THAT(suite.lines, ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(make_suite(table, {.unset = {"NA"}}).parameters[1].values, ElementsAre("*", ""));
}

TEST(Encoding, LetterCaseMakesNoSecondValueButInFlagsAndPaths) {
  const auto values = [](const std::string& one, const std::string& other,
                         const ColumnChoice& choice = {}) {
    return make_suite(table_of("a,b\n" + one + ",x\n" + other + ",x\n"), choice)
        .rows.value_counts[0];
  };
  EXPECT_EQ(values("Äpfel", "äpfel "), 1U);
  EXPECT_EQ(values("Z\u00FCrich", "Zu\u0308rich"), 1U);
  EXPECT_EQ(values("Safari 2", "Ｓａｆａｒｉ ２"), 1U);
  EXPECT_EQ(values("Edge", "edge", {.case_sensitive = true}), 2U);
  EXPECT_EQ(values("cc -O", "cc -o"), 2U);
  EXPECT_EQ(values("/tmp/A", "/tmp/a"), 2U);
  EXPECT_EQ(values("2", "2.0"), 2U);
}

TEST(Encoding, ALoneValueWithAStrayMarkIsRefused) {
  const Table table = table_of("a,b\nEdge,x\nEdge.,x\nEdge,y\nEdge,z\n");
  EXPECT_THAT(error_of([&] { make_suite(table); }), HasSubstr("t:3: \"Edge.\" in column \"a\""));
  EXPECT_EQ(make_suite(table, {.case_sensitive = true}).rows.value_counts[0], 2U);
}

TEST(Names, MatchExactlyFirstAndThenWhereOneAnswerIsLeft) {
  const text::NameIndex index(Strings{"Edge", "on", "ON", "-o", "2", "3.1", "4", "4.0"});
  EXPECT_EQ(index.find(" edge "), 0U);
  EXPECT_EQ(index.find("ON"), 2U);
  EXPECT_EQ(index.find_cell("2.0"), 4U);
  EXPECT_EQ(index.find_cell("4.0"), 7U);
  for (const char* cell : {"On", "-O", "3.10", "4.00"}) EXPECT_FALSE(index.find_cell(cell)) << cell;
}

TEST(Encoding, TakesValuesUpToTheLimit) {
  const ColumnChoice choice{.columns = {"ID"}};
  EXPECT_EQ(make_suite(table_of(numbered_rows(65'535)), choice).rows.cells.back(), 65'534);
  EXPECT_THAT(error_of<ResourceError>([&] { make_suite(table_of(numbered_rows(65'536)), choice); }),
              HasSubstr("t:65537: column \"ID\" has more than the limit of 65,535 values"));
}

TEST(Encoding, CanBeStopped) {
  const std::stop_source source;
  source.request_stop();
  EXPECT_THROW(table_of(numbered_rows(20'000), {}, {.stop = source.get_token()}), Interrupted);
}

TEST(Dictionary, TellsApartTextsOfEveryLength) {
  suite::Dictionary dictionary;
  for (int pass = 0; pass < 2; ++pass) {
    for (std::uint32_t number = 0; number < 300; ++number) {
      const std::string text(number / 3 + 1, "\0a\xFF"[number % 3]);
      EXPECT_EQ(dictionary.add(text), number);
      EXPECT_EQ(dictionary[number], text);
    }
  }
  EXPECT_EQ(dictionary.find(""), std::nullopt);
}

TEST(Outcomes, WordsMatchWhateverTheirSpelling) {
  EXPECT_EQ(suite::parse_verdict(" PASSED "), Outcome::kPass);
  EXPECT_EQ(suite::parse_verdict("Not_OK"), Outcome::kFail);
  EXPECT_EQ(suite::parse_verdict("timed-out"), Outcome::kFail);
  EXPECT_EQ(suite::parse_verdict("true"), std::nullopt);
}

const std::vector<AddedColumn> kRanks = {
    {"tway_rank", [](std::size_t at) { return std::to_string(at + 1); }}};
const std::vector<RowIndex> kLastAndFirst = {2, 0};

TEST(Writing, FewerRowsKeepTheRestOfTheFile) {
  const auto cut = [](const std::string& text, const std::vector<RowIndex>& order) {
    return format_table(table_of(text), order);
  };
  EXPECT_EQ(cut("# c\r\na;b\r\n1;x\r\n2;y\r\n3;\"z\"", kLastAndFirst),
            "# c\r\na;b\r\n3;\"z\"\r\n1;x");
  EXPECT_EQ(cut("a;b\r\n1;x\r\n;\r\n", {}), "a;b\r\n;\r\n");
  EXPECT_EQ(cut("3\n0 0 \n0 - \n1 - \n", kLastAndFirst), "2\n1 - \n0 0 \n");
  EXPECT_EQ(cut("3 2 2^2 2\n0 0\n0 1\n1 2\nC end\n", {2}), "1 2 2^2 2\n1 2\nC end\n");
  EXPECT_EQ(cut(R"({"include": [{"a": 1}, {"a":2}, { "a": 3.0 }]})", kLastAndFirst),
            R"({"include": [{ "a": 3.0 }, {"a": 1}]})");
  EXPECT_EQ(cut(R"([{"a": 1}, {"a": 2}])", {}), "[]");
  EXPECT_EQ(cut("a,b\nx,1\ny,1\nTotal,2\n", {1}), "a,b\ny,1\n");
}

TEST(Writing, AddedColumnsReplaceEarlierAnnotations) {
  const auto annotate = [](const std::string& text) {
    return format_table(table_of(text), kLastAndFirst, OutputFormat::kSame, kRanks);
  };
  EXPECT_EQ(annotate("a;tway_row;b\r\n\"x\";7;1\r\ny;8;2\r\n\"z;\";9;3\r\n"),
            "a;b;tway_rank\r\n\"z;\";3;1\r\n\"x\";1;2\r\n");
  EXPECT_EQ(annotate("a,b\nx,1\na,b\ny,2\nz,3\n"), "a,b,tway_rank\nz,3,1\nx,1,2\n");
  EXPECT_EQ(annotate(R"([{"a": 1.50, "tway_rank": "9"}, {}, {"a": null, "b": ""}])"),
            R"([{"a": null, "b": "", "tway_rank": "1"}, {"a": 1.50, "tway_rank": "2"}])");
  EXPECT_EQ(annotate("3\n0 0\n0 1\n1 -\n"), "p1\tp2\ttway_rank\n1\t*\t1\n0\t0\t2\n");
}

TEST(Writing, OtherFormatsPassCellsThroughUnchanged) {
  const Table table = table_of("a;b\n=1+1;5\" x\n2;y\n\"1,5\";\"<\\\n>\"\n");
  const auto as = [&](OutputFormat format) { return format_table(table, kLastAndFirst, format); };
  EXPECT_EQ(as(OutputFormat::kIndex), "3\n1\n");
  EXPECT_EQ(as(OutputFormat::kCsv), "a,b\n\"1,5\",\"<\\\n>\"\n=1+1,\"5\"\" x\"\n");
  EXPECT_EQ(as(OutputFormat::kTsv), "a\tb\n1,5\t\"<\\\n>\"\n=1+1\t5\" x\n");
  EXPECT_EQ(as(OutputFormat::kJson), R"([
  {"a": "1,5", "b": "<\\\n>"},
  {"a": "=1+1", "b": "5\" x"}
]
)");
  EXPECT_EQ(format_suite(make_suite(table_of("a,b\nx,*\n"))), "a\tb\nx\t*\n");
  EXPECT_THAT(error_of([] { format_table(table_of("a,a\nx,y\n"), {}, OutputFormat::kJson); }),
              HasSubstr("two columns are named"));
  EXPECT_THROW(format_table(table, std::vector<RowIndex>{3}), InputError);
}

TEST(Writing, ExtendingKeepsWhatDoesNotChange) {
  const auto extend = [](const std::string& text) {
    const Table table = table_of(text);
    suite::TableExtender extender(table, Strings{"n", "new", "os"}, {1, 2, 0});
    extender.add_row(std::vector<TypedCell>{{"1"}, {"a"}, {"mac"}}, {true, false, true});
    extender.add_row(std::vector<TypedCell>{{text[0] == '{' ? "2" : "1"}, {"b;c"}, {"win"}},
                     {false, false, false});
    return extender.finish();
  };
  EXPECT_EQ(extend("# mine\r\nos;n\r\n\"Mac\";1.0\r\n;\r\n"),
            "# mine\r\nos;n;new\r\n\"Mac\";1.0;a\r\nwin;1.0;\"b;c\"\r\n;\r\n");
  EXPECT_EQ(extend(R"({"include": [{"os": "mac", "n": 1}]})"),
            R"({"include": [{"os": "mac", "n": 1, "new": "a"},
  {"os": "win", "n": 2, "new": "b;c"}]})");
}

TEST(Writing, ComposedTextNeverStartsAFormula) {
  for (const std::string cell : {"=A1", "+cmd", "-1+2", "@sum", "\t=1"}) {
    EXPECT_EQ(suite::defuse_formula(cell), "'" + cell);
  }
  for (const char* cell : {"", "-1.5", "a=b"}) EXPECT_EQ(suite::defuse_formula(cell), cell);
}

}  // namespace
}  // namespace tway::testing
