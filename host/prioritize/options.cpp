#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/counting.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "measure/metrics.hpp"
#include "prioritize/names.hpp"
#include "suite/side_files/amounts.hpp"
#include "tway/errors.hpp"
#include "tway/prioritize.hpp"

namespace tway {
namespace {

/// In the order of the enumerations.
constexpr std::array<std::string_view, 7> kStrategies{"asps",   "icbp",    "inctpri", "art",
                                                      "random", "reverse", "original"};
constexpr std::array<std::string_view, 3> kWeightings{"equal", "halving", "random"};

/// digits / 10^places, exactly.
struct Decimal {
  std::uint64_t digits;
  std::size_t places;
};

std::optional<Decimal> parse_decimal(std::string_view text) {
  std::string digits(text::trim(text));
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const auto number = text::parse_whole(digits);
  if (!number) return std::nullopt;
  return Decimal{*number, digits.size() - point};
}

std::optional<double> parse_factor(std::string_view text) {
  const auto number = suite::read_number(text);
  return number > 0.0 ? number : std::nullopt;
}

}  // namespace

Strategy parse_strategy(std::string_view text) {
  const auto* found = std::ranges::find(kStrategies, text::name_key(text));
  if (found != kStrategies.end()) return static_cast<Strategy>(found - kStrategies.begin());
  throw InputError(fmt::format(
      "{} is not a strategy; choose asps, icbp, inctpri, art, random, reverse or original",
      text::quote(text)));
}

Weights parse_weights(std::string_view text) {
  const auto* named = std::ranges::find(kWeightings, text::name_key(text));
  if (named != kWeightings.end()) return {static_cast<Weights::Kind>(named - kWeightings.begin())};

  std::vector<Decimal> numbers;
  for (const std::string_view piece : text::split(text, ',')) {
    const auto number = parse_decimal(piece);
    if (!number) {
      throw InputError(fmt::format(
          "bad weight {}: give equal, halving, random, or one number per strength, none negative "
          "and each of up to 18 digits, such as 0.5,0.3,0.2",
          text::quote(piece)));
    }
    numbers.push_back(*number);
  }
  const std::size_t places = std::ranges::max(numbers, {}, &Decimal::places).places;
  Weights weights{Weights::Kind::kList};
  for (Decimal number : numbers) {
    for (; number.places < places; ++number.places) {
      number.digits = base::saturating_multiply(number.digits, 10);
    }
    if (number.digits == base::kTooMany) {
      throw InputError(fmt::format("the weights {} span too many digits", text::quote(text)));
    }
    weights.list.push_back(number.digits);
  }
  if (std::ranges::max(weights.list) == 0) throw InputError("the weights are all zero");
  return weights;
}

std::size_t parse_limit(std::string_view text, std::size_t rows) {
  const std::string_view limit = text::trim(text);
  if (limit.ends_with('%')) {
    const auto percent = parse_factor(limit.substr(0, limit.size() - 1));
    if (percent && *percent <= 100) return measure::rows_in_percent(*percent, rows);
  } else if (const auto count = text::parse_whole(limit); count > 0U) {
    return *count;
  }
  throw InputError(fmt::format(
      "{}: {} is neither a number of rows from 1 nor a percentage up to 100, such as 10%",
      base::option("limit"), text::quote(text)));
}

Favour parse_favour(std::string_view text, const Suite& suite) {
  const std::vector<std::string> names = ordering::names_of(suite);
  // A name may hold the sign too.
  std::size_t sign = text.find('=');
  for (std::size_t at = sign; at != text.npos; at = text.find('=', at + 1)) {
    if (ordering::match_name(names, text.substr(0, at))) sign = at;
  }
  if (sign == text.npos) {
    throw InputError(fmt::format("{} is not NAME=VALUE or NAME=VALUE:FACTOR", text::quote(text)));
  }
  const Parameter& parameter =
      suite.parameters[ordering::find_name(names, text.substr(0, sign), "parameter")];
  const std::string_view rest = text.substr(sign + 1);
  const std::size_t colon = std::min(rest.rfind(':'), rest.size());
  const auto whole = ordering::match_name(parameter.values, rest);
  const auto start = colon < rest.size()
                         ? ordering::match_name(parameter.values, rest.substr(0, colon))
                         : std::nullopt;
  const auto factor = colon < rest.size() ? parse_factor(rest.substr(colon + 1)) : std::nullopt;
  if (whole && start && factor) {
    throw InputError(
        fmt::format("{} can mean that value, or {} with a factor; add \":2\" for the first, or "
                    "write the factor "
                    "with one more decimal place",
                    text::quote(rest), text::quote(parameter.values[*start])));
  }
  if (whole) return {parameter.name, parameter.values[*whole]};
  if (start && !factor) {
    throw InputError(fmt::format("the factor {} is not a number above 0, such as 3 or 0.5",
                                 text::quote(rest.substr(colon + 1))));
  }
  const std::size_t value =
      ordering::find_name(parameter.values, factor ? rest.substr(0, colon) : rest,
                          "value of " + text::quote(parameter.name));
  return {parameter.name, parameter.values[value], factor.value_or(Favour{}.factor)};
}

Shard parse_shard(std::string_view text) {
  if (const auto pieces = text::split(text, '/'); pieces.size() == 2) {
    const auto number = text::parse_whole(text::trim(pieces[0]));
    const auto count = text::parse_whole(text::trim(pieces[1]));
    if (number > 0U && count >= number) return {*number, *count};
  }
  throw InputError(
      fmt::format("bad shard {}: give I/N, with I from 1 to N, such as 2/5", text::quote(text)));
}

}  // namespace tway
