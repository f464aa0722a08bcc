#include "suite/side_files/amounts.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/counting.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

namespace tway::suite {
namespace {

using Amount = std::optional<std::uint64_t>;
constexpr std::string_view kDigits = "0123456789";

std::uint64_t capped(std::uint64_t amount) { return std::min(amount, kTooLargeAmount); }

std::string_view take_while(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// The digits before the decimal mark, which may be in groups of three.
std::optional<std::string> take_whole_part(std::string_view& text, std::string_view group_mark) {
  std::string digits(take_while(text, kDigits));
  const bool may_group = !digits.empty() && digits.size() <= 3 && digits.front() != '0';
  while (take(text, group_mark) || take(text, " ") || take(text, "'") || take(text, "\xC2\xA0") ||
         take(text, "\xE2\x80\xAF")) {
    const std::string_view group = take_while(text, kDigits);
    if (!may_group || group.size() != 3) return std::nullopt;
    digits += group;
  }
  return digits;
}

Amount read_decimal(std::string_view text, bool decimal_comma) {
  auto digits = take_whole_part(text, decimal_comma ? "." : ",");
  if (!digits) return std::nullopt;
  // How many of the digits lie before the point of the fixed-point amount.
  auto kept = static_cast<std::int64_t>(digits->size()) + 6;
  if (take(text, decimal_comma ? "," : ".")) *digits += take_while(text, kDigits);
  if (take(text, "e")) {
    const bool negative = take(text, "-");
    if (!negative) take(text, "+");
    const auto exponent = text::parse_whole(take_while(text, kDigits));
    if (!exponent || *exponent > 400) return std::nullopt;
    kept += (negative ? -1 : 1) * static_cast<std::int64_t>(*exponent);
  }
  if (digits->empty() || !text.empty()) return std::nullopt;

  const auto digit = [&](std::int64_t at) {
    return at >= 0 && std::cmp_less(at, digits->size()) ? (*digits)[at] - '0' : 0;
  };
  std::uint64_t amount = 0;
  for (std::int64_t at = 0; at < kept; ++at) amount = capped(10 * amount + digit(at));
  if (digit(kept) >= 5) ++amount;
  if (amount == 0 && digits->find_first_not_of('0') != std::string::npos) amount = 1;
  return capped(amount);
}

Readings read_clock(std::string_view text) {
  const std::vector<std::string_view> parts = text::split(text, ':');
  Readings readings{.is_duration = true};
  if (parts.size() > 3) return readings;
  std::uint64_t amount = 0;
  bool has_fraction = false;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    std::string part(parts[at]);
    const std::size_t whole_digits = std::min(part.find_first_not_of(kDigits), part.size());
    has_fraction = whole_digits < part.size();
    if (has_fraction && part[whole_digits] == ',') part[whole_digits] = '.';
    if (has_fraction && (at + 1 < parts.size() || part[whole_digits] != '.')) return readings;
    const Amount value = read_decimal(part, false);
    if (!value || whole_digits == 0 || (at > 0 && *value >= 60 * kAmountScale)) return readings;
    amount = capped(capped(base::saturating_multiply(amount, 60)) + *value);
  }
  readings.is_short_clock = parts.size() == 2 && !has_fraction;
  readings.first = amount;
  readings.second =
      readings.is_short_clock ? capped(base::saturating_multiply(amount, 60)) : amount;
  return readings;
}

Amount milliseconds_in(std::string_view unit) {
  constexpr std::pair<std::string_view, std::uint64_t> kUnits[] = {
      {"ms", 1},         {"s", 1'000},        {"sec", 1'000},     {"second", 1'000},
      {"m", 60'000},     {"min", 60'000},     {"minute", 60'000}, {"h", 3'600'000},
      {"hr", 3'600'000}, {"hour", 3'600'000}, {"d", 86'400'000},  {"day", 86'400'000}};
  if (unit.size() > 2 && unit.ends_with('s')) unit.remove_suffix(1);
  for (const auto& [name, milliseconds] : kUnits) {
    if (unit == name) return milliseconds;
  }
  return std::nullopt;
}

Amount read_with_units(std::string_view text, bool decimal_comma) {
  std::uint64_t total = 0;
  while (!text.empty()) {
    const Amount count = read_decimal(take_while(text, "0123456789.,"), decimal_comma);
    text = text::trim(text);
    const Amount unit = milliseconds_in(take_while(text, "abcdefghijklmnopqrstuvwxyz"));
    text = text::trim(text);
    if (!count || !unit) return std::nullopt;
    total = capped(total + (*unit == 1 ? (*count + 999) / 1000
                                       : capped(base::saturating_multiply(*count, *unit / 1000))));
  }
  return total;
}

}  // namespace

Readings read_amount(std::string_view text) {
  const std::string folded = text::name_key(text::narrowed(text));
  text = folded;
  take(text, "+");
  if (text.find(':') != std::string_view::npos) return read_clock(text);
  const Readings number{read_decimal(text, false), read_decimal(text, true)};
  if (number.first || number.second || text.empty()) return number;
  return {read_with_units(text, false), read_with_units(text, true), true};
}

Amount in_unit_of(std::string_view column_name, std::uint64_t duration) {
  const std::vector<std::string> words = text::words_of(column_name);
  const Amount unit = words.empty() ? std::nullopt : milliseconds_in(words.back());
  if (!unit || *unit > milliseconds_in("h")) return std::nullopt;
  return *unit == 1 ? capped(base::saturating_multiply(duration, 1000)) : duration / (*unit / 1000);
}

std::optional<double> read_number(std::string_view text) {
  const Readings readings = read_amount(text);
  const Amount amount = readings.first ? readings.first : readings.second;
  if (!amount || readings.is_duration) return std::nullopt;
  return static_cast<double>(*amount) / kAmountScale;
}

}  // namespace tway::suite
