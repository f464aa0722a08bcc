#include "formats/models/uvl_constraints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "formats/models/features.hpp"
#include "model/limits.hpp"

namespace tway::model {
namespace {

struct UvlOperator {
  std::string_view spelling;
  Op op;
  /// The higher binds tighter.
  int level;
};

constexpr int kUvlComparison = 4;
constexpr int kUvlSign = 7;
constexpr auto kUvlOperators = std::to_array<UvlOperator>({
    {"<=>", Op::kIff, 0},
    {"=>", Op::kImplies, 1},
    {"|", Op::kOr, 2},
    {"&", Op::kAnd, 3},
    {"==", Op::kEqual, kUvlComparison},
    {"!=", Op::kUnequal, kUvlComparison},
    {"<", Op::kLess, kUvlComparison},
    {"<=", Op::kLessOrEqual, kUvlComparison},
    {">", Op::kGreater, kUvlComparison},
    {">=", Op::kGreaterOrEqual, kUvlComparison},
    {"+", Op::kAdd, 5},
    {"-", Op::kSubtract, 5},
    {"*", Op::kMultiply, 6},
    {"/", Op::kDivide, 6},
});

Term joined(Op op, Term left, Term right) {
  Term both{op};
  both.operands.push_back(std::move(left));
  both.operands.push_back(std::move(right));
  return both;
}

/// An attribute counts as 0 where its feature is not selected.
Term if_selected(Column feature, const Decimal& number) {
  return {Op::kParameter,
          {},
          feature,
          std::make_shared<Fractions>(Fractions{Fraction{}, to_fraction(number)})};
}

}  // namespace

std::vector<std::string> take_uvl_reference(Tokens& tokens) {
  std::vector<std::string> parts;
  do {
    const Token& next = tokens.peek();
    const bool is_word =
        next.kind == Token::Kind::kWord && next.spelling.find_first_not_of("0123456789.") == 0;
    const bool is_quoted = next.spelling.starts_with('"') && next.spelling.size() > 2;
    if (!is_word && !is_quoted) {
      tokens.fail_expecting(
          "a name, in double quotes unless it is one word that starts with a letter");
    }
    parts.push_back(tokens.content(tokens.take()));
  } while (!tokens.at_line_start() && tokens.skip("."));
  return parts;
}

void UvlConstraints::read() {
  builder_.check_stop();
  line_ = tokens_.peek().line;
  lacking_.clear();
  try {
    const Ref rule = condition(binary(0));
    if (lacking_.empty()) return builder_.rules.push_back({rule, line_});
  } catch (const std::overflow_error&) {
    builder_.refuse_over_limit(line_, "this arithmetic needs numbers of more than 64 bits");
  } catch (const std::length_error&) {
    builder_.refuse_over_limit(
        line_, fmt::format("a rule may have at most {} levels, and a comparison as many terms",
                           kMaxNesting));
  }
  builder_.fail_unless_lenient(
      line_,
      fmt::format("this constraint needs {}, but a feature is only selected or not", lacking_),
      "it is skipped");
}

UvlConstraints::Operand UvlConstraints::binary(int loosest) {
  if (++nesting_ > kMaxNesting) throw std::length_error("too deep");
  Operand left = primary();
  for (std::size_t chain = 0;;) {
    const auto next =
        std::ranges::find(kUvlOperators, tokens_.peek().spelling, &UvlOperator::spelling);
    // A line that starts with a minus is the next constraint.
    if (next == kUvlOperators.end() || next->level < loosest ||
        (next->op == Op::kSubtract && left.condition && tokens_.at_line_start())) {
      break;
    }
    if (next->op == Op::kAnd || next->op == Op::kOr) {
      std::vector<Ref> parts{condition(left)};
      while (tokens_.skip(next->spelling)) parts.push_back(condition(binary(next->level + 1)));
      left = {next->op == Op::kAnd ? builder_.circuit.all(parts) : builder_.circuit.any(parts)};
      continue;
    }
    if (nesting_ + ++chain > kMaxNesting) throw std::length_error("too deep");
    tokens_.take();
    left = combine(std::move(left), next->op, binary(next->level + 1));
  }
  --nesting_;
  return left;
}

UvlConstraints::Operand UvlConstraints::combine(Operand left, Op op, Operand right) {
  Circuit& circuit = builder_.circuit;
  if (op == Op::kImplies) return {circuit.implies(condition(left), condition(right))};
  if (op == Op::kIff) return {negate(circuit.differ(condition(left), condition(right)))};
  if (left.condition || right.condition) return unsupported("the value of a feature");
  const std::size_t terms = left.terms + right.terms;
  if (terms > 2 * kMaxNesting) throw std::length_error("too many terms");
  if (is_arithmetic(op))
    return {{}, joined(op, std::move(left.number), std::move(right.number)), terms};
  const auto spend = [this](std::uint64_t steps) { builder_.spend(line_, steps); };
  return {tabulate(left.number, op, right.number, {circuit, false, spend})};
}

UvlConstraints::Operand UvlConstraints::primary() {
  if (tokens_.skip("!")) return {negate(condition(binary(kUvlComparison)))};
  if (tokens_.skip("-")) return combine({}, Op::kSubtract, binary(kUvlSign));
  if (tokens_.skip("(")) {
    Operand inner = binary(0);
    tokens_.expect(")", "an operator or )");
    return inner;
  }
  const Token next = tokens_.peek();
  if (next.spelling.starts_with('\'')) {
    tokens_.take();
    return unsupported("a text");
  }
  if (const auto number = parse_decimal(next.spelling)) {
    tokens_.take();
    return {{}, {Op::kNumber, to_fraction(*number)}};
  }
  const bool is_call =
      next.kind == Token::Kind::kWord && tokens_.at("(", 1) && tokens_.peek(1).line == next.line;
  return is_call ? aggregate(std::string(tokens_.take().spelling)) : reference();
}

UvlConstraints::Operand UvlConstraints::reference() {
  std::vector<std::string> parts = take_uvl_reference(tokens_);
  const auto whole = [&] { return fmt::to_string(fmt::join(parts, ".")); };
  if (parts.size() == 1 || builder_.find(whole())) {
    return {is_selected(builder_, builder_.require(whole(), line_))};
  }
  const std::string name = parts.back();
  parts.pop_back();
  const Column feature = builder_.require(whole(), line_);
  const auto attribute = features_[feature].attributes.find(name);
  if (attribute == features_[feature].attributes.end()) {
    builder_.fail(line_,
                  fmt::format("{} has no attribute {}", text::quote(whole()), text::quote(name)));
  }
  if (!attribute->second) return unsupported("an attribute that is no number");
  return {{}, if_selected(feature, *attribute->second)};
}

/// `sum(Price)` over all features, or `sum(Feature, Price)` over one and those below it. Files
/// have those two names in either order.
UvlConstraints::Operand UvlConstraints::aggregate(const std::string& function) {
  tokens_.expect("(", "(");
  const auto take_name = [&] {
    return fmt::to_string(fmt::join(take_uvl_reference(tokens_), "."));
  };
  std::string name = take_name();
  Column top = 0;
  if (tokens_.skip(",")) {
    std::string other = take_name();
    if (builder_.find(name)) std::swap(name, other);
    top = builder_.require(other, line_);
  }
  tokens_.expect(")", "the ) that closes the function");
  if (function != "sum" && function != "avg")
    return unsupported("the function " + text::quote(function));

  Operand sum;
  Term count;
  for (Column feature = top; feature < features_[top].end; ++feature) {
    const auto attribute = features_[feature].attributes.find(name);
    if (attribute == features_[feature].attributes.end() || !attribute->second) continue;
    if (++sum.terms > kMaxNesting) throw std::length_error("too many terms");
    sum.number = joined(Op::kAdd, std::move(sum.number), if_selected(feature, *attribute->second));
    count = joined(Op::kAdd, std::move(count), if_selected(feature, {1, 1, "1"}));
  }
  if (sum.terms == 1)
    builder_.fail(line_, fmt::format("no feature has a number {}", text::quote(name)));
  if (function == "avg") sum.number = joined(Op::kDivide, std::move(sum.number), std::move(count));
  return sum;
}

UvlConstraints::Operand UvlConstraints::unsupported(std::string_view what) {
  if (lacking_.empty()) lacking_ = what;
  return {kTrue};
}

Ref UvlConstraints::condition(const Operand& operand) {
  if (!operand.condition)
    builder_.fail(line_, "expected a comparison, such as == or <, with this number");
  return *operand.condition;
}

}  // namespace tway::model
