#include "formats/models/value_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "model/rules/natural_order.hpp"

namespace tway::model {
namespace {

struct Separator {
  std::string_view text;
  std::string_view name;
  /// As the option takes it.
  std::string_view word;
  bool common_in_values = false;
};

constexpr auto kSeparators = std::to_array<Separator>({
    {",", "commas", "comma"},
    {"，", "full-width commas (，)", "，"},
    {"、", "ideographic commas (、)", "、"},
    {"،", "Arabic commas (،)", "،"},
    {"；", "full-width semicolons (；)", "；"},
    {";", "semicolons (;)", "semicolon"},
    {"\t", "tabs", "tab"},
    {"|", "bars (|)", "pipe", true},
    {" / ", "slashes (/)", "/", true},
    {" ", "spaces", "space", true},
    {"\u3000", "ideographic spaces", "\u3000", true},
    {"/", "slashes (/)", "/", true},
});

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The text from a piece that opens a quote or a bracket to the later one that closes it.
std::string_view split_group(std::span<const std::string_view> pieces) {
  for (const std::string_view marks : {R"("")", "''", "()", "[]", "{}"}) {
    const char* start = nullptr;
    for (const std::string_view piece : pieces) {
      const std::string_view item = text::trim(piece);
      const auto opened = std::ranges::count(item, marks[0]);
      const auto closed = std::ranges::count(item, marks[1]);
      const bool is_quote = marks[0] == marks[1];
      if (is_quote ? opened % 2 == 0 : opened == closed) continue;
      if (start != nullptr && item.find(marks[1]) != std::string_view::npos) {
        return {start, item.end()};
      }
      // An apostrophe or an inch mark follows a letter or a digit.
      const bool opens = item.starts_with(marks[0]) || holds(item, std::string{'=', marks[0]});
      if (is_quote ? opens : opened > closed) start = item.begin();
    }
  }
  return {};
}

/// Such as 1,000 or 0,5 in a list whose other commas have a space.
std::string_view split_number(std::span<const std::string_view> pieces) {
  const auto is_spaced = [](std::string_view piece) { return piece.starts_with(' '); };
  if (std::ranges::none_of(pieces, is_spaced)) return {};
  const auto first = std::ranges::adjacent_find(pieces, [](auto left, auto right) {
    return text::parse_whole(text::trim(left)) && has_digit(right.substr(0, 1));
  });
  if (first == pieces.end()) return {};
  return text::trim({first->begin(), std::next(first)->end()});
}

}  // namespace

std::vector<std::string_view> split_values(std::string_view list, std::string_view separator) {
  const bool by_spaces = separator == " ";
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = list.find(separator);
    if (end != 0 || !by_spaces) pieces.push_back(list.substr(0, end));
    if (end != std::string_view::npos) list.remove_prefix(end + separator.size());
  }
  return pieces;
}

void ValueListSlips::check(const ModelParameter& parameter, std::string_view list,
                           std::size_t line) {
  if (holds(list, " # ")) {
    builder_.note(line, "a # after the start of a line is part of a value, not a comment");
  }
  const auto pieces = split_values(list, separator_);
  std::string_view cut = split_group(pieces);
  if (cut.empty() && separator_ == ",") cut = split_number(pieces);
  if (!cut.empty()) {
    builder_.warn(line, fmt::format("{} is several values, since every {} separates two, even in "
                                    "quotes or brackets; to keep it whole, use another character "
                                    "between values, as with {}",
                                    text::quote(cut), text::quote(separator_),
                                    base::option("value_separator", "semicolon")));
  }

  const bool single = parameter.values.size() == 1;
  if (!single) ++split_;
  const auto seen = std::ranges::find_if(kSeparators, [&](const Separator& other) {
    // Among several values, only a comma of another script is likely a slip.
    const bool may_be_slip = single || (other.text.size() > 1 && !other.common_in_values);
    return may_be_slip && other.text != separator_ && holds(list, other.text);
  });
  if (seen == kSeparators.end()) return;
  const std::string values = single ? "the single value " + text::quote(list)
                                    : text::count_of(parameter.values.size(), "value");
  unsplit_.push_back(
      {line,
       fmt::format("{} has {}, since the separator is {}; if {} separate its values, give {}",
                   text::quote(parameter.name), values, text::quote(separator_), seen->name,
                   base::option("value_separator", seen->word)),
       seen->common_in_values});
}

void ValueListSlips::finish() {
  if (split_ == 0 && !unsplit_.empty()) {
    const auto plainest = std::ranges::min_element(unsplit_, {}, &Unsplit::is_likely_meant);
    builder_.fail_unless_lenient(plainest->line, plainest->cause, "the model has one row");
    return;
  }
  for (const Unsplit& slip : unsplit_) {
    if (!slip.is_likely_meant || unsplit_.size() > split_) builder_.warn(slip.line, slip.cause);
  }
}

}  // namespace tway::model
