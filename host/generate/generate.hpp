#pragma once

#include "tway/generate.hpp"

namespace tway::generating {

/// What becomes of a result parameter that the rest of its row leaves open.
enum class Undecided { kUnset, kAnyValue };

/// tway::generate, for a context that has its back ends. A study has no use for the lower bound.
Generated generate_suite(const Model& model, const GenerateOptions& options, const Context& context,
                         Undecided undecided, bool with_bound = true);

}  // namespace tway::generating
