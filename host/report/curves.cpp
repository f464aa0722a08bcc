// How coverage and the faults found grow as the rows of each order run.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>

#include "base/text.hpp"
#include "report/cut.hpp"
#include "report/samples.hpp"
#include "report/sections.hpp"

namespace tway::report {
namespace {

using text::with_commas;

/// Longer curves get a logarithmic axis, since most of what they show happens early.
constexpr std::size_t kMostLinearRows = 200;

/// Further digits would only make the page larger.
double rounded(double percent) { return std::round(percent * 1e4) / 1e4; }

bool is_by_cost(const Comparison& comparison) {
  return comparison.pricing && comparison.pricing->whole_suite > 0;
}

/// A long curve keeps every early point, and then one in each 2% of growth.
Series thin(const Comparison& comparison, std::size_t order, const measure::Curve& curve,
            std::uint64_t total, bool logarithmic) {
  Series series{.name = comparison.names[order], .colour = comparison.colour(order)};
  const std::vector<RowIndex>& rows = comparison.orders[order];
  const auto paid =
      is_by_cost(comparison) ? std::make_unique<Pricing>(*comparison.pricing) : nullptr;
  for (std::size_t run = 0, next = 0;; ++run) {
    if (run == next || run == rows.size()) {
      const double x =
          paid ? 100 * double(paid->meter.spent()) / double(paid->whole_suite) : double(run);
      if (x > 0 || !logarithmic)
        series.points.push_back({x, rounded(Share{curve[run], total}.percent())});
      next = run + 1 + run / 50;
    }
    if (run == rows.size()) return series;
    if (paid) paid->meter.pay(rows[run]);
  }
}

Chart curve_chart(const Comparison& comparison,
                  const std::function<const measure::Curve&(std::size_t order)>& curve_of,
                  std::uint64_t total) {
  const bool by_cost = is_by_cost(comparison);
  Chart chart{.x = {.title = by_cost ? "Share of the whole suite's cost, %" : "Rows run",
                    .logarithmic = comparison.orders[0].size() > kMostLinearRows},
              .y = {.title = "Covered, %", .min = 0, .max = 100}};
  std::size_t longest = 1;
  for (std::size_t order = 0; order < comparison.orders.size(); ++order) {
    chart.series.push_back(thin(comparison, order, curve_of(order), total, chart.x.logarithmic));
    longest = std::max(longest, comparison.orders[order].size());
  }
  if (!by_cost) {
    chart.x.min = chart.x.logarithmic ? 1 : 0;
    chart.x.max = longest;
  } else if (comparison.whole && comparison.done.empty() && !comparison.pricing->has_switches) {
    chart.x.max = 100;
  }
  return chart;
}

Table cost_table(const Comparison& comparison, const Pricing& pricing) {
  Table table{.header = {"Order", "Rows", pricing.unit->durations ? "Time" : "Cost"}};
  if (pricing.has_switches) table.header.emplace_back("Switches");
  for (std::size_t order = 0; order < comparison.orders.size(); ++order) {
    const ordering::CostMeter paid = pricing.meter.after(comparison.orders[order]);
    table.rows.push_back({comparison.names[order], with_commas(comparison.orders[order].size()),
                          format_cost(*pricing.unit, paid.spent())});
    if (pricing.has_switches) table.rows.back().push_back(with_commas(paid.switches_made()));
    table.colours.push_back(comparison.colour(order));
  }
  return table;
}

}  // namespace

void add_curves(Page& page, const Comparison& comparison) {
  page.heading("Coverage as the rows run");
  std::vector<Chart> charts;
  for (std::size_t layer = 0; layer < comparison.measured.totals.size(); ++layer) {
    const auto curve_of = [&](std::size_t order) -> const measure::Curve& {
      return comparison.measured.curves[order][layer];
    };
    const int strength = static_cast<int>(layer) + 1;
    charts.push_back(curve_chart(comparison, curve_of, comparison.total(layer)));
    charts.back().title = fmt::format(
        "Strength {}: {}{} {}{}", strength, comparison.in_suite.empty() ? "" : "the suite's ",
        comparison.in_suite.empty() ? format_total(comparison.measured, layer)
                                    : with_commas(comparison.total(layer)),
        combinations_of(strength), strength > comparison.strength ? " in groups" : "");
    if (comparison.measured.samples[layer]) charts.back().title += ", sampled";
  }
  page.charts(charts);

  page.heading("The orders side by side");
  page.paragraph(comparison.whole
                     ? "APCC is the area under a curve, from 0 to 100: higher means earlier. It "
                       "and the rows needed refer to what the whole suite covers."
                     : "What each order covers within the same limit.");
  page.table(comparison_table(comparison));
  if (const auto& pricing = comparison.pricing;
      pricing && (pricing->has_switches || !comparison.whole)) {
    page.table(cost_table(comparison, *pricing));
  }
}

void add_faults(Page& page, const Comparison& comparison) {
  page.heading("Faults");
  Table table{.header = {"Order", "Detected", "Detectable", "NAPFD"}};
  std::vector<measure::Curve> curves;
  std::size_t detectable = 0;
  for (std::size_t order = 0; order < comparison.orders.size(); ++order) {
    const auto found = measure::detect_faults(*comparison.faults, comparison.orders[order]);
    detectable = found.detectable;
    table.rows.push_back({comparison.names[order], with_commas(found.detected),
                          with_commas(detectable), fmt::format("{:.2f}", found.napfd)});
    table.colours.push_back(comparison.colour(order));
    measure::Curve& curve = curves.emplace_back(comparison.orders[order].size() + 1);
    for (const std::size_t position : found.f_measures) curve[position] += position > 0 ? 1 : 0;
    std::partial_sum(curve.begin(), curve.end(), curve.begin());
  }
  if (detectable > 0) {
    const auto curve_of = [&](std::size_t order) -> const measure::Curve& { return curves[order]; };
    Chart chart = curve_chart(comparison, curve_of, detectable);
    chart.title = fmt::format("Faults that the suite detects: {} of {}", detectable,
                              comparison.faults->names.size());
    chart.y.title = "Detected, %";
    page.chart(chart);
  }
  page.table(table);
}

}  // namespace tway::report
