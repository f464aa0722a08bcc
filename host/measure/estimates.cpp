#include "measure/estimates.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/random.hpp"
#include "base/team.hpp"
#include "measure/exact_job.hpp"
#include "measure/set_drawer.hpp"
#include "model/solver.hpp"
#include "tway/errors.hpp"

namespace tway::measure {
namespace {

/// Far from the streams of the ordering, so that an order is not judged on the sets that made it.
constexpr std::uint64_t kFigureStream = 0x100;
/// Each batch has a seed of its own, so the threads may share them in any way.
constexpr std::uint64_t kDrawsPerBatch = 2048;

/// One thread's valid draws of a batch.
struct Batch {
  std::optional<model::Solver> solver;
  /// Draw after draw, the first holder in each order.
  std::vector<std::size_t> firsts;
  /// The parameters of the draws that the first order covers, and of the others.
  std::vector<Column> covered, missed;
  std::vector<Column> set, counted_set;
  std::vector<Value> values, counted_values;
};

}  // namespace

Interval SampleCounts::percent_after(std::size_t rows) const {
  // As in exact figures, nothing to cover is all covered.
  if (total.high == 0) return {100, 100, 100};
  Interval percent = proportion(hits[rows], valid, 100);
  if (from_whole_sets) {
    const double covered = scaled(curves[0][rows]);
    percent.value = std::clamp(100 * covered / total.value, percent.low, percent.high);
  }
  return percent;
}

Interval SampleCounts::uvcd(std::size_t position) const {
  const Interval found =
      proportion(curves[0][position + 1] - curves[0][position], trials, population);
  return {std::min(found.value, sets), std::min(found.low, sets), std::min(found.high, sets)};
}

Estimator::Estimator(const ScoredSuite& scored, std::span<const std::vector<RowIndex>> orders,
                     std::size_t done, const Sampling& sampling, const Context& context)
    : scored_(scored), orders_(orders), done_(done), sampling_(sampling) {
  std::uint64_t bytes = 0;
  for (const auto& order : orders) bytes += Holders::memory_needed(scored.rows(), order.size());
  context_ = base::leave_room(bytes, "an index of the rows", "raise " + base::option("max_memory"),
                              context);
  for (const auto& order : orders) holders_.emplace_back(scored.rows(), order);
}

SampleCounts Estimator::count(std::span<const engine::Layer> layers) const {
  const int strength = layers.back().strength;
  const std::uint64_t seed = derive_seed(sampling_.seed, kFigureStream + strength);
  SampleCounts counts{.draws = draws_for(scored_, strength, sampling_)};
  for (const engine::Layer& layer : layers) counts.sets += sets_in(layer);
  count_draws(layers, derive_seed(seed, 0), counts);
  counts.from_whole_sets = 100 * counts.hits.back() < counts.valid;
  if (counts.from_whole_sets) count_whole_sets(layers, derive_seed(seed, 1), counts);
  return counts;
}

void Estimator::count_draws(std::span<const engine::Layer> layers, std::uint64_t seed,
                            SampleCounts& counts) const {
  const std::vector<std::uint32_t>& value_counts = scored_.value_counts();
  const SetDrawer drawer(layers, value_counts);
  const auto draw = [&](Random& random, Batch& batch) {
    drawer.draw(random, batch.set);
    batch.values.clear();
    for (const Column it : batch.set) batch.values.push_back(random.below(value_counts[it]));
    batch.counted_set = batch.set;
    batch.counted_values = batch.values;
    const bool possible = scored_.translate(batch.counted_set, batch.counted_values);
    const std::size_t start = batch.firsts.size();
    bool held = false;
    for (std::size_t at = 0; at < orders_.size(); ++at) {
      batch.firsts.push_back(possible ? holders_[at].first(batch.counted_set, batch.counted_values)
                                      : orders_[at].size());
      held = held || batch.firsts.back() < orders_[at].size();
    }
    if (!held && batch.solver && !batch.solver->can_cover(batch.set, batch.values)) {
      batch.firsts.resize(start);
      return;
    }
    auto& parameters = batch.firsts[start] < orders_[0].size() ? batch.covered : batch.missed;
    parameters.insert(parameters.end(), batch.set.begin(), batch.set.end());
  };

  std::vector<std::vector<std::uint64_t>> uvcds;
  for (const auto& order : orders_) uvcds.emplace_back(order.size());
  counts.by_parameter.resize(value_counts.size());
  const auto add = [&](Batch& batch) {
    counts.valid += batch.firsts.size() / orders_.size();
    for (std::size_t at = 0; at < batch.firsts.size(); ++at) {
      std::vector<std::uint64_t>& own = uvcds[at % orders_.size()];
      if (batch.firsts[at] < own.size()) ++own[batch.firsts[at]];
    }
    for (const Column column : batch.covered) ++counts.by_parameter[column].covered;
    for (const Column column : batch.covered) ++counts.by_parameter[column].total;
    for (const Column column : batch.missed) ++counts.by_parameter[column].total;
    batch.firsts.clear();
    batch.covered.clear();
    batch.missed.clear();
  };

  const int threads = thread_count(context_);
  std::vector<Batch> batches(threads);
  std::mutex adding;
  const std::uint64_t count = (counts.draws + kDrawsPerBatch - 1) / kDrawsPerBatch;
  base::for_each_in_parallel(
      drawer.weight() > 0 ? count : 0, threads, [&](std::size_t at, int thread) {
        if (context_.stop.stop_requested()) throw Interrupted();
        Batch& batch = batches[thread];
        if (scored_.model() != nullptr && !batch.solver)
          batch.solver.emplace(*scored_.model(), context_.stop);
        Random random(derive_seed(seed, at));
        const std::uint64_t draws = std::min(kDrawsPerBatch, counts.draws - at * kDrawsPerBatch);
        for (std::uint64_t made = 0; made < draws; ++made) draw(random, batch);
        if (thread == 0) context_.progress({"sampling", at, count});
        const std::scoped_lock lock(adding);
        add(batch);
      });

  for (const auto& own : uvcds) counts.curves.push_back(curve_from(own, done_));
  counts.hits = counts.curves[0];
  counts.whole = counts.valid;
  counts.trials = counts.draws;
  counts.population = drawer.weight();
  const bool all_valid = !scored_.has_rules() && !scored_.has_negative_values();
  counts.total = all_valid ? Interval{counts.population, counts.population, counts.population}
                           : proportion(counts.valid, counts.draws, counts.population);
}

/// Each row holds one combination of every set, so here all rows get their due however few of the
/// combinations they cover.
void Estimator::count_whole_sets(std::span<const engine::Layer> layers, std::uint64_t seed,
                                 SampleCounts& counts) const {
  constexpr std::uint64_t kRowsToHash = std::uint64_t{1} << 22;
  const SetDrawer drawer(layers, std::vector<std::uint32_t>(scored_.value_counts().size(), 1));
  counts.population = drawer.weight();
  counts.trials = std::min(
      counts.draws, std::clamp<std::uint64_t>(kRowsToHash / (scored_.rows().size() + 1), 32, 8192));
  Random random(seed);
  std::map<int, engine::Layer> by_strength;
  std::vector<Column> set;
  for (std::uint64_t made = 0; made < counts.trials; ++made) {
    drawer.draw(random, set);
    std::ranges::sort(set);
    const auto strength = static_cast<int>(set.size());
    by_strength[strength].strength = strength;
    by_strength[strength].families.push_back({{}, set, strength});
  }
  std::vector<engine::Layer> drawn;
  drawn.reserve(by_strength.size());
  for (auto& [strength, layer] : by_strength) drawn.push_back(std::move(layer));
  // The bitmaps are nearly empty and each is used once, so they may as well be made in parts.
  constexpr std::uint64_t kRoom = 256 << 20;
  constexpr std::uint64_t kRoomPerRow = 256;
  Context within = context_;
  within.max_memory = std::min(host_memory(context_), kRoom + kRoomPerRow * scored_.rows().size());
  const std::vector<Curves> parts = exact_curves(scored_.space(drawn), scored_.rows(),
                                                 {orders_.begin(), orders_.end()}, done_, within);
  for (std::size_t at = 0; at < orders_.size(); ++at) {
    Curve& sum = counts.curves[at];
    std::ranges::fill(sum, 0);
    for (const Curve& part : parts[at]) std::ranges::transform(sum, part, sum.begin(), std::plus{});
  }
  const double whole = counts.total.value / counts.population * static_cast<double>(counts.trials);
  counts.whole = static_cast<std::uint64_t>(std::min(whole, 0x1p63));
  for (const Curve& curve : counts.curves) counts.whole = std::max(counts.whole, curve.back());
}

}  // namespace tway::measure
