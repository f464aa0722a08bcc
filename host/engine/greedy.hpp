#pragma once

#include <functional>
#include <memory>
#include <span>

#include "engine/backend.hpp"

namespace tway::engine {

/// The paper's Algorithm 1: take the best row, cover it, and repeat. A stop or a ResourceError ends
/// the loop, and the result says so. Backend::run gives the same, and may be faster.
PhaseResult run_stepwise(Backend& backend, const Space& space, const Rows& rows, const Phase& phase,
                         const Context& context);

/// The same on the scorer that `open` makes, as Backend::open_scorer would.
PhaseResult run_stepwise(const std::function<std::unique_ptr<Scorer>(Uvcds& of_chosen)>& open,
                         const Phase& phase, const Context& context);

/// Scorer::best for a scorer that has only Scorer::scores to go by.
Bid best_of(const Phase& phase, std::span<const Score> scores, const Switches& now, Cost budget);

}  // namespace tway::engine
