#include "engine/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <numeric>

#include "base/contract.hpp"
#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "engine/measuring.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::engine {
namespace {

bool fits(const Backend& backend, const Space& space, std::size_t rows, std::uint64_t available) {
  const std::uint64_t needed = backend.memory_needed(space, rows);
  return needed != base::kTooMany && needed <= available;
}

/// Names the columns with the most values if they stand out, and else the shape.
std::string name_cause(const Space& space, std::span<const std::string> names) {
  const auto& counts = space.value_counts;
  std::vector<Column> columns(names.empty() ? counts.size()
                                            : std::min(names.size(), counts.size()));
  std::iota(columns.begin(), columns.end(), Column{0});
  std::ranges::stable_sort(columns, std::greater{}, [&](Column column) { return counts[column]; });
  const std::uint32_t fewest = counts[columns.back()];
  if (counts[columns.front()] == fewest) {
    return fmt::format("its {} columns have {} values each", columns.size(), fewest);
  }
  std::string cause = fmt::format("of its {} columns, the most values are in", columns.size());
  for (std::size_t at = 0; at < 3 && counts[columns[at]] > fewest; ++at) {
    const Column column = columns[at];
    cause += fmt::format("{} {} ({})", at == 0 ? "" : ",",
                         names.empty() ? fmt::format("column {}", column + 1) : names[column],
                         counts[column]);
  }
  return cause;
}

std::string advise_strength(const Backend& backend, Space space, std::size_t rows,
                            std::uint64_t available) {
  const bool single = space.layers.size() == 1;
  for (int strength = space.layers.back().strength - 1; strength > 0; --strength) {
    std::erase_if(space.layers, [&](const Layer& layer) { return layer.strength > strength; });
    if (single || space.layers.empty()) {
      space.layers = {full_layer(space.value_counts.size(), strength)};
    }
    if (fits(backend, space, rows, available)) {
      return fmt::format("the highest strength that fits is {}", strength);
    }
  }
  return "no strength fits";
}

void require_within_limits(const Space& space, std::size_t rows) {
  if (rows > kMaxRows) {
    throw ResourceError(fmt::format("{} rows are more than the limit of {}", rows, kMaxRows));
  }
  const int strength = space.layers.empty() ? 0 : space.layers.back().strength;
  if (strength > kMaxStrength) {
    throw ResourceError(
        fmt::format("strength {} is above the limit of {}", strength, kMaxStrength));
  }
}

void require_fit(const Backend& backend, const Space& space, std::size_t rows,
                 std::span<const std::string> names) {
  require_within_limits(space, rows);
  if (space.layers.empty()) return;
  const int strength = space.layers.back().strength;
  const std::uint64_t available = backend.memory_available();
  if (fits(backend, space, rows, available)) return;
  throw ResourceError(fmt::format("strength {} needs {} of {}memory and {} is available: {}; {}",
                                  strength, text::format_bytes(backend.memory_needed(space, rows)),
                                  backend.name() == "cuda" ? "GPU " : "",
                                  text::format_bytes(available), name_cause(space, names),
                                  advise_strength(backend, space, rows, available)));
}

std::unique_ptr<Backend> choose_backend(const Space& space, std::size_t rows, double visits,
                                        std::span<const std::string> names,
                                        const Context& context) {
  TWAY_ASSERT(context.backends != nullptr);
  auto backend = context.backends->open({space, rows, visits}, context);
  require_fit(*backend, space, rows, names);
  return backend;
}

std::vector<PhaseResult> run_measuring(const Workload& workload, const Rows& rows,
                                       std::span<const Phase> phases, const Context& context) {
  const Space& space = workload.space;
  require_room_to_measure(space, rows.size(), {}, context);
  if (const auto backend = context.backends->open(workload, context);
      is_worth_bitmaps(space, rows.size()) &&
      can_measure(*backend, space, rows.size(), backend->memory_available())) {
    return backend->run(space, rows, phases);
  }
  return measure_in_parts(workload, rows, phases, context);
}

}  // namespace

void require_fit(const Space& space, std::size_t rows, std::span<const std::string> names,
                 const Context& context) {
  // Sizing alone starts a GPU only for a job that the host cannot hold.
  const auto backend = context.backends->open({space, rows}, context);
  if (fits(*backend, space, rows, backend->memory_available())) {
    require_fit(*backend, space, rows, names);
  } else {
    choose_backend(space, rows, static_cast<double>(rows), names, context);
  }
}

void require_room_to_measure(const Space& space, std::size_t rows,
                             std::span<const std::string> names, const Context& context) {
  require_within_limits(space, rows);
  for (const Layer& layer : space.layers) {
    if (count_combinations(layer, space.value_counts) < base::kTooMany) continue;
    throw ResourceError(fmt::format("strength {} has too many combinations to count in 64 bits: {}",
                                    layer.strength, name_cause(space, names)));
  }
  base::require_memory(least_memory_to_measure(space, rows),
                       "measuring " + text::count_of(rows, "row"),
                       "measure fewer, or raise " + base::option("max_memory"), context);
}

std::unique_ptr<Backend> open_backend(const Workload& workload, const Context& context) {
  return choose_backend(workload.space, workload.rows, workload.visits, {}, context);
}

std::vector<PhaseResult> run_phases(const Space& space, const Rows& rows,
                                    std::span<const Phase> phases, const Context& context) {
  std::size_t visits = 0;
  for (const Phase& phase : phases) {
    visits += phase.chosen.size() + std::min(phase.limit, phase.candidates.size());
  }
  try {
    const Workload workload{space, rows.size(), static_cast<double>(visits)};
    if (std::ranges::all_of(phases, &Phase::only_measures)) {
      return run_measuring(workload, rows, phases, context);
    }
    return open_backend(workload, context)->run(space, rows, phases);
  } catch (const std::bad_alloc&) {
    throw ResourceError("the system refused the memory that this job needs");
  }
}

Uvcds measure_order(const Space& space, const Rows& rows, std::span<const RowIndex> order,
                    const Context& context) {
  const Phase phase{.chosen = {order.begin(), order.end()}};
  PhaseResult result = std::move(run_phases(space, rows, {&phase, 1}, context).front());
  require_whole(result);
  return std::move(result.uvcds);
}

std::unique_ptr<Tracker> open_tracker(const Space& space, std::size_t batch,
                                      const Context& context) {
  // A tracker is called about once for each combination of an average column set.
  double calls = 1;
  for (const Layer& layer : space.layers) {
    calls = std::max(calls, static_cast<double>(count_combinations(layer, space.value_counts)) /
                                std::max(1.0, static_cast<double>(count_sets(layer))));
  }
  return choose_backend(space, batch, calls * static_cast<double>(batch), {}, context)
      ->track(space);
}

}  // namespace tway::engine
