// A benchmark's figures as a table and as a page.

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "report/page.hpp"
#include "tway/bench.hpp"
#include "tway/inventory.hpp"

namespace tway {
namespace {

/// The runs of one job on one input, and then its baselines.
using RunGroup = std::vector<BenchRun>;

std::vector<RunGroup> groups_of(const Benchmark& benchmark) {
  std::vector<RunGroup> groups;
  const auto key = [](const BenchRun& run) { return std::tie(run.input, run.strength, run.job); };
  for (const auto* runs : {&benchmark.runs, &benchmark.baselines}) {
    for (const BenchRun& run : *runs) {
      const auto found = std::ranges::find_if(
          groups, [&](const RunGroup& group) { return key(group.front()) == key(run); });
      (found == groups.end() ? groups.emplace_back() : *found).push_back(run);
    }
  }
  return groups;
}

std::string title_of(const RunGroup& group) {
  const BenchRun& run = group.front();
  return fmt::format("{}, strength {}, {}: {}", run.input, run.strength,
                     text::count_of(run.rows, "row"), run.job);
}

/// A ratio is taken at equal threads, against the fastest run that has as many.
report::Table table_of(const RunGroup& group) {
  report::Table table{
      .header = {"Back end", "Threads", "Seconds", "Million/s", "Times as long", "Result"}};
  for (const BenchRun& run : group) {
    double fastest = run.seconds;
    for (const BenchRun& other : group) {
      if (other.threads == run.threads) fastest = std::min(fastest, other.seconds);
    }
    table.rows.push_back(
        {run.backend, std::to_string(run.threads), fmt::format("{:.6f}", run.seconds),
         fmt::format("{:.1f}", run.combinations_per_second / 1e6),
         fmt::format("{:.2f}", run.seconds / fastest), run.same ? "same" : "DIFFERS"});
  }
  return table;
}

report::Chart chart_of(const RunGroup& group) {
  report::Chart chart{.kind = report::Chart::Kind::kBar,
                      .title = title_of(group),
                      .y = {.title = "Million combinations a second", .logarithmic = true}};
  for (const BenchRun& run : group) {
    const double place =
        std::ranges::find(chart.categories, run.backend) - chart.categories.begin();
    if (place == std::ssize(chart.categories)) chart.categories.push_back(run.backend);
    const std::string name = text::count_of(run.threads, "thread");
    const auto found = std::ranges::find(chart.series, name, &report::Series::name);
    (found == chart.series.end() ? chart.series.emplace_back(report::Series{name}) : *found)
        .points.push_back({place, run.combinations_per_second / 1e6});
  }
  return chart;
}

const char* verdict_of(const Benchmark& benchmark) {
  return benchmark.agrees() ? "Every run gave the same result." : "Some runs gave another result.";
}

}  // namespace

std::string describe_machine() {
  const Inventory found = take_inventory();
  std::string line = fmt::format("tway {} on {}, {}", version(), found.processor,
                                 text::count_of(thread_count(), "core"));
  for (const std::string& gpu : found.gpus) line += ", " + gpu;
  return line;
}

std::string benchmark_text(const Benchmark& benchmark) {
  std::string out = describe_machine() + "\n";
  for (const RunGroup& group : groups_of(benchmark)) {
    report::Table table = table_of(group);
    table.rows.insert(table.rows.begin(), table.header);
    out += fmt::format("\n{}\n", title_of(group));
    for (const std::vector<std::string>& cells : table.rows) {
      out += fmt::format("  {:<16} {:>7} {:>11} {:>11} {:>14}  {}\n", cells[0], cells[1], cells[2],
                         cells[3], cells[4], cells[5]);
    }
  }
  return fmt::format("{}\n{}\n", out, verdict_of(benchmark));
}

std::string benchmark_report(const Benchmark& benchmark) {
  report::Page page("Throughput");
  page.lead(describe_machine());
  page.verdict(verdict_of(benchmark), benchmark.agrees());
  const std::vector<RunGroup> groups = groups_of(benchmark);
  std::vector<report::Chart> charts(groups.size());
  std::ranges::transform(groups, charts.begin(), chart_of);
  page.charts(charts);
  for (const RunGroup& group : groups) {
    page.heading(title_of(group));
    page.table(table_of(group));
  }
  return page.html();
}

}  // namespace tway
