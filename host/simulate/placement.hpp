#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace tway::simulating {

/// The value of CUDA_VISIBLE_DEVICES that leaves a rank one GPU; none if it can see none. The ranks
/// of a machine take turns over `visible`, the variable as they found it, or else over all `gpus`.
std::optional<std::string> gpu_for_rank(std::size_t rank_on_machine,
                                        const std::optional<std::string>& visible,
                                        std::size_t gpus);

}  // namespace tway::simulating
