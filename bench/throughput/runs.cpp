#include <fmt/format.h>

#include <algorithm>

#include "base/machine.hpp"
#include "benchmarks.hpp"
#include "throughput/baselines.hpp"
#include "tway/coverage.hpp"
#include "tway/inventory.hpp"
#include "tway/prioritize.hpp"

namespace tway::benchmarks {
namespace {

template <class Body>
void add_on(const std::string& kind, const Array& array, const std::string& axes,
            const Body& body) {
  add(fmt::format("{}/array={}{}", kind, array.name, axes), [=](benchmark::State& state) {
    const Suite suite = array.load();
    body(state, suite);
    state.counters["rows"] = static_cast<double>(suite.rows.size());
    return throughput::combinations_held(suite.rows, array.strength);
  });
}

void add_order(const std::string& kind, const Array& array, const std::string& axes,
               const Context& context = {}) {
  add_on(kind, array, axes, [=](benchmark::State& state, const Suite& suite) {
    for ([[maybe_unused]] auto iteration : state) {
      benchmark::DoNotOptimize(prioritize(suite, {.strength = array.strength}, context));
    }
  });
}

/// A baseline counts only if it gives tway's order.
void add_baseline(const Array& array, const throughput::Baseline& baseline) {
  add_on(baseline.name, array, "", [=](benchmark::State& state, const Suite& suite) {
    std::vector<RowIndex> order;
    for ([[maybe_unused]] auto iteration : state) {
      order = baseline.order(suite.rows, array.strength, {});
    }
    if (order != prioritize(suite, {.strength = array.strength}).order) {
      state.SkipWithError("the order differs from tway's");
    }
  });
}

void add_whole_runs(const Array& array) {
  add_order("order", array, "");
  add_on("coverage", array, "", [=](benchmark::State& state, const Suite& suite) {
    for ([[maybe_unused]] auto iteration : state) {
      benchmark::DoNotOptimize(measure_coverage(suite, {.strength = array.strength}));
    }
  });
}

void add_sweeps() {
  for (const std::size_t rows : {2'000, 6'000, 20'000, 60'000, 200'000, 600'000, 2'000'000}) {
    add_order("sweep", seeded_array(4, 8, 10, rows), fmt::format("/rows={}", rows));
  }
  for (int strength = 2; strength <= 6; ++strength) {
    add_order("sweep", seeded_array(strength, 24, 3), fmt::format("/strength={}", strength));
  }
  for (const int parameters : {10, 30, 100, 300}) {
    add_order("sweep", seeded_array(3, parameters, 3), fmt::format("/parameters={}", parameters));
  }
  for (const int values : {2, 4, 8, 16, 32}) {
    add_order("sweep", seeded_array(3, 16, values), fmt::format("/values={}", values));
  }
  const int cores = thread_count({});
  for (int threads = 1; threads < 2 * cores; threads *= 2) {
    const Context context{.backend = "cpu", .threads = std::min(threads, cores)};
    add_order("sweep", seeded_array(5, 30, 4), fmt::format("/threads={}", context.threads),
              context);
  }
  for (const std::string& backend : take_inventory().backends) {
    add_order("sweep", seeded_array(5, 30, 3), "/backend=" + backend, {.backend = backend});
  }
}

}  // namespace

void add_runs(std::span<const Array> arrays) {
  for (const Array& array : arrays) add_whole_runs(array);
  for (const auto& baseline : throughput::ordering_baselines()) add_baseline(arrays[0], baseline);
  add_sweeps();
}

}  // namespace tway::benchmarks
