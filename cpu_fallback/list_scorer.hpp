#pragma once

#include <memory>

#include "engine/backend.hpp"

/// For very many rows of few columns: each combination lists the candidates that hold it, so a step
/// touches only those that lose something. That takes a row number for each row and chain of sets.
namespace tway::cpu {

/// Infinite if the space has too many combinations for lists.
double bytes_for_lists(const engine::Space& space, const engine::Phase& phase, int threads);

/// As Backend::open_scorer.
std::unique_ptr<engine::Scorer> open_list_scorer(const engine::Space& space, const Rows& rows,
                                                 const engine::Phase& phase, int threads,
                                                 const Context& context, engine::Uvcds& of_chosen);

}  // namespace tway::cpu
