#include <fmt/format.h>
#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/text.hpp"
#include "cli/interrupt.hpp"
#include "cli/mpi/mpi_communicator.hpp"
#include "cli/program.hpp"

namespace tway::cli {
namespace {

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

/// Where the launchers of Open MPI, MPICH and Intel MPI, MVAPICH, Cray, Flux and Slurm put it.
/// Slurm comes last, since the others may run inside its allocation.
std::optional<std::size_t> announced_rank_on_machine() {
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK",
        "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"}) {
    if (const auto value = environment(name)) return text::parse_whole(*value);
  }
  return std::nullopt;
}

/// A scheduler may show a job all of a machine's GPUs, and let it open only its own. Opening
/// one would start it, which can take seconds.
std::size_t count_gpus() {
  constexpr int kMostGpus = 64;
  std::size_t gpus = 0;
  for (int number = 0; number < kMostGpus; ++number) {
    if (access(fmt::format("/dev/nvidia{}", number).c_str(), R_OK) == 0) ++gpus;
  }
  return gpus;
}

void take_one_gpu(std::size_t rank_on_machine) {
  const auto gpu = gpu_for_rank(rank_on_machine, environment("CUDA_VISIBLE_DEVICES"), count_gpus());
  if (gpu) setenv("CUDA_VISIBLE_DEVICES", gpu->c_str(), 1);
}

int lead(Communicator& world, Allocation allocation, std::vector<std::string> words) {
  Ranks ranks(world, allocation);
  const int code = run_program("tway-mpi", std::move(words), &ranks);
  if (!ranks.idle()) MPI_Abort(MPI_COMM_WORLD, code);
  return code;
}

}  // namespace
}  // namespace tway::cli

int main(int argc, char** argv) {
  using namespace tway::cli;
  // CUDA reads its variable when it starts, and MPI may start it.
  const std::optional<std::size_t> announced = announced_rank_on_machine();
  if (announced) take_one_gpu(*announced);
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  if (granted < MPI_THREAD_FUNNELED) {
    std::fputs("tway-mpi: this MPI allows no threads, and MPI_THREAD_FUNNELED is needed\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, kExitResource);
  }
  const Seat seat = find_seat();
  if (!announced) take_one_gpu(seat.rank_on_machine);
  MpiCommunicator world;
  int code = kExitDone;
  if (world.rank() == 0) {
    code = lead(world, seat.allocation, {argv + 1, argv + argc});
  } else {
    tway::serve_ranks(world, seat.allocation, watch_for_interrupt());
  }
  MPI_Finalize();
  return code;
}
