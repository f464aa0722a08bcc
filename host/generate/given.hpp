#pragma once

#include <vector>

#include "model/solver.hpp"
#include "tway/generate.hpp"
#include "tway/model.hpp"

namespace tway::generating {

struct GivenRows {
  /// The rows to extend, then those made for required partial rows. All can be completed.
  Rows rows{};
  /// The rows to extend alone, after any repair.
  Rows extended{};
  std::vector<RowIndex> repaired{};
};

/// Throws InputError for a row that cannot be kept, or if the rows asked for are too few.
GivenRows prepare_given(const Model& model, const GenerateOptions& options, model::Solver& solver,
                        const Context& context);

}  // namespace tway::generating
