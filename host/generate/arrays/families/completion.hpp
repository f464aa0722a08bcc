#pragma once

#include "generate/arrays/families/search.hpp"

namespace tway::generating {

/// Offers the search's best family together with rows that hold what its gaps lack. Returns whether
/// that gave a smaller array.
bool offer_completed(const VectorSpace& space, const FamilySearch& search, BestArray& best,
                     Budget& budget, Random& random);

}  // namespace tway::generating
