#include "api/figures.hpp"

#include <numeric>
#include <utility>

#include "base/counting.hpp"
#include "measure/curves.hpp"
#include "measure/exact_job.hpp"
#include "measure/set_drawer.hpp"
#include "prioritize/weights.hpp"
#include "report/cut.hpp"
#include "report/order_report.hpp"

namespace tway::ordering {
namespace {

/// Rows times column sets. A pass over the whole suite must not dwarf a short order, but someone
/// who reads a summary will wait for some tenths of a second.
constexpr std::uint64_t kMostProbesForACut = std::uint64_t{1} << 24;
constexpr std::uint64_t kMostProbesForASummary = std::uint64_t{1} << 29;

/// Another order as a user would run it: without the done rows, within the limit and the budget.
std::vector<RowIndex> as_run(std::vector<RowIndex> order, const Request& request,
                             std::size_t limit) {
  std::vector<bool> done(order.size());
  for (const RowIndex row : request.conditions.done) done[row] = true;
  CostMeter meter = request.meter();
  std::size_t kept = 0;
  for (std::size_t at = 0; at < order.size() && kept < limit; ++at) {
    if (done[order[at]] || !meter.fits(order[at], request.conditions.budget)) continue;
    meter.pay(order[at]);
    order[kept++] = order[at];
  }
  order.resize(kept);
  return order;
}

/// Appends the paper's Equation 7, or one of its bounds, for the measured rows that have none yet.
void append_wasd(std::span<const engine::Layer> layers, const measure::Measurement& measured,
                 std::size_t rows, const PrioritizeOptions& options, double Interval::* part,
                 std::vector<double>& wasd) {
  const auto weights = whole_weights(options.weights, layers.size(), options.seed.value_or(0));
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::size_t from = wasd.size();
  wasd.resize(rows);
  for (std::size_t at = 0; at < layers.size(); ++at) {
    const double sets = measure::sets_in(layers[at]);
    for (std::size_t row = from; row < rows && sets > 0; ++row) {
      wasd[row] += double(weights[at]) * (measured.uvcd(at, row).*part / sets);
    }
  }
  for (std::size_t row = from; row < rows; ++row) wasd[row] /= all;
}

/// All but the WASD. `highest` goes up to the last strength that was scored.
SampledAnnotations intervals_of(const measure::Measurement& measured,
                                const measure::Measurement& highest, std::size_t rows) {
  SampledAnnotations sampled;
  const std::size_t layers = highest.samples.size();
  for (std::size_t at = 0; at < layers; ++at) {
    if (highest.samples[at]) sampled.strengths.push_back(static_cast<int>(at) + 1);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t at = 0; at < layers; ++at) sampled.uvcds.push_back(highest.uvcd(at, row));
    if (measured.required_sample) sampled.coverage.push_back(measured.required_percent(row + 1));
  }
  return sampled;
}

Annotations annotate(const Inputs& inputs, const AllShards& ordering,
                     const report::Comparison& comparison) {
  const auto& [suite, options, context, scored, request, share] = inputs;
  Annotations annotations;
  const std::vector<RowIndex>& order = ordering.order;
  annotations.wasd.reserve(order.size());
  std::vector<double> low, high;
  const measure::Measurement& measured = comparison.measured;
  measure::Measurement raised;
  const measure::Measurement* highest = &measured;
  // Each row's WASD is at the strength in force when it was chosen; UVCDs go up to the last.
  for (std::size_t raise = 0; raise <= ordering.raises.size(); ++raise) {
    const int strength = comparison.strength + static_cast<int>(raise);
    const std::size_t end = raise < ordering.raises.size() ? ordering.raises[raise] : order.size();
    if (raise > 0) {
      const std::vector<RowIndex> prefix(order.begin(), order.begin() + std::ptrdiff_t(end));
      raised = measure::measure_growth(scored, strength, {&prefix, 1}, context, comparison.done,
                                       request.conditions.sampling);
      highest = &raised;
    }
    const std::vector<engine::Layer> layers = scored.layers(strength);
    append_wasd(layers, *highest, end, options, &Interval::value, annotations.wasd);
    if (!options.sample) continue;
    append_wasd(layers, *highest, end, options, &Interval::low, low);
    append_wasd(layers, *highest, end, options, &Interval::high, high);
  }

  annotations.strengths = static_cast<int>(highest->samples.size());
  annotations.uvcds.reserve(order.size() * annotations.strengths);
  annotations.coverage.reserve(order.size());
  for (std::size_t row = 0; row < order.size(); ++row) {
    for (int at = 0; at < annotations.strengths; ++at)
      annotations.uvcds.push_back(highest->whole_uvcd(at, row));
    annotations.coverage.push_back(measured.required_percent(row + 1).value);
  }
  if (!measured.is_sampled() && !highest->is_sampled()) return annotations;
  SampledAnnotations& sampled =
      annotations.sampled.emplace(intervals_of(measured, *highest, order.size()));
  for (std::size_t row = 0; row < order.size(); ++row)
    sampled.wasd.push_back({annotations.wasd[row], low[row], high[row]});
  return annotations;
}

/// Keeps the figures of the rows in `shard`, which follow each other as they do in `whole`.
void keep_shard(Annotations& figures, std::span<const RowIndex> whole,
                std::span<const RowIndex> shard) {
  const auto keep = [&](auto& items, std::size_t per_row) {
    if (items.empty()) return;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < whole.size() && kept < shard.size(); ++at) {
      if (whole[at] != shard[kept]) continue;
      for (std::size_t part = 0; part < per_row; ++part) {
        items[kept * per_row + part] = items[at * per_row + part];
      }
      ++kept;
    }
    items.resize(kept * per_row);
  };
  keep(figures.uvcds, figures.strengths);
  keep(figures.wasd, 1);
  keep(figures.coverage, 1);
  if (!figures.sampled) return;
  keep(figures.sampled->uvcds, figures.strengths);
  keep(figures.sampled->wasd, 1);
  keep(figures.sampled->coverage, 1);
}

bool can_afford_a_whole_pass(const Inputs& inputs, int strength) {
  if (strength == 0 || measure::is_estimated(inputs.scored, inputs.scored.required_layers(strength),
                                             inputs.request.conditions.sampling)) {
    return false;
  }
  if (inputs.options.report) return true;
  std::uint64_t sets = 0;
  for (const engine::Layer& layer : inputs.scored.required_layers(strength)) {
    sets = base::saturating_add(sets, engine::count_sets(layer));
  }
  return base::saturating_multiply(sets, inputs.scored.size()) <=
         (inputs.options.summary ? kMostProbesForASummary : kMostProbesForACut);
}

Cut cut_of(const Inputs& inputs, int strength, std::span<const RowIndex> order,
           std::span<const RowIndex> done) {
  std::optional<SuiteShare> own;
  if (!inputs.share && can_afford_a_whole_pass(inputs, strength)) {
    own.emplace(inputs.scored, strength, inputs.options.done, inputs.context);
  }
  const std::optional<SuiteShare>& share = inputs.share ? inputs.share : own;
  return report::measure_cut(inputs.suite, inputs.scored, order, done, share ? &*share : nullptr,
                             inputs.context);
}

/// Per strength. Empty if the suite is too large to be measured whole.
std::vector<std::uint64_t> count_in_suite(const Inputs& inputs,
                                          const report::Comparison& comparison) {
  const measure::ScoredSuite& scored = inputs.scored;
  std::vector<std::uint64_t> counts;
  if (!comparison.whole && !(comparison.cut && comparison.cut->share)) return counts;
  const measure::Measurement& measured = comparison.measured;
  for (const engine::Layer& layer : scored.layers(comparison.strength)) {
    const std::uint64_t held = measured.curves[0][counts.size()].back();
    counts.push_back(comparison.whole || held == measured.totals[counts.size()]
                         ? held
                         : measure::count_covered(scored, layer,
                                                  measure::original_order(scored.rows().size()),
                                                  inputs.context));
  }
  return counts;
}

}  // namespace

void add_figures(const Inputs& inputs, Ordering& ordering) {
  const auto& [suite, options, context, scored, request, share] = inputs;
  const std::vector<RowIndex> done = all_done(scored, options.done);
  const AllShards all = ordering.all_shards.value_or(AllShards{ordering.order, ordering.raises});
  const bool compared = options.summary || options.report;
  report::Comparison comparison{.whole = all.order.size() + options.done.size() == scored.size(),
                                .strength = ordering.strength,
                                .done = done,
                                .table = options.table,
                                .labels = options.report_columns,
                                .shards = options.shard.count};
  if (!comparison.whole && (options.cut || compared)) {
    comparison.cut = cut_of(inputs, ordering.strength, all.order, done);
    if (options.cut) ordering.cut = comparison.cut;
  }
  if (!compared && !options.annotations) return;
  // Measuring in parts may take far longer than the order did, which is too much for a summary.
  if (!options.report && !options.annotations && !options.sample) {
    measure::require_fit(scored.space(scored.layers(ordering.strength)), scored,
                         request.conditions.sampling, context);
  }

  if (!request.conditions.costs.empty()) {
    comparison.pricing = {request.meter(), request.suite_cost(), &options.cost_unit,
                          !options.switch_costs.empty()};
  }
  const std::size_t limit = options.until ? all.order.size() : options.limit;
  comparison.add("New order", all.order);
  if (compared) {
    comparison.add(report::kGivenOrder,
                   as_run(measure::original_order(scored.size()), request, limit));
  }
  if (options.report) {
    comparison.add(
        report::kRandomOrder,
        as_run(measure::shuffled_order(scored.size(), options.seed.value_or(0)), request, limit));
  }
  comparison.measured = measure::measure_orders(scored, ordering.strength, comparison.orders,
                                                context, done, request.conditions.sampling);
  if (compared && !comparison.measured.is_sampled()) {
    comparison.in_suite = count_in_suite(inputs, comparison);
  }

  // The ordering changes only once nothing more can be interrupted.
  std::string page, summary;
  if (options.report) page = report::order_report("New order", suite, scored, comparison, context);
  if (options.summary) summary = report::comparison_text(comparison);
  // The other orders make room for the annotations.
  comparison.orders.clear();
  comparison.measured.curves.resize(1);
  if (options.annotations) {
    ordering.annotations = annotate(inputs, all, comparison);
    if (ordering.all_shards) keep_shard(ordering.annotations, all.order, ordering.order);
  }
  if (options.report) ordering.report = std::move(page);
  if (options.summary) ordering.summary = std::move(summary);
}

}  // namespace tway::ordering
