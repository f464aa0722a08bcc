#pragma once

#include "generate/draft.hpp"

namespace tway::generating {

/// Takes the draft from its given rows to a suite of this strength, by the method, effort and row
/// limit of its options. Cells that coverage does not need may be left unset.
void build_suite(Draft& draft, int strength);

}  // namespace tway::generating
