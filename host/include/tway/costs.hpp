#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/table.hpp"

// Numbers and durations as people write them, in fixed point.
namespace tway {

/// Settles a spelling that has two readings: "1,234" or "1.234", and "1:30".
enum class CostSpelling { kUnstated, kDecimalPoint, kDecimalComma, kMinutesSeconds, kHoursMinutes };

/// The amounts here are of the column's kind: all numbers, or all durations. Beside numbers, a
/// duration is converted if the column's name ends in a unit of time.
struct CostOptions {
  std::optional<std::string> budget{};
  CostSpelling spelling = CostSpelling::kUnstated;
  /// For a cell that is empty or such as "n/a": an amount, or "median". Left out, that is an error.
  std::optional<std::string> default_cost{};
  /// Further amounts that are wanted in the same unit.
  std::vector<std::string> switch_costs{};
};

/// Whole multiples of one small unit.
struct Costs {
  std::vector<std::uint64_t> rows{};
  std::optional<std::uint64_t> budget{};
  std::vector<std::uint64_t> switch_costs{};
  /// How many of them make 1 in the file's unit, which for durations is the second.
  std::uint64_t scale = 1;
  bool durations = false;
};

/// Reads a column of numbers or of durations. With no column, every row costs 1.
Costs read_costs(const Table& table, std::optional<Column> column, const CostOptions& options = {},
                 const Context& context = {});

/// The cost of some rows together, or the largest number if that is less.
std::uint64_t total_cost(std::span<const std::uint64_t> costs, std::span<const RowIndex> rows);

/// Such as "11.5" or "0:01:30".
std::string format_cost(const Costs& costs, std::uint64_t amount);

inline constexpr std::uint64_t kOnePercent = 1'000'000;
inline constexpr std::uint64_t kHundredPercent = 100 * kOnePercent;

/// From "0" to "100%", in the unit above, so that 70.1 is met by exactly 701 of 1,000.
std::uint64_t parse_percent(std::string_view text);

}  // namespace tway
