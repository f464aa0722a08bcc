#include "api/jobs/steps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/jobs/json.hpp"
#include "base/text.hpp"

namespace tway::jobs {
namespace {

std::string all_digits(std::uint64_t count) { return std::to_string(count); }
std::string six_digits(double figure) { return fmt::format("{:.6g}", figure); }
std::string four_places(double percent) { return text::percent(percent, 4); }

/// `visit` gets a column's name, its figure at a place of the order, and how to write that.
template <class Visit>
void for_each_column(const Ordering& ordering, RowIndex first_row, const Visit& visit) {
  const Annotations& figures = ordering.annotations;
  visit("rank", [](std::size_t at) { return at + 1; }, all_digits);
  visit(
      "row", [&, first_row](std::size_t at) { return ordering.order[at] + first_row; }, all_digits);
  if (ordering.interrupted) return;
  const auto visit_estimate = [&](const std::string& name, std::span<const Interval> intervals,
                                  std::size_t stride, std::string (*write)(double)) {
    for (const auto& each : {std::pair("", &Interval::value), std::pair("_low", &Interval::low),
                             std::pair("_high", &Interval::high)}) {
      visit(
          name + each.first, [=](std::size_t at) { return intervals[at * stride].*each.second; },
          write);
    }
  };
  const auto& sampled = figures.sampled;
  for (int layer = 0; layer < figures.strengths; ++layer) {
    const std::string name = fmt::format("uvcd_{}", layer + 1);
    if (sampled && std::ranges::count(sampled->strengths, layer + 1) > 0) {
      visit_estimate(name, std::span(sampled->uvcds).subspan(sampled->uvcds.empty() ? 0 : layer),
                     figures.strengths, six_digits);
    } else {
      visit(
          name,
          [&, layer](std::size_t at) { return figures.uvcds[at * figures.strengths + layer]; },
          all_digits);
    }
  }
  if (sampled) {
    visit_estimate("wasd", sampled->wasd, 1, six_digits);
  } else {
    visit("wasd", [&](std::size_t at) { return figures.wasd[at]; }, six_digits);
  }
  if (sampled && !sampled->coverage.empty()) {
    visit_estimate("coverage", sampled->coverage, 1, four_places);
  } else {
    visit("coverage", [&](std::size_t at) { return figures.coverage[at]; }, four_places);
  }
}

}  // namespace

std::vector<AddedColumn> step_columns(const Ordering& ordering,
                                      const std::vector<RowIndex>& places) {
  std::vector<AddedColumn> columns;
  for_each_column(ordering, 1, [&](const std::string& name, auto figure, auto write) {
    AddedColumn& column = columns.emplace_back();
    column.name = std::string(kAnnotationPrefix) + name;
    column.cell = [&places, figure, write](std::size_t at) { return write(figure(places[at])); };
  });
  return columns;
}

std::string steps_json(const Ordering& ordering) {
  Json steps;
  for_each_column(ordering, 0, [&](const std::string& name, auto figure, auto /*write*/) {
    Json& column = steps[name] = Json::array();
    for (std::size_t at = 0; at < ordering.order.size(); ++at) column.push_back(figure(at));
  });
  return dump(steps);
}

}  // namespace tway::jobs
