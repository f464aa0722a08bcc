#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

/// Runs CUDA kernels on one CPU thread, with a fiber for each thread of a block. It checks logic,
/// and says nothing about a GPU's memory ordering or speed.
namespace tway::runner {

inline constexpr std::size_t kMostSharedBytes = 48 * 1024;

/// The pretended GPU. Tests set the first part and read the second.
struct Device {
  /// 0 for none.
  int driver_version = CUDART_VERSION;
  int architecture = 90;
  int multiprocessors = 2;
  std::size_t memory = std::size_t{16} << 30;
  /// The runtime call with this number, counting from 1, fails.
  std::uint64_t failing_call = 0;

  std::uint64_t calls = 0;
  /// A graph counts as one.
  std::uint64_t launches = 0;
  std::uint64_t downloads = 0;
  std::size_t allocated = 0;
  std::size_t most_allocated = 0;
  /// Streams and graphs not yet destroyed.
  int handles = 0;
};

Device& device();

/// Seeds the order in which blocks and threads run.
void seed_schedule(std::uint64_t seed);

/// Runs `thread` once for each thread of the grid. Returns what went wrong, or nothing.
std::string run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread);

}  // namespace tway::runner
