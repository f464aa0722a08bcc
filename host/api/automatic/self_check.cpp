#include "api/automatic/self_check.hpp"

#include <vector>

#include "base/random.hpp"
#include "engine/greedy.hpp"
#include "tway/errors.hpp"

namespace tway::api {
namespace {

/// Rows drawn at random, with about one cell in 50 unset, and a phase that orders all but the
/// first `chosen` at every strength up to `strength`.
struct SeededJob {
  SeededJob(std::size_t count, std::size_t width, std::uint32_t values, int strength,
            std::size_t chosen = 0);

  Rows rows;
  engine::Space space;
  engine::Phase phase;
};

SeededJob::SeededJob(std::size_t count, std::size_t width, std::uint32_t values, int strength,
                     std::size_t chosen)
    : rows{.value_counts = std::vector(width, values), .cells = std::vector<Value>(count * width)},
      space(engine::full_space(rows.value_counts, 1, strength)),
      phase{.weights = std::vector<engine::Score>(strength, 1)} {
  Random random(count);
  for (Value& cell : rows.cells) cell = random.below(50) == 0 ? kUnset : random.below(values);
  for (RowIndex row = 0; row < count; ++row)
    (row < chosen ? phase.chosen : phase.candidates).push_back(row);
}

engine::PhaseResult unless_cut_short(engine::PhaseResult result) {
  if (!result.failure.empty()) throw ResourceError(result.failure);
  if (result.interrupted) throw Interrupted();
  return result;
}

std::vector<engine::PhaseResult> run_fused(engine::Backend& backend, const SeededJob& job,
                                           std::size_t copies) {
  const std::vector<engine::Phase> phases(copies, job.phase);
  std::vector<engine::PhaseResult> results = backend.run(job.space, job.rows, phases);
  for (const engine::PhaseResult& result : results) unless_cut_short(result);
  return results;
}

}  // namespace

std::string first_difference(engine::Backend& tested, engine::Backend& trusted) {
  const auto differ = [&](const SeededJob& job, std::size_t copies = 1) {
    return run_fused(tested, job, copies) != run_fused(trusted, job, copies);
  };
  SeededJob narrow(300, 6, 4, 3);
  narrow.phase.limit = 8;
  if (differ(narrow)) return "ordering a narrow suite";

  SeededJob wide(48, 40, 2, 2, 2);
  std::vector<engine::Cost> costs(wide.rows.size());
  for (std::size_t row = 0; row < costs.size(); ++row) costs[row] = 1 + row % 5;
  wide.phase.costs = costs;
  const std::vector<std::uint64_t> priorities(costs.rbegin(), costs.rend());
  wide.phase.priorities = priorities;
  wide.phase.limit = 5;
  if (unless_cut_short(engine::run_stepwise(tested, wide.space, wide.rows, wide.phase, {})) !=
      run_fused(trusted, wide, 1).front()) {
    return "ordering a wide suite step by step";
  }
  if (differ(SeededJob(10, 4, 3, 2, 1), 2)) return "ordering small suites side by side";
  if (differ(SeededJob(1024, 2, 90, 1, 1024))) return "measuring a tall suite";
  return {};
}

}  // namespace tway::api
