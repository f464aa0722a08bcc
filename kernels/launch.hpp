#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/tuning.hpp"
#include "kernels/views.hpp"

/// Every kernel launch. All work goes to the default stream, so it runs in the order of the calls.
namespace tway::cuda {

/// The launch shape of one space on one GPU.
struct Geometry {
  unsigned block_warps;
  unsigned most_blocks;
  unsigned shared_bytes;
  std::uint32_t slice_tiles;
  /// The most work for one launch.
  std::uint64_t grid_work;
};

Geometry choose_geometry(std::uint32_t most_places, int multiprocessors, const Tuning& tuning);

/// These two skip a layer whose count in `wanted` is 0, and add to UVCDs that start at zero.
void launch_cover(const Geometry& geometry, const SpaceView& space, const RowList& rows,
                  const Count* wanted, Word* covered, Count* gains);
void launch_score(const Geometry& geometry, const SpaceView& space, const RowList& rows,
                  const Count* wanted, Word* covered, Count* uvcds);

/// Readies the candidates of a run for its first step. If it has no chosen rows, also scores them.
void launch_enlist(const Geometry& geometry, const SpaceView& space, const RunView& run);

/// Pick, mark and update; they do nothing once the run is finished. `nominees` has room for
/// Geometry::most_blocks bids. The stream is there to be captured.
void launch_step(const Geometry& geometry, const SpaceView& space, const RunView& run,
                 Bid* nominees, cudaStream_t stream);

/// A block for each of `count` runs: all that comes before the first step, and then so many steps.
void launch_start_runs(const Geometry& geometry, const SpaceView& space, const RunView* runs,
                       unsigned count);
void launch_advance_runs(const Geometry& geometry, const SpaceView& space, const RunView* runs,
                         unsigned count, std::uint32_t steps);

}  // namespace tway::cuda
