// The "auto" back end, with the CUDA back end on a runner as its GPU.
#include <gmock/gmock.h>
#include <unistd.h>

#include "api/automatic/auto_backend.hpp"
#include "api/automatic/self_check.hpp"
#include "cpu_fallback/cpu_backend.hpp"
#include "cpu_fallback/instruction_sets.hpp"
#include "engine/greedy.hpp"
#include "kernels/jobs.hpp"
#include "kernels/stand_in/device.hpp"
#include "support/backend_properties.hpp"
#include "tway/errors.hpp"

namespace tway::api {
namespace {

using stand_in::Device;
using stand_in::device;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::unique_ptr<engine::Backend> open_scalar(const Context& context) {
  return cpu::make_backend(cpu::usable_kernels().front(), context);
}

class Auto : public ::testing::Test {
 protected:
  void SetUp() override { device() = {}; }
  void TearDown() override { device() = {}; }

  /// As in a new process. The check is slow on a runner, and most tests let the CPU take it.
  std::unique_ptr<SharedGpu> new_gpu(bool checked = false) {
    const auto open = [checked](const Context& given) {
      const bool is_check = !given.on_note;
      return is_check && !checked ? open_scalar(given)
                                  : cuda::make_backend(given, cuda::by_lanes());
    };
    return std::make_unique<SharedGpu>(SharedGpu::Driver{
        [] { return cuda::uuid_of(0); }, [] { return cuda::find_devices(0); }, open});
  }

  std::unique_ptr<engine::Backend> open(std::optional<std::uint64_t> move_at,
                                        SharedGpu* other = nullptr) {
    return make_auto_backend(
        {open_scalar, other == nullptr ? gpu.get() : other, move_at, [this] { return now; }},
        {job.space, 1, 100}, context);
  }

  /// Makes each step take so long by the back end's clock.
  void set_pace(double on_cpu, double on_gpu) {
    context.on_progress = [=, this, done = std::uint64_t{0}](const Progress& progress) mutable {
      if (progress.task != "ordering") return;
      now += static_cast<double>(progress.done - std::exchange(done, progress.done)) *
             (device().allocated > 0 ? on_gpu : on_cpu);
    };
  }

  void expect_right_order(engine::Backend& backend) {
    EXPECT_EQ(testing::run_job(backend, job), testing::reference_result(job));
  }

  testing::Job job = testing::full_job({4, 4, 4, 3}, 60, 3, 1);
  double now = 0;
  std::vector<std::string> notes;
  Context context{.threads = 1,
                  .on_note = [this](std::string_view note) { notes.emplace_back(note); }};
  std::unique_ptr<SharedGpu> gpu = new_gpu();
};

TEST_F(Auto, AShortJobNeverLooksForAGpu) {
  set_pace(0.05, 0);
  expect_right_order(*open({}));
  EXPECT_GT(now, 2);
  EXPECT_EQ(device().calls, 0U);
  EXPECT_THAT(notes, IsEmpty());
}

TEST_F(Auto, ALongJobMovesWhateverItsThreads) {
  context.threads = 64;
  set_pace(0.2, 0.01);
  expect_right_order(*open({}));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("going on with the GPU, since the CPU may need 11 s")));
  EXPECT_LT(now, 1.5);
}

TEST_F(Auto, StepsQuickerThanALaunchStayHoweverMany) {
  Handover handover({open_scalar, gpu.get()}, job.space, 1, context);
  EXPECT_FALSE(handover.moves({"ordering", 0, 10'000'000}, 0));
  EXPECT_FALSE(handover.moves({"ordering", 100'000, 10'000'000}, 1));
  EXPECT_TRUE(handover.moves({"ordering", 110'000, 10'000'000}, 2));
}

TEST_F(Auto, AJobComesBackFromASlowerGpu) {
  set_pace(0.2, 0.6);
  expect_right_order(*open({}));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("with the GPU"), HasSubstr("back to the CPU")));
  EXPECT_LT(now, 60 * 0.2 + 3);
}

TEST_F(Auto, AnyJobMayMoveAtAnyPoint) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    job = testing::random_job(seed);
    const auto backend = open(seed % 4);
    expect_right_order(*backend);
    if (seed % 2 == 0) testing::expect_scorer_matches_reference(*backend, job);
    if (seed % 8 == 1) testing::expect_batch_matches_reference(*backend, job, 3);
    if (seed % 8 == 5) testing::expect_tracker_matches_reference(*backend, job);
  }
  EXPECT_GT(notes.size(), 16U);
  EXPECT_THAT(notes, ::testing::Each(HasSubstr("going on with the GPU")));
}

TEST_F(Auto, AFailureAtAnyAllocationOrKernelChangesNoResult) {
  job = testing::full_job({3, 3, 3}, 12, 2, 2);
  job.phase.limit = 7;
  job.costs = {1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3};
  job.phase.budget = 12;
  const std::vector<std::function<void(engine::Backend&)>> uses{
      [&](engine::Backend& backend) { expect_right_order(backend); },
      [&](engine::Backend& backend) { testing::expect_scorer_matches_reference(backend, job); },
      [&](engine::Backend& backend) { testing::expect_tracker_matches_reference(backend, job); }};
  for (const auto& use : uses) {
    const auto attempt = [&](const Device& card) {
      gpu.reset();
      device() = card;
      notes.clear();
      gpu = new_gpu();
      use(*open(1));
      EXPECT_EQ(device().allocated, 0U);
      return std::ranges::count_if(notes, [](const std::string& note) {
        return note.starts_with("going on with the CPU: the GPU could not");
      });
    };
    ASSERT_EQ(attempt({}), 0);
    const Device sound = device();
    ASSERT_GT(sound.kernels, 3U);
    for (std::uint64_t at = 1; at <= sound.allocations; ++at) {
      EXPECT_EQ(attempt({.failing_allocation = at}), 1) << "allocation " << at;
    }
    for (std::uint64_t at = 1; at <= sound.kernels; ++at) {
      EXPECT_EQ(attempt({.failing_kernel = at}), 1) << "kernel " << at;
    }
  }
}

TEST_F(Auto, AGpuThatComputesWronglyIsNotUsed) {
  gpu = new_gpu(true);
  // One of the first job's updates.
  device().lost_kernel = 7;
  expect_right_order(*open(1));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("the GPU gave a wrong result when ordering a narrow")));
}

TEST_F(Auto, SaysOnceWhyAnInstalledGpuIsOfNoUse) {
  const auto notes_with = [&](const Device& card) {
    gpu.reset();
    device() = card;
    notes.clear();
    gpu = new_gpu();
    expect_right_order(*open(1));
    expect_right_order(*open(1));
    return notes;
  };
  EXPECT_THAT(notes_with({.driver_version = 11080}),
              ElementsAre(HasSubstr("driver supports CUDA 11")));
  EXPECT_THAT(notes_with({.load_error = cudaErrorUnsupportedPtxVersion}),
              ElementsAre(HasSubstr("unsupported toolchain")));
  EXPECT_THAT(notes_with({.driver_version = 0}), IsEmpty());
  EXPECT_THAT(notes_with({.memory = 1000}), IsEmpty());
}

TEST_F(Auto, OneJobAndOneProcessAtATimeHaveTheGpu) {
  SharedGpu::Loan loan = gpu->borrow(open_scalar, context);
  ASSERT_NE(loan, nullptr);
  expect_right_order(*open(1));
  EXPECT_THAT(notes, IsEmpty());
  loan.reset();

  const std::unique_ptr<SharedGpu> of_another_process = new_gpu();
  expect_right_order(*open(1, of_another_process.get()));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("another tway process has the GPU")));
  EXPECT_EQ(device().kernels, 0U);
  gpu.reset();
  expect_right_order(*open(1, of_another_process.get()));
  EXPECT_GT(device().kernels, 0U);
}

TEST_F(Auto, AStopOnEitherSideLeavesAPrefix) {
  const engine::PhaseResult whole = testing::reference_result(job);
  for (const std::uint64_t stop_at : {2, 5, 9}) {
    std::stop_source source;
    context.stop = source.get_token();
    context.on_progress = [&](const Progress& progress) {
      if (progress.task == "ordering" && progress.done >= stop_at) source.request_stop();
    };
    const engine::PhaseResult part = testing::run_job(*open(5), job);
    EXPECT_TRUE(part.interrupted);
    EXPECT_EQ(part.picks, std::vector(whole.picks.begin(), whole.picks.begin() + stop_at));
  }
}

TEST_F(Auto, AJobTooLargeForTheHostRunsOnTheGpuAlone) {
  const auto cramped_cpu = [](const Context& given) {
    static const Context cramped{.max_memory = 300 << 20};
    return open_scalar(given.on_note ? cramped : given);
  };
  const Rows rows = cuda::seeded_rows({65'535, 65'535}, 5, 1);
  const engine::Space space = engine::full_space(rows.value_counts, 2, 2);
  const engine::Phase phase = cuda::phase_over(space, rows);
  const auto backend =
      make_auto_backend({cramped_cpu, gpu.get()}, {space, rows.size(), 5}, context);
  ASSERT_LE(backend->memory_needed(space, rows.size()), backend->memory_available());
  EXPECT_EQ(backend->run(space, rows, {&phase, 1}).front().picks, phase.candidates);
  device().failing_allocation = device().allocations + 1;
  EXPECT_THROW(backend->run(space, rows, {&phase, 1}), ResourceError);
}

}  // namespace
}  // namespace tway::api
