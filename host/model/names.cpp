#include "model/names.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/text.hpp"

namespace tway::model {

NameIndex index_values(const Model& model, Column column) {
  const auto& values = model.parameters[column].values;
  NameIndex index(model.case_sensitive);
  for (std::uint32_t at = 0; at < values.size(); ++at) index.add(values[at].name, at);
  for (std::uint32_t at = 0; at < values.size(); ++at) {
    for (const std::string& alias : values[at].aliases) index.add(alias, at);
    if (values[at].json && values[at].name == "null") index.add("", at);
  }
  for (std::uint32_t at = 0; at < values.size(); ++at) {
    if (!values[at].negative) continue;
    if (values[at].name.starts_with(model.negative_prefix))
      index.add(values[at].name.substr(1), at);
    for (const std::string& alias : values[at].aliases) {
      if (alias.starts_with(model.negative_prefix)) index.add(alias.substr(1), at);
    }
  }
  return index;
}

std::string no_such_value(const ModelParameter& parameter, std::string_view value) {
  std::vector<std::string> names;
  names.reserve(parameter.values.size());
  for (const ModelValue& known : parameter.values) names.push_back(known.name);
  std::string advice = text::did_you_mean(value, names);
  if (advice.empty()) advice = "; it has " + text::quote_list(names);
  return fmt::format("{} has no value {}{}", text::quote(parameter.name), text::quote(value),
                     advice);
}

}  // namespace tway::model
