// What a comparison means, by the kinds of its two sides.

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "model/limits.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

/// Looking for a close spelling costs about so much for each value.
constexpr std::uint64_t kStepsPerSuggestion = 50;

Op mirrored(Op relation) {
  switch (relation) {
    case Op::kLess:
      return Op::kGreater;
    case Op::kLessOrEqual:
      return Op::kGreaterOrEqual;
    case Op::kGreater:
      return Op::kLess;
    case Op::kGreaterOrEqual:
      return Op::kLessOrEqual;
    default:
      return relation;
  }
}

/// `Key` is optional where a value may have none.
template <class Key>
std::pair<Ranking, Ranking> rank_together(Column left, const std::vector<Key>& ours, Column right,
                                          const std::vector<Key>& theirs) {
  std::vector<Key> sorted = ours;
  sorted.insert(sorted.end(), theirs.begin(), theirs.end());
  std::ranges::sort(sorted);
  const auto rank = [&](Column column, const std::vector<Key>& keys) {
    Ranking ranking{column};
    for (const Key& key : keys) {
      ranking.ranks.emplace_back(std::ranges::lower_bound(sorted, key) - sorted.begin());
      if constexpr (requires { key.has_value(); }) {
        if (!key) ranking.ranks.back().reset();
      }
    }
    return ranking;
  };
  return {rank(left, ours), rank(right, theirs)};
}

std::string describe_unknown(const ModelParameter& parameter, const std::string& literal) {
  for (const ModelValue& value : parameter.values) {
    const auto same = [&](const std::string& name) { return text::same_name(name, literal); };
    if (value.negative && same(value.name)) {
      return fmt::format("rules name the negative value {} without its prefix",
                         text::quote(literal));
    }
    if (std::ranges::any_of(value.aliases, same)) {
      return fmt::format("{} is an alias, and rules know only a value's first name, {}",
                         text::quote(literal), text::quote(value.name));
    }
  }
  return no_such_value(parameter, literal);
}

}  // namespace

/// A bare word is a value if the other side is a parameter that has it, and else a parameter.
std::optional<Column> Translator::as_parameter(const Expression& side, const Expression& other) {
  if (side.op == Op::kParameter) return parameter(side);
  if (side.op != Op::kWord) return std::nullopt;
  const auto column = builder_.find(side.text);
  const auto owner = other.op == Op::kWord ? builder_.find(other.text) : std::nullopt;
  if (!column || !owner) return column;
  const auto& spellings = domain(*owner).spellings;
  spend(spellings.size());
  if (std::ranges::find(spellings, side.text) == spellings.end()) return column;
  const auto& others = domain(*column).spellings;
  spend(spellings.size() * others.size());
  if (builder_.model.parameters[*column].name == side.text && *column != *owner &&
      std::ranges::find_first_of(spellings, others) != spellings.end()) {
    builder_.fail_unless_lenient(
        side.line, fmt::format("{} is both a parameter and a value of {}; put the value in quotes, "
                               "or rename the parameter",
                               text::quote(side.text), name_of(*owner)));
  }
  return std::nullopt;
}

Ref Translator::comparison(const Expression& test) {
  const Expression& left = test.operands[0];
  const Expression& right = test.operands[1];
  if (builder_.is_uvl()) return with_arithmetic(left, test.op, right);
  if (is_condition(left.op) || is_condition(right.op)) {
    if (builder_.is_pict() || !is_equality(test.op)) {
      builder_.fail(
          test.line,
          fmt::format("{} cannot compare a condition; join comparisons with AND", test.text));
    }
    const Ref first = condition(left);
    const Ref differ = builder_.circuit.differ(first, condition(right));
    return test.op == Op::kUnequal ? differ : negate(differ);
  }
  if (is_arithmetic(left.op) || is_arithmetic(right.op)) {
    return with_arithmetic(left, test.op, right);
  }
  const auto second = as_parameter(right, left);
  const auto first = as_parameter(left, second ? right : Expression{Op::kText});
  if (first && second) return with_parameter(*first, test, *second);
  if (first) return with_literal(*first, test.op, right);
  if (second) return with_literal(*second, mirrored(test.op), left);
  return with_arithmetic(left, test.op, right);
}

Ref Translator::membership(const Expression& test) {
  const Expression& tested = test.operands[0];
  std::vector<Ref> parts;
  if (test.op == Op::kIn) {
    for (const Expression& literal : std::span(test.operands).subspan(1)) {
      parts.push_back(tested.op == Op::kParameter
                          ? with_literal(parameter(tested), Op::kEqual, literal)
                          : with_arithmetic(tested, Op::kEqual, literal));
    }
    return builder_.circuit.any(parts);
  }
  if (tested.op != Op::kParameter) builder_.fail(test.line, "LIKE needs a [parameter] on its left");
  const Column column = parameter(tested);
  const Domain& values = domain(column);
  if (values.is_numeric()) {
    builder_.fail(test.line, fmt::format("LIKE is for text, but every value of {} is a number",
                                         name_of(column)));
  }
  const std::string pattern = text_key(builder_.model, test.operands[1].text);
  const Ref matching = where(column, [&](std::size_t value) {
    spend(pattern.size() * values.keys[value].size() / 16);
    return matches_pattern(pattern, values.keys[value]);
  });
  if (matching == kFalse) {
    builder_.fail_unless_lenient(
        test.line,
        fmt::format("no value of {} is like {}; it has {}", name_of(column),
                    text::quote(test.operands[1].text), text::quote_list(values.spellings)),
        "it matches nothing");
  }
  return matching;
}

void Translator::check_literal_type(Column column, Op relation, const Expression& literal) {
  const Domain& values = domain(column);
  if (values.is_numeric()) {
    const bool fits = builder_.is_pict() ? literal.op == Op::kNumber
                                         : is_equality(relation) || parse_decimal(literal.text);
    if (fits) return;
    if (literal.op == Op::kWord) parameter(literal);
    builder_.fail(literal.line, fmt::format("every value of {} is a number, so compare it with a "
                                            "number without quotes, not with {}",
                                            name_of(column), text::quote(literal.text)));
  }
  if (builder_.is_pict() ? literal.op == Op::kText : is_equality(relation)) return;
  const bool is_number = parse_decimal(literal.text).has_value();
  if (is_number && values.has_numbers() && !is_equality(relation)) return;
  const std::size_t text_at =
      std::ranges::find(values.numbers, std::optional<Decimal>{}) - values.numbers.begin();
  // Quotes would make an order comparison go letter by letter.
  builder_.fail(literal.line,
                fmt::format("{} is text, since its value {} is not a number, so {}",
                            name_of(column), text::quote(values.spellings[text_at]),
                            is_equality(relation)
                                ? fmt::format("put {} in quotes", literal.text)
                                : "name the values that are meant, as in " +
                                      rule_listing(column, naturally_holding(column, relation,
                                                                             literal.text))));
}

Ref Translator::with_literal(Column column, Op relation, const Expression& literal) {
  check_literal_type(column, relation, literal);
  if (relation == Op::kEqual) return equals_literal(column, literal);
  if (relation == Op::kUnequal) return negate(equals_literal(column, literal));
  return with_bound(column, relation, literal);
}

Ref Translator::with_bound(Column column, Op relation, const Expression& bound) {
  const Domain& values = domain(column);
  const bool as_text = builder_.is_pict() && bound.op == Op::kText;
  const std::string key = text_key(builder_.model, bound.text);
  const std::optional<Decimal> number = parse_decimal(bound.text);
  std::vector<bool> holding(values.keys.size());
  for (std::size_t at = 0; at < holding.size(); ++at) {
    holding[at] = as_text
                      ? satisfies(relation, values.keys[at].compare(key) <=> 0)
                      : values.numbers[at] && satisfies(relation, values.numbers[at] <=> number);
  }
  if (as_text || !values.is_whole) check_order(column, relation, bound, holding, as_text);
  return where(column, [&](std::size_t at) { return holding[at]; });
}

/// The exact spelling goes first, except that PICT's text matches in every letter case at once.
Ref Translator::equals_literal(Column column, const Expression& literal) {
  const Domain& values = domain(column);
  const auto number = values.is_numeric() ? parse_decimal(literal.text) : std::nullopt;
  if (number || !builder_.is_pict()) {
    const Ref exact =
        where(column, [&](std::size_t at) { return values.spellings[at] == literal.text; });
    if (exact != kFalse) return exact;
  }
  const std::string key = text_key(builder_.model, literal.text);
  std::set<std::string> spellings;
  const Ref equal = where(column, [&](std::size_t at) {
    const bool same = number ? values.numbers[at] == *number : values.keys[at] == key;
    if (same) spellings.insert(values.spellings[at]);
    return same;
  });
  if (spellings.size() > 1 && (number || !builder_.is_pict())) {
    builder_.fail(literal.line,
                  fmt::format("{} could be {} or {} of {}; spell it as the value is",
                              text::quote(literal.text), text::quote(*spellings.begin()),
                              text::quote(*spellings.rbegin()), name_of(column)));
  }
  if (equal != kFalse) return equal;

  spend(kStepsPerSuggestion * values.keys.size());
  builder_.fail_unless_lenient(literal.line,
                               describe_unknown(builder_.model.parameters[column], literal.text),
                               "it matches nothing");
  return kFalse;
}

Ref Translator::with_parameter(Column left, const Expression& test, Column right) {
  if (left == right && builder_.is_pict()) {
    builder_.fail(test.line, fmt::format("{} is compared with itself", name_of(left)));
  }
  const Domain& first = domain(left);
  const Domain& second = domain(right);
  spend(kStepsPerSuggestion * (first.keys.size() + second.keys.size()));
  const auto compare = [&](const auto& ours, const auto& theirs) {
    const auto [lefts, rights] = rank_together(left, ours, right, theirs);
    if (left != right) return tabulate(lefts, test.op, rights, tabulation());
    return where(left, [&, &ranks = lefts.ranks](std::size_t at) {
      return ranks[at] && satisfies(test.op, std::strong_ordering::equal);
    });
  };
  // PICT compares two parameters as text unless one has only numbers.
  const bool as_numbers =
      first.has_numbers() && second.has_numbers() &&
      (builder_.is_pict() ? first.is_numeric() || second.is_numeric()
                          : !is_equality(test.op) || (first.is_numeric() && second.is_numeric()));
  if (as_numbers) {
    if (!first.is_whole || !second.is_whole) check_order(left, test.op, right, false);
    return compare(first.numbers, second.numbers);
  }
  if (builder_.is_pict() && first.is_numeric() != second.is_numeric()) {
    builder_.fail(test.line, fmt::format("the numbers of {} cannot be compared with the text of {}",
                                         name_of(first.is_numeric() ? left : right),
                                         name_of(first.is_numeric() ? right : left)));
  }
  if (!builder_.is_pict() && !is_equality(test.op)) {
    builder_.fail(test.line, fmt::format("{} is not numeric, so only = and != can compare it",
                                         name_of(first.has_numbers() ? right : left)));
  }
  if (!is_equality(test.op)) check_order(left, test.op, right, true);
  const bool by_key = builder_.is_pict() || (first.is_boolean() && second.is_boolean());
  return by_key ? compare(first.keys, second.keys) : compare(first.spellings, second.spellings);
}

Ref Translator::with_arithmetic(const Expression& left, Op relation, const Expression& right) {
  try {
    const Term first = term(left);
    return tabulate(first, relation, term(right), tabulation());
  } catch (const std::overflow_error&) {
    builder_.refuse_over_limit(left.line, "this arithmetic needs numbers of more than 64 bits");
  } catch (const std::length_error&) {
    builder_.refuse_over_limit(
        left.line, fmt::format("a comparison may hold at most {} parameters", kMaxNesting));
  }
}

Tabulation Translator::tabulation() {
  const bool whole_division = !builder_.is_pict() && !builder_.is_uvl();
  return {builder_.circuit, whole_division, [this](std::uint64_t steps) { spend(steps); }};
}

Term Translator::term(const Expression& expression) {
  spend(1);
  if (expression.op == Op::kNumber)
    return {Op::kNumber, to_fraction(*parse_decimal(expression.text))};
  if (is_arithmetic(expression.op)) {
    Term result{expression.op};
    for (const Expression& operand : expression.operands) result.operands.push_back(term(operand));
    return result;
  }
  if (builder_.is_uvl()) {
    if (expression.op != Op::kParameter) skip_uvl_rule(expression);
    return {Op::kParameter,
            {},
            parameter(expression),
            std::make_shared<Fractions>(Fractions{Fraction{0}, Fraction{1}})};
  }
  if (expression.op != Op::kParameter && expression.op != Op::kWord) {
    builder_.fail(expression.line, fmt::format("expected a number or a numeric parameter, not {}",
                                               text::quote(expression.text)));
  }
  const Column column = parameter(expression);
  const Domain& values = domain(column);
  if (!values.has_numbers() || values.has_amounts) {
    builder_.fail(
        expression.line,
        fmt::format("arithmetic needs numbers, but not every value of {} is one", name_of(column)));
  }
  auto& fractions = fractions_[column];
  if (!fractions) {
    Fractions converted;
    for (const auto& number : values.numbers) {
      converted.push_back(number ? std::optional(to_fraction(*number)) : std::nullopt);
    }
    fractions = std::make_shared<Fractions>(std::move(converted));
  }
  return {Op::kParameter, {}, column, fractions};
}

}  // namespace tway::model
