// What the rows do not cover.

#include "measure/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "prioritize/suite_share.hpp"
#include "report/cut.hpp"
#include "report/samples.hpp"
#include "report/sections.hpp"

namespace tway::report {
namespace {

using text::with_commas;

constexpr std::size_t kMostMissing = 100;
constexpr std::size_t kMostParameters = 12;
constexpr std::size_t kMostInvalidRows = 50;

std::vector<RowIndex> rows_run(const Comparison& comparison) {
  std::vector<RowIndex> rows = comparison.orders[0];
  rows.insert(rows.end(), comparison.done.begin(), comparison.done.end());
  return rows;
}

/// A gap at one strength is a gap at every higher one, so the lowest from pairs up says the most.
std::optional<engine::Layer> lowest_with_gap(const Material& material,
                                             std::span<const std::uint64_t> totals) {
  const Comparison& comparison = material.comparison;
  for (std::size_t at = std::min(comparison.strength, 2) - 1; at < totals.size(); ++at) {
    if (comparison.measured.curves[0][at].back() < totals[at]) {
      return material.scored.layers(comparison.strength)[at];
    }
  }
  return std::nullopt;
}

std::string describe_combination(const Material& material, std::span<const Column> columns,
                                 std::span<const Value> values) {
  std::string text;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (at > 0) text += ", ";
    text += describe_setting(material.suite, material.scored, columns[at], values[at]);
  }
  return text;
}

void add_list(Page& page, std::string_view what, std::uint64_t count, const Table& table) {
  page.paragraph(
      fmt::format("{}: {}{}.", what, with_commas(count),
                  count > table.rows.size()
                      ? fmt::format(", of which these are the first {}", table.rows.size())
                      : ""));
  page.table(table);
}

/// What a larger limit or budget would bring.
void add_left_out(Page& page, const Material& material, const engine::Layer& layer) {
  const Comparison& comparison = material.comparison;
  const std::size_t at = layer.strength - 1;
  const std::uint64_t count = comparison.in_suite[at] - comparison.measured.curves[0][at].back();
  Table table{.header = {"Left out", "First held by row"}};
  std::vector<Value> values;
  const auto list = [&](RowIndex row, std::span<const Column> columns) {
    values.clear();
    for (const Column column : columns) values.push_back(material.scored.cells()[row][column]);
    table.rows.push_back(
        {describe_combination(material, columns, values), std::to_string(row + 1)});
    return table.rows.size() < std::min<std::uint64_t>(count, kMostMissing);
  };
  ordering::for_each_left_out(material.scored, layer, rows_run(comparison), list, material.context);
  add_list(page,
           fmt::format("The {} that only rows left out hold", combinations_of(layer.strength)),
           count, table);
}

void add_uncovered(Page& page, const Material& material, const engine::Layer& layer,
                   std::span<const RowIndex> rows, std::uint64_t count, std::string_view by_whom) {
  Table table{.header = {"Not covered"}};
  const auto list = [&](std::span<const Column> columns, std::span<const Value> values) {
    table.rows.push_back({describe_combination(material, columns, values)});
    return table.rows.size() < std::min<std::uint64_t>(count, kMostMissing);
  };
  measure::for_each_gap(material.scored, layer, rows, list, material.context);
  add_list(page, fmt::format("The {} that {}", combinations_of(layer.strength), by_whom), count,
           table);
}

}  // namespace

void add_missing(Page& page, const Material& material) {
  const Comparison& comparison = material.comparison;
  const measure::Measurement& measured = comparison.measured;
  const std::optional<engine::Layer> gappy = lowest_with_gap(material, measured.totals);
  if (!gappy || measured.samples[gappy->strength - 1]) return;
  page.heading("What is missing");
  if (comparison.in_suite.empty()) {
    const std::size_t at = gappy->strength - 1;
    add_uncovered(page, material, *gappy, rows_run(comparison),
                  measured.totals[at] - measured.curves[0][at].back(), "these rows do not cover");
    return;
  }
  if (const auto layer = lowest_with_gap(material, comparison.in_suite)) {
    add_left_out(page, material, *layer);
  }
  for (std::size_t at = gappy->strength - 1; at < measured.totals.size(); ++at) {
    if (comparison.in_suite[at] == measured.totals[at]) continue;
    add_uncovered(page, material, material.scored.layers(comparison.strength)[at],
                  measure::original_order(material.scored.rows().size()),
                  measured.totals[at] - comparison.in_suite[at], "no row of the suite holds");
    return;
  }
}

void add_parameters(Page& page, const Material& material) {
  const auto& [suite, scored, comparison, context] = material;
  page.heading("Least covered parameters");
  const std::optional<engine::Layer> gappy = lowest_with_gap(material, comparison.measured.totals);
  if (!gappy) {
    page.paragraph(comparison.measured.is_sampled()
                       ? "None that the sample shows."
                       : "None: the rows cover every required combination of every parameter.");
    return;
  }
  if (const auto& sample = comparison.measured.samples[gappy->strength - 1]) {
    page.paragraph(
        fmt::format("Of the sampled {} that involve a parameter, the share that is covered.",
                    combinations_of(gappy->strength)));
    page.table(least_covered(scored, *sample, kMostParameters));
    return;
  }
  const engine::Layer& layer = *gappy;
  const std::vector<RowIndex> rows = rows_run(comparison);
  const std::vector<Share> shares = measure::coverage_by_parameter(scored, layer, rows, context);

  std::vector<Column> columns = scored.columns();
  std::erase_if(columns, [&](Column it) { return shares[it].covered == shares[it].total; });
  std::ranges::sort(columns, {},
                    [&](Column column) { return std::pair(shares[column].percent(), column); });
  page.paragraph(fmt::format(
      "Of all {} that involve a parameter, the share that is covered. Parameters with a gap: {} of "
      "{}.",
      combinations_of(layer.strength), columns.size(), scored.columns().size()));
  columns.resize(std::min(columns.size(), kMostParameters));

  Table table{.header = {"Parameter", "Share", "Covered", "Missing"}};
  for (const Column column : columns) {
    const Share& share = shares[column];
    table.rows.push_back(
        {column < scored.names().size() ? scored.names()[column] : std::to_string(column + 1),
         format_percent(share), with_commas(share.covered),
         with_commas(share.total - share.covered)});
  }
  page.table(table);
}

void add_invalid_rows(Page& page, std::span<const RowIndex> rows) {
  page.heading("Invalid rows");
  std::string text = "The model allows none of these rows of the suite, so they cover nothing:";
  for (std::size_t at = 0; at < std::min(rows.size(), kMostInvalidRows); ++at) {
    text += fmt::format("{} {}", at > 0 ? "," : "", rows[at] + 1);
  }
  if (rows.size() > kMostInvalidRows) {
    text += fmt::format(" and {} more", rows.size() - kMostInvalidRows);
  }
  page.paragraph(text + '.');
}

}  // namespace tway::report
