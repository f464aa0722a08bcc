#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// UTF-8 text, as the library reads and words it.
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

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

inline bool same_name(std::string_view a, std::string_view b) { return name_key(a) == name_key(b); }

/// The line that holds a byte, counting from 1.
std::size_t line_at(std::string_view text, std::size_t offset);

/// What stands between the two lines of ``` around a text that was copied from Markdown.
std::optional<std::string_view> inside_code_fence(std::string_view text);

/// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string> closest(std::string_view word, std::span<const std::string> candidates);

/// How many of the leading bytes are UTF-8, with no zero among them.
std::size_t text_length(std::string_view bytes);
inline bool is_text(std::string_view bytes) { return text_length(bytes) == bytes.size(); }

/// With full-width forms, in which East Asian keyboards type ASCII, as their plain characters.
std::string narrowed(std::string_view text);

}  // namespace tway::text
