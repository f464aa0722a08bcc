#pragma once

#include <cstddef>

#include "generate/problem/task.hpp"

/// First suites of strength 2 or 3 for models with many constraints, made by unit propagation
/// instead of a solver call for each cell. A stop throws Interrupted and leaves the rows so far.
namespace tway::generating {

/// Whether the problem is of a kind and a size that `grow_sample` takes, and has so many
/// constrained factors that the general methods are slow.
bool is_feature_model(const Problem& problem);

/// Fills the rows, and adds more until they cover the problem or are `limit` in all. Returns false,
/// with valid rows that cover less, if the rules are too hard for it.
bool grow_sample(CoverTask& task, Rows& rows, std::size_t limit);

}  // namespace tway::generating
