#pragma once

#include "cpu_fallback/bitmaps.hpp"
#include "engine/backend.hpp"

namespace tway::cpu {

/// Runs one phase. Either the plan's threads divide the column sets, or the plan has one thread and
/// the candidates are divided into several `pools`, each with a thread and bitmaps of its own.
engine::PhaseResult run_phase(const Plan& plan, int pools, const Rows& rows,
                              const engine::Phase& phase, const Context& context);

}  // namespace tway::cpu
