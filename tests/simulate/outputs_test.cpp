#include <fmt/format.h>
#include <gmock/gmock.h>

#include "simulate/plan/study.hpp"
#include "studies.hpp"
#include "support/shared_data.hpp"
#include "tway/errors.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

// Each folder of released/ holds what that release wrote. Never write them anew.
TEST(Released, PlansAndJournalsOpenAsTodaysFormat) {
  for (const char* release : {"15e653a", "e9fded7"}) {
    for (const char* kind : {"ordering", "detection", "completion", "localization", "generation"}) {
      const Workspace folder;
      std::filesystem::copy(source_path("tests/simulate/released") / release / kind,
                            folder.path("out"));
      SCOPED_TRACE(std::string(release) + ' ' + kind);
      EXPECT_EQ(simulate({folder.path("out/plan.toml"), folder.path("out")}).reused, 2U);
      EXPECT_THAT(folder.read("out/comparisons.csv"), HasSubstr("wilcoxon_greater_p,fixed\n"));
      EXPECT_THAT(figures(folder, "out/summary.csv", {}, "runs"), AllOf(Not(IsEmpty()), Each(2)));
      if (kind != std::string_view("ordering")) continue;
      simulate({folder.path("out/plan.toml"), folder.path("fresh")});
      EXPECT_EQ(exact_files(folder, "out"), exact_files(folder, "fresh"));
    }
  }
}

TEST(Released, AStudyGoesOnOnlyFromRunsThatThisReleaseGivesToo) {
  const Workspace folder;
  std::filesystem::copy(source_path("tests/simulate/released/e9fded7/ordering"), folder.path());
  std::string plan = folder.read("plan.toml");
  plan.replace(plan.find("runs = 2"), 8, "runs = 3");
  std::string journal = folder.read("runs.journal");
  folder.write("same/runs.journal", journal);
  EXPECT_EQ(run_plan(folder, plan, "same").reused, 2U);

  // The last run, as a release with other methods might have saved it.
  journal.resize(journal.rfind(' '));
  journal.resize(journal.rfind(' '));
  journal += " 1";
  const std::string line = journal.substr(journal.rfind('\n') + 1);
  folder.write("other/runs.journal",
               fmt::format("{} {:016x}\n", journal, simulating::digest(line)));
  EXPECT_EQ(run_plan(folder, plan, "other").reused, 0U);
  EXPECT_EQ(exact_files(folder, "other"), exact_files(folder, "same"));
}

TEST(Outputs, AFixedOrderIsMarkedAndNotTested) {
  const std::string plan =
      "kind = 'ordering'\nruns = 12\nstrategies = ['random', 'reverse', 'icbp']\n"
      "[[subject]]\nmodel = '3^6'\nstrength = 3\n";
  const Workspace folder;
  run_plan(folder, "version = 1\n" + plan);
  EXPECT_THAT(
      folder.read("out/tables.tex"),
      AllOf(HasSubstr("reverse $\\dagger$"), HasSubstr("& icbp &"), Not(HasSubstr("& reverse &"))));
  const std::string comparisons = folder.read("out/comparisons.csv");
  EXPECT_THAT(comparisons, ContainsRegex("apcc_2,random,reverse,12,[^,]+,[^,]+,,,,,,,1\n"));
  // ICBP wins all 12 runs, and this is the only test of its family.
  EXPECT_THAT(comparisons, ContainsRegex("apcc_3,random,icbp,12,-[^,]+,0,0.000488281,0.000488281,"
                                         "[^,]+,[^,]+,0.000244141,1,0\n"));
}

TEST(Outputs, TheReportOpensWithWhoLedAndHowSurely) {
  const auto conclusion = [](int subjects, int runs) {
    std::string plan = "kind = 'generation'\nstrategies = ['art', 'ipog']\nmodel = '3^4'\nruns = " +
                       std::to_string(runs) + "\n";
    for (int at = 0; at < subjects; ++at)
      plan += "[[subject]]\nname = 's" + std::to_string(at) + "'\n";
    const Workspace folder;
    run_plan(folder, plan);
    const std::string report = folder.read("out/report.html");
    return report.substr(0, report.find("The study"));
  };
  EXPECT_THAT(conclusion(2, 8),
              AllOf(HasSubstr("Suite size. ipog led, with 9.00 rows."),
                    ContainsRegex("rows ahead of art [^<]*p = 0.008., which is significant"),
                    HasSubstr("only of these 2 subjects")));
  EXPECT_THAT(conclusion(1, 3), ContainsRegex("rows ahead of art [^<]*3 pairs are too few"));
  EXPECT_THAT(conclusion(6, 1), AllOf(HasSubstr("Each of the 6 subjects"), HasSubstr("p = 0.031")));
}

TEST(Outputs, AFolderKeepsNoFilesOfAnotherPlanAndAllOfTheUsers) {
  const Workspace folder;
  folder.write("plan.toml",
               "kind = 'ordering'\nruns = 1\ntimes = true\n[[subject]]\nmodel = '2^3'");
  simulate({.plan = folder.path("plan.toml"), .output = folder.path("out"), .raw = true});
  EXPECT_TRUE(folder.has("out/timing-runs.csv") && folder.has("out/curves.csv"));
  folder.write("out/orders.csv", "customer,item\n");
  run_plan(folder, "kind = 'ordering'\nruns = 1\n[[subject]]\nmodel = '2^3'");
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(folder.path("out"))) {
    names.push_back(file.path().filename());
  }
  EXPECT_THAT(names, ::testing::UnorderedElementsAre("comparisons.csv", "orders.csv", "report.html",
                                                     "runs.csv", "runs.journal", "subjects.csv",
                                                     "summary.csv", "tables.tex"));
}

TEST(Outputs, NoneReplacesAnInput) {
  const Workspace folder;
  folder.write("runs.csv", "a,b\n0,0\n1,1\n");
  EXPECT_THAT([&] { run_plan(folder, "kind = 'ordering'\n[[subject]]\nsuite = 'runs.csv'", "."); },
              ThrowsMessage<InputError>(HasSubstr("would replace \"runs.csv\"")));
  EXPECT_EQ(folder.read("runs.csv"), "a,b\n0,0\n1,1\n");
  EXPECT_FALSE(folder.has("runs.journal"));
}

TEST(Outputs, NoneReplacesAFileThatNoStudyWrote) {
  for (const std::string name : {"summary.csv", "report.html", "tables.tex", "runs.journal"}) {
    const Workspace folder;
    folder.write("plan.toml", small_plans()[4]);
    folder.write("out/" + name, "<!DOCTYPE html>mine\n");
    const SimulateOptions options{folder.path("plan.toml"), folder.path("out"), {}, true};
    EXPECT_THAT([&] { simulate(options); }, ThrowsMessage<InputError>(HasSubstr(name)));
    EXPECT_EQ(folder.read("out/" + name), "<!DOCTYPE html>mine\n");
    EXPECT_FALSE(folder.has("out/runs.csv"));
  }
}

}  // namespace
}  // namespace tway::testing
