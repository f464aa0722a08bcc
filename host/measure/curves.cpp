#include "measure/curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/counting.hpp"
#include "engine/engine.hpp"
#include "measure/exact_job.hpp"
#include "measure/set_drawer.hpp"
#include "tway/errors.hpp"

namespace tway::measure {
namespace {

using Orders = std::vector<std::vector<RowIndex>>;

Interval exactly(double figure) { return {figure, figure, figure}; }

Orders after(std::span<const RowIndex> done, std::span<const std::vector<RowIndex>> orders) {
  Orders whole(orders.size(), {done.begin(), done.end()});
  for (std::size_t at = 0; at < orders.size(); ++at) {
    whole[at].insert(whole[at].end(), orders[at].begin(), orders[at].end());
  }
  return whole;
}

std::vector<engine::Layer> exact_layers(const ScoredSuite& scored, int strength,
                                        const Sampling& sampling) {
  std::vector<engine::Layer> layers = scored.layers(strength);
  std::erase_if(layers, [&](const auto& layer) { return is_estimated(scored, layer, sampling); });
  return layers;
}

engine::Space measurable_space(const ScoredSuite& scored, std::span<const engine::Layer> layers,
                               const Context& context) {
  engine::Space space = scored.space(layers);
  engine::require_room_to_measure(space, scored.rows().size(), scored.names(), context);
  return space;
}

void add_required(const ScoredSuite& scored, int strength, const std::vector<RowIndex>& order,
                  std::span<const RowIndex> done, const Sampling& sampling, Measurement& measured,
                  const Context& context) {
  const std::vector<engine::Layer> layers = scored.layers(strength);
  const std::vector<engine::Layer> required = scored.required_layers(strength);
  if (is_estimated(scored, required, sampling)) {
    // Draws from all the layers together give one interval, which their own could not.
    const Orders whole = after(done, {&order, 1});
    const SampleCounts& sample = measured.required_sample.emplace(
        required.size() == 1 && measured.samples[strength - 1]
            ? measured.samples[strength - 1].value_or(SampleCounts{})
            : Estimator(scored, whole, done.size(), sampling, context).count(required));
    measured.required = sample.curves[0];
    measured.required_total = sample.whole;
    return;
  }
  measured.required.resize(order.size() + 1);
  for (const engine::Layer& layer : required) {
    // A scored layer is larger than the required one only below a group of higher strength.
    const std::size_t at = layer.strength - 1;
    const bool same = engine::count_sets(layer) == engine::count_sets(layers[at]);
    const Curve curve =
        same ? measured.curves[0][at]
             : exact_curves(measurable_space(scored, {&layer, 1}, context), scored.rows(),
                            after(done, {&order, 1}), done.size(), context)[0][0];
    std::ranges::transform(measured.required, curve, measured.required.begin(), std::plus{});
    measured.required_total += same ? measured.totals[at] : scored.total(layer, context);
  }
}

}  // namespace

bool Measurement::is_sampled() const {
  return required_sample ||
         std::ranges::any_of(samples, [](const auto& sample) { return sample.has_value(); });
}

Interval Measurement::uvcd(std::size_t layer, std::size_t position) const {
  const auto& sample = samples[layer];
  return sample ? sample->uvcd(position)
                : exactly(static_cast<double>(curves[0][layer][position + 1] -
                                              curves[0][layer][position]));
}

std::uint64_t Measurement::whole_uvcd(std::size_t layer, std::size_t position) const {
  if (!samples[layer]) return curves[0][layer][position + 1] - curves[0][layer][position];
  const double estimate = std::round(uvcd(layer, position).value);
  return estimate < 0x1p64 ? static_cast<std::uint64_t>(estimate) : base::kTooMany;
}

Interval Measurement::required_percent(std::size_t rows) const {
  return required_sample ? required_sample->percent_after(rows)
                         : exactly(Share{required[rows], required_total}.percent());
}

Measurement measure_growth(const ScoredSuite& scored, int strength,
                           std::span<const std::vector<RowIndex>> orders, const Context& context,
                           std::span<const RowIndex> done, const Sampling& sampling) {
  const std::vector<engine::Layer> exact = exact_layers(scored, strength, sampling);
  Measurement measured{.curves = std::vector<Curves>(orders.size())};
  if (!exact.empty()) {
    measured.curves = exact_curves(measurable_space(scored, exact, context), scored.rows(),
                                   after(done, orders), done.size(), context);
  }
  Orders whole;
  std::optional<Estimator> estimator;
  for (const engine::Layer& layer : scored.layers(strength)) {
    std::optional<SampleCounts>& sample = measured.samples.emplace_back();
    if (!is_estimated(scored, layer, sampling)) continue;
    if (!estimator) {
      whole = after(done, orders);
      estimator.emplace(scored, whole, done.size(), sampling, context);
    }
    sample = estimator->count({&layer, 1});
    for (std::size_t order = 0; order < orders.size(); ++order) {
      Curves& curves = measured.curves[order];
      curves.insert(curves.begin() + (layer.strength - 1), sample->curves[order]);
    }
  }
  return measured;
}

std::vector<Curves> measure_curves(const ScoredSuite& scored, int strength,
                                   std::span<const std::vector<RowIndex>> orders,
                                   const Context& context, std::span<const RowIndex> done,
                                   const Sampling& sampling) {
  return measure_growth(scored, strength, orders, context, done, sampling).curves;
}

Measurement measure_orders(const ScoredSuite& scored, int strength,
                           std::span<const std::vector<RowIndex>> orders, const Context& context,
                           std::span<const RowIndex> done, const Sampling& sampling) {
  if (sampling.offered) {
    require_measurable(scored, strength, sampling, context);
    double rows = 0;
    for (const auto& order : orders) rows += static_cast<double>(done.size() + order.size());
    note_long_measurement(scored, exact_layers(scored, strength, sampling), rows, sampling,
                          context);
  }
  Measurement measured = measure_growth(scored, strength, orders, context, done, sampling);
  for (const engine::Layer& layer : scored.layers(strength)) {
    const auto& sample = measured.samples[layer.strength - 1];
    measured.totals.push_back(sample ? sample->whole : scored.total(layer, context));
  }
  add_required(scored, strength, orders[0], done, sampling, measured, context);
  return measured;
}

void require_measurable(const ScoredSuite& scored, int strength, const Sampling& sampling,
                        const Context& context) {
  const std::vector<engine::Layer> exact = exact_layers(scored, strength, sampling);
  for (const engine::Layer& layer : exact) {
    // The engine sees only the values that the rows use, and a model may have many more.
    if (engine::count_combinations(layer, scored.value_counts()) < base::kTooMany) continue;
    throw ResourceError(fmt::format(
        "strength {} has {} combinations, too many to count exactly{}", layer.strength,
        format_estimate(combinations_in(layer, scored.value_counts())), sampling_advice(sampling)));
  }
  if (!exact.empty()) std::ignore = measurable_space(scored, exact, context);
}

std::uint64_t count_covered(const ScoredSuite& scored, const engine::Layer& layer,
                            std::span<const RowIndex> rows, const Context& context) {
  if (rows.empty() || layer.families.empty()) return 0;
  const engine::Uvcds uvcds = engine::measure_order(measurable_space(scored, {&layer, 1}, context),
                                                    scored.rows(), rows, context);
  return std::accumulate(uvcds.begin(), uvcds.end(), std::uint64_t{0});
}

}  // namespace tway::measure
