#pragma once

#include <string>

#include "engine/backend.hpp"

namespace tway::api {

/// Gives two back ends some small jobs, which between them use every kernel of the GPU's. Names the
/// first job on which they differ, or returns nothing. Throws what they throw.
std::string first_difference(engine::Backend& tested, engine::Backend& trusted);

}  // namespace tway::api
