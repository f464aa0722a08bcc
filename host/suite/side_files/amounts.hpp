#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

/// Numbers and durations as people write them, in fixed point.
namespace tway::suite {

/// Amounts count millionths of the file's unit, or of a second.
inline constexpr std::uint64_t kAmountScale = 1'000'000;
/// Anything larger comes as this.
inline constexpr std::uint64_t kTooLargeAmount = 1'000'000'000'000 * kAmountScale + 1;

/// The two ways to read a text. They are the same if it leaves no doubt, and both empty if it is
/// neither a number nor a duration.
struct Readings {
  /// With a decimal point, and with "1:30" as minutes and seconds.
  std::optional<std::uint64_t> first{};
  /// With a decimal comma, and with "1:30" as hours and minutes.
  std::optional<std::uint64_t> second{};
  bool is_duration = false;
  /// Such as "1:30", where the doubt is not about the decimal mark.
  bool is_short_clock = false;
};

/// Takes "12", "1,5", "1 234.5", "1e-3", "0:01:30", "90s" and "1h 30min". Rounds to the nearest
/// millionth, but never to 0.
Readings read_amount(std::string_view text);

/// A duration as a number in the unit that ends a column's name, such as "Minutes" or "time_ms".
/// Nothing if there is none, or if it is days, which may be working days.
std::optional<std::uint64_t> in_unit_of(std::string_view column_name, std::uint64_t duration);

/// A number that a person typed, to six places. Where both readings are possible, the mark is a
/// point.
std::optional<double> read_number(std::string_view text);

}  // namespace tway::suite
