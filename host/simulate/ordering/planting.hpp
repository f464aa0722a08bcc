#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tway/coverage.hpp"
#include "tway/rows.hpp"

namespace tway::simulating {

struct Planting {
  std::size_t faults = 0;
  /// The relative share of the faults of one value, of two, and so on.
  std::vector<std::uint64_t> size_weights{};
};

/// A fault is a combination, drawn evenly: first its size, then that many of `columns`, then a
/// value for each. A row detects it if it holds it and is not among the `invalid`. Some may go
/// undetected.
FaultMatrix plant_faults(const Planting& planting, const Rows& rows,
                         std::span<const Column> columns, std::span<const RowIndex> invalid,
                         std::uint64_t seed);

/// Makes the faults that more than so many percent of the rows detect undetectable.
void drop_easy_faults(FaultMatrix& faults, double percent);

}  // namespace tway::simulating
