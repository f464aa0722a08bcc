#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// For front ends: UTF-8 text read and worded as the library does it.
namespace tway::text {

/// Without surrounding white space, no-break spaces included.
std::string_view trim(std::string_view text);

/// In lower case, in any script.
std::string fold_case(std::string_view text);

/// What is left of a name once letter case and surrounding spaces are set aside.
inline std::string name_key(std::string_view name) { return fold_case(trim(name)); }

/// Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Digits and nothing else.
std::optional<std::uint64_t> parse_whole(std::string_view text);

/// A number below 2^64 stands for itself. Any other text, such as a commit's hash, gives a number
/// that is the same on every machine. Throws InputError if it is empty.
std::uint64_t parse_seed(std::string_view text);

/// Users' text as it may be shown on a terminal: control and direction characters become escapes
/// such as \u001b. Line ends and tabs stay.
std::string printable(std::string_view text);

/// The columns that text takes on a terminal.
std::size_t display_width(std::string_view text);

/// Users' text for a message: in double quotes, on one line, and cut short if it is long.
std::string quote(std::string_view text);

/// Such as `"a", "b" and 3 more`.
std::string quote_list(std::span<const std::string> items, std::size_t at_most = 8);

/// Such as "1 row" or "26,256 rows".
std::string count_of(std::uint64_t count, std::string_view noun);
std::string with_commas(std::uint64_t number);
/// Never "100" for less than all.
std::string percent(double percent, int decimals);
/// Such as "5.3 GB".
std::string format_bytes(std::uint64_t bytes);

/// `; did you mean "Paper"?`, to end a message with, or nothing if no candidate is close.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

/// A JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace tway::text
