// Costs, lists of rows and fault matrices.

#include "tway/side_files.hpp"

#include "suite/side_files/amounts.hpp"
#include "suite/tables.hpp"
#include "tway/costs.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Costs costs_of(const Strings& cells, const std::optional<std::string>& budget = {},
               CostSpelling spelling = CostSpelling::kUnstated) {
  std::string text = "a\tcost\n";
  for (const std::string& cell : cells) text.append("x\t").append(cell).append("\n");
  return read_costs(table_of(text), 1, {budget, spelling});
}

/// The costs as the summary would show them.
Strings shown(const Strings& cells, CostSpelling spelling = CostSpelling::kUnstated) {
  const Costs costs = costs_of(cells, {}, spelling);
  Strings texts;
  for (const std::uint64_t cost : costs.rows) texts.push_back(format_cost(costs, cost));
  return texts;
}

TEST(Costs, TakeNumbersAsPeopleWriteThem) {
  EXPECT_THAT(shown({"1,5", " 12 ", "1.234,5", "1 000", "0", "1,5E-03", "1,234"}),
              ElementsAre("1.5", "12", "1234.5", "1000", "0", "0.0015", "1.234"));
  EXPECT_THAT(shown({"0.125", "1,234", "1.234", "+.5", "1'000'000", "47.194398533330804", "1e-9"}),
              ElementsAre("0.125", "1234", "1.234", "0.5", "1000000", "47.194399", "0.000001"));
}

TEST(Costs, TakeDurations) {
  EXPECT_THAT(
      shown({"0:01:30", "25:00:00", "1:30,5", "90s", "1h 30min", "1.5 Minutes", "250ms", "0"}),
      ElementsAre("0:01:30", "25:00:00", "0:01:30.5", "0:01:30", "1:30:00", "0:01:30", "0:00:00.25",
                  "0:00:00"));
}

TEST(Costs, AreExactInTheCoarsestUnit) {
  const Costs costs = costs_of({"0.1", "0.2", "3"}, "0,35");
  EXPECT_THAT(costs.rows, ElementsAre(1, 2, 30));
  EXPECT_EQ(costs.budget, 3U);
  EXPECT_EQ(costs_of({"0:01:30"}, "2h").budget, 7200U);
}

TEST(Costs, DurationsAreConvertedToTheUnitInTheColumnsName) {
  const auto costs_under = [](const std::string& name) {
    return read_costs(table_of("OS," + name + "\nmac,4\nwin,\n"), 1,
                      {.budget = "1h 30min", .default_cost = "2h", .switch_costs = {"3h"}});
  };
  const std::pair<std::string, std::uint64_t> per_hour[] = {
      {"Minutes", 60}, {"Duration (s)", 3600}, {"time_ms", 3'600'000}, {"RunHours", 1}};
  for (const auto& [name, hour] : per_hour) {
    const Costs costs = costs_under(name);
    EXPECT_THAT(costs.rows, ElementsAre(4, 2 * hour)) << name;
    EXPECT_THAT(costs.switch_costs, ElementsAre(3 * hour)) << name;
    EXPECT_EQ(costs.budget, 3 * hour / 2) << name;
  }
  for (const char* name : {"Min time", "Days", "Cost"}) {
    EXPECT_THAT(error_of([&] { costs_under(name); }), HasSubstr("plain numbers")) << name;
  }
}

TEST(Costs, TwoReadingsAreRefusedWithBoth) {
  EXPECT_THAT(
      error_of([] { costs_of({"2", "1,234"}); }),
      AllOf(HasSubstr("t:3:"), HasSubstr("can mean 1234 or 1.234"), HasSubstr("--cost-format")));
  EXPECT_THAT(error_of([] { costs_of({"1.5", "2,5", "1.234"}); }), HasSubstr("1.234 or 1234"));
  EXPECT_THAT(error_of([] { costs_of({"1:30"}); }), HasSubstr("0:01:30 or 1:30:00"));
  EXPECT_THAT(error_of([] { costs_of({"1,5"}, "1.200"); }), HasSubstr("1.2 or 1200"));
  EXPECT_THAT(shown({"1,234"}, CostSpelling::kDecimalComma), ElementsAre("1.234"));
  EXPECT_THAT(shown({"1,234"}, CostSpelling::kDecimalPoint), ElementsAre("1234"));
  EXPECT_THAT(shown({"1:30"}, CostSpelling::kMinutesSeconds), ElementsAre("0:01:30"));
  EXPECT_THAT(shown({"1:30"}, CostSpelling::kHoursMinutes), ElementsAre("1:30:00"));
}

TEST(Costs, FaultsNameTheLineAndTheCause) {
  const std::vector<Strings> cases = {
      {"", "is empty"},        {"-1", "is negative"},
      {"soon", "neither"},     {"1,2,3", "neither"},
      {"nan", "neither"},      {"0:61:00", "neither"},
      {"1:2:3:4", "neither"},  {"5 apples", "neither"},
      {"1e13", "the limit"},   {"99999999999999999999999", "the limit"},
      {"90s", "is a duration"}};
  for (const Strings& each : cases) {
    EXPECT_THAT(error_of([&] { costs_of({"1", each[0]}); }),
                AllOf(HasSubstr("t:3:"), HasSubstr(each[1])));
  }
  EXPECT_THAT(error_of([] { costs_of({"90s"}, "12"); }), HasSubstr("12s or 12min"));
  EXPECT_THAT(error_of([] { costs_of({"90"}, "12min"); }), HasSubstr("plain numbers"));
}

class Matching : public ::testing::Test {
 protected:
  Notes notes;
  const Table table =
      table_of("ID,OS,DB,Time\nt1,mac,pg,1\nt2,mac,my,2\nt3,win,*,3\nt4,mac,pg,4\n");
  const ColumnChoice choice{.ignore = {"ID"}, .set_aside = {3}};
  const std::vector<Column> parameters = parameter_columns(table, choice);
  const Suite rows = make_suite(table, parameters, choice);
  RowMatcher matcher{table, parameters, rows, choice, notes.context};

  std::vector<RowIndex> first(const std::string& text) {
    return matcher.take_first(parse_table(text, "list"));
  }
  DoneRows done(const std::string& text) { return matcher.take_done(parse_table(text, "list")); }
};

TEST_F(Matching, AnIdIsEnough) { EXPECT_THAT(first(" id \nT4 \nt2\n"), ElementsAre(3, 1)); }

TEST_F(Matching, EachLineTakesTheEarliestFreeRow) {
  EXPECT_THAT(done("DB;OS\npg;mac\n*;win\n").rows, ElementsAre(0, 2));
  EXPECT_THAT(first("OS,DB\nmac,pg\n"), ElementsAre(3));
  EXPECT_THAT(error_of([&] { first("ID\nt1\n"); }),
              HasSubstr("list:2: the row with \"t1\" in \"ID\" is done"));
}

TEST_F(Matching, CostsAndOutcomesOfAnEarlierRunDoNotCount) {
  EXPECT_THAT(done("ID,Time,Result,Tester\nt2,99,fail,x\nt2,98,pass,y\n").rows, ElementsAre(1));
}

TEST_F(Matching, ATestThatDidNotRunIsNotDone) {
  EXPECT_THAT(done("ID,Status\nt1,skipped\nt2,\nt3,fail\nt4,not run\n").rows, ElementsAre(2));
  EXPECT_THAT(done("ID,Status\nt1,pending\n").rows, ElementsAre());
  EXPECT_THAT(done("ID,Status\nt1,\n").rows, ElementsAre(0));
}

TEST_F(Matching, ALineMustStandForOneTest) {
  EXPECT_THAT(error_of([&] { done("OS\nmac\n"); }),
              HasSubstr("list:2: this matches different tests, on lines 2 and 3"));
  EXPECT_THAT(error_of([&] { done("ID\nt1\nt9\n"); }), HasSubstr("list:3: no row of t has \"t9\""));
  EXPECT_THAT(error_of([&] { first("OS,DB\nbsd,pg\n"); }), HasSubstr("list:2: no row"));
  EXPECT_THAT(error_of([&] { done("t1\nt2\n"); }), HasSubstr("must name some columns"));
}

TEST_F(Matching, AWholeRowFromElsewhereIsKept) {
  const DoneRows found = done("DB,OS\nmy,mac\nMY,bsd\n*,Mac\n");
  EXPECT_THAT(found.rows, ElementsAre(1));
  EXPECT_EQ(format_suite(found.elsewhere), "OS\tDB\nbsd\tmy\nmac\t*\n");
  EXPECT_THAT(found.elsewhere.lines, ElementsAre(3, 4));
}

TEST(Order, IsRowNumbersFromOne) {
  const auto order = [](const char* text) { return parse_order(text, "o", 3); };
  EXPECT_THAT(order("3\r\n\r\n 1 \r\n"), ElementsAre(2, 0));
  EXPECT_THAT(error_of([&] { order("1\n4\n"); }), HasSubstr("o:2: \"4\" is not a row number"));
  EXPECT_THAT(error_of([&] { order("0\n"); }), HasSubstr("o:1:"));
  EXPECT_THAT(error_of([&] { order("2\n2\n"); }), HasSubstr("o:2: row 2 is listed twice"));
  EXPECT_THAT(error_of([&] { order("\n"); }), HasSubstr("no row"));
}

FaultMatrix faults_of(const std::string& text, const Context& context = {}) {
  return read_faults(parse_table(text, "m"), table_of("ID,a\nt1,0\nt2,0\nt3,1\n"), context);
}

TEST(Faults, AreMatchedByAnId) {
  const FaultMatrix faults =
      faults_of("f,id,a,g,\n0,t3,1,1,\n1,t9,0,1,\nTRUE,t1,0,0,\n0E+00,t2,0,0.0,\n");
  EXPECT_THAT(faults.names, ElementsAre("f", "g"));
  EXPECT_THAT(faults.detects, ElementsAre(1, 0, 0, 0, 0, 1));
}

TEST(Faults, OrElseBySharedColumnsOrLabelsOrPosition) {
  EXPECT_THAT(faults_of("f,By\n1,me\n0,\n0,me\n").names, ElementsAre("f"));
  EXPECT_THAT(faults_of("a,f\n1.0,1\n0,0\n0,1\n").detects, ElementsAre(0, 1, 1));
  EXPECT_THAT(faults_of("Test,f\nT3,X\nT1,\nT2,\n").detects, ElementsAre(0, 0, 1));
  EXPECT_THAT(faults_of("Test,f\nx,1\ny,0\nz,1\n").detects, ElementsAre(1, 0, 1));
}

TEST(Faults, ThatDoNotFitAreRefused) {
  EXPECT_THAT(error_of([] { faults_of("f,g\n1,0\n0,1\n"); }), HasSubstr("has 2 rows"));
  EXPECT_THAT(error_of([] { faults_of("f,g\n1,0\n0,2\n0,0\n"); }),
              HasSubstr("m:3: the fault \"g\" has \"2\""));
  EXPECT_THAT(error_of([] { faults_of("f,g\n1,0\n2,1\n0,0\n"); }),
              HasSubstr("m:3: the fault \"f\" has \"2\""));
  EXPECT_THAT(error_of([] { faults_of("ID,f\nt1,0\nt2,1\n"); }),
              HasSubstr("t:4: m has too few rows with \"t3\""));
  EXPECT_THAT(error_of([] { faults_of("ID,f\nt1,0\nt1,1\nt2,0\nt3,0\n"); }),
              HasSubstr("t:2: m has too many rows with \"t1\""));
}

}  // namespace
}  // namespace tway::testing
