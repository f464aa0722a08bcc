#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/counting.hpp"
#include "tway/errors.hpp"

namespace tway::text {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// A byte that is no part of a character comes as this plus the byte, and is written back as it
/// was.
constexpr char32_t kStrayByte = 0x110000;

/// Takes the first character off text that is not empty.
char32_t take_character(std::string_view& text) {
  const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_int32_t character = bytes[0];
  const auto length = character < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text), &character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? character : kStrayByte + bytes[0];
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80 || character >= kStrayByte) {
    text += static_cast<char>(character & 0xFF);
    return;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(bytes.begin(), bytes.begin() + length);
}

bool is_space(char32_t character) {
  if (character < 0x80) return character == ' ' || (character >= '\t' && character <= '\r');
  return utf8proc_category(static_cast<utf8proc_int32_t>(character)) == UTF8PROC_CATEGORY_ZS;
}

char32_t lower_case(char32_t character) {
  if (character < 0x80) return character >= 'A' && character <= 'Z' ? character + 32 : character;
  if (character >= kStrayByte) return character;
  // By way of the capital, so that both forms of the Greek sigma meet.
  return utf8proc_tolower(utf8proc_toupper(static_cast<utf8proc_int32_t>(character)));
}

std::u32string folded_characters(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) characters += lower_case(take_character(text));
  return characters;
}

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(const std::u32string& a, const std::u32string& b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), current(b.size() + 1);
  std::iota(previous.begin(), previous.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    current[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
    std::swap(older, previous);
    std::swap(previous, current);
  }
  return previous.back();
}

/// Whether a terminal would obey a character instead of showing it. Joiners are part of words.
bool is_control(char32_t character) {
  if (character < 0x7F) return character < 0x20;
  // The marks for Arabic, left-to-right and right-to-left, whose classes are those of letters.
  if (character == 0x061C || character == 0x200E || character == 0x200F) return true;
  const utf8proc_property_t* const property =
      utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
  constexpr std::array kCategories{UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_ZL,
                                   UTF8PROC_CATEGORY_ZP};
  constexpr std::array kDirections{
      UTF8PROC_BIDI_CLASS_LRE, UTF8PROC_BIDI_CLASS_LRO, UTF8PROC_BIDI_CLASS_RLE,
      UTF8PROC_BIDI_CLASS_RLO, UTF8PROC_BIDI_CLASS_PDF, UTF8PROC_BIDI_CLASS_LRI,
      UTF8PROC_BIDI_CLASS_RLI, UTF8PROC_BIDI_CLASS_FSI, UTF8PROC_BIDI_CLASS_PDI};
  return std::ranges::count(kCategories, property->category) > 0 ||
         std::ranges::count(kDirections, property->bidi_class) > 0;
}

std::string escaped(std::string_view text, bool keep_layout) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const char32_t character = take_character(text);
    const bool is_layout =
        character == '\n' || character == '\t' || (character == '\r' && text.starts_with('\n'));
    if (character >= kStrayByte) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned>(character - kStrayByte));
    } else if (!is_control(character) || (keep_layout && is_layout)) {
      append_character(out, character);
    } else if (character == '\n' || character == '\r' || character == '\t') {
      out += character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t";
    } else {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
    }
  }
  return out;
}

}  // namespace

std::string_view trim(std::string_view text) {
  for (std::string_view rest = text; !rest.empty() && is_space(take_character(rest));) text = rest;
  while (!text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && is_continuation(text[last])) --last;
    std::string_view rest = text.substr(last);
    if (!is_space(take_character(rest)) || !rest.empty()) break;
    text = text.substr(0, last);
  }
  return text;
}

std::string narrowed(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    auto character = static_cast<utf8proc_int32_t>(take_character(text));
    if (utf8proc_get_property(character)->decomp_type == UTF8PROC_DECOMP_TYPE_WIDE) {
      constexpr auto kToPlain =
          static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
      utf8proc_decompose_char(character, &character, 1, kToPlain, nullptr);
    }
    append_character(narrow, character);
  }
  return narrow;
}

std::string fold_case(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  while (!text.empty()) append_character(folded, lower_case(take_character(text)));
  return folded;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::uint64_t parse_seed(std::string_view text) {
  text = trim(text);
  if (text.empty()) throw InputError("the seed is empty");
  if (const auto number = parse_whole(text)) return *number;
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a.
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

std::size_t text_length(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t before = bytes.size() - rest.size();
    const char32_t character = take_character(rest);
    if (character == 0 || character >= kStrayByte) return before;
  }
  return bytes.size();
}

std::string printable(std::string_view text) { return escaped(text, true); }

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

std::optional<std::string_view> inside_code_fence(std::string_view text) {
  constexpr std::string_view kFence = "```";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text = trim(text);
  if (!text.starts_with(kFence)) return std::nullopt;
  const std::size_t first = text.find_first_of("\r\n");
  const std::size_t last = text.find_last_of("\r\n");
  if (last == std::string_view::npos || trim(text.substr(last)) != kFence) return std::nullopt;
  return text.substr(first, last - first + 1);
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::size_t shown = std::min(text.size(), kLongest);
  while (shown > 0 && shown < text.size() && is_continuation(text[shown])) --shown;
  return fmt::format("\"{}{}\"", escaped(text.substr(0, shown), false),
                     shown < text.size() ? "..." : "");
}

std::string quote_list(std::span<const std::string> items, std::size_t at_most) {
  const std::size_t shown = std::min(items.size(), at_most);
  std::string list;
  for (std::size_t at = 0; at < shown; ++at) {
    if (at > 0) list += at + 1 == items.size() ? " and " : ", ";
    list += quote(items[at]);
  }
  if (shown < items.size()) list += fmt::format(" and {} more", items.size() - shown);
  return list;
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::optional<std::string> closest(std::string_view word, std::span<const std::string> candidates) {
  // Distances cost the square of the length, and nobody types a longer name.
  constexpr std::size_t kLongest = 200;
  if (word.size() > kLongest) return std::nullopt;
  const std::u32string typed = folded_characters(trim(word));
  std::size_t to_beat = std::max<std::size_t>(1, (typed.size() + 1) / 3) + 1;
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > kLongest) continue;
    const std::u32string meant = folded_characters(trim(candidate));
    const std::size_t distance = edit_distance(typed, meant);
    if (distance < to_beat && distance < std::max(typed.size(), meant.size())) {
      to_beat = distance;
      best = candidate;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  const auto meant = closest(word, candidates);
  return meant ? fmt::format("; did you mean {}?", quote(*meant)) : "";
}

std::string percent(double percent, int decimals) {
  const double highest = percent < 100 ? 100 - std::pow(10.0, -decimals) : 100;
  return fmt::format("{:.{}f}", std::min(percent, highest), decimals);
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes == base::kTooMany) return "more than 16 EB";
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  constexpr std::array kUnits{"KB", "MB", "GB", "TB", "PB", "EB"};
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return fmt::format("{:.1f} {}", amount, kUnits.at(unit));
}

}  // namespace tway::text
