#pragma once

#include "tway/generate.hpp"

namespace tway {

/// A covering array that extends the model's own test set, with a workflow's included jobs.
Suite generate_to_run(const Model& model, GenerateOptions options, const Context& context);

}  // namespace tway
