#include "kernels/phases.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "kernels/graph.hpp"
#include "kernels/sweeper.hpp"
#include "kernels/thrust_calls.hpp"
#include "kernels/workspace.hpp"

namespace tway::cuda {
namespace {

using engine::Phase;
using engine::PhaseResult;

/// Launches graphs of steps until the run is finished or stopped.
void step_on_grid(const DeviceSpace& space, const Workspace& workspace, const GoOn& go_on) {
  const RunView& run = workspace.runs().front();
  const DeviceArray<Bid> nominees(space.geometry().most_blocks);
  const std::uint64_t steps =
      std::clamp<std::uint64_t>(space.geometry().grid_work / space.work_of(run.candidates.size), 1,
                                std::min(space.tuning().steps_per_graph, run.limit));
  const Graph graph([&](cudaStream_t stream) {
    for (std::uint64_t step = 0; step < steps; ++step) {
      launch_step(space.geometry(), space.view(), run, nominees.data(), stream);
    }
  });

  // Compacting costs as much as several steps, so it is done at growing intervals.
  std::uint64_t compact_at = 1;
  Standing now = workspace.standings().front();
  while (now.finished == 0 && go_on({"ordering", now.picks, run.limit})) {
    if (now.picks >= compact_at) {
      now.live = compact_live(run, now.live);
      now.finished = now.live == 0 ? 1 : 0;
      upload<Standing>({&now, 1}, run.standing);
      compact_at = now.picks + now.picks / 4;
    }
    graph.launch();
    now = workspace.standings().front();
  }
}

PhaseResult run_on_grid(const DeviceSpace& space, const RowList& suite, const Phase& phase,
                        const GoOn& go_on) {
  const Workspace workspace(space, suite, {&phase, 1});
  const RunView& run = workspace.runs().front();
  Sweeper sweeper(space, run.covered);
  engine::Uvcds gains = sweeper.cover(run.chosen, run.gains, go_on);
  const bool stopped = gains.size() < phase.chosen.size() * space.view().layers;
  if (stopped || run.limit == 0) return {.uvcds = std::move(gains), .interrupted = stopped};

  launch_enlist(space.geometry(), space.view(), run);
  if (phase.chosen.empty() || sweeper.score(run.candidates, run.uvcds, go_on)) {
    step_on_grid(space, workspace, go_on);
  }
  return std::move(workspace.results().front());
}

std::vector<PhaseResult> run_in_blocks(const DeviceSpace& space, const RowList& suite,
                                       std::span<const Phase> phases, const GoOn& go_on) {
  const Workspace workspace(space, suite, phases);
  const DeviceArray<RunView> runs(workspace.runs());
  std::uint32_t most_candidates = 0;
  for (const RunView& run : workspace.runs()) {
    most_candidates = std::max(most_candidates, run.candidates.size);
  }
  const std::uint64_t steps =
      std::max<std::uint64_t>(1, space.tuning().block_work / space.work_of(most_candidates));

  launch_start_runs(space.geometry(), space.view(), runs.data(), phases.size());
  for (bool going = true; going;) {
    launch_advance_runs(space.geometry(), space.view(), runs.data(), phases.size(), steps);
    const std::vector<Standing> now = workspace.standings();
    going = std::ranges::any_of(now, [](const Standing& run) { return run.finished == 0; }) &&
            go_on({"ordering", now.front().picks, workspace.runs().front().limit});
  }
  return workspace.results();
}

/// How many of the first phases should run together with a block each. None, if the first is
/// better off with the whole GPU.
std::size_t count_wave(const DeviceSpace& space, std::span<const Phase> phases,
                       std::uint64_t memory) {
  std::size_t count = 0;
  std::uint64_t step_work = 0;
  for (const Phase& phase : phases) {
    const std::uint64_t bytes =
        run_bytes(space.layout(), phase.chosen.size(), phase.candidates.size());
    const std::uint64_t rows = phase.chosen.size() + phase.candidates.size();
    if (count == space.geometry().most_blocks || bytes > memory ||
        space.work_of(rows) > space.tuning().block_work) {
      break;
    }
    memory -= bytes;
    // A tile takes a warp about as long as eight rows do.
    step_work += 8 * space.work_of(1) + phase.candidates.size();
    ++count;
  }
  // In blocks the phases take their steps at the same time; on the grid each pays for launches.
  return step_work <= count * count * space.tuning().rows_per_launch_cost ? count : 0;
}

}  // namespace

std::vector<PhaseResult> run_phases(const DeviceSpace& space, const RowList& suite,
                                    std::span<const Phase> phases, std::uint64_t memory,
                                    const Context& context) {
  std::vector<PhaseResult> results;
  results.reserve(phases.size());
  const GoOn go_on = [&](const Progress& now) {
    context.progress(phases.size() == 1 ? now : Progress{"runs", results.size(), phases.size()});
    return !context.stop.stop_requested();
  };

  while (results.size() < phases.size() && !context.stop.stop_requested()) {
    const std::size_t first = results.size();
    const std::size_t wave = count_wave(space, phases.subspan(first), memory);
    if (wave == 0) {
      results.push_back(run_on_grid(space, suite, phases[first], go_on));
    } else {
      std::ranges::move(run_in_blocks(space, suite, phases.subspan(first, wave), go_on),
                        std::back_inserter(results));
    }
  }
  results.resize(phases.size(), {.interrupted = true});
  return results;
}

}  // namespace tway::cuda
