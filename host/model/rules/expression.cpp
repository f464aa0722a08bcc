// Precedence climbing, with one table of operators for PICT and one for ACTS, CTWedge and UVL.

#include "model/rules/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "model/limits.hpp"
#include "model/rules/number.hpp"

namespace tway::model {
namespace {

enum Level { kEquivalence, kImplication, kOr, kAnd, kEquality, kOrder, kSum, kProduct, kUnary };

struct Operator {
  std::string_view spelling;
  Op op;
  Level level;
};

constexpr auto kCommonOperators = std::to_array<Operator>({
    {"or", Op::kOr, kOr},
    {"and", Op::kAnd, kAnd},
    {"=", Op::kEqual, kEquality},
    {"<", Op::kLess, kOrder},
    {"<=", Op::kLessOrEqual, kOrder},
    {">", Op::kGreater, kOrder},
    {">=", Op::kGreaterOrEqual, kOrder},
    {"+", Op::kAdd, kSum},
    {"-", Op::kSubtract, kSum},
    {"*", Op::kMultiply, kProduct},
    {"/", Op::kDivide, kProduct},
    {"%", Op::kRemainder, kProduct},
});

constexpr auto kPictOperators = std::to_array<Operator>({
    {"<>", Op::kUnequal, kEquality},
    {"in", Op::kIn, kEquality},
    {"like", Op::kLike, kEquality},
    {"not", Op::kNot, kEquality},
});

constexpr auto kOtherOperators = std::to_array<Operator>({
    {"=>", Op::kImplies, kImplication},
    {"->", Op::kImplies, kImplication},
    {"<=>", Op::kIff, kImplication},
    {"<->", Op::kIff, kImplication},
    {"||", Op::kOr, kOr},
    {"|", Op::kOr, kOr},
    {"&&", Op::kAnd, kAnd},
    {"&", Op::kAnd, kAnd},
    {"==", Op::kEqual, kEquality},
    {"!=", Op::kUnequal, kEquality},
});

constexpr Operator kUvlEquivalence{"<=>", Op::kIff, kEquivalence};

class Parser {
 public:
  Parser(ModelBuilder& builder, Tokens& tokens, const std::function<Expression()>& take_operand)
      : builder_(builder), tokens_(tokens), take_operand_(take_operand) {}

  Expression rule() {
    if (!builder_.is_pict() || !tokens_.at("if")) return binary(kEquivalence);
    Expression choice = node(Op::kImplies, tokens_.take());
    attach(choice, binary(kOr));
    tokens_.expect("then", "AND, OR or THEN");
    attach(choice, binary(kOr));
    if (tokens_.skip("else")) {
      choice.op = Op::kIfElse;
      attach(choice, binary(kOr));
    }
    return choice;
  }

 private:
  [[nodiscard]] Expression node(Op op, const Token& token) const {
    return {op, tokens_.content(token), token.line};
  }

  void check_depth(std::size_t depth, std::size_t line) const {
    if (depth <= kMaxNesting) return;
    builder_.refuse_over_limit(line, fmt::format("a rule may nest at most {} levels", kMaxNesting));
  }

  void attach(Expression& parent, Expression child) const {
    parent.depth = std::max(parent.depth, child.depth + 1);
    check_depth(parent.depth, parent.line);
    parent.operands.push_back(std::move(child));
  }

  [[nodiscard]] Expression wrap(Op op, const Token& token, Expression operand) const {
    Expression parent = node(op, token);
    attach(parent, std::move(operand));
    return parent;
  }

  [[nodiscard]] const Operator* find(std::span<const Operator> operators) const {
    const auto found = std::ranges::find_if(
        operators, [&](const Operator& candidate) { return tokens_.at(candidate.spelling); });
    return found == operators.end() ? nullptr : &*found;
  }

  [[nodiscard]] const Operator* next_operator(const Expression& left) const {
    if (builder_.is_uvl()) {
      // Nothing ends a constraint, so a word or a minus may start the next one.
      const bool is_whole = is_condition(left.op) || left.op == Op::kWord;
      if (tokens_.peek().kind != Token::Kind::kSymbol ||
          (is_whole && tokens_.at("-") && tokens_.at_line_start())) {
        return nullptr;
      }
      if (tokens_.at("<=>")) return &kUvlEquivalence;
    }
    if (const Operator* common = find(kCommonOperators)) return common;
    const Operator* own = builder_.is_pict() ? find(kPictOperators) : find(kOtherOperators);
    if (own != nullptr) return own;
    if (builder_.is_pict() && find(kOtherOperators) != nullptr) {
      tokens_.fail_expecting("one of PICT's operators, such as =, <>, AND or OR");
    }
    return nullptr;
  }

  /// Takes the operators of this level and of the tighter ones, from left to right.
  Expression binary(int loosest) {
    check_depth(++nesting_, tokens_.peek().line);
    Expression left = unary();
    const Operator* last = nullptr;
    for (const Operator* next = next_operator(left); next != nullptr && next->level >= loosest;
         last = std::exchange(next, next_operator(left))) {
      if (next->op == Op::kNot || next->op == Op::kIn || next->op == Op::kLike) {
        left = membership(std::move(left));
        continue;
      }
      const Token token = tokens_.take();
      if (last != nullptr && last->level == kImplication && !builder_.is_uvl() &&
          (last->op == Op::kImplies || next->op == Op::kImplies)) {
        builder_.fail_unless_lenient(
            token.line, "a chain such as a => b => c has two readings; add parentheses");
      }
      if (left.op != next->op || (next->op != Op::kAnd && next->op != Op::kOr)) {
        left = wrap(next->op, token, std::move(left));
      }
      attach(left, binary(next->level + 1));
    }
    --nesting_;
    return left;
  }

  /// PICT's IN, LIKE, NOT IN and NOT LIKE.
  Expression membership(Expression left) {
    const Token first = tokens_.peek();
    const bool negated = tokens_.skip("not");
    if (!tokens_.at("in") && !tokens_.at("like")) tokens_.fail_expecting("IN or LIKE after NOT");
    const Op op = tokens_.at("in") ? Op::kIn : Op::kLike;
    Expression test = wrap(op, tokens_.take(), std::move(left));
    if (op == Op::kLike) {
      if (tokens_.peek().kind != Token::Kind::kQuoted) {
        tokens_.fail_expecting("a pattern in quotes after LIKE");
      }
      attach(test, literal());
    } else {
      tokens_.expect("{", "{ after IN");
      do {
        attach(test, literal());
      } while (tokens_.skip(","));
      tokens_.expect("}", "a comma or }");
    }
    return negated ? wrap(Op::kNot, first, std::move(test)) : test;
  }

  [[nodiscard]] bool at_number(std::size_t ahead = 0) const {
    return tokens_.peek(ahead).kind == Token::Kind::kWord &&
           parse_decimal(tokens_.peek(ahead).spelling);
  }

  [[nodiscard]] bool at_signed_number() const {
    return at_number(tokens_.at("-") || tokens_.at("+") ? 1 : 0);
  }

  Expression literal() {
    if (tokens_.peek().kind == Token::Kind::kQuoted) return node(Op::kText, tokens_.take());
    if (!at_signed_number()) tokens_.fail_expecting("a number or text in quotes");
    const bool has_sign = !at_number();
    Expression number = node(Op::kNumber, tokens_.take());
    if (has_sign) number.text += tokens_.take().spelling;
    return number;
  }

  Expression unary() {
    const Token token = tokens_.peek();
    if ((token.kind == Token::Kind::kQuoted && !builder_.is_uvl()) || at_signed_number())
      return literal();
    if (tokens_.skip("-")) return wrap(Op::kNegate, token, binary(kUnary));
    if (tokens_.skip("(")) {
      Expression inner = binary(kEquivalence);
      if (!tokens_.skip(")")) {
        tokens_.fail_expecting(fmt::format("an operator or ) for the ( on line {}", token.line));
      }
      return inner;
    }
    if (builder_.is_uvl()) {
      return tokens_.skip("!") ? wrap(Op::kNot, token, binary(kEquality)) : take_operand_();
    }
    return builder_.is_pict() ? pict_operand(token) : other_operand(token);
  }

  Expression pict_operand(const Token& token) {
    if (tokens_.skip("not")) return wrap(Op::kNot, token, binary(kEquality));
    if (token.kind == Token::Kind::kBracketed) return node(Op::kParameter, tokens_.take());
    if (token.kind != Token::Kind::kCall) {
      tokens_.fail_expecting("a [parameter] in brackets, a number or text in quotes");
    }
    Expression test = node(Op::kIsNegative, tokens_.take());
    const bool positive = text::fold_case(token.spelling).starts_with("ispositive");
    return positive ? wrap(Op::kNot, token, std::move(test)) : test;
  }

  /// Whether an operand starts after the next token.
  [[nodiscard]] bool operand_follows() const {
    const Token& after = tokens_.peek(1);
    if (tokens_.at("and", 1) || tokens_.at("or", 1))
      return builder_.find(after.spelling).has_value();
    return after.kind == Token::Kind::kWord || after.kind == Token::Kind::kQuoted ||
           tokens_.at("(", 1) || tokens_.at("!", 1) || tokens_.at("-", 1);
  }

  /// A name such as `Or` or `Not` keeps its meaning. In ACTS the operators' words are an addition.
  Expression other_operand(const Token& token) {
    const bool is_name =
        tokens_.at("not") && (!operand_follows() || (builder_.format != ModelFormat::kCtwedge &&
                                                     builder_.find(token.spelling)));
    if (tokens_.skip("!") || (!is_name && tokens_.skip("not"))) {
      return wrap(Op::kNot, token, binary(kUnary));
    }
    if (token.kind != Token::Kind::kWord) tokens_.fail_expecting("a parameter or a value");
    return node(Op::kWord, tokens_.take());
  }

  ModelBuilder& builder_;
  Tokens& tokens_;
  const std::function<Expression()>& take_operand_;
  std::size_t nesting_ = 0;
};

}  // namespace

Expression parse_rule(ModelBuilder& builder, Tokens& tokens,
                      const std::function<Expression()>& take_operand) {
  return Parser(builder, tokens, take_operand).rule();
}

}  // namespace tway::model
