#pragma once

#include <string>
#include <string_view>

#include "base/names.hpp"
#include "tway/model.hpp"

namespace tway::model {

using text::NameIndex;

/// Every way in which a row may spell the parameter's values.
NameIndex index_values(const Model& model, Column column);

/// For a value that the parameter lacks: `"Paper" has no value "crad"; did you mean "card"?`
std::string no_such_value(const ModelParameter& parameter, std::string_view value);

}  // namespace tway::model
