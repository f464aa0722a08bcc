// The fused path moves by being stopped: an interrupted phase keeps its picks, and goes on as a
// phase in which they are chosen rows.
#include <algorithm>

#include "api/automatic/moving.hpp"
#include "api/automatic/stoppable.hpp"
#include "base/messages.hpp"
#include "tway/errors.hpp"

namespace tway::api {
namespace {

using engine::Phase;
using engine::PhaseResult;

Phase rest_of(Phase phase, std::span<const RowIndex> picks, std::size_t rows) {
  std::vector<bool> picked(rows);
  for (const RowIndex row : picks) {
    picked[row] = true;
    phase.chosen.push_back(row);
    phase.budget = engine::after_paying(phase.budget, phase.cost_of(row, phase.switches));
    phase.switches.run(row);
  }
  std::erase_if(phase.candidates, [&](RowIndex row) { return picked[row]; });
  phase.limit -= picks.size();
  return phase;
}

bool is_open(const PhaseResult& result) { return result.interrupted; }

class MovingRun {
 public:
  MovingRun(const MovingJob& job, const Rows& rows, std::span<const Phase> phases)
      : job_(job),
        rows_(rows),
        phases_(phases),
        handover_(job.setup, job.space, rows.size(), job.context),
        results_(phases.size(), {.interrupted = true}) {}

  std::vector<PhaseResult> finish() {
    if (job_.needs_gpu) handover_.require_gpu();
    bool again = run_on_one_side(phases_);
    while (again && !job_.context.stop.stop_requested() && std::ranges::any_of(results_, is_open)) {
      std::vector<Phase> rest;
      for (std::size_t at = 0; at < phases_.size(); ++at) {
        if (is_open(results_[at]))
          rest.push_back(rest_of(phases_[at], results_[at].picks, rows_.size()));
      }
      again = run_on_one_side(rest);
    }
    return std::move(results_);
  }

 private:
  /// Runs what is left of the open phases. True if the job has changed sides.
  bool run_on_one_side(std::span<const Phase> rest) {
    Stoppable watched(job_.context);
    bool moved = false;
    watched.context.on_progress = [&](const Progress& reported) {
      const Progress now = of_whole_job(reported, rest.size());
      job_.context.progress(now);
      if (watched.context.stop.stop_requested() ||
          !handover_.moves(now, job_.setup.clock() - start_))
        return;
      moved = true;
      watched.stop();
    };

    const bool on_gpu = handover_.on_gpu();
    // If the job was leaving the GPU anyway, its error no longer matters.
    const auto survives = [&](const std::string& error) {
      return on_gpu && (moved || handover_.falls_back(error));
    };
    std::vector<PhaseResult> parts;
    try {
      parts = handover_.open(watched.context)->run(job_.space, rows_, rest);
    } catch (const ResourceError& error) {
      if (survives(base::unspelled(error))) return true;
      throw;
    }
    const auto failed =
        std::ranges::find_if(parts, [](const PhaseResult& part) { return !part.failure.empty(); });
    if (failed != parts.end()) {
      moved = survives(failed->failure);
      for (PhaseResult& part : parts) {
        if (moved) part.failure.clear();
      }
    }
    take_in(parts);
    return moved;
  }

  [[nodiscard]] Progress of_whole_job(Progress now, std::size_t open) const {
    std::uint64_t before = 0;
    if (now.task == "runs") before = phases_.size() - open;
    if (now.task == "ordering" && phases_.size() == 1) before = results_.front().picks.size();
    return {now.task, before + now.done, before + now.total};
  }

  void take_in(std::span<PhaseResult> parts) {
    auto part = parts.begin();
    for (PhaseResult& result : results_) {
      if (!is_open(result)) continue;
      part->picks.insert(part->picks.begin(), result.picks.begin(), result.picks.end());
      // Both lists start with the first chosen row.
      if (result.uvcds.size() > part->uvcds.size()) part->uvcds = std::move(result.uvcds);
      result = std::move(*part++);
    }
  }

  const MovingJob& job_;
  const Rows& rows_;
  std::span<const Phase> phases_;
  Handover handover_;
  std::vector<PhaseResult> results_;
  double start_ = job_.setup.clock();
};

}  // namespace

std::vector<PhaseResult> run_moving(const MovingJob& job, const Rows& rows,
                                    std::span<const Phase> phases) {
  return MovingRun(job, rows, phases).finish();
}

}  // namespace tway::api
