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

TEST(Columns, OneWithFarMoreValuesThanTheRestGetsANote) {
  const auto notes_on = [](int titles, const ColumnChoice& choice = {}) {
    std::string text = "Title,a,b\n";
    for (int row = 0; row < 100; ++row) (text += std::to_string(row % titles)) += ",x,y\n";
    Notes notes;
    EXPECT_THAT(parameters_of(text, choice, notes.context), ElementsAre("Title", "a", "b"));
    return notes.text;
  };
  EXPECT_THAT(notes_on(41), HasSubstr("the many values of \"Title\"; use --ignore"));
  EXPECT_EQ(notes_on(40), "");
  EXPECT_EQ(notes_on(41, {.columns = {"Title", "a", "b"}}), "");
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

TEST(Columns, AnIdentifierTakesTenRowsToTell) {
  Notes ten, nine;
  EXPECT_THAT(parameters_of(numbered_rows(10), {}, ten.context), ElementsAre("a", "b"));
  EXPECT_THAT(ten.text, HasSubstr("as an identifier, since no value repeats: \"ID\""));
  EXPECT_THAT(parameters_of(numbered_rows(9), {}, nine.context), ElementsAre("ID", "a", "b"));
  EXPECT_THAT(nine.text, HasSubstr("warning: t: no value repeats in \"ID\""));
  EXPECT_THAT(parameters_of(numbered_rows(10) + "*,x,y\n"), ElementsAre("ID", "a", "b"));
  EXPECT_THAT(parameters_of(numbered_rows(10) + "3,x,y\n"), ElementsAre("ID", "a", "b"));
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
  EXPECT_THAT(suite.rows.cells, ElementsAre(0, kUnset, 1, kUnset, 2, kUnset, 0, 0));
  EXPECT_THAT(suite.rows.value_counts, ElementsAre(3, 1));
  EXPECT_THAT(suite.lines, ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(make_suite(table, {.unset = {"NA"}}).parameters[1].values, ElementsAre("*", ""));
}

TEST(Encoding, ValuesThatLookAlikeStayApartWithANote) {
  Notes notes;
  const Suite suite = make_suite(table_of("a,b\nÄpfel,x\nÄpfel,x\näpfel ,x\n"), {}, notes.context);
  EXPECT_EQ(suite.rows.value_counts[0], 2U);
  EXPECT_THAT(notes.text, HasSubstr("t:4: in column \"a\", \"äpfel\" and \"Äpfel\" differ only"));
}

TEST(Encoding, ALoneValueCloseToACommonOneGetsANote) {
  const auto notes_on = [](const std::string& common, const std::string& lone) {
    std::string text = "a,b\n";
    for (int row = 0; row < 5; ++row) (text += row == 3 ? lone : common) += ",x\n";
    Notes notes;
    make_suite(table_of(text), {}, notes.context);
    return notes.text;
  };
  EXPECT_THAT(notes_on("Chrome", "Chrome."),
              HasSubstr("t:5: in column \"a\", \"Chrome.\" comes once"));
  EXPECT_THAT(notes_on("Z\u00FCrich", "Zu\u0308rich"), HasSubstr("comes once"));
  EXPECT_THAT(notes_on("Safari 2", "Ｓａｆａｒｉ ２"), HasSubstr("differ only in"));
  EXPECT_EQ(notes_on("Windows 10", "Windows 11"), "");
  EXPECT_EQ(notes_on("Chrome", "Safari"), "");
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
  EXPECT_EQ(suite::parse_verdict("timed-out"), Outcome::kNoVerdict);
  EXPECT_EQ(suite::parse_verdict("true"), std::nullopt);
}

const std::vector<AddedColumn> kRanks = {{"tway_rank", {"1", "2"}}};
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
  EXPECT_EQ(format_suite(make_suite(table_of("a,b\nx,\n"))), "a\tb\nx\t*\n");
  EXPECT_THAT(error_of([] { format_table(table_of("a,a\nx,y\n"), {}, OutputFormat::kJson); }),
              HasSubstr("two columns are named"));
  EXPECT_THROW(format_table(table, std::vector<RowIndex>{3}), InputError);
}

TEST(Writing, ComposedTextNeverStartsAFormula) {
  for (const std::string cell : {"=A1", "+cmd", "-1+2", "@sum", "\t=1"}) {
    EXPECT_EQ(suite::defuse_formula(cell), "'" + cell);
  }
  for (const char* cell : {"", "-1.5", "a=b"}) EXPECT_EQ(suite::defuse_formula(cell), cell);
}

}  // namespace
}  // namespace tway::testing
