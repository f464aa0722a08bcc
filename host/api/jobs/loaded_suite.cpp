#include "api/jobs/loaded_suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "suite/layout/layout.hpp"
#include "tway/errors.hpp"

namespace tway::jobs {
namespace {

/// Where there is no model, --parameters leaves only its columns.
void keep_required_columns(LoadedSuite& loaded, const ModelInput& models) {
  std::vector<std::string> names;
  names.reserve(loaded.parameters.size());
  for (const Parameter& parameter : loaded.suite.parameters) names.push_back(parameter.name);
  const std::vector<std::string> required = models.required(loaded.table.names());
  if (required.empty()) return;
  loaded.suite = keep_parameters(std::move(loaded.suite), required);
  std::vector<Column> kept;
  for (std::size_t at = 0; at < names.size() && kept.size() < loaded.suite.parameters.size();
       ++at) {
    if (names[at] == loaded.suite.parameters[kept.size()].name)
      kept.push_back(loaded.parameters[at]);
  }
  loaded.parameters = std::move(kept);
}

}  // namespace

std::string LoadedSuite::describe() const {
  std::string facts = fmt::format("{}, {}", text::count_of(table.size(), "row"),
                                  text::count_of(parameters.size(), "parameter"));
  if (const auto unset = std::ranges::count(suite.rows.cells, kUnset); unset > 0) {
    facts += fmt::format(", {}", text::count_of(unset, "unset cell"));
  }
  return facts;
}

LoadedSuite load_suite(BasicJob& job, const Argument& given, const TableInput& tables,
                       const ModelInput& models,
                       const std::function<std::vector<Column>(const Table&)>& set_aside) {
  std::optional<Model> model = models.read(job);
  LoadedSuite loaded{tables.read(job, given, model ? &*model : nullptr), std::move(model)};
  const Table& table = loaded.table;
  if (table.size() == 0) {
    throw InputError(
        fmt::format("{}: there are no rows{}", table.source(),
                    table.format() == TableFormat::kJson || std::holds_alternative<Table>(given)
                        ? ""
                        : " under the header"));
  }
  loaded.choice = tables.choice(job, table, loaded.model_or_null());
  // An ACTS system holds its own model, which applies unless the caller picks the columns.
  if (table.format() == TableFormat::kActsXml && !loaded.model && loaded.choice.columns.empty() &&
      loaded.choice.ignore.empty()) {
    const ModelOptions syntax{.format = ModelFormat::kActsXml};
    loaded.model = models.read_main(
        job, parse_model(table.layout().text, table.source(), syntax, job.context));
    use_model(loaded.choice, *loaded.model);
  }
  if (set_aside) loaded.choice.set_aside = set_aside(table);
  loaded.parameters = parameter_columns(table, loaded.choice, job.context);
  loaded.suite = make_suite(table, loaded.parameters, loaded.choice, job.context);
  if (!loaded.model) keep_required_columns(loaded, models);
  return loaded;
}

}  // namespace tway::jobs
