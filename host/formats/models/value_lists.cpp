#include "formats/models/value_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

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
  /// It is taken for a separator in any list, in a list of one value, or if most lists are such.
  enum class Suspect { kAlways, kAlone, kIfUsual } suspect = Suspect::kAlone;
};

constexpr auto kSeparators = std::to_array<Separator>({
    {",", "commas", "comma"},
    {"，", "full-width commas (，)", "，", Separator::Suspect::kAlways},
    {"、", "ideographic commas (、)", "、", Separator::Suspect::kAlways},
    {"،", "Arabic commas (،)", "،", Separator::Suspect::kAlways},
    {"；", "full-width semicolons (；)", "；", Separator::Suspect::kAlways},
    {";", "semicolons (;)", "semicolon"},
    {"\t", "tabs", "tab"},
    {"|", "bars (|)", "pipe"},
    {" / ", "slashes (/)", "/"},
    {" ", "spaces", "space", Separator::Suspect::kIfUsual},
    {"\u3000", "ideographic spaces", "\u3000", Separator::Suspect::kIfUsual},
    {"/", "slashes (/)", "/", Separator::Suspect::kIfUsual},
});

constexpr std::string_view kQuoteIt = "put the value in double quotes";

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_in_quotes(std::string_view item) {
  return item.size() > 2 && item.front() == item.back() && holds("\"'", item.substr(0, 1));
}

/// How many brackets the text opens, less those that it closes. So [0, 5) is whole.
std::ptrdiff_t brackets_opened(std::string_view text) {
  const auto count = [&](std::string_view marks) {
    return std::ranges::count_if(text, [&](char letter) { return holds(marks, {&letter, 1}); });
  };
  return count("([{") - count(")]}");
}

/// How many of the pieces make the first value: more than one if quotes or brackets join them.
std::size_t pieces_in_value(std::span<const std::string_view> pieces) {
  constexpr std::size_t kMostPieces = 100;
  pieces = pieces.first(std::min(pieces.size(), kMostPieces));
  const std::string_view first = text::trim(pieces.front());
  // A bracket or a quote may be a value by itself, as in a list of signs.
  if (!has_letter(first) && !has_digit(first)) return 1;
  for (const char quote : {'"', '\''}) {
    const auto is_unpaired = [&](auto piece) { return std::ranges::count(piece, quote) % 2 == 1; };
    // An apostrophe or an inch mark follows a letter or a digit.
    const bool opens = first.starts_with(quote) || holds(first, std::string{'=', quote});
    if (!opens || !is_unpaired(first)) continue;
    const auto last = std::ranges::find_if(pieces.subspan(1), is_unpaired);
    if (last != pieces.end() && text::trim(*last).ends_with(quote))
      return last - pieces.begin() + 1;
  }
  std::ptrdiff_t open = is_in_quotes(first) ? 0 : brackets_opened(first);
  std::size_t count = 1;
  while (open > 0 && count < pieces.size()) open += brackets_opened(pieces[count++]);
  return open > 0 ? 1 : count;
}

/// Such as 1,000 or 0,5, where the list's other commas are followed by a space.
std::string_view number_with_comma(std::string_view list, std::span<const ListedValue> values) {
  const bool spaced = holds(list, ", ");
  const bool all_amounts = std::ranges::all_of(values, [](const ListedValue& value) {
    return has_digit(value.text) && !holds(value.text, "(");
  });
  const auto digits = [](auto letters) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    return std::ranges::find_if_not(letters, is_digit) - letters.begin();
  };
  for (std::size_t at = 1; at < values.size(); ++at) {
    const std::string_view left = values[at - 1].text;
    const std::string_view right = values[at].text;
    const auto before = digits(std::views::reverse(left));
    if (left.end() + 1 != right.begin() || before == 0 || digits(right) == 0) continue;
    const bool thousands = before <= 3 && digits(right) == 3;
    if (spaced ? thousands || all_amounts : thousands && before < 3 && right.starts_with("000")) {
      return {left.begin(), right.end()};
    }
  }
  return {};
}

/// What to say of a list that is written as another format or a spreadsheet would have it.
std::string_view slip_in(std::span<const ListedValue> values, std::string_view separator) {
  const auto count_holding = [&](std::string_view part) {
    return std::ranges::count_if(values, [&](const auto& one) { return holds(one.text, part); });
  };
  const auto is_cut = [](const auto& one) {
    return holds(one.text, "“") && !holds(one.text, "”") && has_letter(one.text.substr(3));
  };
  if (std::ranges::count(values, "", &ListedValue::text) > 1) {
    return "several values are empty; remove the extra separators";
  }
  if (std::ranges::any_of(values, is_cut) && count_holding("”") > 0) {
    return "curly quotes do not keep a value whole; use straight ones";
  }
  const std::string_view last = values.back().quoted ? "" : values.back().text;
  if (last.size() > 1 && last.find_first_of(";&") == last.size() - 1 && count_holding(";") == 1 &&
      last.back() == ';') {
    return "a list does not end in a semicolon; remove it, or put the value in double quotes";
  }
  if (values.size() > 1) return {};
  if (holds(last, separator) && brackets_opened(last.substr(0, 1)) > 0) {
    return "a list has no brackets around it; remove them, or put the value in double quotes";
  }
  const bool is_range = holds(last, "..") && has_digit(last) && !has_letter(last);
  return is_range ? "a range would be one value; list its values" : "";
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

std::vector<ListedValue> ValueLists::split(std::string_view list) const {
  const bool lenient = builder_.options.lenient;
  const std::vector<std::string_view> pieces = split_values(list, separator_);
  std::vector<ListedValue> values;
  for (std::span<const std::string_view> rest = pieces; !rest.empty();) {
    const std::size_t count = lenient ? 1 : pieces_in_value(rest);
    values.push_back({text::trim({rest.front().begin(), rest[count - 1].end()})});
    rest = rest.subspan(count);
  }
  if (!lenient || !builder_.is_pict()) remove_quotes(values);
  return values;
}

std::vector<ListedValue> ValueLists::read(std::string_view list, std::size_t line) {
  if (!builder_.options.lenient) list = without_comment(list, line);
  std::vector<ListedValue> values = split(list);
  builder_.check_room(line, values.size());
  if (const auto number = number_with_comma(list, values); !number.empty() && separator_ == ",") {
    builder_.fail_unless_lenient(
        line, fmt::format("{} may be one value or two; {}, or a space after the comma",
                          text::quote(number), kQuoteIt));
  }
  if (const std::string_view slip = slip_in(values, separator_); !slip.empty()) {
    builder_.fail_unless_lenient(line, slip);
  }
  check_separators(values, line);
  return values;
}

/// Only `a, b # why` is plainly a comment. C#, #fff and bug #1 are plainly values.
std::string_view ValueLists::without_comment(std::string_view list, std::size_t line) {
  std::size_t marks = 0;
  std::size_t first = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (list[at] == '"' && (quoted || holds(list.substr(at + 1), "\""))) quoted = !quoted;
    const std::string_view rest = list.substr(at + 1);
    const bool is_mark = rest.starts_with('#') || rest.starts_with("// ");
    if (!quoted && is_mark && (list[at] == ' ' || list[at] == '\t') && marks++ == 0) first = at;
  }
  if (marks == 0 || separator_ == " ") return list;
  const std::string_view before = text::trim(list.substr(0, first));
  const std::string_view mark = list.substr(first + 1);
  const std::string_view words = mark.substr(std::min(mark.find_first_not_of("#/"), mark.size()));
  const bool starts_value = before.ends_with(separator_);
  const bool apart = words.starts_with(' ') || words.starts_with('\t');
  if (!has_letter(words.substr(0, words.find(separator_)))) return list;
  if (!apart && (starts_value || marks > 1 || has_digit(words.substr(0, 1)))) return list;
  if (apart && !starts_value && marks == 1) return before;
  builder_.fail_unless_lenient(
      line, fmt::format("{} may be a comment or part of a value; give a comment a line of its own, "
                        "or {}",
                        text::quote(mark), kQuoteIt));
  return list;
}

/// In PICT quotes are part of a value, and they stay so unless the list needs them.
void ValueLists::remove_quotes(std::vector<ListedValue>& values) const {
  const auto needs_quotes = [&](const ListedValue& value) {
    if (!is_in_quotes(value.text)) return false;
    const auto is_inside = [&](const Separator& other) {
      return other.suspect != Separator::Suspect::kIfUsual && holds(value.text, other.text);
    };
    return std::ranges::any_of(kSeparators, is_inside) || holds(value.text, separator_) ||
           holds(value.text, " #") || holds(value.text, " // ");
  };
  const bool needed = std::ranges::any_of(values, needs_quotes);
  for (ListedValue& value : values) {
    if (is_in_quotes(value.text) && (needed || (!builder_.is_pict() && value.text[0] == '"'))) {
      value = {value.text.substr(1, value.text.size() - 2), true};
    }
  }
}

void ValueLists::check_separators(const std::vector<ListedValue>& values, std::size_t line) {
  using enum Separator::Suspect;
  const bool alone = values.size() == 1;
  if (!alone) ++split_;
  for (const ListedValue& value : values) {
    const auto other = std::ranges::find_if(kSeparators, [&](const Separator& one) {
      return (alone || one.suspect == kAlways) && holds(value.text, one.text);
    });
    if (value.quoted || other == kSeparators.end() || other->text == separator_) continue;
    std::string cause = fmt::format(
        "{} is one value, since the separator is {}; if {} separate values, replace them{}",
        text::quote(value.text), text::quote(separator_), other->name,
        builder_.is_pict() ? " or give " + base::option("value_separator", other->word) : "");
    if (other->suspect == kIfUsual) {
      const bool is_path = value.text.starts_with('/') || holds(value.text, "://");
      if (!is_path) unsplit_.emplace_back(line, std::move(cause));
    } else {
      builder_.fail_unless_lenient(line, fmt::format("{}; otherwise {}", cause, kQuoteIt));
    }
  }
}

void ValueLists::finish() {
  if (unsplit_.size() <= split_) return;
  builder_.fail_unless_lenient(
      unsplit_.front().first,
      fmt::format("{}; otherwise give {}", unsplit_.front().second, base::option("lenient")));
}

}  // namespace tway::model
