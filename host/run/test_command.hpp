#pragma once

#include <vector>

#include "run/runner.hpp"

namespace tway::running {

/// A command as the test of rows over these parameters, which are the model's if there is one. That
/// must outlive it. Throws InputError if the command names no column, or one that does not exist.
Test command_test(const CommandOptions& options, const Table& table,
                  const std::vector<Parameter>& parameters, const Model* model,
                  const Context& context);

}  // namespace tway::running
