#pragma once

#include <cstdint>
#include <vector>

#include "base/counting.hpp"

namespace tway::generating {

/// The place of a set of columns in the order of base::for_each_subset is a sum of one term for
/// each of them.
class SetRanks {
 public:
  SetRanks(std::uint32_t width, std::uint32_t most_columns) : width_(width) {
    for (std::uint32_t position = 0; position < most_columns; ++position) {
      for (std::uint32_t column = 0; column < width; ++column) {
        terms_.push_back(static_cast<std::uint32_t>(base::binomial(column, position + 1)));
      }
    }
  }

  /// Positions count from the set's lowest column.
  [[nodiscard]] std::uint32_t term(std::uint32_t column, std::uint32_t position) const {
    return terms_[position * width_ + column];
  }

 private:
  std::uint32_t width_;
  std::vector<std::uint32_t> terms_;
};

}  // namespace tway::generating
