#pragma once

#include <compare>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The order that a person sees among values, to refuse a rule where its own order is another.
namespace tway::model {

bool has_digit(std::string_view text);
/// Any character outside ASCII counts as one.
bool has_letter(std::string_view text);

/// Words of a usual scale, such as low, medium and high, go by it. Others go as they are listed.
std::vector<std::size_t> rank_words(std::span<const std::string> words);

/// Numbers and amounts with units of one kind, such as 512MB and 4 GB, go by size, and dates by
/// the calendar. Other texts go by their runs of digits, as versions do; so do numbers, if
/// `as_versions`. A word has no order, but one such as `unlimited` is above all numbers.
std::optional<std::strong_ordering> compare_naturally(std::string_view left, std::string_view right,
                                                      bool as_versions);

}  // namespace tway::model
