#pragma once

#include <memory>

#include "engine/backend.hpp"
#include "kernels/device_space.hpp"

namespace tway::cuda {

/// As Backend::open_scorer. It takes the fused run's steps, one for each call of `cover`.
std::unique_ptr<engine::Scorer> make_scorer(int device, DeviceSpace space, const Rows& rows,
                                            const engine::Phase& phase, const Context& context,
                                            engine::Uvcds& of_chosen);

}  // namespace tway::cuda
