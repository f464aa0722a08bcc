#pragma once

#include <cstdint>

#include "base/random.hpp"
#include "generate/arrays/algebra/array.hpp"
#include "generate/arrays/algebra/budget.hpp"

namespace tway::generating {

/// Whether the shape is small enough for `offer_hashed`.
bool can_hash(const Shape& shape);

/// Arrays from hash families over the least field that has the shape's levels.
void offer_hashed(BestArray& best, Budget& budget, Random& random);

}  // namespace tway::generating
