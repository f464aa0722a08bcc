#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/backend.hpp"

namespace tway::cuda {

struct Devices {
  /// One line for each usable GPU.
  std::vector<std::string> gpus{};
  /// Why there is none.
  std::string problem{};
};

/// Never throws, and works on a machine with no driver.
Devices find_devices();

/// Throws ResourceError if there is no usable GPU. The context must outlive the back end.
std::unique_ptr<engine::Backend> make_backend(const Context& context);

}  // namespace tway::cuda
