#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "simulate/journal.hpp"

namespace tway::simulating {

/// Cuts the unfinished runs into batches of about a second: large enough to fill the back end,
/// small enough that a kill loses little. How they are cut has no bearing on any result.
class Schedule {
 public:
  /// `workers` take batches side by side, from any thread. The study must outlive the schedule.
  Schedule(const Study& study, std::vector<RunId> runs, std::size_t workers)
      : study_(study), runs_(std::move(runs)), workers_(workers) {}

  /// For a worker that can do `width` runs at once, and whose last batch took so many seconds.
  /// Empty when all have been handed out.
  std::vector<RunId> take(std::size_t width, std::span<const RunId> last = {}, double seconds = 0);

 private:
  const Study& study_;
  std::vector<RunId> runs_;
  std::size_t workers_;
  std::size_t next_ = 0;
  /// By subject; 0 until a batch has been timed.
  std::vector<double> runs_per_second_ = std::vector<double>(study_.subjects.size());
  std::mutex mutex_;
};

/// Runs and records the schedule's batches until none is left.
void work_through(const Study& study, Schedule& schedule, Journal& journal, const Context& context);

/// How many runs it takes to keep this process's threads or GPU busy.
std::size_t batch_width(const Study& study, const Context& context);

using OnFinished = std::function<void(RunId, Values)>;

/// Runs a batch from a Schedule, and returns the seconds that it took. `on_finished` is called by
/// one thread at a time. Throws Interrupted on a stop.
double run_batch(const Study& study, std::span<const RunId> batch, const OnFinished& on_finished,
                 const Context& context);

/// By subject: whether its first few saved runs, made again, give the same figures but for times.
std::vector<bool> find_reproduced(const Study& study, const Results& saved, const Context& context);

}  // namespace tway::simulating
