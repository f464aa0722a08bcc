// A workflow's `include`, by the rules of GitHub's page "Running variations of jobs in a workflow".

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "model/check.hpp"
#include "model/names.hpp"
#include "model/solver.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway {
namespace {

using JobCells = std::vector<std::pair<Column, Value>>;

/// Gives each setting a column and a code, and adds to `parameters` those that the model lacks.
std::vector<JobCells> encode_jobs(const Model& model, std::vector<ModelParameter>& parameters) {
  model::NameIndex columns(model.case_sensitive);
  // A job passes its values on as they are written, so Debug is not debug, nor "1" the number 1.
  std::map<std::tuple<Column, std::string, bool>, std::size_t> codes;
  for (Column column = 0; column < parameters.size(); ++column) {
    columns.add(parameters[column].name, column);
    for (std::size_t code = 0; const ModelValue& value : parameters[column].values) {
      codes.try_emplace({column, value.name, value.json}, code++);
    }
  }
  std::vector<JobCells> jobs;
  for (const IncludedJob& job : model.included_jobs) {
    JobCells& cells = jobs.emplace_back();
    for (const auto& [name, value] : job.settings) {
      const Column column = columns.find(name).value_or(parameters.size());
      if (column == parameters.size()) {
        columns.add(name, column);
        parameters.push_back({name, {}});
      }
      std::vector<ModelValue>& values = parameters[column].values;
      const std::size_t code =
          codes.try_emplace({column, value.name, value.json}, values.size()).first->second;
      if (code == kMaxValues || column == kMaxParameters) {
        throw ResourceError("the included jobs have too many settings");
      }
      if (code == values.size()) values.push_back(value);
      cells.emplace_back(column, code);
    }
  }
  return jobs;
}

/// The cells that the job has in the model's columns, if some valid row holds them all.
std::optional<std::vector<Value>> place_in_matrix(const Model& model, model::Solver& solver,
                                                  const JobCells& job) {
  std::vector<Value> row(model.parameters.size(), kUnset);
  for (const auto& [column, value] : job) {
    if (column >= row.size()) continue;
    if (value >= model.parameters[column].values.size()) return std::nullopt;
    row[column] = value;
  }
  return solver.can_complete(row) ? std::optional(std::move(row)) : std::nullopt;
}

}  // namespace

Suite with_included_jobs(const Model& model, Rows rows) {
  model::check_model(model);
  check_rows(rows);
  if (rows.value_counts != model.value_counts()) {
    throw InputError("the rows do not have the shape of the model's parameters");
  }
  if (model.included_jobs.empty()) return {model.suite_parameters(), std::move(rows)};

  Model widened{.parameters = model.parameters, .typed = model.typed};
  const std::vector<JobCells> jobs = encode_jobs(model, widened.parameters);
  const auto fits = [&](const JobCells& job, std::size_t row) {
    return std::ranges::all_of(job, [&](const auto& cell) {
      return cell.first >= rows.width() || rows[row][cell.first] == cell.second;
    });
  };

  // A job that extends a row of the whole matrix must run even if no chosen row is that one.
  model::Solver solver(model);
  std::vector<const JobCells*> extending;
  std::vector<const JobCells*> separate;
  for (const JobCells& job : jobs) {
    auto place = place_in_matrix(model, solver, job);
    (place ? extending : separate).push_back(&job);
    std::size_t row = 0;
    while (place && row < rows.size() && !fits(job, row)) ++row;
    if (place && row == rows.size() && solver.complete(*place)) rows.push_back(*place);
  }

  Suite suite{widened.suite_parameters(), {widened.value_counts()}};
  suite.rows.cells.assign((rows.size() + separate.size()) * suite.rows.width(), kUnset);
  const auto apply = [&](const JobCells& job, std::size_t row) {
    for (const auto& [column, value] : job) suite.rows[row][column] = value;
  };
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::ranges::copy(rows[row], suite.rows[row].begin());
    for (const JobCells* job : extending) {
      if (fits(*job, row)) apply(*job, row);
    }
  }
  for (std::size_t row = rows.size(); const JobCells* job : separate) apply(*job, row++);
  return suite;
}

}  // namespace tway
