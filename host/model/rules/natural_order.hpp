#pragma once

#include <compare>
#include <optional>
#include <string_view>

/// The order that a person sees among values, to warn where a rule's own order is another.
namespace tway::model {

bool has_digit(std::string_view text);

/// Numbers and amounts with units of one kind, such as 512MB and 4 GB, go by size, and dates by
/// the calendar. Other texts go by their runs of digits, as versions do; so do numbers, if
/// `as_versions`. Empty if one of the two has no digit.
std::optional<std::strong_ordering> compare_naturally(std::string_view left, std::string_view right,
                                                      bool as_versions);

}  // namespace tway::model
