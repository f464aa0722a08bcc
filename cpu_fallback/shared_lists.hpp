#pragma once

#include <span>
#include <vector>

#include "engine/backend.hpp"

/// For a batch of many phases over one small suite, as in a study. Each combination lists the rows
/// that hold it. That depends only on the rows, so it is made once, and a phase then needs nothing
/// but a flag for each combination and a score for each row.
namespace tway::cpu {

/// Infinite if the lists cannot serve these phases.
double bytes_for_shared_lists(const engine::Space& space, std::size_t rows,
                              std::span<const engine::Phase> phases, int threads);

/// As Backend::run.
std::vector<engine::PhaseResult> run_on_shared_lists(const engine::Space& space, const Rows& rows,
                                                     std::span<const engine::Phase> phases,
                                                     const Context& context);

}  // namespace tway::cpu
