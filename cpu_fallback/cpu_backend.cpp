#include "cpu_fallback/cpu_backend.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "cpu_fallback/footprint.hpp"
#include "cpu_fallback/list_scorer.hpp"
#include "cpu_fallback/pool_scorer.hpp"
#include "cpu_fallback/shared_lists.hpp"
#include "engine/greedy.hpp"
#include "tway/errors.hpp"

namespace tway::cpu {
namespace {

using engine::Phase;
using engine::PhaseResult;
using engine::Space;

Tuning compact(Tuning tuning) {
  tuning.compact = true;
  return tuning;
}

int at_most(int count, double room) {
  return static_cast<int>(std::clamp(room, 1.0, static_cast<double>(count)));
}

double rows_visited(const Phase& phase) {
  return static_cast<double>(phase.chosen.size() + std::min(phase.candidates.size(), phase.limit));
}

class CpuTracker final : public engine::Tracker {
 public:
  CpuTracker(Space space, const Kernels& kernels, const Tuning& tuning, const Context& context)
      : space_(std::move(space)),
        silent_{.stop = context.stop},
        plan_(space_, kernels, tuning,
              threads_worth_using(marking_cycles(space_) * kUsualBatch, 1e9, thread_count(context),
                                  tuning)),
        bitmaps_(plan_, silent_) {}

  engine::Uvcds cover(const Rows& rows) override { return visit(&Bitmaps::cover, rows); }
  engine::Uvcds score(const Rows& rows) override { return visit(&Bitmaps::score, rows); }

 private:
  static constexpr double kUsualBatch = 8;

  engine::Uvcds visit(decltype(&Bitmaps::cover) method, const Rows& rows) {
    std::vector<RowIndex> order(rows.size());
    std::iota(order.begin(), order.end(), RowIndex{0});
    const double cycles = plan_.layout.cycles * static_cast<double>(rows.size());
    engine::Uvcds uvcds;
    base::Team team(threads_worth_using(cycles, 1, plan_.threads, plan_.tuning));
    if (!(bitmaps_.*method)(team, rows, order, uvcds)) throw Interrupted();
    return uvcds;
  }

  Space space_;
  Context silent_;
  Plan plan_;
  Bitmaps bitmaps_;
};

std::uint64_t whole_bytes(double bytes) {
  return bytes < 0x1p63 ? static_cast<std::uint64_t>(bytes) : base::kTooMany;
}

/// Sets up phases over one space within a share of the machine.
class PhaseRunner {
 public:
  PhaseRunner(const Space& space, const Rows& rows, const Kernels& kernels, const Tuning& tuning,
              int threads, double memory)
      : space_(space),
        rows_(rows),
        kernels_(kernels),
        tuning_(tuning),
        threads_(threads),
        memory_(memory),
        bytes_(footprint(space, rows.size(), threads, tuning)) {}

  /// Takes the smallest layout if the fastest does not fit.
  void fit(bool only_measures) {
    if ((only_measures ? bytes_.least_to_measure() : bytes_.alone()) <= memory_) return;
    tuning_ = compact(tuning_);
    bytes_ = footprint(space_, rows_.size(), threads_, tuning_);
  }

  /// Gives each phase one thread and its share of the memory, if there are enough for all the
  /// threads that fit. Returns how many then run at once, and else 1.
  int share_among(std::size_t phases) {
    const int at_once = at_most(threads_, memory_ / bytes_.alone());
    if (at_once == 1 || std::cmp_less(phases, at_once)) return 1;
    threads_ = 1;
    memory_ /= at_once;
    shared_plan_ = std::make_shared<Plan>(space_, kernels_, tuning_, 1);
    return at_once;
  }

  [[nodiscard]] std::unique_ptr<engine::Scorer> open_scorer(const Phase& phase,
                                                            const Context& context,
                                                            engine::Uvcds& of_chosen) const {
    if (const int listers = threads_for_lists(phase); listers > 0) {
      return open_list_scorer(space_, rows_, phase, listers, context, of_chosen);
    }
    const double spare = memory_ - bytes_.alone();
    const int pools =
        pools_worth_using(space_, phase.candidates.size(), phase.limit,
                          at_most(threads_, spare / (bytes_.bitmaps + bytes_.per_thread)), tuning_);
    const int markers =
        pools > 1 ? 1
                  : threads_worth_using(marking_cycles(space_), rows_visited(phase),
                                        at_most(threads_, 1 + spare / bytes_.per_thread), tuning_);
    return std::make_unique<PoolScorer>(plan(tuning_, markers), pools, rows_, phase, context,
                                        of_chosen);
  }

  [[nodiscard]] PhaseResult run(const Phase& phase, const Context& context) const {
    if (phase.only_measures()) return measure(phase, context);
    return engine::run_stepwise(
        [&](engine::Uvcds& of_chosen) { return open_scorer(phase, context, of_chosen); }, phase,
        context);
  }

 private:
  [[nodiscard]] std::shared_ptr<const Plan> plan(const Tuning& tuning, int threads) const {
    if (shared_plan_ && tuning.window_bytes == tuning_.window_bytes) return shared_plan_;
    return std::make_shared<Plan>(space_, kernels_, tuning, threads);
  }

  /// 0 unless holder lists are quicker, and leave most of the memory free.
  [[nodiscard]] int threads_for_lists(const Phase& phase) const {
    constexpr double kMostBytes = 2e9;
    const int threads =
        list_threads_worth_using(space_, phase.candidates.size(), phase.limit, threads_, tuning_);
    return threads > 0 &&
                   bytes_for_lists(space_, phase, threads) <= std::min(memory_ / 2, kMostBytes)
               ? threads
               : 0;
  }

  [[nodiscard]] PhaseResult measure(const Phase& phase, const Context& context) const {
    const double cycles = marking_cycles(space_);
    const auto round = static_cast<double>(rows_per_round(cycles));
    const int threads =
        threads_worth_using(cycles * round, rows_visited(phase) / round, threads_, tuning_);
    const auto marking = plan(with_windows(tuning_, bytes_, phase.chosen.size(), memory_), threads);
    base::Team team(threads);
    PhaseResult result;
    Bitmaps(*marking, context).cover(team, rows_, phase.chosen, result.uvcds);
    result.interrupted = context.stop.stop_requested();
    return result;
  }

  const Space& space_;
  const Rows& rows_;
  const Kernels& kernels_;
  Tuning tuning_;
  int threads_;
  double memory_;
  Footprint bytes_;
  std::shared_ptr<const Plan> shared_plan_;
};

class CpuBackend final : public engine::Backend {
 public:
  CpuBackend(const Kernels& kernels, const Context& context, const Tuning& tuning)
      : kernels_(kernels), context_(context), tuning_(tuning) {}

  [[nodiscard]] std::string name() const override { return std::string("cpu:") + kernels_.name; }

  [[nodiscard]] std::uint64_t memory_needed(const Space& space, std::size_t rows) const override {
    return whole_bytes(footprint(space, rows, 1, compact(tuning_)).alone());
  }

  /// In the fastest layout, since a space that needs more is better measured in parts.
  [[nodiscard]] std::uint64_t memory_to_measure(const Space& space,
                                                std::size_t rows) const override {
    constexpr double kRoomToSpare = 2;
    return whole_bytes(kRoomToSpare *
                       footprint(space, rows, thread_count(context_), tuning_).least_to_measure());
  }

  [[nodiscard]] std::uint64_t memory_available() const override { return host_memory(context_); }

  std::vector<PhaseResult> run(const Space& space, const Rows& rows,
                               std::span<const Phase> phases) override {
    double visits = 0;
    for (const Phase& phase : phases) visits += rows_visited(phase);
    if (prefer_shared_lists(space, rows.size(), phases.size(), visits, tuning_) &&
        bytes_for_shared_lists(space, rows.size(), phases, thread_count(context_)) <
            static_cast<double>(memory_available()) / 2) {
      return run_on_shared_lists(space, rows, phases, context_);
    }
    PhaseRunner runner =
        runner_for(space, rows, std::ranges::all_of(phases, &Phase::only_measures));
    const int at_once = runner.share_among(phases.size());
    const Context silent{.stop = context_.stop};
    std::vector<PhaseResult> results(phases.size());
    base::for_each_in_parallel(phases.size(), at_once, [&](std::size_t at, int thread) {
      results[at] = runner.run(phases[at], at_once > 1 ? silent : context_);
      if (at_once > 1 && thread == 0) context_.progress({"runs", at + 1, phases.size()});
    });
    return results;
  }

  std::unique_ptr<engine::Scorer> open_scorer(const Space& space, const Rows& rows,
                                              const Phase& phase,
                                              engine::Uvcds& of_chosen) override {
    return runner_for(space, rows, false).open_scorer(phase, context_, of_chosen);
  }

  std::unique_ptr<engine::Tracker> track(const Space& space) override {
    const bool fits =
        footprint(space, 0, 1, tuning_).alone() <= static_cast<double>(memory_available());
    return std::make_unique<CpuTracker>(space, kernels_, fits ? tuning_ : compact(tuning_),
                                        context_);
  }

 private:
  [[nodiscard]] PhaseRunner runner_for(const Space& space, const Rows& rows,
                                       bool only_measures) const {
    PhaseRunner runner(space, rows, kernels_, tuning_, thread_count(context_),
                       static_cast<double>(memory_available()));
    runner.fit(only_measures);
    return runner;
  }

  const Kernels& kernels_;
  const Context& context_;
  Tuning tuning_;
};

}  // namespace

std::unique_ptr<engine::Backend> make_backend(const Kernels& kernels, const Context& context,
                                              const Tuning& tuning) {
  return std::make_unique<CpuBackend>(kernels, context, tuning);
}

}  // namespace tway::cpu
