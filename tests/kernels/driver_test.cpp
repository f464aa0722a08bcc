// What the host side asks of the runtime, which only the stand-in can show. These cases run
// on the PTX runner, or on fibers in a build without CUDA.
#include <gmock/gmock.h>

#include <algorithm>
#include <thread>

#include "base/counting.hpp"
#include "engine/greedy.hpp"
#include "kernels/cuda_backend.hpp"
#include "kernels/jobs.hpp"
#include "kernels/stand_in/device.hpp"
#include "kernels/stand_in/memory.hpp"
#include "support/reference.hpp"
#include "tway/errors.hpp"

namespace tway::cuda {
namespace {

using engine::full_space;
using engine::Phase;
using engine::PhaseResult;
using stand_in::Device;
using stand_in::device;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Driver : public ::testing::Test {
 protected:
  void SetUp() override { device() = {}; }
  void TearDown() override { device() = {}; }

  std::vector<PhaseResult> run(const Tuning& tuning, const std::vector<Phase>& phases) {
    return make_backend(context, tuning)->run(space, rows, phases);
  }

  Context context;
  Rows rows = seeded_rows({4, 4, 4, 3}, 40, 1);
  engine::Space space = full_space(rows.value_counts, 3, 3);
  Phase phase = phase_over(space, rows);
};

TEST_F(Driver, SaysWhyThereIsNoGpu) {
  EXPECT_THAT(find_devices().gpus.at(0), HasSubstr("not a GPU (sm_90"));
  device().driver_version = 11080;
  EXPECT_THAT(find_devices().problem, HasSubstr("supports CUDA 11, and this build needs 1"));
  EXPECT_TRUE(find_devices().faulty);
  device().driver_version = 0;
  EXPECT_TRUE(find_devices().gpus.empty());
  EXPECT_FALSE(find_devices().faulty);
  EXPECT_THAT([&] { make_backend(context); },
              ThrowsMessage<ResourceError>(HasSubstr("no NVIDIA driver")));
}

TEST_F(Driver, AGpuThatCannotLoadTheKernelsIsNotAvailable) {
  for (const cudaError_t error :
       {cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion}) {
    device().load_error = error;
    const Devices found = find_devices();
    EXPECT_TRUE(found.gpus.empty());
    EXPECT_TRUE(found.faulty);
    EXPECT_THAT(found.problem, HasSubstr(std::string("kernels: ") + cudaGetErrorString(error)));
  }
}

TEST_F(Driver, AStepIsTwoKernelsAndNeedsNoRoundTrip) {
  phase.limit = 25;
  EXPECT_EQ(run({.block_warps = 1, .block_work = 0}, {phase}).front().picks.size(), 25U);
  // Beside the steps' one graph: the table of heads, enlisting and the first pick.
  EXPECT_LE(device().launches, 1U + 3);
  EXPECT_LE(device().kernels, 2U * 25 + 3);
  EXPECT_LE(device().downloads, 6U);
}

TEST_F(Driver, PrioritiesAndSwitchesNeedNoRoundTrip) {
  std::vector<std::uint64_t> priorities;
  std::vector<Value> values;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    priorities.push_back(1 + row % 3);
    values.push_back(rows[row][0]);
  }
  phase.limit = 25;
  phase.priorities = priorities;
  phase.switches = {{2}, values, {kUnset}};
  EXPECT_EQ(run({.block_warps = 1, .block_work = 0}, {phase}).front(),
            testing::reference_phase(space, rows, phase));
  EXPECT_LE(device().downloads, 6U);
}

TEST_F(Driver, AJobStaysOnItsCardFromAnyThread) {
  phase.limit = 4;
  const PhaseResult expected = testing::reference_phase(space, rows, phase);
  std::unique_ptr<engine::Backend> backend;
  std::unique_ptr<engine::Scorer> scorer;
  std::unique_ptr<engine::Tracker> tracker;
  engine::Uvcds none;
  std::jthread([&] {
    ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
    backend = make_backend(context, by_lanes());
    scorer = backend->open_scorer(space, rows, phase, none);
    EXPECT_EQ(current_device(), 1);
  }).join();
  // One thread has no card yet, and the other has one of its own.
  for (const std::optional<int> own : {std::optional<int>(), std::optional(2)}) {
    std::jthread([&] {
      stand_in::current_card = own;
      EXPECT_EQ(backend->run(space, rows, {&phase, 1}).front(), expected);
      const RowIndex best = scorer->best(engine::kNoBudget).row;
      EXPECT_EQ(best, expected.picks[own ? 1 : 0]);
      scorer->cover(best);
      EXPECT_EQ(scorer->scores()[best], 0U);
      tracker = backend->track(space);
      const std::uint64_t gain = tracker->score(rows).front();
      EXPECT_EQ(tracker->cover(rows).front(), gain);
      if (own) scorer.reset();
      if (own) tracker.reset();
      EXPECT_EQ(stand_in::current_card, own);
    }).join();
  }
  EXPECT_EQ(device().touched, 0b010U);
  EXPECT_EQ(device().allocated, 0U);
  EXPECT_THAT([&] { make_backend(context, 3); },
              ThrowsMessage<ResourceError>(HasSubstr("from 0 to 2")));
}

TEST_F(Driver, NoLaunchOfAStepExceedsItsShareOfWork) {
  phase.limit = 2;
  const auto kernels_with = [&](std::uint64_t work, bool has_watchdog) {
    device() = {.has_watchdog = has_watchdog};
    Tuning tuning = by_warps();
    tuning.work_per_multiprocessor = work;
    EXPECT_EQ(run(tuning, {phase}).front(), testing::reference_phase(space, rows, phase));
    return device().kernels;
  };
  // The one step updates 40 rows of one tile on two multiprocessors.
  const std::uint64_t whole = kernels_with(20, false);
  EXPECT_EQ(kernels_with(5, false), whole + 3);
  EXPECT_EQ(kernels_with(20, true), whole + 7);
}

TEST_F(Driver, MeasuringIsOneLaunchOrTwoForATallSuite) {
  device().multiprocessors = 8;
  space = full_space(rows.value_counts, 1, 1);
  run({.block_work = 0}, {phase_over(space, rows, rows.size())});
  EXPECT_EQ(device().launches, 1U);
  rows = seeded_rows(rows.value_counts, 1024, 1);
  run({.block_work = 0}, {phase_over(space, rows, rows.size())});
  EXPECT_EQ(device().launches, 1U + 2);
}

TEST_F(Driver, FullBitmapTakesNoLaunch) {
  rows = {{2}, {0, 1, 1, 1, 0, 0, 1, 0, 1, 1, 0, 0}};
  space = full_space(rows.value_counts, 1, 1);
  EXPECT_EQ(run(by_warps(), {phase_over(space, rows, rows.size())}).front().uvcds,
            (engine::Uvcds{1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(device().launches, 1U);
}

TEST_F(Driver, SmallRunsShareTheirLaunches) {
  device().multiprocessors = 3;
  phase.limit = 3;
  run({}, std::vector<Phase>(12, phase));
  EXPECT_LE(device().launches, 3U);
}

TEST_F(Driver, RunsInBlocksGoOnOverSeveralLaunches) {
  Tuning tuning = in_blocks();
  tuning.block_work = 4 * rows.size();
  EXPECT_EQ(run(tuning, {phase}).front(), testing::reference_phase(space, rows, phase));
  EXPECT_GT(device().launches, 8U);
}

TEST_F(Driver, MemoryNeededIsAClosePromise) {
  rows = seeded_rows(std::vector<std::uint32_t>(9, 5), 30, 3);
  space = full_space(rows.value_counts, 1, 4);
  phase = phase_over(space, rows);
  phase.limit = 2;
  const std::uint64_t needed = make_backend(context, by_warps())->memory_needed(space, rows.size());
  run(by_warps(), {phase});
  EXPECT_LE(device().most_allocated, needed);
  EXPECT_GT(device().most_allocated, needed * 9 / 10);
}

TEST_F(Driver, BatchStaysWithinTheMemoryLimit) {
  phase.limit = 2;
  context.max_memory = 3 * make_backend(context, in_blocks())->memory_needed(space, rows.size());
  EXPECT_THAT(run(in_blocks(), std::vector<Phase>(10, phase)),
              ::testing::Each(testing::reference_phase(space, rows, phase)));
  EXPECT_LE(device().most_allocated, context.max_memory);
}

TEST_F(Driver, SizesLargeJobsAndRefusesImpossibleOnes) {
  const auto backend = make_backend(context);
  const auto needed = [&](std::size_t width, std::uint32_t values, int strength) {
    return backend->memory_needed(full_space(std::vector(width, values), 1, strength), 1000);
  };
  // 43 billion combinations are 5.3 GB of bits.
  EXPECT_GT(needed(91, 2, 6), 5'300'000'000U);
  EXPECT_LT(needed(91, 2, 6), 9'000'000'000U);
  EXPECT_EQ(needed(10'000, 2, 16), base::kTooMany);
  EXPECT_EQ(needed(16, 65'535, 16), base::kTooMany);
  EXPECT_THROW(backend->track(full_space(std::vector(16, 65'535U), 16, 16)), ResourceError);
  EXPECT_THAT([&] { backend->track(full_space(std::vector(3, 65'535U), 3, 3)); },
              ThrowsMessage<ResourceError>(HasSubstr("out of memory")));
}

TEST_F(Driver, StopLeavesAPrefix) {
  Tuning short_launches = in_blocks();
  short_launches.block_work = 4 * rows.size();
  phase = phase_over(space, rows, 7);
  const PhaseResult whole = testing::reference_phase(space, rows, phase);
  for (const Tuning& tuning : {by_warps(), short_launches}) {
    for (const std::uint64_t stop_at : {0, 1, 2, 4}) {
      SCOPED_TRACE(stop_at);
      std::uint64_t polls = 0;
      std::stop_source source;
      context.stop = source.get_token();
      context.on_progress = [&](const Progress& now) {
        EXPECT_LE(now.done, now.total);
        if (polls++ == stop_at) source.request_stop();
      };
      for (const PhaseResult& part : run(tuning, {phase, phase})) {
        EXPECT_TRUE(part.interrupted);
        ASSERT_LT(part.picks.size(), whole.picks.size());
        EXPECT_TRUE(std::equal(part.picks.begin(), part.picks.end(), whole.picks.begin()));
        EXPECT_TRUE(std::equal(part.uvcds.begin(), part.uvcds.end(), whole.uvcds.begin()));
      }
    }
  }
}

TEST_F(Driver, ReportsPicksAsTheyAreMade) {
  std::vector<std::uint64_t> reported;
  context.on_progress = [&](const Progress& now) { reported.push_back(now.done); };
  phase.limit = 8;
  run(by_warps(), {phase});
  EXPECT_THAT(reported, ::testing::ElementsAre(1, 4, 7));
}

TEST_F(Driver, StopInterruptsATracker) {
  std::stop_source source;
  context.stop = source.get_token();
  const auto tracker = make_backend(context)->track(space);
  source.request_stop();
  EXPECT_THROW(tracker->score(rows), Interrupted);
  EXPECT_THROW(tracker->cover(rows), Interrupted);
}

/// A job short enough to repeat for every call that it makes.
class Failures : public Driver {
 protected:
  Failures() {
    rows = seeded_rows({3, 3, 3}, 9, 4);
    space = full_space(rows.value_counts, 2, 2);
    phase = phase_over(space, rows, 1);
    phase.limit = 6;
  }

  void expect_right_or_throw(const PhaseResult& result) const {
    if (!result.failure.empty()) throw ResourceError(result.failure);
    EXPECT_EQ(result, testing::reference_phase(space, rows, phase));
  }

  /// Makes each of the events that `count` counts fail in turn, by setting `failing`.
  void expect_each_reported(std::uint64_t Device::* count, std::uint64_t Device::* failing) {
    for (const Tuning& tuning : {by_lanes(), in_blocks()}) {
      const auto work = [&] {
        expect_right_or_throw(run(tuning, {phase}).front());
        if (tuning.block_work > 0) return;
        const auto backend = make_backend(context, tuning);
        expect_right_or_throw(engine::run_stepwise(*backend, space, rows, phase, context));
        const auto tracker = backend->track(space);
        tracker->score(rows);
        tracker->cover(rows);
      };
      // Thrust asks about the device only the first time.
      work();
      device() = {};
      work();
      const std::uint64_t events = device().*count;
      ASSERT_GE(events, 2U);
      // Thrust ignores the status of the wait that follows each of its copies.
      const std::uint64_t ignored = count == &Device::calls ? device().async_copies : 0;
      std::uint64_t reported = 0;
      for (std::uint64_t event = 1; event <= events; ++event) {
        device() = {};
        device().*failing = event;
        try {
          work();
        } catch (const ResourceError&) {
          ++reported;
        }
        EXPECT_EQ(device().allocated, 0U) << "event " << event;
        EXPECT_EQ(device().handles, 0) << "event " << event;
      }
      EXPECT_EQ(reported, events - ignored);
      device() = {};
    }
  }
};

TEST_F(Failures, AnyFailingCallIsReportedAndLeaksNothing) {
  expect_each_reported(&Device::calls, &Device::failing_call);
}

// Among the kernels are those of the compaction, after which Thrust frees its scratch memory.
TEST_F(Failures, ALastingErrorFromAnyKernelOnIsReportedAndLeaksNothing) {
  expect_each_reported(&Device::kernels, &Device::failing_kernel);
}

TEST_F(Failures, ThePicksSoFarOutliveAnError) {
  const PhaseResult whole = testing::reference_phase(space, rows, phase);
  run(by_lanes(), {phase, phase});
  device() = {.failing_kernel = device().kernels};
  const std::vector<PhaseResult> results = run(by_lanes(), {phase, phase});
  EXPECT_EQ(results[0], whole);
  EXPECT_TRUE(results[1].interrupted);
  EXPECT_THAT(results[1].failure, HasSubstr("timed out"));
  // The first pick, and one graph of three steps.
  EXPECT_EQ(results[1].picks, std::vector(whole.picks.begin(), whole.picks.begin() + 4));
  EXPECT_EQ(results[1].uvcds, std::vector(whole.uvcds.begin(), whole.uvcds.begin() + 1 + 4));
}

}  // namespace
}  // namespace tway::cuda
