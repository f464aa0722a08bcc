#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/random.hpp"
#include "prioritize/priorities.hpp"
#include "studies.hpp"
#include "tway/coverage.hpp"
#include "tway/errors.hpp"
#include "tway/prioritize.hpp"
#include "tway/table.hpp"

namespace tway::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;

/// A suite of 40 rows with costs. Fault v1.a is in every row with a = 0, v1.b needs b = 0 too, v2.a
/// needs c = 0 too, and all but the first row detect v2.easy.
class Strategies : public ::testing::Test {
 protected:
  void SetUp() override {
    Random random(4);
    std::string rows = "a,b,c,d,e,cost\n";
    std::string matrix = "v1.a,v1.b,v2.a,v2.easy\n";
    for (int row = 0; row < 40; ++row) {
      std::vector<std::uint64_t> cells(5);
      for (std::uint64_t& cell : cells) rows += std::to_string(cell = random.below(3)) + ",";
      rows += std::to_string(costs.emplace_back(1 + random.below(9))) + "\n";
      const bool a = cells[0] == 0;
      detects.push_back({a, a && cells[1] == 0, a && cells[2] == 0, row > 0});
      const auto& own = detects.back();
      matrix += fmt::format("{:d},{:d},{:d},{:d}\n", own[0], own[1], own[2], own[3]);
    }
    folder.write("s.csv", rows);
    folder.write("f.csv", matrix);
    suite = make_suite(parse_table(rows, "s.csv"), {.ignore = {"cost"}});
  }

  Simulated run(const std::string& keys, std::vector<OwnStrategy> own = {}) const {
    folder.write("plan.toml",
                 "kind = 'ordering'\nruns = 3\nbudgets = [25]\n[[subject]]\nname = 's'\n"
                 "suite = 's.csv'\ncost = 'cost'\nfaults = 'f.csv'\nstrength = 2\n" +
                     keys);
    return simulate({.plan = folder.path("plan.toml"),
                     .output = folder.path("out"),
                     .raw = true,
                     .strategies = std::move(own)},
                    {.threads = 1});
  }

  [[nodiscard]] std::vector<RowIndex> order_of(const std::string& strategy, int run,
                                               const std::string& left_out = "") const {
    std::vector<RowIndex> order;
    for (const double row :
         figures(folder, "out/orders.csv", {"s", strategy, std::to_string(run), left_out}, "row")) {
      order.push_back(static_cast<RowIndex>(row) - 1);
    }
    return order;
  }

  [[nodiscard]] double first_detection(const std::vector<RowIndex>& order,
                                       std::size_t fault) const {
    const auto found =
        std::ranges::find_if(order, [&](RowIndex row) { return detects[row][fault]; });
    return static_cast<double>(found - order.begin() + 1);
  }

  /// Learns the seed of each run, and puts the row of its number first.
  OwnStrategy spy() {
    return {"spy", [this](const OrderRequest& request) {
              seeds[request.run] = request.seed;
              return std::vector<RowIndex>{request.run};
            }};
  }

  const Workspace folder;
  Suite suite;
  std::vector<std::uint64_t> costs;
  std::vector<std::array<bool, 4>> detects;
  std::map<std::uint32_t, std::uint64_t> seeds;
};

TEST_F(Strategies, EachIsWhatPrioritizeGives) {
  run("strategies = ['asps-default', 'asps-cost', 'asps-sample']\nsample = 3", {spy()});
  EXPECT_EQ(order_of("asps-default", 2), prioritize(suite).order);
  EXPECT_EQ(order_of("asps-cost", 2),
            prioritize(suite, {.strength = 2, .seed = seeds[2], .costs = costs}).order);
  EXPECT_EQ(order_of("asps-sample", 3),
            prioritize(suite, {.strength = 2, .seed = seeds[3], .sample = Sample{3}}).order);
}

TEST_F(Strategies, TheFiguresFollowFromTheRawResults) {
  run("strategies = 'random'\nmax_detection = 78\ntimes = true");
  const std::vector<RowIndex> order = order_of("random", 2);
  const auto figure = [&](const char* metric) {
    return runs_of(folder, "s", "random", metric).at(1);
  };
  const Coverage coverage = measure_coverage(suite, {.strength = 2, .order = order});
  EXPECT_DOUBLE_EQ(figure("apcc_mean"),
                   (coverage.strengths[0].apcc + coverage.strengths[1].apcc) / 2);

  std::uint64_t total = 0;
  for (const std::uint64_t cost : costs) total += cost;
  std::size_t rows = 0;
  for (std::uint64_t spent = costs[order[0]]; 4 * spent <= total; spent += costs[order[rows]])
    ++rows;
  const auto curve = figures(folder, "out/curves.csv", {"s", "random", "2", "", "2"}, "covered");
  ASSERT_THAT(curve, SizeIs(40));
  EXPECT_EQ(
      curve[rows - 1],
      measure_coverage(suite, {.strength = 2, .order = order, .limit = rows}).required.covered);
  EXPECT_DOUBLE_EQ(figure("cost_covered_25"), 100 * curve[rows - 1] / curve.back());

  const auto found = figures(folder, "out/detections.csv", {"s", "random", "2"}, "position");
  EXPECT_THAT(found, ElementsAre(first_detection(order, 0), first_detection(order, 1),
                                 first_detection(order, 2)));
  const auto in_time =
      std::ranges::count_if(found, [&](double at) { return at <= static_cast<double>(rows); });
  EXPECT_DOUBLE_EQ(figure("cost_detected_25"), 100.0 * static_cast<double>(in_time) / 3);
  EXPECT_THAT(figures(folder, "out/subjects.csv", {"s", "used"}, "value"), ElementsAre(3));
  EXPECT_THAT(figures(folder, "out/timing-runs.csv", {}, "value"),
              ::testing::AllOf(SizeIs(3), Each(::testing::Ge(0))));
}

TEST_F(Strategies, AFaultIsSoughtByAHistoryThatLacksIt) {
  run("strategies = 'asps-history'\nleave_out = 'version'");
  for (const std::size_t version : {1, 2}) {
    const std::size_t other = version == 1 ? 2 : 0;
    std::vector<std::uint32_t> failures;
    failures.reserve(detects.size());
    for (const auto& row : detects)
      failures.push_back((row[other] ? 1 : 0) + (row[other + 1] ? 1 : 0));
    const std::vector<RowIndex> order =
        prioritize(suite,
                   {.priorities = ordering::history_priorities(suite.rows, suite.rows, failures)})
            .order;
    const std::string name = fmt::format("v{}", version);
    EXPECT_EQ(order_of("asps-history", 1, name), order);
    EXPECT_THAT(figures(folder, "out/detections.csv", {"s", "asps-history", "1", name}, "position"),
                ElementsAre(first_detection(order, 2 - other), first_detection(order, 3 - other)));
  }
}

TEST_F(Strategies, OrdersMayDifferByRunAndBePrefixes) {
  for (const int at : {1, 2, 3})
    folder.write(fmt::format("order-{}.txt", at), fmt::format("{}\n", at + 1));
  run("strategies = 'random'\norders = { each = 'order-{run}.txt', same = 'order-1.txt' }",
      {spy()});
  for (const int at : {1, 2, 3}) {
    std::vector<RowIndex> expected = order_of("random", at);
    std::erase(expected, at);
    expected.insert(expected.begin(), at);
    EXPECT_EQ(order_of("each", at), expected);
    EXPECT_EQ(order_of("spy", at), expected);
  }
  EXPECT_THAT(figures(folder, "out/comparisons.csv", {"s", "apcc_2", "random"}, "fixed"),
              ElementsAre(0, 1, 0));
}

TEST_F(Strategies, AFunctionIsCheckedAndItsRunsAreReusedOnlyWhileItGivesTheSame) {
  const auto always = [](const std::vector<RowIndex>& order) {
    return std::vector<OwnStrategy>{{"mine", [order](const OrderRequest&) { return order; }}};
  };
  const std::string keys = "strategies = 'random'";
  EXPECT_EQ(run(keys, always({3, 1})).reused, 0U);
  EXPECT_EQ(run(keys, always({3, 1})).reused, 3U);
  EXPECT_EQ(run(keys, always({1, 3})).reused, 0U);
  EXPECT_THAT(folder.read("out/report.html"), HasSubstr("mine †"));
  EXPECT_THAT(folder.read("out/report.html"), Not(HasSubstr("is significant")));
  for (const auto& faulty :
       {always({}), always({1, 1}), always({40}), {{"mine"}}, {spy(), spy()}}) {
    EXPECT_THROW(run(keys, faulty), InputError);
  }
}

}  // namespace
}  // namespace tway::testing
