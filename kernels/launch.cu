#include <algorithm>

#include "kernels/device/claims.cuh"
#include "kernels/device/mark.cuh"
#include "kernels/device/pick.cuh"
#include "kernels/device/score.cuh"
#include "kernels/device/update_by_lanes.cuh"
#include "kernels/device/update_by_warps.cuh"
#include "kernels/launch.hpp"
#include "kernels/runtime/check.hpp"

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
    claim_kernel(SpaceView space, RowList rows, const Count* wanted, const Word* covered,
                 Claims claims, Count* gains) {
  claim(space, rows, wanted, covered, claims, gains, grid_team());
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    award_kernel(SpaceView space, RowList rows, const Count* wanted, Word* covered, Claims claims,
                 Count* gains) {
  award(space, rows, wanted, covered, claims, gains, grid_team());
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
    choose_kernel(SpaceView space, RunView run, Ballot ballot) {
  const unsigned blocks = blocks_with_rows(run.standing->live);
  if (blockIdx.x < blocks && run.standing->finished == 0) choose<true>(space, run, ballot, blocks);
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    mark_kernel(SpaceView space, RunView run) {
  if (run.standing->finished == 0) mark(space, run, grid_team());
}

__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    update_by_warps_kernel(SpaceView space, RunView run, Slice part, std::uint32_t slice_tiles) {
  if (run.standing->finished != 0) return;
  update_by_warps(space, run, part_of(run.standing->live, part), slice_tiles, grid_team());
}

/// A thread scores the very rows that it has updated, so a whole update of a plain run goes
/// straight on to choose.
__global__ void __launch_bounds__(kMostThreads, kGridBlocks)
    update_by_lanes_kernel(SpaceView space, RunView run, Slice part, Ballot ballot, bool chooses) {
  const unsigned blocks = blocks_with_rows(run.standing->live);
  if (blockIdx.x >= blocks || run.standing->finished != 0) return;
  update_by_lanes(space, run, part_of(run.standing->live, part), team_of(blocks));
  if (chooses) choose<false>(space, run, ballot, blocks);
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
    const Bid best = best_candidate<true>(space, run, now, block_team());
    pick<true>(space, run, now, best_in_block<true>(run, best));
    __syncthreads();
    if (run.standing->finished != 0) return;
    mark(space, run, block_team());
    __syncthreads();
    update_by_warps(space, run, {0, now.live}, slice_tiles, block_team());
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

Geometry choose_geometry(std::uint32_t most_places, const Card& card, const Tuning& tuning) {
  const unsigned per_warp = warp_room_bytes(most_places);
  constexpr unsigned kPerBlock = sizeof(BlockRoom);
  const unsigned warps =
      std::min({tuning.block_warps, kMostWarps, (kMostSharedBytes - kPerBlock) / per_warp});
  const std::uint64_t work = card.multiprocessors * tuning.work_per_multiprocessor;
  return {.block_warps = warps,
          .most_blocks = card.multiprocessors * tuning.blocks_per_multiprocessor,
          .shared_bytes = kPerBlock + warps * per_warp,
          .slice_tiles = tuning.slice_tiles,
          .grid_work = std::max<std::uint64_t>(
              1, card.has_watchdog ? work / tuning.watchdog_divisor : work)};
}

cudaError_t load_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, mark_kernel);
}

void launch_cover(const Geometry& geometry, const SpaceView& space, const RowList& rows,
                  const Count* wanted, Word* covered, Count* gains) {
  const unsigned blocks = blocks_for(geometry, space.tiles);
  launch(cover_kernel, geometry, blocks, nullptr, space, rows, wanted, covered, gains);
}

void launch_claims(const Geometry& geometry, const SpaceView& space, const RowList& rows,
                   const Count* wanted, Word* covered, const Claims& claims, Count* gains) {
  const unsigned blocks = blocks_for(geometry, std::uint64_t{space.tiles} * rows.size);
  launch(claim_kernel, geometry, blocks, nullptr, space, rows, wanted, covered, claims, gains);
  launch(award_kernel, geometry, blocks, nullptr, space, rows, wanted, covered, claims, gains);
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

void launch_choose(const Geometry& geometry, const SpaceView& space, const RunView& run,
                   const Ballot& ballot, cudaStream_t stream) {
  const unsigned blocks = blocks_for(geometry, mask_words(run.candidates.size));
  launch(choose_kernel, geometry, blocks, stream, space, run, ballot);
}

void launch_step(const Geometry& geometry, const SpaceView& space, const RunView& run,
                 const StepShape& shape, cudaStream_t stream) {
  const bool update_chooses =
      shape.by_lanes && shape.parts == 1 && run.priorities == nullptr && run.switched == 0;
  launch(mark_kernel, geometry, blocks_for(geometry, space.tiles), stream, space, run);
  for (unsigned at = 0; at < shape.parts; ++at) {
    const Slice part{at, shape.parts};
    if (shape.by_lanes) {
      const unsigned blocks = blocks_for(geometry, mask_words(run.candidates.size));
      launch(update_by_lanes_kernel, geometry, blocks, stream, space, run, part, shape.ballot,
             update_chooses);
    } else {
      const unsigned blocks =
          blocks_for(geometry, std::uint64_t{space.tiles} * run.candidates.size);
      launch(update_by_warps_kernel, geometry, blocks, stream, space, run, part,
             geometry.slice_tiles);
    }
  }
  if (!update_chooses) launch_choose(geometry, space, run, shape.ballot, stream);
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
