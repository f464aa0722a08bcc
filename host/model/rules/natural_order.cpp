#include "model/rules/natural_order.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <string>

#include "base/text.hpp"
#include "model/rules/number.hpp"

namespace tway::model {
namespace {

constexpr std::string_view kDigits = "0123456789";

struct Scale {
  /// In lower case, between spaces.
  std::string_view spellings;
  double factor;
};

constexpr auto kTimeUnits = std::to_array<Scale>({
    {" ns ", 1e-9},
    {" us µs μs ", 1e-6},
    {" ms msec ", 1e-3},
    {" s sec secs second seconds ", 1},
    {" m min mins minute minutes ", 60},
    {" h hr hrs hour hours ", 3600},
    {" d day days ", 86'400},
    {" w wk week weeks ", 604'800},
    {" mo month months ", 2'629'800},
    {" y yr year years ", 31'557'600},
});

constexpr auto kMetricUnits = std::to_array<Scale>({
    {" nm ng nl ", 1e-9},
    {" um µm μm ug ul ua ", 1e-6},
    {" mm mg ml mv ma mw ", 1e-3},
    {" cm cl ", 1e-2},
    {" m g l v a w ", 1},
    {" km kg kv kw ", 1e3},
});

/// Of bytes, bits, hertz or nothing.
constexpr std::string_view kPrefixes = "kmgtp";
constexpr std::string_view kCountedUnits = "  b byte bytes bit bits bps b/s bit/s hz ";

/// Each in rising order.
constexpr auto kWordScales = std::to_array<std::string_view>({
    " none lowest low medium high highest critical ",
    " tiny small medium large huge ",
    " xxs xs s m l xl xxl ",
    " trace debug info notice warn warning error critical fatal ",
});
constexpr std::string_view kAboveAllNumbers =
    " inf infinite infinity unlimited unbounded max maximum ∞ ";

struct Amount {
  double number;
  std::string unit;
};

std::optional<Amount> parse_amount(std::string_view text) {
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  const std::string_view unit(end, text.end());
  if (error != std::errc{} || has_digit(unit)) return std::nullopt;
  return Amount{number, text::name_key(unit)};
}

bool is_listed(std::string_view list, std::string_view word) {
  return list.find(std::string(" ").append(word).append(" ")) != std::string_view::npos;
}

std::optional<double> scaled(const Amount& amount, std::span<const Scale> scales) {
  for (const Scale& scale : scales) {
    if (is_listed(scale.spellings, amount.unit)) return amount.number * scale.factor;
  }
  return std::nullopt;
}

std::optional<double> counted(const Amount& amount) {
  std::string_view unit = amount.unit;
  double size = amount.number;
  if (const std::size_t power = kPrefixes.find(unit.empty() ? ' ' : unit.front());
      power != std::string_view::npos) {
    unit.remove_prefix(1);
    if (unit.starts_with('i')) unit.remove_prefix(1);
    // 1024 makes 1024MB equal to 1GB, and changes no other order that a model is likely to have.
    for (std::size_t times = 0; times <= power; ++times) size *= 1024;
  }
  return is_listed(kCountedUnits, unit) ? std::optional(size) : std::nullopt;
}

std::optional<std::strong_ordering> compare_amounts(const Amount& left, const Amount& right) {
  using Sizes = std::pair<std::optional<double>, std::optional<double>>;
  for (const auto& [first, second] :
       {left.unit == right.unit ? Sizes{left.number, right.number} : Sizes{},
        Sizes{scaled(left, kTimeUnits), scaled(right, kTimeUnits)},
        Sizes{counted(left), counted(right)},
        Sizes{scaled(left, kMetricUnits), scaled(right, kMetricUnits)}}) {
    if (first && second) return int{*first > *second} <=> int{*first < *second};
  }
  return std::nullopt;
}

/// 31/12/2026, 12/31/2026 or 31.12.2026, as written: the year is last.
std::optional<std::array<std::uint64_t, 3>> parse_date(std::string_view text) {
  const std::size_t mark = text.find_first_of("/.-");
  if (mark == std::string_view::npos) return std::nullopt;
  const auto parts = text::split(text, text[mark]);
  if (parts.size() != 3 || parts[2].size() != 4) return std::nullopt;
  std::array<std::uint64_t, 3> date{};
  std::ranges::transform(parts, date.begin(),
                         [](auto part) { return text::parse_whole(part).value_or(0); });
  const auto [low, high] = std::minmax(date[0], date[1]);
  const bool is_date = low >= 1 && low <= 12 && high <= 31 && date[2] >= 1900 && date[2] < 2200;
  return is_date ? std::optional(date) : std::nullopt;
}

/// The day comes first unless one of the two shows otherwise.
std::optional<std::strong_ordering> compare_dates(std::string_view left, std::string_view right) {
  const auto first = parse_date(left);
  const auto second = parse_date(right);
  if (!first || !second) return std::nullopt;
  const bool month_leads = std::max((*first)[1], (*second)[1]) > 12;
  const auto key = [&](const auto& date) {
    return std::array{date[2], date[month_leads ? 0 : 1], date[month_leads ? 1 : 0]};
  };
  return key(*first) <=> key(*second);
}

/// In lower case, with 1 000 as 1000 and c++98 as c++1998.
std::string with_plain_numbers(std::string_view text) {
  std::string plain = text::fold_case(text);
  const std::size_t start = plain.find_first_of(kDigits);
  if (is_listed(" c c++ gnu gnu++ ", plain.substr(0, start)) && plain.size() == start + 2) {
    return plain.insert(start, plain[start] >= '8' ? "19" : "20");
  }
  std::string joined = plain.substr(0, start);
  for (std::size_t at = start; at < plain.size(); ++at) {
    const std::string_view after = std::string_view(plain).substr(at + 1, 4);
    const bool parts_thousands = std::string_view(" ,'_").find(plain[at]) != std::string::npos &&
                                 has_digit(plain.substr(at - 1, 1)) &&
                                 std::min(after.find_first_not_of(kDigits), after.size()) == 3;
    if (!parts_thousands) joined += plain[at];
  }
  return joined;
}

/// Whether what follows a version, such as -rc, puts it before the version alone.
bool marks_prerelease(std::string_view rest) {
  rest = rest.substr(0, rest.find_first_of(kDigits));
  rest.remove_prefix(std::min(rest.find_first_not_of("-~. "), rest.size()));
  return is_listed(" rc alpha beta pre preview dev snapshot ", rest.substr(0, rest.find('.')));
}

/// A run of digits without its leading zeros, or a run of anything else.
std::string_view take_run(std::string_view& text) {
  const bool digits = has_digit(text.substr(0, 1));
  const auto run =
      text.substr(0, digits ? text.find_first_not_of(kDigits) : text.find_first_of(kDigits));
  text.remove_prefix(run.size());
  return digits ? run.substr(std::min(run.find_first_not_of('0'), run.size() - 1)) : run;
}

std::strong_ordering compare_runs(std::string_view left, std::string_view right) {
  while (!left.empty() && !right.empty()) {
    const std::string_view first = take_run(left);
    const std::string_view second = take_run(right);
    if (has_digit(first) && has_digit(second) && first.size() != second.size()) {
      return first.size() <=> second.size();
    }
    if (first != second) return first.compare(second) <=> 0;
  }
  const auto rank = [](std::string_view rest) {
    return rest.empty() ? 0 : marks_prerelease(rest) ? -1 : 1;
  };
  return rank(left) <=> rank(right);
}

}  // namespace

bool has_digit(std::string_view text) {
  return text.find_first_of(kDigits) != std::string_view::npos;
}

bool has_letter(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) {
    return byte >= 0x80 || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
  });
}

std::vector<std::size_t> rank_words(std::span<const std::string> words) {
  std::vector<std::size_t> ranks(words.size());
  for (const std::string_view scale : kWordScales) {
    std::ranges::transform(words, ranks.begin(), [&](const std::string& word) {
      return scale.find(std::string(" ").append(text::name_key(word)).append(" "));
    });
    if (std::ranges::count(ranks, std::string_view::npos) == 0) return ranks;
  }
  std::iota(ranks.begin(), ranks.end(), std::size_t{0});
  return ranks;
}

std::optional<std::strong_ordering> compare_naturally(std::string_view left, std::string_view right,
                                                      bool as_versions) {
  if (!has_digit(left) || !has_digit(right)) {
    if (has_digit(left) == has_digit(right)) return std::nullopt;
    if (is_listed(kAboveAllNumbers, text::name_key(right))) return std::strong_ordering::less;
    if (is_listed(kAboveAllNumbers, text::name_key(left))) return std::strong_ordering::greater;
    return std::nullopt;
  }
  if (const auto order = compare_dates(left, right)) return order;
  const std::string plain_left = with_plain_numbers(left);
  const std::string plain_right = with_plain_numbers(right);
  if (!as_versions) {
    const auto first = parse_decimal(plain_left);
    const auto second = parse_decimal(plain_right);
    if (first && second) return *first <=> *second;
    const auto ours = parse_amount(plain_left);
    const auto theirs = parse_amount(plain_right);
    if (const auto order = ours && theirs ? compare_amounts(*ours, *theirs) : std::nullopt) {
      return order;
    }
  }
  return compare_runs(plain_left, plain_right);
}

}  // namespace tway::model
