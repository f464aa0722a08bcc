#include "simulate/runner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <mutex>

#include "base/machine.hpp"
#include "base/team.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

/// A run has several phases and each takes a block, so these fill the largest GPU.
constexpr std::size_t kGpuRuns = 128;
constexpr std::size_t kRunsToReproduce = 5;

void run_together(const Study& study, std::span<const RunId> batch, const OnFinished& on_finished,
                  const Context& context) {
  std::vector<RunSeed> seeds;
  seeds.reserve(batch.size());
  for (const RunId id : batch) seeds.push_back({id.run, run_seed(study, id)});
  std::vector<Values> values = study.subjects[batch[0].subject].run_many(seeds, context);
  for (std::size_t at = 0; at < batch.size(); ++at) on_finished(batch[at], std::move(values[at]));
}

/// A run to a thread, each with its share of the memory. Returns those for which that was too
/// little.
std::vector<RunId> run_apart(const Study& study, std::span<const RunId> batch, int threads,
                             const OnFinished& on_finished, Context context) {
  context.max_memory = std::max<std::uint64_t>(1, host_memory(context) / threads);
  context.threads = 1;
  std::vector<RunId> too_large;
  std::mutex one_at_a_time;
  base::for_each_in_parallel(batch.size(), threads, [&](std::size_t at, int /*thread*/) {
    if (context.stop.stop_requested()) throw Interrupted();
    const RunId id = batch[at];
    Values values;
    try {
      values = study.subjects[id.subject].run_one(run_seed(study, id), context);
    } catch (const ResourceError&) {
      if (threads == 1) throw;
    }
    const std::scoped_lock lock(one_at_a_time);
    if (values.empty()) {
      too_large.push_back(id);
    } else {
      on_finished(id, std::move(values));
    }
  });
  return too_large;
}

}  // namespace

std::vector<RunId> Schedule::take(std::size_t width, std::span<const RunId> last, double seconds) {
  const std::scoped_lock lock(mutex_);
  // A batch may end with the first runs of another subject, whose pace it says little about.
  if (!last.empty()) {
    runs_per_second_[last[0].subject] = static_cast<double>(last.size()) / std::max(seconds, 1e-6);
  }
  const std::span<const RunId> left = std::span(runs_).subspan(next_);
  if (left.empty()) return {};
  const std::uint32_t subject = left.front().subject;
  const std::size_t of_subject =
      std::ranges::upper_bound(left, subject, {}, &RunId::subject) - left.begin();
  // Batches shrink near the end, so that the workers finish together.
  const std::size_t fair_share = (left.size() + workers_ - 1) / workers_;
  const double timed = runs_per_second_[subject];
  const double pace = timed > 0 ? timed : study_.subjects[subject].runs_per_second;
  std::size_t size = std::min({static_cast<std::size_t>(pace), of_subject, fair_share});
  size = std::max(width, (size + width - 1) / width * width);
  // Threads can work on different subjects, and one launch cannot.
  size = std::min(size, study_.subjects[subject].run_many ? of_subject : left.size());
  next_ += size;
  return {left.begin(), left.begin() + static_cast<std::ptrdiff_t>(size)};
}

void work_through(const Study& study, Schedule& schedule, Journal& journal,
                  const Context& context) {
  const std::size_t width = batch_width(study, context);
  const auto save = std::bind_front(&Journal::record, &journal);
  for (auto batch = schedule.take(width); !batch.empty();) {
    batch = schedule.take(width, batch, run_batch(study, batch, save, context));
    context.progress(journal.progress());
  }
}

std::size_t batch_width(const Study& study, const Context& context) {
  if (context.backend.starts_with("cuda") && study.subjects.front().run_many) return kGpuRuns;
  return thread_count(context);
}

double run_batch(const Study& study, std::span<const RunId> batch, const OnFinished& on_finished,
                 const Context& context) {
  if (context.stop.stop_requested()) throw Interrupted();
  const auto start = std::chrono::steady_clock::now();
  Context silent = context;
  silent.on_note = {};
  silent.on_progress = {};
  if (study.subjects[batch[0].subject].run_many) {
    run_together(study, batch, on_finished, silent);
  } else {
    const auto threads = std::min<std::size_t>(thread_count(context), batch.size());
    const auto too_large = run_apart(study, batch, static_cast<int>(threads), on_finished, silent);
    run_apart(study, too_large, 1, on_finished, silent);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<bool> find_reproduced(const Study& study, const Results& saved,
                                  const Context& context) {
  std::vector<bool> reproduced(saved.size(), true);
  const auto compare = [&](RunId id, const Values& values) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      const double old = saved[id.subject][id.run][at];
      // A mean may have been summed in another order.
      const bool same =
          std::isnan(old) ? std::isnan(values[at]) : std::abs(values[at] - old) < 1e-9;
      if (!same && !study.subjects[id.subject].is_timing(at)) reproduced[id.subject] = false;
    }
  };
  for (std::uint32_t subject = 0; subject < saved.size(); ++subject) {
    context.progress({"Checking saved runs", subject, saved.size()});
    std::vector<RunId> batch;
    for (std::uint32_t run = 0; run < study.runs && batch.size() < kRunsToReproduce; ++run) {
      if (!saved[subject][run].empty()) batch.push_back({subject, run});
    }
    if (!batch.empty()) run_batch(study, batch, compare, context);
  }
  return reproduced;
}

}  // namespace tway::simulating
