#pragma once

#include "base/random.hpp"
#include "generate/arrays/algebra/array.hpp"
#include "generate/arrays/algebra/budget.hpp"

namespace tway::generating {

/// Whether the shape is small enough for `offer_developed`.
bool can_develop(const Shape& shape);

/// Searches for starter rows under many groups, and gives more work to those that come closest.
void offer_developed(BestArray& best, Budget& budget, Random& random);

}  // namespace tway::generating
