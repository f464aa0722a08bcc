#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/rules/arithmetic.hpp"
#include "model/rules/builder.hpp"
#include "model/rules/tokens.hpp"

namespace tway::model {

/// What UVL's constraints may ask about a feature, beyond whether it is selected.
struct UvlFeature {
  /// Its descendants are the columns after its own, up to this one.
  Column end = 0;
  /// Nothing for an attribute that is no number.
  std::map<std::string, std::optional<Decimal>> attributes{};
};

/// A name such as `a`, `"a b"` or `a.b`, in its parts.
std::vector<std::string> take_uvl_reference(Tokens& tokens);

class UvlConstraints {
 public:
  UvlConstraints(ModelBuilder& builder, Tokens& tokens, const std::vector<UvlFeature>& features)
      : builder_(builder), tokens_(tokens), features_(features) {}

  /// Takes one constraint, and adds it to the model.
  void read();

 private:
  /// A condition, or else a number.
  struct Operand {
    std::optional<Ref> condition{};
    Term number{};
    std::size_t terms = 1;
  };

  Operand binary(int loosest);
  Operand combine(Operand left, Op op, Operand right);
  Operand primary();
  Operand reference();
  Operand aggregate(const std::string& function);
  Operand unsupported(std::string_view what);
  Ref condition(const Operand& operand);

  ModelBuilder& builder_;
  Tokens& tokens_;
  const std::vector<UvlFeature>& features_;
  std::size_t line_ = 0;
  std::size_t nesting_ = 0;
  /// What the current constraint needs and no model here has, if anything.
  std::string lacking_;
};

}  // namespace tway::model
