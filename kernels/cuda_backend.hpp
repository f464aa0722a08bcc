#pragma once

#include <memory>

#include "engine/backend.hpp"
#include "kernels/devices.hpp"

namespace tway::cuda {

/// Throws ResourceError if that GPU is not usable. The context must outlive the back end.
std::unique_ptr<engine::Backend> make_backend(const Context& context,
                                              int device = current_device());

}  // namespace tway::cuda
