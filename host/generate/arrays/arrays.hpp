#pragma once

#include "base/random.hpp"
#include "generate/arrays/algebra/array.hpp"
#include "generate/arrays/algebra/budget.hpp"

namespace tway::generating {

/// Tries the constructions and searches that suit the shape.
void offer_all(BestArray& best, Budget& budget, Random& random);

}  // namespace tway::generating
