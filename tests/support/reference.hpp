#pragma once

#include <vector>

#include "engine/backend.hpp"

namespace tway::testing {

/// The paper's Algorithm 1 as printed: every step rescores every remaining row against a set of
/// covered combinations. It shares no code with the back ends.
engine::PhaseResult reference_phase(const engine::Space& space, const Rows& rows,
                                    const engine::Phase& phase);

/// What each of `scored` would add to the rows of `covered`.
engine::Uvcds reference_scores(const engine::Space& space, const Rows& covered, const Rows& scored);

}  // namespace tway::testing
