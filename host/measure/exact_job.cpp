#include "measure/exact_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "measure/set_drawer.hpp"
#include "model/solver.hpp"
#include "tway/errors.hpp"

namespace tway::measure {
namespace {

/// Rows of a known order are marked in batches, the faster the fewer combinations a set has.
constexpr double kSecondsPerBatchedMark = 0.03e-9;
constexpr double kSecondsPerMark = 0.3e-9;
constexpr double kSecondsPerBit = 0.04e-9;
/// To take a new combination off the scores of 512 candidates.
constexpr double kSecondsPerUpdate = 1.2e-9;
/// To look up one set that a candidate shares with the pick. Finding them is worth ten.
constexpr double kSecondsPerLookup = 0.3e-9;
constexpr std::size_t kMostLookupColumns = 58;
constexpr double kSecondsPerHash = 15e-9;
constexpr double kSecondsPerRuledCombination = 5e-9;
constexpr double kLongSeconds = 30;

double seconds_to_measure(double rows, double sets, double combinations) {
  const double spread = std::sqrt(std::sqrt(combinations / std::max(sets, 1.0)));
  return rows * sets * spread * kSecondsPerBatchedMark + combinations * kSecondsPerBit;
}

std::string describe_duration(double seconds) {
  constexpr double kDay = 86'400;
  constexpr std::array<std::pair<double, std::string_view>, 5> kUnits{
      {{365 * kDay, "year"}, {kDay, "day"}, {3600, "hour"}, {60, "minute"}, {1, "second"}}};
  if (seconds > 100 * kUnits[0].first) return "centuries";
  const auto& [size, name] =
      *std::ranges::find_if(kUnits, [&](const auto& unit) { return seconds >= 2 * unit.first; });
  return "about " + text::count_of(std::llround(seconds / size), name);
}

/// The solver counts parameters that rules tie together one combination at a time, on one thread.
double seconds_to_count_valid(const ScoredSuite& scored, std::span<const engine::Layer> layers) {
  if (!scored.has_rules()) return 0;
  const model::Solver solver(*scored.model());
  std::span<const Column> widest;
  for (const Column column : scored.columns()) {
    if (solver.linked_columns(column).size() > widest.size())
      widest = solver.linked_columns(column);
  }
  std::vector<std::uint32_t> counts(scored.value_counts().size());
  for (const Column column : widest) counts[column] = scored.value_counts()[column];
  return SetDrawer(layers, counts).weight() * kSecondsPerRuledCombination;
}

void note_if_long(std::string_view job, double shared, double serial, const Sampling& sampling,
                  const Context& context) {
  if (shared + serial < kLongSeconds) return;
  const int threads = thread_count(context);
  const double seconds = shared / threads + serial;
  if (seconds < kLongSeconds) return;
  context.note(fmt::format("{} exactly may take {} on {}{}", job, describe_duration(seconds),
                           text::count_of(threads, "CPU thread"), sampling_advice(sampling)));
}

}  // namespace

std::vector<Curves> exact_curves(const engine::Space& space, const Rows& rows,
                                 std::vector<std::vector<RowIndex>> orders, std::size_t done,
                                 const Context& context) {
  std::vector<engine::Phase> phases(orders.size());
  for (std::size_t at = 0; at < orders.size(); ++at) phases[at].chosen = std::move(orders[at]);
  const std::size_t layers = space.layers.size();
  std::uint64_t counts = 0;
  for (const engine::Phase& phase : phases) counts += phase.chosen.size() * layers;
  base::require_memory(counts * sizeof(std::uint64_t), "keeping a count for each row and strength",
                       "measure fewer rows, or raise " + base::option("max_memory"), context);
  std::vector<Curves> all;
  for (engine::PhaseResult& result : engine::run_phases(space, rows, phases, context)) {
    engine::require_whole(result);
    const engine::Uvcds uvcds = std::move(result.uvcds);
    const std::size_t size = uvcds.size() / layers;
    Curves& curves = all.emplace_back(layers);
    for (std::size_t layer = 0; layer < layers; ++layer) {
      Curve& curve = curves[layer];
      curve.resize(size + 1);
      for (std::size_t row = 0; row < size; ++row) {
        curve[row + 1] = curve[row] + uvcds[row * layers + layer];
      }
      curve.erase(curve.begin(), curve.begin() + static_cast<std::ptrdiff_t>(done));
    }
  }
  return all;
}

double seconds_to_order(double picks, double candidates, double sets, double combinations) {
  return picks * sets * kSecondsPerMark + combinations * kSecondsPerBit +
         std::min(combinations, picks * sets) * std::ceil(candidates / 512) * kSecondsPerUpdate;
}

void note_long_measurement(const ScoredSuite& scored, std::span<const engine::Layer> layers,
                           double rows, const Sampling& sampling, const Context& context) {
  if (!sampling.offered || !context.on_note) return;
  double seconds = 0;
  const engine::Space space = scored.space(layers);
  for (const engine::Layer& layer : space.layers) {
    const double sets = sets_in(layer);
    // The engine hashes the rows where bitmaps would be nearly empty.
    seconds += std::min(rows * sets * kSecondsPerHash,
                        seconds_to_measure(rows, sets, combinations_in(layer, space.value_counts)));
  }
  note_if_long("measuring", seconds, seconds_to_count_valid(scored, layers), sampling, context);
}

void note_long_ordering(const ScoredSuite& scored, std::span<const engine::Layer> layers,
                        std::size_t picks, const Sampling& sampling, const Context& context) {
  if (!sampling.offered || !context.on_note) return;
  double seconds = 0;
  const engine::Space space = scored.space(layers);
  for (const engine::Layer& layer : space.layers) {
    const double sets = sets_in(layer), combinations = combinations_in(layer, space.value_counts);
    const double steps = static_cast<double>(picks), rows = static_cast<double>(scored.size());
    const double by_adders = seconds_to_order(steps, rows, sets, combinations);
    const double by_lookups = seconds_to_order(steps, 0, sets, combinations) +
                              steps * (rows - steps / 2) *
                                  (10 + sets * sets / std::max(combinations, 1.0)) *
                                  kSecondsPerLookup;
    const bool may_look_up = layer.strength > 1 && space.value_counts.size() <= kMostLookupColumns;
    seconds += may_look_up ? std::min(by_adders, by_lookups) : by_adders;
  }
  note_if_long("ordering", seconds, 0, sampling, context);
}

void require_fit(const engine::Space& space, const ScoredSuite& scored, const Sampling& sampling,
                 const Context& context) {
  try {
    engine::require_fit(space, scored.rows().size(), scored.names(), context);
  } catch (const ResourceError& error) {
    throw ResourceError(base::unspelled(error) + sampling_advice(sampling));
  }
}

std::string sampling_advice(const Sampling& sampling) {
  if (!sampling.offered) return "";
  if (!sampling.sample || sampling.sample->sets) {
    return "; " + base::option("sample", "auto") + " works on a sample instead, in seconds";
  }
  return "; a number for " + base::option("sample") + " can make the sample smaller";
}

}  // namespace tway::measure
