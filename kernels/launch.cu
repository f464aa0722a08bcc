#include <algorithm>

#include "kernels/check.hpp"
#include "kernels/launch.hpp"
#include "kernels/mark.cuh"
#include "kernels/pick.cuh"
#include "kernels/score.cuh"
#include "kernels/update.cuh"

namespace tway::cuda {
namespace {

constexpr unsigned kMostThreads = kMostWarps * kLanes;
/// Blocks that a multiprocessor must hold, which allows 64 and 128 registers. Left to itself, ptxas
/// spills to reach a higher occupancy.
constexpr unsigned kGridBlocks = 4;
constexpr unsigned kRunBlocks = 2;
/// What a block may have on every GPU without asking for more.
constexpr unsigned kMostSharedBytes = 48 * 1024;

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    cover_kernel(SpaceView space, RowList rows, const Count* wanted, Word* covered, Count* gains) {
  cover(space, rows, wanted, covered, gains, grid_team());
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    score_kernel(SpaceView space, RowList rows, const Count* wanted, Word* covered, Count* uvcds) {
  score(space, rows, wanted, covered, uvcds, grid_team());
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    enlist_kernel(SpaceView space, RunView run) {
  enlist(run, grid_team());
  if (run.chosen.size == 0) count_held(space, run.candidates, run.uvcds, grid_team());
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    nominate_kernel(SpaceView space, RunView run, Bid* nominees) {
  const Standing now = *run.standing;
  if (now.finished != 0) return;
  const Bid best = best_in_block(best_candidate(space, run, now, grid_team()));
  if (threadIdx.x == 0) nominees[blockIdx.x] = best;
}

/// One block. With no nominees it looks at the candidates itself.
__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    pick_kernel(SpaceView space, RunView run, const Bid* nominees, unsigned count) {
  const Standing now = *run.standing;
  if (now.finished != 0) return;
  Bid best = count == 0 ? best_candidate(space, run, now, block_team()) : Bid{0, 0, 0};
  for (unsigned at = threadIdx.x; at < count; at += blockDim.x)
    best = better_of(best, nominees[at]);
  pick(space, run, now, best);
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    mark_kernel(SpaceView space, RunView run) {
  if (run.standing->finished == 0) mark(space, run, grid_team());
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    update_kernel(SpaceView space, RunView run, std::uint32_t slice_tiles) {
  if (run.standing->finished == 0) update(space, run, slice_tiles, grid_team());
}

__global__ void __launch_bounds__(kMostThreads, kRunBlocks)
    start_runs_kernel(SpaceView space, const RunView* runs) {
  const RunView& run = runs[blockIdx.x];
  enlist(run, block_team());
  if (run.chosen.size == 0) {
    count_held(space, run.candidates, run.uvcds, block_team());
    return;
  }
  cover(space, run.chosen, space.combinations, run.covered, run.gains, block_team());
  __syncthreads();
  score(space, run.candidates, space.combinations, run.covered, run.uvcds, block_team());
}

/// Barriers take the place of the ends of kernels.
__global__ void __launch_bounds__(kMostThreads, kRunBlocks)
    advance_runs_kernel(SpaceView space, const RunView* runs, std::uint32_t steps,
                        std::uint32_t slice_tiles) {
  const RunView& run = runs[blockIdx.x];
  for (std::uint32_t step = 0; step < steps; ++step) {
    const Standing now = *run.standing;
    if (now.finished != 0) return;
    pick(space, run, now, best_candidate(space, run, now, block_team()));
    __syncthreads();
    if (run.standing->finished != 0) return;
    mark(space, run, block_team());
    __syncthreads();
    update(space, run, slice_tiles, block_team());
    __syncthreads();
  }
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Geometry& geometry, unsigned blocks,
            cudaStream_t stream, const Arguments&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(blocks);
  config.blockDim = dim3(geometry.block_warps * kLanes);
  config.dynamicSmemBytes = geometry.shared_bytes;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

/// Kernels stride over their work, so any number of blocks is right.
unsigned blocks_for(const Geometry& geometry, std::uint64_t warps) {
  const std::uint64_t blocks = (warps + geometry.block_warps - 1) / geometry.block_warps;
  return static_cast<unsigned>(std::clamp<std::uint64_t>(blocks, 1, geometry.most_blocks));
}

}  // namespace

Geometry choose_geometry(std::uint32_t most_places, int multiprocessors, const Tuning& tuning) {
  const unsigned per_warp = agreement_bytes(std::max(most_places, 1U));
  const unsigned warps =
      std::min({tuning.block_warps, kMostWarps, (kMostSharedBytes - kBidBytes) / per_warp});
  return {.block_warps = warps,
          .most_blocks = multiprocessors * tuning.blocks_per_multiprocessor,
          .shared_bytes = kBidBytes + warps * per_warp,
          .slice_tiles = tuning.slice_tiles,
          .grid_work = multiprocessors * tuning.work_per_multiprocessor};
}

void launch_cover(const Geometry& geometry, const SpaceView& space, const RowList& rows,
                  const Count* wanted, Word* covered, Count* gains) {
  const unsigned blocks = blocks_for(geometry, space.tiles);
  launch(cover_kernel, geometry, blocks, nullptr, space, rows, wanted, covered, gains);
}

void launch_score(const Geometry& geometry, const SpaceView& space, const RowList& rows,
                  const Count* wanted, Word* covered, Count* uvcds) {
  const unsigned blocks = blocks_for(geometry, std::uint64_t{space.tiles} * rows.size);
  launch(score_kernel, geometry, blocks, nullptr, space, rows, wanted, covered, uvcds);
}

void launch_enlist(const Geometry& geometry, const SpaceView& space, const RunView& run) {
  const unsigned blocks = blocks_for(geometry, mask_words(run.candidates.size));
  launch(enlist_kernel, geometry, blocks, nullptr, space, run);
}

void launch_step(const Geometry& geometry, const SpaceView& space, const RunView& run,
                 Bid* nominees, cudaStream_t stream) {
  unsigned nominating = blocks_for(geometry, mask_words(run.candidates.size));
  // One block gets through this many candidates sooner than another kernel starts.
  if (run.candidates.size <= 4 * geometry.block_warps * kLanes) nominating = 0;
  if (nominating > 0) launch(nominate_kernel, geometry, nominating, stream, space, run, nominees);
  launch(pick_kernel, geometry, 1, stream, space, run, nominees, nominating);
  launch(mark_kernel, geometry, blocks_for(geometry, space.tiles), stream, space, run);
  const unsigned updating = blocks_for(geometry, std::uint64_t{space.tiles} * run.candidates.size);
  launch(update_kernel, geometry, updating, stream, space, run, geometry.slice_tiles);
}

void launch_start_runs(const Geometry& geometry, const SpaceView& space, const RunView* runs,
                       unsigned count) {
  launch(start_runs_kernel, geometry, count, nullptr, space, runs);
}

void launch_advance_runs(const Geometry& geometry, const SpaceView& space, const RunView* runs,
                         unsigned count, std::uint32_t steps) {
  launch(advance_runs_kernel, geometry, count, nullptr, space, runs, steps, geometry.slice_tiles);
}

}  // namespace tway::cuda
