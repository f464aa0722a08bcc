#include "model/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "model/solver/conflict.hpp"
#include "model/solver/constraints.hpp"
#include "tway/errors.hpp"

namespace tway::model {

/// Oracles leave unset cells ordinary, so the components are independent once it is known that a
/// row has at most one negative value.
struct Solver::State {
  /// In a component so wide, a caller's loop over plain questions may take seconds.
  static constexpr std::size_t kColumnsOfSlowQuestion = 1000;

  State(const Model& solved, std::stop_token token)
      : model(solved), constraints(constraints_of(solved)), stop(std::move(token)) {
    for (Column column = 0; column < model.parameters.size(); ++column) {
      if (std::ranges::any_of(model.parameters[column].values, &ModelValue::negative)) {
        with_negatives.push_back(column);
      }
    }
    if (constraints != nullptr) oracles.resize(constraints->components.size());
  }

  [[nodiscard]] bool is_negative(Column column, Value value) const {
    return !with_negatives.empty() && value != kUnset &&
           model.parameters[column].values[value].negative;
  }

  [[nodiscard]] std::size_t count_negatives(std::span<const Value> row) const {
    return std::ranges::count_if(with_negatives,
                                 [&](Column column) { return is_negative(column, row[column]); });
  }

  [[nodiscard]] std::size_t count_negatives(std::span<const Column> columns,
                                            std::span<const Value> values) const {
    std::size_t count = 0;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (is_negative(columns[at], values[at])) ++count;
    }
    return count;
  }

  [[nodiscard]] std::uint32_t component_of(Column column) const {
    return constraints == nullptr ? Constraints::kFree : constraints->columns[column].component;
  }

  Oracle& oracle(std::uint32_t component) {
    if (!oracles[component]) {
      oracles[component] = constraints->components[component].oracles->open(stop);
    }
    return *oracles[component];
  }

  /// Puts the component's set cells into `cells`: those of the row, which may be empty, and then
  /// the changes to it.
  void gather(std::uint32_t component, std::span<const Value> row,
              std::span<const Column> columns = {}, std::span<const Value> values = {}) {
    const auto& own = constraints->components[component].columns;
    if (own.size() >= kColumnsOfSlowQuestion && stop.stop_requested()) throw Interrupted();
    cells.resize((row.empty() ? 0 : own.size()) + columns.size());
    std::size_t count = 0;
    for (std::uint32_t place = 0; !row.empty() && place < own.size(); ++place) {
      cells[count] = {place, row[own[place]]};
      count += row[own[place]] != kUnset ? 1 : 0;
    }
    cells.resize(count);
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const auto& facts = constraints->columns[columns[at]];
      if (facts.component != component) continue;
      if (!row.empty() && row[columns[at]] != kUnset) {
        std::erase_if(cells, [&](const Cell& cell) { return cell.place == facts.place; });
      }
      if (values[at] != kUnset) cells.push_back({facts.place, values[at]});
    }
  }

  bool allows(std::uint32_t component, std::span<const Value> row) {
    gather(component, row);
    const Component& own = constraints->components[component];
    if (cells.size() < own.columns.size()) return oracle(component).allows(cells);
    return own.check.is_met(constraints->circuit, row, truths);
  }

  bool allows_changes(std::span<const Value> row, std::span<const Column> columns,
                      std::span<const Value> values) {
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const std::uint32_t component = component_of(columns[at]);
      const auto same = [&](Column column) { return component_of(column) == component; };
      if (component == Constraints::kFree || std::ranges::any_of(columns.first(at), same)) continue;
      gather(component, row, columns, values);
      if (!oracle(component).allows(cells)) return false;
    }
    return true;
  }

  /// Whether the row can be completed, and the negative value that this takes, if it takes one.
  struct Verdict {
    bool possible = false;
    Column column = 0;
    Value negative = kUnset;
  };

  Verdict judge(std::span<const Value> row) {
    const std::size_t negatives = count_negatives(row);
    Verdict verdict{negatives <= 1};
    for (std::uint32_t component = 0; verdict.possible && component < oracles.size(); ++component) {
      if (allows(component, row)) continue;
      if (negatives == 1 || verdict.negative != kUnset) return {};
      verdict = rescue(component, row);
    }
    return verdict;
  }

  /// The first negative value that lets a component's rules be met.
  Verdict rescue(std::uint32_t component, std::span<const Value> row) {
    for (const Column column : with_negatives) {
      if (row[column] != kUnset || component_of(column) != component) continue;
      for (const Segment& segment : constraints->columns[column].segments) {
        if (segment.negative && allows_changes(row, {&column, 1}, {&segment.first, 1})) {
          return {true, column, segment.first};
        }
      }
    }
    return {};
  }

  /// Sets the unset cells of a component that ordinary values can complete.
  void fill(std::uint32_t component, std::span<Value> row, std::span<const Value> preferred) {
    gather(component, row);
    for (const Column column : constraints->components[component].columns) {
      if (row[column] != kUnset) continue;
      if (stop.stop_requested()) throw Interrupted();
      const auto& facts = constraints->columns[column];
      cells.push_back({facts.place, first_choice(column, preferred)});
      std::size_t segment = facts.segment_of(cells.back().value);
      while (facts.segments[segment].negative || !oracle(component).allows(cells)) {
        segment = (segment + 1) % facts.segments.size();
        cells.back().value = facts.segments[segment].first;
      }
      row[column] = cells.back().value;
    }
  }

  [[nodiscard]] Value first_choice(Column column, std::span<const Value> preferred) const {
    const std::size_t count = model.parameters[column].values.size();
    Value value = preferred.empty() || preferred[column] == kUnset ? 0 : preferred[column];
    for (std::size_t tried = 0; tried < count && is_negative(column, value); ++tried) {
      value = (value + 1) % count;
    }
    return value;
  }

  const Model& model;
  const Constraints* constraints;
  std::stop_token stop;
  std::vector<Column> with_negatives;
  /// By component, each opened at its first question.
  std::vector<std::unique_ptr<Oracle>> oracles;
  std::vector<Cell> cells;
  std::vector<std::uint8_t> truths;
};

Solver::Solver(const Model& model, std::stop_token stop)
    : state_(std::make_unique<State>(model, std::move(stop))) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

bool Solver::all_rows_valid() const {
  return state_->oracles.empty() && state_->with_negatives.empty();
}

bool Solver::is_constrained(Column column) const {
  return state_->component_of(column) != Constraints::kFree;
}

std::span<const Column> Solver::linked_columns(Column column) const {
  if (!is_constrained(column)) return {};
  return state_->constraints->components[state_->component_of(column)].columns;
}

std::optional<Column> Solver::negative_column(std::span<const Value> row) const {
  for (const Column column : state_->with_negatives) {
    if (state_->is_negative(column, row[column])) return column;
  }
  return std::nullopt;
}

bool Solver::can_complete(std::span<const Value> row) { return state_->judge(row).possible; }

bool Solver::can_cover(std::span<const Value> row) {
  if (state_->count_negatives(row) > 1) return false;
  for (std::uint32_t component = 0; component < state_->oracles.size(); ++component) {
    if (!state_->allows(component, row)) return false;
  }
  return true;
}

bool Solver::can_cover(std::span<const Column> columns, std::span<const Value> values) {
  if (state_->count_negatives(columns, values) > 1) return false;
  if (state_->constraints == nullptr) return true;
  for (const std::uint32_t component : state_->constraints->needing_negative) {
    const auto inside = [&](Column column) { return state_->component_of(column) == component; };
    if (std::ranges::none_of(columns, inside)) return false;
  }
  return state_->allows_changes({}, columns, values);
}

bool Solver::can_set(std::span<const Value> row, Column column, Value value) {
  return can_set(row, {&column, 1}, {&value, 1});
}

bool Solver::can_set(std::span<const Value> row, std::span<const Column> columns,
                     std::span<const Value> values) {
  if (const std::size_t added = state_->count_negatives(columns, values); added > 0) {
    const auto present = negative_column(row);
    const bool stays = present && std::ranges::find(columns, *present) == columns.end();
    if (added > 1 || stays) return false;
  }
  return state_->allows_changes(row, columns, values);
}

bool Solver::complete(std::span<Value> row, std::span<const Value> preferred) {
  const State::Verdict verdict = state_->judge(row);
  if (!verdict.possible) return false;
  if (verdict.negative != kUnset) row[verdict.column] = verdict.negative;
  for (Column column = 0; column < row.size(); ++column) {
    if (row[column] != kUnset) continue;
    if (is_constrained(column)) {
      state_->fill(state_->component_of(column), row, preferred);
    } else {
      row[column] = state_->first_choice(column, preferred);
    }
  }
  return true;
}

std::optional<std::size_t> Solver::broken_line(std::span<const Value> row) const {
  if (state_->constraints == nullptr) return std::nullopt;
  for (const Rule& rule : state_->constraints->rules) {
    if (state_->constraints->circuit.evaluate(rule.condition, row) == false) return rule.line;
  }
  return std::nullopt;
}

std::string Solver::why_invalid(std::span<const Value> row) {
  const Model& model = state_->model;
  if (const auto line = broken_line(row)) {
    return fmt::format("breaks {} of {}", name_rules({&*line, 1}), model.source);
  }
  std::vector<std::string> negatives;
  for (const Column column : state_->with_negatives) {
    if (!state_->is_negative(column, row[column])) continue;
    const ModelParameter& parameter = model.parameters[column];
    negatives.push_back(fmt::format("{}={}", parameter.name, parameter.values[row[column]].name));
  }
  if (negatives.size() > 1) {
    return fmt::format("holds {} negative values, {}",
                       negatives.size() == 2 ? "two" : std::to_string(negatives.size()),
                       join_words(negatives, "and"));
  }
  if (can_complete(row)) return "is valid";
  const Conflict conflict = find_conflict(*state_->constraints, row, state_->stop);
  return fmt::format("cannot be completed under {} of {}{}", name_rules(conflict.lines),
                     model.source,
                     conflict.through_negatives ? " with at most one negative value" : "");
}

}  // namespace tway::model
