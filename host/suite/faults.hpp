#pragma once

#include "tway/coverage.hpp"
#include "tway/table.hpp"

namespace tway::suite {

/// Reads a matrix of 0 and 1 with a column for each fault. Its rows are matched with the suite's
/// by an ID column that both have, or else by position, with a note.
FaultMatrix read_faults(const Table& matrix, const Table& suite, const Context& context = {});

}  // namespace tway::suite
