#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/rules/arithmetic.hpp"
#include "model/rules/builder.hpp"
#include "model/rules/domain.hpp"
#include "model/rules/expression.hpp"

namespace tway::model {

/// Looks up the names in rules, checks their types and adds them to a builder as gates.
class Translator {
 public:
  explicit Translator(ModelBuilder& builder) : builder_(builder) {}

  void add_rule(const Expression& rule, std::size_t line);

 private:
  // translator.cpp: logic.
  Ref condition(const Expression& expression);
  Ref truth_of(const Expression& word);
  Ref is_negative(const Expression& test);
  Column parameter(const Expression& name);
  [[noreturn]] void skip_uvl_rule(const Expression& needed);
  const Domain& domain(Column column);
  [[nodiscard]] std::string name_of(Column column) const;
  Ref where(Column column, const std::function<bool(std::size_t)>& holds);
  void spend(std::uint64_t steps) { builder_.spend(line_, steps); }

  // comparisons.cpp
  Ref comparison(const Expression& test);
  Ref membership(const Expression& test);
  std::optional<Column> as_parameter(const Expression& side, const Expression& other);
  Ref with_literal(Column column, Op relation, const Expression& literal);
  Ref equals_literal(Column column, const Expression& literal);
  Ref with_parameter(Column left, const Expression& test, Column right);
  Ref with_arithmetic(const Expression& left, Op relation, const Expression& right);
  Ref with_bound(Column column, Op relation, const Expression& bound);
  Tabulation tabulation();
  Term term(const Expression& expression);
  void check_literal_type(Column column, Op relation, const Expression& literal);

  // order_checks.cpp
  void check_order(Column column, Op relation, const Expression& bound,
                   const std::vector<bool>& holding, bool as_text);
  void check_order(Column left, Op relation, Column right, bool as_text);
  /// The values that a person would take to be in the relation to the bound.
  std::vector<bool> naturally_holding(Column column, Op relation, const std::string& bound);
  /// A condition that names the values one by one.
  std::string rule_listing(Column column, const std::vector<bool>& listed);

  ModelBuilder& builder_;
  std::size_t line_ = 0;
  std::map<Column, Domain> domains_;
  std::map<Column, std::shared_ptr<const Fractions>> fractions_;
  std::map<Column, bool> versions_;
};

}  // namespace tway::model
