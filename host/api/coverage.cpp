#include "tway/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "api/backends.hpp"
#include "base/messages.hpp"
#include "measure/curves.hpp"
#include "measure/exact_job.hpp"
#include "measure/gaps.hpp"
#include "measure/scored_suite.hpp"
#include "prioritize/request.hpp"
#include "prioritize/suite_share.hpp"
#include "report/cut.hpp"
#include "report/order_report.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"

namespace tway {
namespace {

std::vector<RowIndex> rows_to_measure(std::size_t count, const CoverageOptions& options) {
  std::vector<RowIndex> order = options.order ? *options.order : measure::original_order(count);
  measure::require_distinct_rows(order, count, "the order");
  order.resize(std::min(order.size(), options.limit));
  return order;
}

void check_faults(const FaultMatrix& faults, std::size_t rows) {
  if (faults.detects.size() == faults.names.size() * rows) return;
  throw InputError(fmt::format("the fault matrix has {} cells, not {} rows of {} faults",
                               faults.detects.size(), rows, faults.names.size()));
}

/// A sample has to show that the minimum is met, so its lower bound counts.
bool meets(const Coverage& coverage, double minimum) {
  if (const auto& estimate = coverage.required_estimate) return estimate->percent.low >= minimum;
  return coverage.required.covered >= ordering::at_least_percent(minimum, coverage.required.total);
}

/// A suite that is whole at the chosen strength would show only 100%, so the next one is added.
void add_first_gap(const measure::ScoredSuite& scored, const std::vector<RowIndex>& order,
                   Coverage& coverage, const Context& context) {
  // The solver counts what is valid one combination at a time.
  constexpr std::uint64_t kMostRuledCombinations = std::uint64_t{1} << 24;
  const int next = coverage.strength + 1;
  const Share& last = coverage.strengths.back().share;
  if (std::cmp_greater_equal(coverage.strengths.size(), next) || last.covered < last.total ||
      coverage.strengths.back().estimate || !measure::may_choose(scored, next)) {
    return;
  }
  const engine::Layer layer = scored.layers(next)[next - 1];
  if (scored.has_rules() &&
      engine::count_combinations(layer, scored.value_counts()) > kMostRuledCombinations) {
    return;
  }
  const measure::Curve curve =
      measure::exact_curves(scored.space({&layer, 1}), scored.rows(), {order}, 0, context)[0][0];
  coverage.strengths.push_back(
      {next, {curve.back(), scored.total(layer, context)}, measure::apcc(curve)});
}

}  // namespace

Coverage measure_coverage(const Suite& suite, const CoverageOptions& options,
                          const Context& caller) {
  const Context context = api::with_backends(caller);
  const measure::Sampling sampling = measure::offer_sampling(options.sample, options.seed);
  const double minimum = options.minimum.value_or(0);
  if (std::isnan(minimum) || minimum < 0 || minimum > 100) {
    throw InputError(fmt::format("{} must be from 0 to 100", base::option("min")));
  }
  const measure::ScoredSuite scored(suite, options.model, context);
  if (options.faults != nullptr) check_faults(*options.faults, scored.size());
  report::Comparison comparison{.faults = options.faults};
  comparison.add(options.order ? "This order" : report::kGivenOrder,
                 rows_to_measure(scored.size(), options));
  const std::size_t rows = comparison.orders[0].size();
  if (options.report) {
    if (options.order) comparison.add(report::kGivenOrder, measure::original_order(rows));
    comparison.add(report::kRandomOrder, measure::shuffled_order(scored.size(), 0));
    comparison.orders.back().resize(rows);
  }
  comparison.whole = rows == scored.size();
  comparison.strength = measure::choose_strength(scored, options.strength, context);
  comparison.measured = measure::measure_orders(scored, comparison.strength, comparison.orders,
                                                context, {}, sampling);

  const std::vector<RowIndex>& order = comparison.orders[0];
  const measure::Measurement& measured = comparison.measured;
  Coverage coverage{.rows = rows,
                    .parameters = scored.cells().width(),
                    .strength = comparison.strength,
                    .required = {measured.required.back(), measured.required_total},
                    .required_apcc = measure::apcc(measured.required)};
  if (const auto& sample = measured.required_sample) {
    coverage.required = sample->share();
    coverage.required_estimate = sample->estimate();
  }
  for (const RowIndex row : order) {
    if (!scored.is_valid(row)) coverage.invalid_rows.push_back(row);
  }
  std::ranges::sort(coverage.invalid_rows);
  for (int at = 0; const measure::Curve& curve : measured.curves[0]) {
    StrengthCoverage figures{at + 1, {curve.back(), measured.totals[at]}, measure::apcc(curve)};
    if (const auto& sample = measured.samples[at]) {
      figures.share = sample->share();
      figures.estimate = sample->estimate();
    }
    coverage.strengths.push_back(figures);
    ++at;
  }
  if (!options.strength && scored.stated_strength().value_or(0) <= 0) {
    add_first_gap(scored, order, coverage, context);
  }
  if (options.faults != nullptr) coverage.faults = measure::detect_faults(*options.faults, order);
  coverage.meets_minimum = meets(coverage, minimum);
  if (options.report) {
    if (options.minimum) comparison.gate = {minimum, coverage.meets_minimum};
    if (!comparison.whole && !measured.is_sampled()) {
      const ordering::SuiteShare share(scored, comparison.strength, {}, context);
      comparison.cut = report::measure_cut(suite, scored, order, {}, &share, context);
    }
    coverage.report = report::order_report("Coverage", suite, scored, comparison, context);
  }
  return coverage;
}

void for_each_missing(const Suite& suite, const CoverageOptions& options,
                      const std::function<void(std::span<const Setting>)>& visit,
                      const Context& caller) {
  const Context context = api::with_backends(caller);
  if (!visit) throw InputError("there is no function to call for the missing combinations");
  if (options.model == nullptr && suite.parameters.empty()) {
    throw InputError("the suite does not name its parameters, so what is missing has no names");
  }
  // The notes on the suite are measure_coverage's to make.
  Context quiet = context;
  quiet.on_note = nullptr;
  const measure::ScoredSuite scored(suite, options.model, quiet);
  const std::vector<RowIndex> rows = rows_to_measure(scored.size(), options);

  std::vector<Setting> settings;
  const auto name = [&](std::span<const Column> columns, std::span<const Value> values) {
    settings.clear();
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (options.model != nullptr) {
        const ModelParameter& parameter = options.model->parameters[columns[at]];
        settings.push_back({parameter.name, parameter.values[values[at]].name});
      } else {
        const Parameter& parameter = suite.parameters[columns[at]];
        settings.push_back({parameter.name, parameter.values[values[at]]});
      }
    }
    visit(settings);
    return true;
  };
  const int strength = measure::choose_strength(scored, options.strength, context);
  const std::vector<engine::Layer> layers = scored.required_layers(strength);
  const measure::Sampling sampling = measure::offer_sampling(options.sample, options.seed);
  if (measure::is_estimated(scored, layers, sampling)) {
    throw InputError(fmt::format(
        "what is missing cannot be listed from a sample: lower the strength, or leave out {}",
        base::option("sample")));
  }
  for (const engine::Layer& layer : layers) {
    measure::for_each_gap(scored, layer, rows, name, context);
  }
}

}  // namespace tway
