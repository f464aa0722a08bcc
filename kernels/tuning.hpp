#pragma once

#include <cstdint>
#include <memory>

#include "engine/backend.hpp"
#include "kernels/devices.hpp"

namespace tway::cuda {

/// How work is cut up. Nothing here changes a result; tests shrink these to reach every boundary
/// with small jobs. Work is counted in tiles visited, and is capped so that no launch keeps a stop
/// request waiting.
struct Tuning {
  /// At most 8.
  unsigned block_warps = 8;
  /// As many as the kernels' registers leave room for.
  unsigned blocks_per_multiprocessor = 4;
  /// Entries in each family's list of what is new.
  std::uint32_t list_capacity = 1U << 16;
  /// The update of a row is split for the sake of balance into slices of no fewer tiles.
  std::uint32_t slice_tiles = 1U << 11;
  /// For one launch of a kernel or graph that has the whole GPU.
  std::uint64_t work_per_multiprocessor = 1U << 23;
  /// A card that drives a display ends kernels after some seconds, and gets this many times less.
  std::uint64_t watchdog_divisor = 8;
  /// A row gets a lane and not a warp if it shares about so many sets with a pick, or fewer.
  double most_shared_sets = 512;
  /// From so many rows on, a space with too few tiles for the grid is measured by claims.
  std::uint32_t rows_worth_claims = 1024;
  /// Claims take two passes and atomics, so they must bring this many times the warps.
  std::uint64_t claims_gain = 8;
  std::uint32_t rows_per_sweep = 1U << 14;
  std::uint32_t steps_per_graph = 64;
  /// For one launch of a run that has a single block.
  std::uint64_t block_work = 1U << 19;
  /// About how many rows a block updates in the time that launching one step's kernels takes.
  std::uint64_t rows_per_launch_cost = 64;
};

std::unique_ptr<engine::Backend> make_backend(const Context& context, const Tuning& tuning,
                                              int device = current_device());

}  // namespace tway::cuda
