#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/rules/expression.hpp"

namespace tway::model {

/// What UVL's constraints may ask about a feature, beyond whether it is selected.
struct UvlFeature {
  /// Its descendants are the columns after its own, up to this one.
  Column end = 0;
  /// As written. Empty for an attribute that is no number.
  std::map<std::string, std::string> attributes{};
};

/// A name such as `a`, `"a b"` or `a.b`, in its parts.
std::vector<std::string> take_uvl_reference(Tokens& tokens);

/// A feature as a word, or an attribute or a function as arithmetic in which a feature is 0 or 1.
/// What no row can tell comes as a text that describes it.
Expression take_uvl_operand(const ModelBuilder& builder, Tokens& tokens,
                            const std::vector<UvlFeature>& features);

}  // namespace tway::model
