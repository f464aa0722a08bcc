#pragma once

#include <vector>

#include "tway/run.hpp"

namespace tway::locating {

/// Gives each of `chosen` the first run in a saved file with its name and values, if there is one.
/// Returns the file's other runs, as follow-ups. Throws InputError if it has a value that the
/// parameters lack.
std::vector<RowRun> resume_runs(std::vector<RowRun>& chosen, const Table& saved,
                                const std::vector<Parameter>& parameters);

}  // namespace tway::locating
