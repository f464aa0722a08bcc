#pragma once

#include <string>
#include <vector>

#include "tway/run.hpp"

/// A run in a few words.
namespace tway::running {

/// The output as valid UTF-8, without colours and other control characters.
std::string readable_output(const TestRun& run);

/// The line of it that best says what went wrong, or else the run's reason.
std::string failure_line(const TestRun& run);

/// Its name, or else its values.
std::string label_of(const RowRun& run, const std::vector<Parameter>& parameters);

}  // namespace tway::running
