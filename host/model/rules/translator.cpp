#include "model/rules/translator.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace tway::model {
namespace {

struct RuleSkipped {};

}  // namespace

void Translator::add_rule(const Expression& rule, std::size_t line) {
  builder_.check_stop();
  line_ = line;
  try {
    builder_.rules.push_back({condition(rule), line});
  } catch (const RuleSkipped&) {
    return;
  }
}

Ref Translator::condition(const Expression& expression) {
  if (expression.op == Op::kWord) return truth_of(expression);
  if (expression.op == Op::kText && builder_.is_uvl()) skip_uvl_rule(expression);
  if (expression.op == Op::kParameter) parameter(expression);
  if (!is_condition(expression.op)) {
    builder_.fail(expression.line,
                  fmt::format("expected a comparison, such as = or <, with {}",
                              is_arithmetic(expression.op) ? "this arithmetic"
                                                           : text::quote(expression.text)));
  }
  if (expression.op == Op::kIsNegative) return is_negative(expression);
  if (expression.op == Op::kIn || expression.op == Op::kLike) return membership(expression);
  if (expression.op < Op::kNot) return comparison(expression);

  std::vector<Ref> parts;
  parts.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands) parts.push_back(condition(operand));
  Circuit& circuit = builder_.circuit;
  switch (expression.op) {
    case Op::kNot:
      return negate(parts[0]);
    case Op::kAnd:
      return circuit.all(parts);
    case Op::kOr:
      return circuit.any(parts);
    case Op::kImplies:
      return circuit.implies(parts[0], parts[1]);
    case Op::kIff:
      return negate(circuit.differ(parts[0], parts[1]));
    default:
      return circuit.all(std::vector{circuit.implies(parts[0], parts[1]),
                                     circuit.implies(negate(parts[0]), parts[2])});
  }
}

Ref Translator::truth_of(const Expression& word) {
  if (!builder_.find(word.text)) {
    if (text::same_name(word.text, "true")) return kTrue;
    if (text::same_name(word.text, "false")) return kFalse;
  }
  const Column column = parameter(word);
  const Domain& values = domain(column);
  if (!values.is_boolean()) {
    builder_.fail(word.line,
                  fmt::format("{} is not Boolean, so compare it with a value; to negate a "
                              "comparison, put it in parentheses",
                              name_of(column)));
  }
  return where(column, [&](std::size_t value) { return values.truths[value]; });
}

/// With no name: whether any parameter is.
Ref Translator::is_negative(const Expression& test) {
  const auto& parameters = builder_.model.parameters;
  const auto negative_in = [&](Column column) {
    return where(column,
                 [&](std::size_t value) { return parameters[column].values[value].negative; });
  };
  if (!test.text.empty()) {
    Expression name = test;
    if (!builder_.find(name.text) && name.text.starts_with('[') && name.text.ends_with(']')) {
      name.text = name.text.substr(1, name.text.size() - 2);
    }
    return negative_in(parameter(name));
  }
  std::vector<Ref> parts;
  for (Column column = 0; column < parameters.size(); ++column) {
    if (!parameters[column].result) parts.push_back(negative_in(column));
  }
  return builder_.circuit.any(parts);
}

Column Translator::parameter(const Expression& name) {
  if (const auto column = builder_.find(name.text)) return *column;
  builder_.fail_unless_lenient(name.line, builder_.no_such_parameter(name.text),
                               "the rule is skipped");
  throw RuleSkipped{};
}

void Translator::skip_uvl_rule(const Expression& needed) {
  builder_.fail_unless_lenient(
      line_,
      fmt::format("this constraint needs {}, but a feature is only selected or not",
                  needed.op == Op::kText ? needed.text : "the value of a feature"),
      "it is skipped");
  throw RuleSkipped{};
}

const Domain& Translator::domain(Column column) {
  return domains_.try_emplace(column, builder_.model, column).first->second;
}

std::string Translator::name_of(Column column) const {
  return text::quote(builder_.model.parameters[column].name);
}

Ref Translator::where(Column column, const std::function<bool(std::size_t)>& holds) {
  const std::size_t values = builder_.model.parameters[column].values.size();
  spend(values);
  Branches branches;
  for (std::size_t value = 0; value < values; ++value) {
    branches.add(value, holds(value) ? kTrue : kFalse);
  }
  return builder_.circuit.select(column, std::move(branches));
}

}  // namespace tway::model
