#include "tway/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "model/check.hpp"
#include "model/names.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

/// For each of `known`, whether `names` holds it.
std::vector<bool> mark_named(const std::vector<std::string>& known, bool case_sensitive,
                             std::span<const std::string> names, std::string_view source) {
  if (names.empty()) throw InputError(base::option("parameters") + " needs at least one name");
  model::NameIndex index(case_sensitive);
  for (Column column = 0; column < known.size(); ++column) index.add(known[column], column);
  std::vector<bool> named(known.size());
  for (const std::string& name : names) {
    const auto column = index.find(name);
    if (!column) {
      std::string advice = text::did_you_mean(name, known);
      if (advice.empty()) advice = "; it has " + text::quote_list(known);
      throw InputError(fmt::format("{}: {} has no parameter {}{}", base::option("parameters"),
                                   source, text::quote(name), advice));
    }
    named[*column] = true;
  }
  return named;
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& parameters) {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const Named& parameter : parameters) names.push_back(parameter.name);
  return names;
}

void drop_unrequired(const Model& model, std::vector<Group>& groups) {
  for (Group& group : groups) {
    std::erase_if(group.columns, [&](Column at) { return !model.parameters[at].is_required(); });
    if (group.strength) group.strength = std::min<int>(*group.strength, group.columns.size());
  }
  std::erase_if(groups, [](const Group& group) { return group.columns.empty(); });
}

}  // namespace

std::vector<std::uint32_t> Model::value_counts() const {
  std::vector<std::uint32_t> counts;
  counts.reserve(parameters.size());
  for (const ModelParameter& parameter : parameters) counts.push_back(parameter.values.size());
  return counts;
}

bool Model::has_negative_values() const {
  return std::ranges::any_of(parameters, [](const ModelParameter& parameter) {
    return std::ranges::any_of(parameter.values, &ModelValue::negative);
  });
}

std::vector<Parameter> Model::suite_parameters() const {
  const bool is_typed =
      typed || std::ranges::any_of(parameters, [](const ModelParameter& parameter) {
        return std::ranges::any_of(parameter.values, &ModelValue::json);
      });
  std::vector<Parameter> listed;
  listed.reserve(parameters.size());
  for (const ModelParameter& parameter : parameters) {
    listed.push_back({parameter.name, {}});
    for (const ModelValue& value : parameter.values) {
      listed.back().values.push_back(value.name);
      if (is_typed) listed.back().json.push_back(value.json);
    }
  }
  return listed;
}

Model require_only(Model model, std::span<const std::string> names) {
  model::check_model(model);
  const std::vector<bool> named =
      mark_named(names_of(model.parameters), model.case_sensitive, names,
                 model.source.empty() ? "the model" : model.source);
  for (Column column = 0; column < named.size(); ++column) {
    ModelParameter& parameter = model.parameters[column];
    if (named[column] && parameter.result) {
      throw InputError(fmt::format("{}: {} is a result, which is in no combination",
                                   base::option("parameters"), text::quote(parameter.name)));
    }
    parameter.required = named[column];
  }
  drop_unrequired(model, model.groups);
  drop_unrequired(model, model.submodels);
  if (model.strength)
    model.strength = std::min<int>(*model.strength, std::ranges::count(named, true));
  return model;
}

Suite keep_parameters(Suite suite, std::span<const std::string> names) {
  check_suite(suite, "the suite");
  if (suite.rows.width() != suite.parameters.size()) {
    throw InputError("the suite's rows are not as wide as its list of parameters");
  }
  const std::vector<bool> named = mark_named(names_of(suite.parameters), false, names,
                                             suite.source.empty() ? "the suite" : suite.source);
  const Rows whole = std::exchange(suite.rows, {});
  std::vector<Parameter> all = std::exchange(suite.parameters, {});
  for (Column column = 0; column < named.size(); ++column) {
    if (!named[column]) continue;
    suite.parameters.push_back(std::move(all[column]));
    suite.rows.value_counts.push_back(whole.value_counts[column]);
  }
  for (std::size_t row = 0; row < whole.size(); ++row) {
    for (Column column = 0; column < named.size(); ++column) {
      if (named[column]) suite.rows.cells.push_back(whole[row][column]);
    }
  }
  if (suite.strength) suite.strength = std::min<int>(*suite.strength, suite.parameters.size());
  return suite;
}

}  // namespace tway
