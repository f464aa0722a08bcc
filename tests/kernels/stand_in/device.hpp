#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

/// A stand-in for the CUDA runtime, under both runners. It is not a GPU, and says so in its name.
namespace tway::stand_in {

inline constexpr std::size_t kMostSharedBytes = 48 * 1024;

/// The pretended card. Tests set the first part and read the second. Calls, allocations and kernels
/// are numbered from 1, so that 0 injects nothing.
struct Device {
  /// 0 for none.
  int driver_version = CUDART_VERSION;
  /// They are alike, and share these figures. Thrust remembers how many there are.
  int cards = 3;
  int multiprocessors = 2;
  std::size_t memory = std::size_t{16} << 30;
  bool has_watchdog = false;
  /// Processes with the same number here see the same card. 0 gives each its own.
  std::uint64_t serial = 0;
  /// Why no kernel can be loaded.
  cudaError_t load_error = cudaSuccess;
  /// This call fails, and no other.
  std::uint64_t failing_call = 0;
  std::uint64_t failing_allocation = 0;
  /// This kernel does not run, and every later call fails with `kernel_error`.
  std::uint64_t failing_kernel = 0;
  cudaError_t kernel_error = cudaErrorLaunchTimeout;
  /// This kernel does not run, and nothing says so.
  std::uint64_t lost_kernel = 0;
  /// The process exits with 42 as soon as it looks for a GPU.
  bool exits_when_sought = false;

  cudaError_t lasting_error = cudaSuccess;
  /// A bit for each card that was started or used.
  unsigned touched = 0;
  std::uint64_t calls = 0;
  std::uint64_t allocations = 0;
  std::uint64_t kernels = 0;
  /// A graph counts as one.
  std::uint64_t launches = 0;
  std::uint64_t downloads = 0;
  /// Only Thrust makes these.
  std::uint64_t async_copies = 0;
  std::size_t allocated = 0;
  std::size_t most_allocated = 0;
  /// Streams and graphs not yet destroyed.
  int handles = 0;
};

Device& device();

/// Each runner defines this.
extern const char* const kRunnerName;

/// Runs a whole grid. Returns what the kernel did wrong, or nothing.
using Kernel = std::function<std::string()>;

/// Runs the kernel, or records it if the stream is being captured.
cudaError_t launch(const cudaLaunchConfig_t& config, Kernel kernel);

/// What every call that needs a kernel's code starts with.
cudaError_t load_code();

}  // namespace tway::stand_in
