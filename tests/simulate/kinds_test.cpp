#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "api/backends.hpp"
#include "base/random.hpp"
#include "simulate/kinds/partial_suites.hpp"
#include "simulate/load.hpp"
#include "simulate/ordering/ordering.hpp"
#include "simulate/output/statistics.hpp"
#include "simulate/runner.hpp"
#include "studies.hpp"
#include "support/shared_data.hpp"
#include "tway/inventory.hpp"
#include "tway/prioritize.hpp"
#include "tway/table.hpp"

namespace tway::testing {
namespace {

using namespace simulating;
using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;
using ::testing::Not;
using ::testing::SizeIs;

std::string toml_path(const std::filesystem::path& path) { return "'" + path.string() + "'\n"; }

TEST(Study, ThreadsAndBackEndsChangeNoByte) {
  for (const std::string& plan : small_plans()) {
    const Workspace folder;
    run_plan(folder, plan, "scalar", {.backend = "cpu:scalar", .threads = 1});
    run_plan(folder, plan, "threads", {.threads = 3});
    run_plan(folder, plan, "last", {.backend = take_inventory().backends.back(), .threads = 2});
    EXPECT_EQ(exact_files(folder, "threads"), exact_files(folder, "scalar")) << plan;
    EXPECT_EQ(exact_files(folder, "last"), exact_files(folder, "scalar")) << plan;
  }
}

TEST(Study, ARunDependsOnNothingButTheSeedAndWhichRunItIs) {
  const Workspace folder;
  const std::string top = "kind = 'ordering'\nfault_sizes = [1, 2]\n";
  const std::string subject = "[[subject]]\nmodel = '3^5'\n";
  run_plan(folder, top + "runs = 4\nstrategies = ['icbp']\n" + subject);
  const std::vector<double> alone = runs_of(folder, "3^5", "icbp", "napfd_25");
  EXPECT_THAT(std::set(alone.begin(), alone.end()), SizeIs(4));
  run_plan(folder, top + "runs = 7\nstrategies = ['random', 'icbp']\n[[subject]]\nmodel = '2^4'\n" +
                       subject);
  std::vector<double> among_others = runs_of(folder, "3^5", "icbp", "napfd_25");
  among_others.resize(4);
  EXPECT_EQ(among_others, alone);
  run_plan(folder, top + "runs = 4\nseed = 1\nstrategies = ['icbp']\n" + subject);
  EXPECT_NE(runs_of(folder, "3^5", "icbp", "napfd_25"), alone);
}

TEST(Study, TheTablesFollowFromTheRuns) {
  const Workspace folder;
  run_plan(folder, small_plans()[0]);
  EXPECT_TRUE(folder.read("out/runs.csv").starts_with("subject,strategy,run,metric,value\n"));
  EXPECT_TRUE(folder.read("out/summary.csv").starts_with("subject,strategy,metric,mean,sd,"));
  const auto random = runs_of(folder, "3^4", "random", "napfd_25");
  const auto icbp = runs_of(folder, "3^4", "icbp", "napfd_25");
  EXPECT_THAT(figures(folder, "out/summary.csv", {"3^4", "icbp", "napfd_25"}, "sd"),
              ElementsAre(DoubleNear(describe(icbp).deviation, 1e-9)));
  const auto compared = [&](const std::vector<std::string>& leading, const char* column) {
    return figures(folder, "out/comparisons.csv", leading, column);
  };
  const std::vector<std::string> pair = {"3^4", "napfd_25", "random", "icbp"};
  EXPECT_NEAR(compared(pair, "difference").at(0), mean(random) - mean(icbp), 1e-8);
  EXPECT_NEAR(compared(pair, "a12").at(0), vargha_delaney(random, icbp), 1e-6);
  EXPECT_NEAR(compared(pair, "wilcoxon_p").at(0), wilcoxon_p(random, icbp), 1e-6);
  EXPECT_NEAR(compared(pair, "mann_whitney_p").at(0), mann_whitney_p(random, icbp), 1e-6);
  const std::vector<std::string> family = {"3^4", "napfd_25"};
  // Two of the eight strategies are fixed orders.
  ASSERT_THAT(compared(family, "wilcoxon_p"), SizeIs(6 * 5 / 2));
  EXPECT_THAT(compared(family, "wilcoxon_holm"),
              ::testing::Pointwise(DoubleNear(1e-4), holm(compared(family, "wilcoxon_p"))));
  EXPECT_THAT(compared({"(all)", "apcc_2"}, "pairs"), AllOf(SizeIs(28), Each(2)));
}

TEST(Study, NamesStayTextInEveryFile) {
  const Workspace folder;
  run_plan(folder, R"(kind = "generation"
runs = 2
[[subject]]
name = '=a_b,"<i>" \x 5%'
model = "2^3")");
  EXPECT_THAT(folder.read("out/runs.csv"), HasSubstr(R"("'=a_b,""<i>"" \x 5%",ipog,1,rows,)"));
  EXPECT_THAT(folder.read("out/tables.tex"),
              HasSubstr(R"(=a\_b,"\textless{}i\textgreater{}" \textbackslash{}x 5\%)"));
  EXPECT_THAT(folder.read("out/report.html"), Not(HasSubstr("<i>")));
}

TEST(Ordering, GivesTheKnownFiguresOfASmallCase) {
  const Workspace folder;
  folder.write("backwards.txt", "6\n5\n4\n3\n2\n1\n");
  run_plan(folder,
           "kind = 'ordering'\nruns = 2\nbudgets = [50, 100]\n[[subject]]\nname = 's'\n"
           "strength = 2\norders.mine = 'backwards.txt'\nsuite = " +
               toml_path(case_path("order-metrics/suite.csv")) +
               "model = " + toml_path(case_path("order-metrics/model.pict")) +
               "faults = " + toml_path(case_path("order-metrics/faults.csv")));
  EXPECT_NEAR(mean_of(folder, "s", "original", "apcc_2"), 100.0 * (6 + 9 + 12 + 15 + 18) / (6 * 20),
              1e-9);
  EXPECT_NEAR(mean_of(folder, "s", "original", "napfd_100"), 52.78, 0.005);
  for (const char* metric : {"apcc_1", "apcc_2", "napfd_50", "napfd_100"}) {
    EXPECT_EQ(runs_of(folder, "s", "mine", metric), runs_of(folder, "s", "reverse", metric));
  }
}

TEST(Ordering, ARunIsWhatPrioritizeGivesWithItsSeed) {
  const Workspace folder;
  Random random(1);
  std::string rows = "a,b,c,d,e\n";
  std::string faults = "f1,f2,f3\n";
  for (int row = 0; row < 40; ++row) {
    for (int at = 0; at < 5; ++at) rows += std::to_string(random.below(3)) + (at < 4 ? "," : "\n");
    for (int at = 0; at < 3; ++at)
      faults += std::to_string(random.below(6) / 5) + (at < 2 ? "," : "\n");
  }
  folder.write("s.csv", rows);
  folder.write("f.csv", faults);
  FaultMatrix matrix{{"f1", "f2", "f3"}};
  for (const char cell : faults.substr(faults.find('\n'))) {
    if (cell == '0' || cell == '1') matrix.detects.push_back(cell - '0');
  }
  run_plan(
      folder,
      "kind = 'ordering'\nruns = 3\nstrategies = ['reverse', 'inctpri', 'asps-random', 'art']\n"
      "[[subject]]\nsuite = 's.csv'\nfaults = 'f.csv'\nstrength = 3");
  const Study study = load_study({folder.path("plan.toml")}, api::with_backends({}));
  const Suite suite = make_suite(parse_table(rows, "s.csv"));
  for (const auto& [name, strategy] : {std::pair{"inctpri", Strategy::kInctpri},
                                       {"asps-random", Strategy::kAsps},
                                       {"art", Strategy::kArt}}) {
    for (std::uint32_t run = 0; run < 3; ++run) {
      PrioritizeOptions options{
          .strength = 3, .strategy = strategy, .seed = run_seed(study, {0, run})};
      if (strategy == Strategy::kAsps) options.weights.kind = Weights::Kind::kRandom;
      const std::vector<RowIndex> order = prioritize(suite, options).order;
      EXPECT_EQ(runs_of(folder, "s.csv", name, "apcc_3").at(run),
                measure_coverage(suite, {.strength = 3, .order = order}).strengths[2].apcc);
      EXPECT_EQ(
          runs_of(folder, "s.csv", name, "napfd_10").at(run),
          measure_coverage(suite, {.strength = 1, .order = order, .limit = 4, .faults = &matrix})
              .faults->napfd);
    }
  }
}

TEST(Ordering, PlantedFaultsHaveTheSizesAskedFor) {
  Rows all{{2, 2, 2, 2}};
  for (int row = 0; row < 16; ++row) {
    for (int column = 0; column < 4; ++column) all.cells.push_back(row >> column & 1);
  }
  const std::vector<Column> columns = {0, 1, 2, 3};
  const Planting planting{2000, {3, 0, 1}};
  const FaultMatrix matrix = plant_faults(planting, all, columns, {}, 1);
  // Of all 16 rows, 8 hold a given value and 2 a given triple.
  std::vector<int> holders(planting.faults);
  for (std::size_t at = 0; at < matrix.detects.size(); ++at)
    holders[at % planting.faults] += matrix.detects[at];
  EXPECT_THAT(holders, Each(::testing::AnyOf(8, 2)));
  EXPECT_NEAR(std::ranges::count(holders, 8), 1500, 80);
  const FaultMatrix without_first =
      plant_faults(planting, all, columns, std::vector<RowIndex>{0}, 1);
  EXPECT_THAT(std::span(without_first.detects).first(planting.faults), Each(0));
}

TEST(Ordering, MeetsThePapersTableForTheSmallerArrays) {
  SKIP_WITHOUT_SHARED_DATA();
  const Workspace folder;
  std::string plan = "kind = 'ordering'\nstrength = 3\n";
  plan += "[[subject]]\nname = 'tp1-t3'\nsuite = " + toml_path(shared_path("apcc/tp1-t3.tsv"));
  plan += "[[subject]]\nname = 'tp2-t3'\nsuite = " + toml_path(shared_path("apcc/tp2-t3.tsv"));
  run_plan(folder, plan);
  const Table expected = read_table(shared_path("apcc/expected.tsv"));
  int checked = 0;
  for (std::size_t at = 0; at < expected.size(); ++at) {
    const std::vector<std::string> row = expected.row(at);
    if (!row[0].ends_with("-t3")) continue;
    EXPECT_NEAR(mean_of(folder, row[0], row[1], "apcc_" + row[2]), std::stod(row[3]), 0.6) << at;
    ++checked;
  }
  EXPECT_EQ(checked, 30);
}

TEST(Detection, ABudgetOfAllTestsDetectsEveryMutant) {
  const Workspace folder;
  run_plan(folder,
           "kind = 'detection'\nruns = 6\n[[subject]]\nname = 's'\nexpression = 'a & b | !c'");
  EXPECT_THAT(runs_of(folder, "s", "*", "tests_3"), AllOf(SizeIs(18), Each(8)));
  EXPECT_THAT(runs_of(folder, "s", "dda", "detected_3"), Each(100));
  EXPECT_THAT(runs_of(folder, "s", "dda", "tests_all"), Each(Le(8)));
  EXPECT_THAT(runs_of(folder, "s", "*", "detected_4"), SizeIs(0));
  // 3 literals, each with 6 + 6 + 4 substitutes and 4 other slips; 2 connectives with 2 each.
  EXPECT_THAT(figures(folder, "out/subjects.csv", {"s", "mutants"}, "value"), ElementsAre(64));
}

TEST(Detection, SequencesOfDifferentLengthsAreComparedAtTheLongest) {
  const Workspace folder;
  run_plan(folder,
           "kind = 'detection'\nruns = 1\n[[subject]]\nexpression = 'a & b & !c & (d | e) & f'");
  const double longest = std::ranges::max(runs_of(folder, "*", "*", "tests_all"));
  for (const char* strategy : {"art", "dda", "hybrid"}) {
    const double f_measure = mean_of(folder, "*", strategy, "f_measure_all");
    EXPECT_NEAR(mean_of(folder, "*", strategy, "rapfd_all"),
                100 * (1 - (f_measure - 0.5) / longest), 1e-8);
  }
}

TEST(Completion, PartialSuitesLoseWhatWasAskedFor) {
  Rows rows{{9, 9, 9, 9}};
  for (Value row = 0; row < 9; ++row) rows.push_back(std::vector<Value>(4, row));
  const Rows fewer = without_rows(rows, 50, 1);
  EXPECT_EQ(fewer.size(), 5U);
  EXPECT_TRUE(std::ranges::is_sorted(fewer.cells));
  EXPECT_EQ(count_unheld(rows, fewer), 4U);
  const Rows holed = without_cells(rows, 60, 1);
  for (std::size_t row = 0; row < 9; ++row) EXPECT_EQ(std::ranges::count(holed[row], kUnset), 2);
  EXPECT_EQ(count_unheld(holed, fewer), 4U);
  EXPECT_TRUE(without_cells(rows, 100, 1).empty());
}

TEST(Completion, TheEndsOfTheRangeAreTheOldSuiteAndANewOne) {
  const Workspace folder;
  run_plan(
      folder,
      "kind = 'completion'\nruns = 3\npercentages = [0, 100]\n"
      "strategies = ['ipog-scratch', 'ipog-extend', 'ipog-require']\n[[subject]]\nmodel = '3^5'");
  const auto rows = [&](const char* strategy, const char* metric) {
    return runs_of(folder, "*", strategy, metric);
  };
  EXPECT_THAT(rows("ipog-extend", "tscp_rows_100"), AllOf(SizeIs(3), Each(Ge(11))));
  EXPECT_EQ(rows("ipog-extend", "tscp_rows_100"), rows("ipog-scratch", "tscp_rows_100"));
  EXPECT_EQ(rows("ipog-require", "tccp_rows_100"), rows("ipog-scratch", "tscp_rows_100"));
  EXPECT_EQ(rows("ipog-extend", "tscp_rows_0"), rows("ipog-extend", "tccp_rows_0"));
  EXPECT_THAT(rows("ipog-scratch", "tscp_rows_0"),
              ::testing::Pointwise(::testing::Gt(), rows("ipog-extend", "tscp_rows_0")));
  EXPECT_THAT(rows("*", "sinc_rows"), AllOf(SizeIs(9), Each(Ge(27))));
  EXPECT_THAT(folder.read("out/runs.csv"), Not(HasSubstr("seconds")));
  EXPECT_THAT(figures(folder, "out/timing-runs.csv", {}, "value"),
              AllOf(SizeIs(3 * 3 * 5), Each(Ge(0))));
}

TEST(Localization, FindsEveryCulpritWithoutMaskingAndNeedsMoreTestsWithIt) {
  const Workspace folder;
  run_plan(folder,
           "kind = 'localization'\nruns = 20\nstrategies = 'explain'\nmasking = [0, 30]\n"
           "[[subject]]\nmodel = '3^6'");
  EXPECT_THAT(runs_of(folder, "*", "explain", "found_0"), AllOf(SizeIs(20), Each(100)));
  const std::size_t seen = std::ranges::count(runs_of(folder, "*", "explain", "detected_30"), 100);
  EXPECT_THAT(runs_of(folder, "*", "explain", "found_30"), SizeIs(seen));
  EXPECT_GT(mean_of(folder, "*", "explain", "extra_runs_30"),
            mean_of(folder, "*", "explain", "extra_runs_0"));
}

TEST(Localization, TheTreeIsExactOnlyWithoutMasking) {
  const Workspace folder;
  run_plan(folder,
           "kind = 'localization'\nruns = 30\nstrategies = 'trt'\nmasking = [0, "
           "30]\n[[subject]]\nmodel = '3^6'");
  EXPECT_THAT(runs_of(folder, "*", "trt", "found_0"), AllOf(SizeIs(30), Each(100)));
  EXPECT_LT(mean_of(folder, "*", "trt", "found_30"), 90);
}

TEST(Generation, GroupsHaveTheirOwnStrength) {
  const Workspace folder;
  run_plan(folder,
           "kind = 'generation'\nruns = 2\n[[subject]]\nmodel = '4^3 2^2'\n"
           "groups = [{ parameters = [3, 1, 2], strength = 3 }]");
  EXPECT_THAT(runs_of(folder, "*", "*", "rows"), AllOf(SizeIs(6), Each(Ge(4 * 4 * 4))));
}

TEST(Examples, EveryPlanIsSound) {
  int plans = 0;
  for (const auto& file : std::filesystem::directory_iterator(source_path("examples/plans"))) {
    if (file.path().extension() != ".toml") continue;
    EXPECT_THAT(load_study({file.path()}, api::with_backends({})).subjects, Not(SizeIs(0))) << file;
    ++plans;
  }
  EXPECT_EQ(plans, 6);
}

}  // namespace
}  // namespace tway::testing
