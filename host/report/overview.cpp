// The top of the page: the answer to the reader's question, and then the rows.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "report/cut.hpp"
#include "report/samples.hpp"
#include "report/sections.hpp"

namespace tway::report {
namespace {

constexpr std::size_t kMostChosenRows = 300;
constexpr std::size_t kMostLeadingRows = 25;
constexpr std::size_t kMostShownColumns = 24;

std::string out_of(std::uint64_t part, std::uint64_t all) {
  return fmt::format("{} of {}", text::with_commas(part), text::with_commas(all));
}

/// Appends what the rows cost, and what that saves against running all.
void add_savings(std::vector<Figure>& figures, const Material& material,
                 std::span<const RowIndex> rows) {
  const std::size_t all = material.scored.size();
  const auto& pricing = material.comparison.pricing;
  if (!pricing) {
    figures.push_back(
        {"Rows saved", format_percent({all - rows.size(), all}), out_of(all - rows.size(), all)});
    return;
  }
  const std::uint64_t spent = pricing->meter.after(rows).spent();
  const std::uint64_t saved = pricing->whole_suite - std::min(pricing->whole_suite, spent);
  const Costs& unit = *pricing->unit;
  figures.push_back({unit.durations ? "Time saved" : "Cost saved",
                     saved == 0 ? "0%" : format_percent({saved, pricing->whole_suite}),
                     fmt::format("{} in place of {}", format_cost(unit, spent),
                                 format_cost(unit, pricing->whole_suite))});
}

void add_gate(Page& page, const Gate& gate, std::string_view covered) {
  page.verdict(fmt::format("{}: {} is covered, and the minimum is {}%.",
                           gate.passed ? "Passed" : "Failed", covered, gate.minimum),
               gate.passed);
}

std::vector<std::string> shown_columns(const Material& material) {
  std::vector<std::string> names;
  for (const Column column : material.comparison.labels) {
    names.push_back(material.comparison.table->names()[column]);
  }
  for (Column column = 0; column < material.suite.rows.width(); ++column) {
    const std::vector<Parameter>& parameters = material.suite.parameters;
    names.push_back(parameters.empty() ? fmt::format("p{}", column + 1) : parameters[column].name);
  }
  return names;
}

std::vector<std::string> shown_cells(const Material& material, RowIndex row) {
  const Suite& suite = material.suite;
  std::vector<std::string> cells;
  for (const Column column : material.comparison.labels) {
    cells.push_back(material.comparison.table->row(row)[column]);
  }
  for (Column column = 0; column < suite.rows.width(); ++column) {
    const Value cell = suite.rows[row][column];
    cells.push_back(cell == kUnset             ? "*"
                    : suite.parameters.empty() ? std::to_string(cell)
                                               : suite.parameters[column].values[cell]);
  }
  return cells;
}

}  // namespace

void add_overview(Page& page, const Material& material) {
  const auto& [suite, scored, comparison, context] = material;
  const measure::Curve& growth = comparison.measured.required;
  const Share required{growth.back(), comparison.measured.required_total};
  const std::string noun = required_noun(scored, comparison.strength);
  const std::vector<RowIndex>& order = comparison.orders[0];
  const bool is_new_order = !comparison.in_suite.empty();
  const auto& sample = comparison.measured.required_sample;
  const std::string share = sample ? format_share(*sample) : format_percent(required);
  const std::string total =
      sample ? format_estimate(sample->total.value) : text::with_commas(required.total);
  if (comparison.gate) {
    add_gate(page, *comparison.gate, sample ? share : text::percent(required.percent(), 2) + '%');
  }

  std::vector<Figure> figures;
  if (sample) {
    const Interval percent = sample->estimate().percent;
    figures.push_back({"Covered, by a sample", '~' + text::percent(percent.value, 1) + '%',
                       fmt::format("{} of {} {}", format_bounds(percent), total, noun)});
  } else if (!is_new_order) {
    figures.push_back({"Covered", format_percent(required),
                       out_of(required.covered, required.total) + ' ' + noun});
  }
  if (const auto& cut = comparison.cut; cut && cut->share) {
    page.lead(cut->text);
    figures.push_back({"Share of the whole suite", format_percent(*cut->share),
                       out_of(cut->share->covered, cut->share->total) + ' ' + noun});
    add_savings(figures, material, order);
  } else if (is_new_order && comparison.whole) {
    const std::size_t enough = measure::rows_to_reach(growth, 100);
    page.lead(
        fmt::format("After {} of this order, all {} {} that the whole suite holds are covered.",
                    text::count_of(enough, "row"), text::with_commas(growth.back()), noun));
    figures.push_back({"Rows for all " + noun, text::with_commas(enough), "that the suite holds"});
    add_savings(figures, material, std::span(order).first(enough));
    figures.back().label += " by stopping there";
  }
  figures.push_back({"Rows", order.size() == scored.size() ? text::with_commas(order.size())
                                                           : out_of(order.size(), scored.size())});
  figures.push_back({"Strength", std::to_string(comparison.strength),
                     text::count_of(scored.cells().width(), "parameter")});
  if (!scored.invalid_rows().empty()) {
    figures.push_back({"Invalid rows", text::with_commas(scored.invalid_rows().size())});
  }
  page.figures(figures);

  std::string basis = fmt::format(
      scored.model() != nullptr
          ? fmt::runtime("The model's valid rows can hold {} {}, and these rows hold {} of them.")
          : fmt::runtime("The values seen make {} {}, and these rows hold {} of them. Without a "
                         "model, that total includes any that are impossible."),
      total, noun, share);
  if (!comparison.done.empty()) {
    basis += fmt::format(" Rows already run ({}) count as covered from the start.",
                         comparison.done.size());
  }
  if (comparison.shards > 1) {
    basis += fmt::format(" This page is about all {} shards together.", comparison.shards);
  }
  page.paragraph(basis);
  for (const std::string& line : describe_samples(comparison.measured)) page.paragraph(line);
}

void add_chosen_rows(Page& page, const Material& material) {
  const Comparison& comparison = material.comparison;
  const std::vector<RowIndex>& order = comparison.orders[0];
  if (order.empty()) return;
  const std::size_t shown =
      std::min(order.size(), comparison.whole ? kMostLeadingRows : kMostChosenRows);
  std::vector<std::string> names = shown_columns(material);
  page.heading(comparison.whole ? "The first rows" : "The chosen rows");
  std::string legend = fmt::format(
      "Each row with its number in the suite, and the {} that it is the first to cover.",
      required_noun(material.scored, comparison.strength));
  if (shown < order.size()) legend += fmt::format(" Rows shown: {}.", out_of(shown, order.size()));
  if (names.size() > kMostShownColumns) {
    legend += fmt::format(" Columns shown: {}.", out_of(kMostShownColumns, names.size()));
    names.resize(kMostShownColumns);
  }
  page.paragraph(legend);

  Table table{.header = {"Place", "Row", "Adds"}};
  table.header.insert(table.header.end(), names.begin(), names.end());
  for (std::size_t at = 0; at < shown; ++at) {
    std::vector<std::string> cells = shown_cells(material, order[at]);
    cells.resize(names.size());
    cells.insert(cells.begin(), {std::to_string(at + 1), std::to_string(order[at] + 1),
                                 format_added(comparison.measured, at)});
    table.rows.push_back(std::move(cells));
  }
  page.table(table);
}

}  // namespace tway::report
