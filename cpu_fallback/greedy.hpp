#pragma once

#include "cpu_fallback/bitmaps.hpp"
#include "engine/backend.hpp"

namespace tway::cpu {

/// Runs one phase on the plan's threads.
engine::PhaseResult run_phase(const Plan& plan, const Rows& rows, const engine::Phase& phase,
                              const Context& context);

}  // namespace tway::cpu
