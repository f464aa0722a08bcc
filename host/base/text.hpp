#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tway/text.hpp"

/// What the readers need beyond the public helpers.
namespace tway::text {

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
