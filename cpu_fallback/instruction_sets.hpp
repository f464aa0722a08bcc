#pragma once

#include <string>
#include <vector>

#include "cpu_fallback/kernels.hpp"

namespace tway::cpu {

/// The kernels that this machine can run, the fastest last.
const std::vector<Kernels>& usable_kernels();

/// Those of the features that the kernels use which this machine has.
std::vector<std::string> cpu_features();

}  // namespace tway::cpu
