// PICT orders numbers as decimals, and text letter by letter. Where a person would order the values
// otherwise, as with 3.10 or 16GB, the rule is refused, and the message shows how to list them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/rules/natural_order.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

constexpr std::size_t kMaxValuesInAdvice = 20;
/// A natural comparison costs about as much as trying so many values.
constexpr std::uint64_t kStepsPerNaturalOrder = 5;

/// Such as 3.10, which nobody writes for the number 3.1.
bool is_padded(std::string_view spelling) {
  const auto parts = text::split(spelling, '.');
  return parts.size() == 2 && text::parse_whole(parts[0]).value_or(0) > 0 &&
         text::parse_whole(parts[1]).value_or(0) > 0 && parts[1].ends_with('0');
}

/// Decimals are listed in order, as a rule, so 3.9 before 3.11 speaks for versions.
bool holds_versions(const ModelParameter& parameter, const Domain& values) {
  const std::string name = text::fold_case(parameter.name);
  if (name.find("version") != std::string::npos) return true;
  std::vector<Decimal> numbers;
  std::vector<std::string_view> spellings;
  for (std::size_t at = 0; at < values.spellings.size(); ++at) {
    const std::string& spelling = values.spellings[at];
    if (std::ranges::count(spelling, '.') > 1 && has_digit(spelling)) return true;
    if (!values.numbers[at]) continue;
    if (values.numbers[at]->sign < 0) return false;
    numbers.push_back(*values.numbers[at]);
    spellings.push_back(spelling);
  }
  const auto before = [](std::string_view left, std::string_view right) {
    return compare_naturally(left, right, true) == std::strong_ordering::less;
  };
  const auto is_monotone = [](const auto& list, const auto& less) {
    return std::is_sorted(list.begin(), list.end(), less) ||
           std::is_sorted(list.rbegin(), list.rend(), less);
  };
  const auto padded = std::ranges::count_if(spellings, is_padded);
  if (std::ranges::is_sorted(numbers)) {
    const bool has_twins = std::ranges::adjacent_find(numbers) != numbers.end();
    return has_twins ? padded > 0 : padded == 1 && !is_monotone(spellings, before);
  }
  if (padded > 0) return true;
  const bool below_one = std::ranges::all_of(numbers, [](auto& one) { return one.exponent <= 0; });
  return is_monotone(spellings, before) && !(below_one && is_monotone(numbers, std::less{}));
}

/// Whether the words, leaving aside signs and the empty value, go as the alphabet does.
bool is_alphabetical(const Domain& values) {
  std::vector<std::string> words = values.keys;
  std::erase_if(words, [](const std::string& key) { return !has_letter(key); });
  return std::ranges::is_sorted(words) && std::ranges::is_sorted(rank_words(words));
}

}  // namespace

std::string Translator::rule_listing(Column column, const std::vector<bool>& listed) {
  const Domain& values = domain(column);
  const std::string& name = builder_.model.parameters[column].name;
  std::vector<std::string> items;
  for (std::size_t at = 0; at < listed.size() && items.size() <= kMaxValuesInAdvice; ++at) {
    if (!listed[at]) continue;
    const std::string& spelling = values.spellings[at];
    const std::string literal = values.is_numeric() ? spelling : text::quote(spelling);
    items.push_back(builder_.is_pict() ? literal : fmt::format("{} = {}", name, literal));
  }
  if (items.empty() || items.size() > kMaxValuesInAdvice) {
    items.resize(std::min(items.size(), kMaxValuesInAdvice));
    items.emplace_back("...");
  }
  return builder_.is_pict() ? fmt::format("[{}] IN {{{}}}", name, fmt::join(items, ", "))
                            : fmt::format("({})", fmt::join(items, " || "));
}

std::vector<bool> Translator::naturally_holding(Column column, Op relation,
                                                const std::string& bound) {
  const Domain& values = domain(column);
  spend(kStepsPerNaturalOrder * values.spellings.size());
  const auto [known, is_new] = versions_.try_emplace(column);
  if (is_new) known->second = holds_versions(builder_.model.parameters[column], values);
  const bool versions = known->second || std::ranges::count(bound, '.') > 1 ||
                        (is_padded(bound) && std::ranges::none_of(values.spellings, is_padded) &&
                         std::ranges::count(values.numbers, parse_decimal(bound)) == 0);
  const std::vector<std::size_t> ranks = rank_words(values.keys);
  const std::size_t place =
      std::ranges::find(values.keys, text_key(builder_.model, bound)) - values.keys.begin();
  const std::size_t rank = place < ranks.size() ? ranks[place] : place;
  std::vector<bool> holding(values.keys.size());
  for (std::size_t at = 0; at < holding.size(); ++at) {
    const auto order = has_digit(bound) ? compare_naturally(values.spellings[at], bound, versions)
                                        : std::optional(ranks[at] <=> rank);
    holding[at] = order && satisfies(relation, *order);
  }
  return holding;
}

void Translator::check_order(Column column, Op relation, const Expression& bound,
                             const std::vector<bool>& holding, bool as_text) {
  const Domain& values = domain(column);
  if (!has_digit(bound.text) &&
      (is_alphabetical(values) ||
       std::ranges::count(values.keys, text_key(builder_.model, bound.text)) == 0)) {
    return;
  }
  const std::vector<bool> natural = naturally_holding(column, relation, bound.text);
  std::vector<std::string> findings;
  for (const bool truth : {false, true}) {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < holding.size(); ++at) {
      if (holding[at] == truth && natural[at] != truth) names.push_back(values.spellings[at]);
    }
    if (!names.empty())
      findings.push_back(fmt::format("{} for {}", truth, text::quote_list(names)));
  }
  if (findings.empty()) return;
  builder_.fail_unless_lenient(
      bound.line, fmt::format("{} is compared with {} {}, so the comparison would be {}; list the "
                              "values that are meant, as in {}",
                              name_of(column), text::quote(bound.text),
                              as_text ? "letter by letter" : "as a decimal number",
                              fmt::join(findings, ", and "), rule_listing(column, natural)));
}

/// Two orders of the same values are equal if they agree on all neighbours.
void Translator::check_order(Column left, Op relation, Column right, bool as_text) {
  const auto refuse = [&](std::string_view effect) {
    builder_.fail_unless_lenient(
        line_, fmt::format("{} and {} are compared {}, {}; list the values that are meant, with {}",
                           name_of(left), name_of(right),
                           as_text ? "letter by letter" : "as decimal numbers", effect,
                           builder_.is_pict() ? "IN {...}" : "= and ||"));
  };
  std::vector<std::pair<const Domain*, std::size_t>> all;
  bool versions = false;
  for (const Column column : {left, right}) {
    const Domain& values = domain(column);
    versions = versions || holds_versions(builder_.model.parameters[column], values);
    if (as_text && std::ranges::none_of(values.keys, has_digit) && !is_alphabetical(values)) {
      refuse("which is not the order of their values");
    }
    for (std::size_t at = 0; at < values.keys.size(); ++at) {
      if (as_text ? has_digit(values.keys[at]) : values.numbers[at].has_value()) {
        all.emplace_back(&values, at);
      }
    }
  }
  std::ranges::stable_sort(all, [&](const auto& one, const auto& other) {
    return as_text ? one.first->keys[one.second] < other.first->keys[other.second]
                   : one.first->numbers[one.second] < other.first->numbers[other.second];
  });
  for (std::size_t at = 1; at < all.size(); ++at) {
    const std::string& lower = all[at - 1].first->spellings[all[at - 1].second];
    const std::string& higher = all[at].first->spellings[all[at].second];
    const auto order = compare_naturally(lower, higher, versions);
    if (!as_text && parse_decimal(lower) == parse_decimal(higher)) {
      if (order == std::strong_ordering::equal || !(is_padded(lower) || is_padded(higher)))
        continue;
      return refuse(fmt::format("so {} equals {}", text::quote(higher), text::quote(lower)));
    }
    if (order == std::strong_ordering::greater && !is_equality(relation)) {
      return refuse(fmt::format("so {} comes after {}", text::quote(higher), text::quote(lower)));
    }
  }
}

}  // namespace tway::model
