#include "generate/growing_suite.hpp"

#include <algorithm>

#include "generate/greedy/uncovered.hpp"

namespace tway::generating {
namespace {

/// Cells that rules tie together stay unset only while all their choices can be tried.
constexpr std::size_t kMostChoicesTried = 1024;

void take_back(GrowingSuite& suite, const Problem& problem, const Rows& rows) {
  Rows merged{.value_counts = suite.rows.value_counts};
  merged.cells.reserve(std::max(suite.rows.size(), rows.size()) * merged.width());
  std::size_t next = 0;
  for (std::size_t at = 0; at < suite.rows.size(); ++at) {
    if (part_of(suite.solver, suite.rows[at]) != problem.part) {
      merged.push_back(suite.rows[at]);
    } else if (next < rows.size()) {
      decode(problem, rows[next++], add_row(merged));
    }
  }
  while (next < rows.size()) decode(problem, rows[next++], add_row(merged));
  suite.rows = std::move(merged);
}

Value draw_ordinary(const ModelParameter& parameter, Random& random) {
  const auto weight = [](const ModelValue& value) -> std::uint64_t {
    return value.negative ? 0 : std::max(value.weight, 1U);
  };
  std::uint64_t total = 0;
  for (const ModelValue& value : parameter.values) total += weight(value);
  std::uint64_t left = random.below(total);
  Value drawn = 0;
  while (left >= weight(parameter.values[drawn])) left -= weight(parameter.values[drawn++]);
  return drawn;
}

/// Whether the valid, full row stays valid with any ordinary values in these columns.
bool any_values_do(const Model& model, std::span<const Value> row, std::span<const Column> columns,
                   model::Solver& solver) {
  std::size_t choices = 1;
  for (const Column column : columns) {
    choices *= model.parameters[column].values.size();
    if (choices > kMostChoicesTried && columns.size() > 1) return false;
  }
  std::vector<Value> values(columns.size());
  for (std::size_t choice = 0; choice < choices; ++choice) {
    bool ordinary = true;
    for (std::size_t at = 0, rest = choice; at < columns.size(); ++at) {
      const std::vector<ModelValue>& own = model.parameters[columns[at]].values;
      values[at] = static_cast<Value>(rest % own.size());
      rest /= own.size();
      ordinary = ordinary && !own[values[at]].negative;
    }
    if (ordinary && !solver.can_set(row, columns, values)) return false;
  }
  return true;
}

/// The one ordinary value that the cell can take, or kUnset.
Value only_value(const Model& model, std::span<const Value> row, Column column,
                 model::Solver& solver) {
  const std::vector<ModelValue>& values = model.parameters[column].values;
  Value only = kUnset;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const auto value = static_cast<Value>(at);
    if (values[at].negative || !solver.can_set(row, column, value)) continue;
    if (only != kUnset) return kUnset;
    only = value;
  }
  return only;
}

}  // namespace

Rows rows_of(const Problem& problem, const Rows& model_rows, const model::Solver& solver) {
  Rows rows = problem.no_rows();
  for (std::size_t at = 0; at < model_rows.size(); ++at) {
    if (part_of(solver, model_rows[at]) == problem.part) {
      encode(problem, model_rows[at], add_row(rows));
    }
  }
  return rows;
}

void work_on(GrowingSuite& suite, const Problem& problem, const Work& work) {
  CoverTask task{problem,
                 Rules(problem, suite.solver),
                 rows_of(problem, suite.fixed, suite.solver),
                 suite.random,
                 suite.context,
                 suite.options.parameter_order};
  Rows rows = rows_of(problem, suite.rows, suite.solver);
  try {
    work(task, rows);
  } catch (const Interrupted&) {
    take_back(suite, problem, rows);
    throw;
  }
  take_back(suite, problem, rows);
}

Problem plain_problem(GrowingSuite& suite, Part part, int strength) {
  return make_problem(suite.model, part, plain_factors(suite.model, part, suite.solver),
                      required_blocks(suite.model, part, strength));
}

void complete_row(const Model& model, std::span<Value> row, model::Solver& solver, Random& random) {
  std::vector<Value> preferred;
  for (Column column = 0; column < row.size(); ++column) {
    if (row[column] != kUnset) continue;
    const Value drawn = draw_ordinary(model.parameters[column], random);
    if (solver.is_constrained(column)) {
      preferred.resize(row.size(), kUnset);
      preferred[column] = drawn;
    } else {
      row[column] = drawn;
    }
  }
  if (!preferred.empty()) solver.complete(row, preferred);
}

void complete_where_needed(const Model& model, std::span<Value> row, model::Solver& solver,
                           Random& random) {
  std::vector<Value> full(row.begin(), row.end());
  complete_row(model, full, solver, random);
  std::vector<Column> unset;
  for (Column column = 0; column < row.size(); ++column) {
    if (row[column] != kUnset || !solver.is_constrained(column)) continue;
    unset.clear();
    for (const Column linked : solver.linked_columns(column)) {
      if (linked <= column && row[linked] == kUnset) unset.push_back(linked);
    }
    if (!any_values_do(model, full, unset, solver)) row[column] = full[column];
  }
}

void unset_undecided_results(const Model& model, Rows& rows, const Rows& pinned) {
  std::vector<Column> results;
  for (Column column = 0; column < rows.width(); ++column) {
    if (model.parameters[column].result) results.push_back(column);
  }
  if (results.empty()) return;
  model::Solver solver(model);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::span<Value> row = rows[at];
    for (const Column column : results) {
      if (row[column] == kUnset || model.parameters[column].values[row[column]].negative) continue;
      row[column] = at < pinned.size() ? pinned[at][column] : kUnset;
    }
    for (const Column column : results) {
      if (row[column] == kUnset) row[column] = only_value(model, row, column, solver);
    }
  }
}

void release_idle_cells(CoverTask& task, Rows& rows) {
  Uncovered uncovered(task, Uncovered::Start::kAll);
  uncovered.cover_all(task.pinned);
  // By factor and row.
  std::vector<std::uint8_t> needed(rows.cells.size());
  uncovered.cover_all(rows, [&](std::uint32_t set, std::span<const RowIndex> holders) {
    for (const Column factor : uncovered.sets()[set]) {
      std::uint8_t* const by_row = &needed[factor * rows.size()];
      for (const RowIndex row : holders) by_row[row] = 1;
    }
  });
  for (std::size_t at = 0; at < rows.size(); ++at) {
    for (Column factor = 0; factor < rows.width(); ++factor) {
      if (needed[factor * rows.size() + at] == 0 && !task.is_pinned(at, factor))
        rows[at][factor] = kUnset;
    }
  }
}

}  // namespace tway::generating
