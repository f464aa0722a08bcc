#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tway/context.hpp"

namespace tway {

/// Such as "0.1.0".
std::string_view version();

/// What this build can use on this machine.
struct Inventory {
  bool cuda_built = false;
  /// Every concrete value of Context::backend that can run here.
  std::vector<std::string> backends{};
  std::string processor{};
  std::vector<std::string> cpu_features{};
  std::vector<std::string> gpus{};
  /// Empty if the CUDA back end can run.
  std::string why_no_cuda{};
  /// Those of the driver and the runtime, if it can.
  std::string cuda_versions{};
};

Inventory take_inventory();

/// The calling thread's current CUDA device, or 0. It does not load the driver.
int current_gpu();

/// Throws InputError for a back end of unknown name, and ResourceError if it cannot run here.
void check_backend(const Context& context);

struct BackendCheck {
  std::string backend;
  /// Empty if it passed.
  std::string problem{};
};

/// Compares the context's back end, or with "auto" each that can run here, with the plainest one on
/// small jobs that use every kernel.
std::vector<BackendCheck> check_backends(const Context& context = {});

}  // namespace tway
