#pragma once

#include "tway/generate.hpp"

namespace tway {

struct SuiteToRun {
  Table table;
  Suite suite;
  /// Otherwise a workflow's included jobs have added values, so the suite must run without the
  /// model. A setting that a job lacks is empty.
  bool fits_model = true;
};

/// A covering array that extends the model's own test set.
SuiteToRun generate_to_run(const Model& model, GenerateOptions options, const Context& context);

}  // namespace tway
