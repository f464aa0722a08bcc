#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "model/rules/tokens.hpp"

namespace tway::model {

enum class Op {
  // Leaves. A word may be a parameter, a value or a truth value, depending on where it stands.
  kWord,
  kParameter,
  kText,
  kNumber,
  // Arithmetic.
  kNegate,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  // Conditions.
  kEqual,
  kUnequal,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kIn,
  kLike,
  kIsNegative,
  kNot,
  kAnd,
  kOr,
  kImplies,
  kIff,
  kIfElse,
};

inline bool is_arithmetic(Op op) { return op >= Op::kNegate && op <= Op::kRemainder; }
inline bool is_equality(Op op) { return op == Op::kEqual || op == Op::kUnequal; }
inline bool is_condition(Op op) { return op >= Op::kEqual; }

/// A rule as written, in any format.
struct Expression {
  Op op = Op::kWord;
  /// A leaf's content or an operator's spelling. For kIsNegative, the parameter if there is one.
  std::string text{};
  std::size_t line = 0;
  std::vector<Expression> operands{};
  std::size_t depth = 1;
};

/// Reads one rule in the builder's format, up to but not including what ends it. UVL's reader takes
/// the names and functions itself.
Expression parse_rule(ModelBuilder& builder, Tokens& tokens,
                      const std::function<Expression()>& take_operand = {});

}  // namespace tway::model
