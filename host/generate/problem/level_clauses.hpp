#pragma once

#include <vector>

#include "generate/problem/problem.hpp"
#include "model/solver/clauses.hpp"

namespace tway::generating {

/// The solutions are the valid rows of a problem's part.
struct LevelClauses {
  model::Clauses clauses{};
  /// By factor and level; levels that no rule tells apart share one. Empty for a factor that is not
  /// constrained.
  std::vector<std::vector<model::Literal>> literals{};
};

LevelClauses encode_levels(const Problem& problem);

}  // namespace tway::generating
