#pragma once

#include <memory>

#include "engine/backend.hpp"
#include "kernels/device_space.hpp"

namespace tway::cuda {

/// The kernels know of costs only. For such a phase they keep the scores, and the host chooses.
inline bool is_chosen_on_host(const engine::Phase& phase) {
  return !phase.priorities.empty() || !phase.switches.empty();
}

/// As Backend::open_scorer. It takes the fused run's steps, one for each call of `cover`.
std::unique_ptr<engine::Scorer> make_scorer(DeviceSpace space, const Rows& rows,
                                            const engine::Phase& phase, const Context& context,
                                            engine::Uvcds& of_chosen);

}  // namespace tway::cuda
