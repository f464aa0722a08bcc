#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tway/table.hpp"

namespace tway::suite {

/// Settles a spelling that has two readings: "1,234" or "1.234", and "1:30".
enum class CostSpelling { kUnstated, kDecimalPoint, kDecimalComma, kMinutesSeconds, kHoursMinutes };

/// Whole multiples of one small unit.
struct Costs {
  std::vector<std::uint64_t> rows{};
  std::optional<std::uint64_t> budget{};
  /// How many of them make 1 in the file's unit, which for durations is the second.
  std::uint64_t scale = 1;
  bool durations = false;
};

/// Reads a column of numbers or of durations, and a budget of the same kind.
Costs read_costs(const Table& table, Column column, const std::optional<std::string>& budget = {},
                 CostSpelling spelling = CostSpelling::kUnstated);

/// Such as "11.5" or "0:01:30".
std::string format_cost(const Costs& costs, std::uint64_t amount);

}  // namespace tway::suite
