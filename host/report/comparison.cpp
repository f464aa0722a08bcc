#include "report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/cut.hpp"
#include "report/samples.hpp"

namespace tway::report {
namespace {

using text::with_commas;

using Cells = std::vector<std::string>;

Cells figure_names(const Comparison& comparison) {
  return comparison.whole ? Cells{"APCC", "Rows for 90%", "Rows for 100%"}
                          : Cells{"Rows", "Covered", "Share"};
}

Cells figures(const Comparison& comparison, std::size_t order, std::size_t layer) {
  const measure::Curve& curve = comparison.measured.curves[order][layer];
  const auto& sample = comparison.measured.samples[layer];
  const std::string mark = sample ? "~" : "";
  if (comparison.whole) {
    return {fmt::format("{}{:.2f}", mark, measure::apcc(curve)),
            mark + with_commas(measure::rows_to_reach(curve, 90)),
            mark + with_commas(measure::rows_to_reach(curve, 100))};
  }
  return {with_commas(curve.size() - 1),
          sample ? format_estimate(sample->covered(order)) : with_commas(curve.back()),
          mark + format_percent({curve.back(), comparison.total(layer)})};
}

void append(Cells& cells, const Cells& more) {
  cells.insert(cells.end(), more.begin(), more.end());
}

std::string align(std::span<const Cells> lines) {
  std::vector<std::size_t> widths(lines[0].size());
  for (const Cells& line : lines) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      widths[at] = std::max(widths[at], line[at].size());
    }
  }
  std::string text;
  for (const Cells& line : lines) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      text += fmt::format("  {:>{}}", line[at], widths[at]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

Table comparison_table(const Comparison& comparison) {
  Table table{.header = {"Strength", "Order"}, .coloured_column = 1};
  append(table.header, figure_names(comparison));
  for (std::size_t layer = 0; layer < comparison.measured.totals.size(); ++layer) {
    for (std::size_t order = 0; order < comparison.orders.size(); ++order) {
      table.rows.push_back({order == 0 ? std::to_string(layer + 1) : "", comparison.names[order]});
      append(table.rows.back(), figures(comparison, order, layer));
      table.colours.push_back(comparison.colour(order));
    }
  }
  return table;
}

std::string comparison_text(const Comparison& comparison) {
  std::vector<Cells> lines{{"Strength", "Combinations"}};
  append(lines[0], figure_names(comparison));
  for (std::size_t layer = 0; layer < comparison.measured.totals.size(); ++layer) {
    const std::uint64_t total = comparison.measured.totals[layer];
    const std::uint64_t held = comparison.total(layer);
    Cells& line = lines.emplace_back();
    line = {std::to_string(layer + 1),
            held < total ? fmt::format("{} of {}", with_commas(held), with_commas(total))
                         : format_total(comparison.measured, layer)};
    const Cells given = figures(comparison, 1, layer);
    for (std::size_t at = 0; const std::string& figure : figures(comparison, 0, layer)) {
      line.push_back(fmt::format("{} ({})", figure, given[at++]));
    }
  }
  std::string text = "The new order, with the given one in brackets:\n" + align(lines);
  for (const std::string& line : describe_samples(comparison.measured)) text += line + '\n';
  return text;
}

}  // namespace tway::report
