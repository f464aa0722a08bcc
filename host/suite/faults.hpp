#pragma once

#include <span>
#include <string>
#include <vector>

#include "tway/table.hpp"

namespace tway::suite {

struct FaultTable {
  std::vector<std::string> names{};
  /// For each fault, the suite's rows that detect it, in rising order.
  std::vector<std::vector<RowIndex>> detecting_rows{};
};

/// Reads a matrix of 0 and 1 with a column for each fault. Its rows are matched with the suite's
/// by an ID column that both have, or else by position, with a note.
FaultTable read_faults(const Table& matrix, const Table& suite, const Context& context = {});

}  // namespace tway::suite
