// What a cell holds, and suites that come from memory.

#include "model/bind.hpp"
#include "suite/tables.hpp"
#include "tway/costs.hpp"
#include "tway/model.hpp"
#include "tway/side_files.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Spaces, AroundACellAreNoPartOfItUnlessQuoted) {
  const std::string text = "a, b\nx, p3\n x\xC2\xA0,\tp3 \n\" x\", \"p3\" \n";
  const Table table = table_of(text, {.separator = ','});
  EXPECT_EQ(grid_of(table), (Grid{{"a", "b"}, {"x", "p3"}, {"x", "p3"}, {" x", "p3"}}));
  const Suite suite = make_suite(table);
  EXPECT_THAT(suite.rows.value_counts, ElementsAre(2, 1));
  EXPECT_EQ(grid_of(table_of(format_suite(suite))), grid_of(table));
  EXPECT_EQ(format_table(table, std::vector<RowIndex>{0, 2}, OutputFormat::kTsv),
            "a\tb\nx\t p3\n\" x\"\tp3\n");
}

Suite suite_under(const Model& model, const std::string& text, ReadOptions options = {}) {
  ColumnChoice choice;
  use_model(options, model);
  use_model(choice, model);
  return make_suite(table_of(text, options), choice);
}

TEST(ListedValues, AreNeverUnsetAndABlankThatIsNotListedIs) {
  const Model model{{{"Flags", {{""}, {"-g"}}}, {"Origin", {{"any", {"*"}}, {"a.com"}}}}};
  const auto cells = [&](const std::string& text, const ReadOptions& options = {}) {
    const Suite suite = suite_under(model, text, options);
    return model::bind_suite(model, suite, model::Absent::kRefuse, {}).rows.cells;
  };
  EXPECT_THAT(cells("origin,flags\n*,\n,*\n,\n"), ElementsAre(0, 0, kUnset, kUnset));
  const std::string json = R"([{"Origin": "*"}, {"Flags": ""}])";
  EXPECT_THAT(cells(json), ElementsAre(0, 0, 0, kUnset));
  EXPECT_THAT(cells(json, {.short_rows = true}), ElementsAre(kUnset, 0, 0, kUnset));
}

TEST(ListedValues, MakeABlankBesideMarksFalse) {
  const Model model = parse_model("a: true, false\nb: true, false\n");
  const auto cells = [&](const std::string& text, model::Absent absent) {
    return model::bind_suite(model, suite_under(model, text), absent, {}).rows.cells;
  };
  using enum model::Absent;
  EXPECT_THAT(cells("a,b\nX,\n,x\n", kRefuse), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(cells("a,b\nX,\n,x\n", kLeaveUnset), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(cells("a,b\ntrue,\n,true\n", kLeaveUnset), ElementsAre(0, kUnset, kUnset, 0));
  EXPECT_THAT(cells("a,b\nfalse,\n,true\n", kRefuse), ElementsAre(1, kUnset, kUnset, 0));
}

TEST(EmptyValues, ARowOfThemIsQuotedAndReadsBack) {
  const Suite suite{{{"a", {"", "x"}}, {"b", {"", "y"}}}, {{2, 2}, {0, 0, 1, 1}}};
  for (const auto format : {OutputFormat::kCsv, OutputFormat::kTsv, OutputFormat::kJson}) {
    EXPECT_EQ(make_suite(table_of(format_suite(suite, format))).rows.cells, suite.rows.cells);
  }
}

TEST(ListedValues, CanMakeAnEmptyLineATest) {
  const Model model{{{"a", {{""}, {"x"}}}, {"b", {{""}, {"y"}}}}};
  EXPECT_THAT(suite_under(model, "a\tb\nx\ty\n\t\n\n").rows.cells, ElementsAre(0, 0, 1, 1));
}

TEST(ShortRows, EndInUnsetCellsWhereTheyAreAllowed) {
  const Model model{{{"a", {{"x"}}}, {"b", {{"y"}, {"z"}}}, {"c", {{""}, {"w"}}}}};
  for (const std::string title : {"", "Seeds, by hand, for May, and June\n"}) {
    const Suite suite =
        suite_under(model, title + "a,b,c\nx,y\nx,z\nx\nx,y,\n", {.short_rows = true});
    EXPECT_THAT(suite.rows.cells,
                ElementsAre(0, 0, kUnset, 0, 1, kUnset, 0, kUnset, kUnset, 0, 0, 0));
  }
  EXPECT_EQ(grid_of(table_of("a,b,c\nx,y\nz,w\n", {.short_rows = true})),
            (Grid{{"a", "b", "c"}, {"x", "y", ""}, {"z", "w", ""}}));
  EXPECT_THAT(read_error("a,b\nx,y\nx,y,z\nx,y\n", {.short_rows = true}),
              HasSubstr("t:3: this row has 3"));
}

TEST(FromCells, NothingIsGuessed) {
  const Grid grid = {{"1", "#"}, {"", ""}, {"1", "#"}, {" a,\"", "\r\n"}};
  const Table table = make_table(grid[0], std::span(grid).subspan(1));
  EXPECT_EQ(grid_of(table), grid);
  EXPECT_EQ(table.find_column("#"), 1U);
  EXPECT_THAT(error_of([&] { make_table(grid[0], Grid{{"a", "b"}, {"a"}}); }),
              HasSubstr("table:2: this row has 1 cell"));
  EXPECT_THAT(error_of([&] { make_table(grid[0], Grid{{"a", "\xFF"}}); }), HasSubstr("UTF-8"));
}

TEST(ByHand, AFaultySuiteIsRefused) {
  const Suite sound{{{"a", {"x", "y"}}, {"b", {}}}, {{2, 0}, {1, kUnset, kUnset, kUnset}}};
  const auto error_after = [&](const std::function<void(Suite&)>& change) {
    Suite suite = sound;
    change(suite);
    return error_of<Error>([&] { format_suite(suite); });
  };
  EXPECT_EQ(error_after([](Suite&) {}), "no error");
  EXPECT_THAT(error_after([](Suite& s) { s.rows.cells[2] = 2; }), HasSubstr("row 1 has value 2"));
  EXPECT_THAT(error_after([](Suite& s) { s.rows.cells[1] = 0; }), HasSubstr("in column 1"));
  EXPECT_THAT(error_after([](Suite& s) { s.rows.cells.pop_back(); }), HasSubstr("whole rows"));
  EXPECT_THAT(error_after([](Suite& s) { s.parameters.pop_back(); }), HasSubstr("1 parameter,"));
  EXPECT_THAT(error_after([](Suite& s) { s.parameters.clear(); }), HasSubstr("names"));
  EXPECT_THAT(error_after([](Suite& s) { s.rows.value_counts[0] = 3; }), HasSubstr("gives it 3"));
  EXPECT_THAT(error_after([](Suite& s) { s.parameters[0].json = {true}; }), HasSubstr("json"));
  EXPECT_THAT(error_after([](Suite& s) { s.lines = {1}; }), HasSubstr("1 line number"));
  EXPECT_THROW(check_rows({{65'536}, {}}), ResourceError);
  EXPECT_THROW(check_rows({{}, {0}}), InputError);
}

TEST(ByHand, PositionsOutsideATableAreRefused) {
  const Table table = table_of("a,b\n1,2\n");
  const std::vector<Column> outside = {2};
  const Suite suite = make_suite(table);
  for (const auto& action : std::vector<std::function<void()>>{
           [&] { std::ignore = table.row(1); },
           [&] { std::ignore = table.line(1); },
           [&] { std::ignore = table.column(2); },
           [&] { make_suite(table, outside); },
           [&] { make_suite(table, {.set_aside = outside}); },
           [&] { read_costs(table, 2); },
           [&] { total_cost({}, outside); },
           [&] { format_cost({.scale = 0}, 1); },
           [&] { RowMatcher(table, std::vector<Column>{0}, suite); },
           [&] { TableWriter(OutputFormat::kCsv, table.names()).add_row(Strings{"a"}); },
       }) {
    EXPECT_THROW(action(), InputError);
  }
}

TEST(NewTests, TakeTheDefaultCost) {
  const Table table = table_of("a,c\nx,1min\nx,\nx,4s\nx,n/a\nx,9s\nx,2s\n");
  Notes notes;
  const Costs median = read_costs(table, 1, {.default_cost = "median"}, notes.context);
  EXPECT_THAT(median.rows, ElementsAre(600, 65, 40, 65, 90, 20));
  EXPECT_THAT(notes.text, HasSubstr("t:3: 2 rows without a cost"));
  const Costs stated = read_costs(table, 1, {.default_cost = "3s", .switch_costs = {"250ms"}});
  EXPECT_EQ(stated.rows[1], 300U);
  EXPECT_THAT(stated.switch_costs, ElementsAre(25));
  EXPECT_THAT(error_of([&] { read_costs(table, 1); }), HasSubstr("--default-cost"));
  EXPECT_THAT(error_of([&] { read_costs(table, 1, {.default_cost = "3"}); }), HasSubstr("a unit"));
  EXPECT_THAT(error_of([] { read_costs(table_of("a,c\nx,\n"), 1, {.default_cost = "median"}); }),
              HasSubstr("no median"));
}

TEST(DeletedTests, AreSkippedOnRequest) {
  const Table table = table_of("ID,a\nt1,x\nt2,y\nt3,x\n");
  const std::vector<Column> columns = {1};
  const Suite suite = make_suite(table, columns);
  Notes notes;
  RowMatcher matcher(table, columns, suite, {}, notes.context);
  EXPECT_THAT(error_of([&] { matcher.take_first(table_of("ID\ngone\n")); }),
              HasSubstr("--skip-unknown"));
  matcher.skip_unknown = true;
  EXPECT_THAT(matcher.take_done(table_of("ID\ngone\nt2\n")).rows, ElementsAre(1));
  EXPECT_THAT(matcher.take_first(table_of("ID\nt3\ngone\nt1\n")), ElementsAre(2, 0));
  EXPECT_THAT(notes.text, HasSubstr("t:3: skipped 1 test"));
}

}  // namespace
}  // namespace tway::testing
