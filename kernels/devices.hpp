#pragma once

#include <string>
#include <vector>

/// What GPUs there are. They count from 0, among those that CUDA_VISIBLE_DEVICES allows.
namespace tway::cuda {

struct Devices {
  /// One line for each GPU, or none if the one asked for cannot run the kernels.
  std::vector<std::string> gpus{};
  /// Why there is none.
  std::string problem{};
  /// There is a driver, and the problem is something other than that it has no GPU to offer.
  bool faulty = false;
  /// The versions of the driver and the runtime, for a report.
  std::string versions{};
};

/// The calling thread's, or 0 if it has none. It neither loads the driver nor starts a GPU.
int current_device();

/// Starts that GPU and loads a kernel. Never throws, and works on a machine with no driver.
Devices find_devices(int device = current_device());

/// Tells a GPU from all others without starting it. Empty if there is none.
std::string uuid_of(int device);

/// What the shape of launches depends on.
struct Card {
  unsigned multiprocessors = 1;
  /// It drives a display, so the driver ends a kernel that takes some seconds.
  bool has_watchdog = false;
};

/// Throws ResourceError.
Card card_of(int device);

}  // namespace tway::cuda
