#include "model/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::model {
namespace {

void check_parameter(const ModelParameter& parameter) {
  if (parameter.values.empty()) {
    throw InputError(fmt::format("the parameter {} has no values", text::quote(parameter.name)));
  }
  if (parameter.values.size() > kMaxValues) {
    throw ResourceError(fmt::format("{} has more than {}", text::quote(parameter.name),
                                    text::count_of(kMaxValues, "value")));
  }
  if (std::ranges::all_of(parameter.values, &ModelValue::negative)) {
    throw InputError(fmt::format("every value of {} is negative; add an ordinary one",
                                 text::quote(parameter.name)));
  }
}

void check_groups(const Model& model, const std::vector<Group>& groups, std::string_view kind) {
  for (std::size_t number = 1; const Group& group : groups) {
    const auto refuse = [&](std::string_view cause) {
      throw InputError(fmt::format("{} {} of the model {}", kind, number, cause));
    };
    if (group.columns.empty()) refuse("has no columns");
    if (std::ranges::adjacent_find(group.columns, std::greater_equal{}) != group.columns.end()) {
      refuse("must list its columns in rising order, each once");
    }
    if (group.columns.back() >= model.parameters.size()) {
      refuse(fmt::format("has column {}, but the last is {}", group.columns.back(),
                         model.parameters.size() - 1));
    }
    if (const int strength = group.strength.value_or(1); strength < 1 || strength > kMaxStrength) {
      refuse(fmt::format("has strength {}, not one from 1 to {}", strength, kMaxStrength));
    }
    ++number;
  }
}

void check_test_set(const Model& model) {
  const Rows& rows = model.test_set;
  if (rows.empty()) return;
  if (rows.value_counts != model.value_counts()) {
    throw InputError("the model's test set does not have the shape of its parameters");
  }
  check_rows(rows, "the model's test set");
  if (!model.test_set_lines.empty() && model.test_set_lines.size() != rows.size()) {
    throw InputError(fmt::format("the model's test set has {} for {}",
                                 text::count_of(model.test_set_lines.size(), "line"),
                                 text::count_of(rows.size(), "row")));
  }
}

}  // namespace

void check_model(const Model& model) {
  if (model.parameters.empty()) throw InputError("the model has no parameter to combine");
  if (model.parameters.size() > kMaxParameters) {
    throw ResourceError("a model may have at most " + text::count_of(kMaxParameters, "parameter"));
  }
  for (const ModelParameter& parameter : model.parameters) check_parameter(parameter);
  if (model.strength.value_or(1) < 1) throw InputError("the model's strength must be at least 1");
  check_groups(model, model.groups, "group");
  check_groups(model, model.submodels, "sub-model");
  check_test_set(model);
  check_constraints_fit(model);
}

}  // namespace tway::model
