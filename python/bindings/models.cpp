// Suites and models.

#include <algorithm>

#include "bindings.hpp"
#include "tway/constraints.hpp"
#include "tway/model.hpp"

namespace tway::python {
namespace {

Model make_model(const std::vector<Parameter>& parameters) {
  Model model{.source = "the model"};
  for (const Parameter& parameter : parameters) {
    ModelParameter& added = model.parameters.emplace_back(ModelParameter{parameter.name, {}});
    for (const std::string& value : parameter.values) added.values.push_back({value});
  }
  return model;
}

/// `allowed` has a byte for each combination of the columns' values. The last changes fastest.
void add_predicate(AddedRules& rules, const Model& model, const std::vector<Column>& columns,
                   const nb::bytes& allowed) {
  Predicate& predicate = rules.predicates.emplace_back();
  std::vector<std::size_t> counts;
  for (const Column column : columns) {
    predicate.parameters.push_back(model.parameters.at(column).name);
    counts.push_back(model.parameters[column].values.size());
  }
  predicate.allows = [counts, table = std::string(allowed.c_str(), allowed.size())](auto values) {
    std::size_t place = 0;
    for (std::size_t at = 0; at < counts.size(); ++at) place = place * counts[at] + values[at];
    return table.at(place) != 0;
  };
}

void bind_suites(nb::module_& core) {
  nb::class_<Parameter>(core, "Parameter")
      .def(nb::init<std::string, Strings>())
      .def_ro("name", &Parameter::name)
      .def_ro("values", &Parameter::values)
      .def_ro("json", &Parameter::json);
  nb::class_<Suite>(core, "Suite")
      .def_ro("parameters", &Suite::parameters, nb::rv_policy::copy)
      .def_prop_ro("cells", [](const Suite& suite) { return suite.rows.cells; })
      .def("__len__", [](const Suite& suite) { return suite.rows.size(); });
}

}  // namespace

void bind_models(nb::module_& core) {
  bind_suites(core);
  nb::class_<Model>(core, "Model")
      .def("suite_parameters", &Model::suite_parameters)
      .def("with_group", [](Model model, const std::vector<Column>& columns, int strength) {
        model.groups.push_back({columns, strength});
        return model;
      });
  nb::class_<NamedValue>(core, "NamedValue").def(nb::init<std::string, std::string>());
  bind_struct<AddedRules>(core, "AddedRules")
      .def("forbid",
           [](AddedRules& rules, const std::vector<NamedValue>& values) {
             rules.forbidden.push_back(values);
           })
      .def("add_predicate", &add_predicate)
      .def("set_syntax", [](AddedRules& rules,
                            std::string_view name) { rules.syntax = parse_model_format(name); })
      .def_rw("text", &AddedRules::text);

  core.def("make_model", &make_model);
  core.def("add_rules", &add_rules, WithoutGil());
  core.def("require_only",
           [](const Model& model, const Strings& names) { return require_only(model, names); });
}

}  // namespace tway::python
