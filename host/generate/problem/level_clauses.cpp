#include "generate/problem/level_clauses.hpp"

#include <utility>

namespace tway::generating {
namespace {

using model::Literal;
using model::negate;

/// So many new literals, of which exactly one is true. They hang on a ladder, as a column's do.
std::vector<Literal> one_of(std::size_t count, model::Clauses& clauses) {
  std::vector<Literal> choices;
  Literal here = model::kTrue;
  while (choices.size() < count) {
    const Literal later = choices.size() + 1 < count ? clauses.new_variable() : model::kFalse;
    const Literal choice = choices.emplace_back(clauses.new_variable());
    clauses.add({negate(later), here});
    clauses.add({negate(choice), here});
    clauses.add({negate(choice), negate(later)});
    clauses.add({choice, negate(here), later});
    here = later;
  }
  return choices;
}

/// Each level of a sub-model has a literal of its own, which implies its cells. Sub-models must
/// agree on a parameter that they share, so each value of that has a literal too.
void encode_submodels(const Problem& problem, const std::vector<int>& owners,
                      const std::vector<std::vector<Literal>>& of_value, LevelClauses& encoded) {
  std::vector<std::vector<Literal>> shared(owners.size());
  for (Column at = 0; at < problem.factors.size(); ++at) {
    const Factor& factor = problem.factors[at];
    if (!factor.constrained || !encoded.literals[at].empty()) continue;
    encoded.literals[at] = one_of(problem.levels[at], encoded.clauses);
    for (std::size_t cell = 0; cell < factor.cells.size(); ++cell) {
      const Column column = factor.columns[cell % factor.columns.size()];
      const Literal other_level = negate(encoded.literals[at][cell / factor.columns.size()]);
      if (!of_value[column].empty())
        encoded.clauses.add({other_level, of_value[column][factor.cells[cell]]});
      if (owners[column] == 1) continue;
      if (shared[column].empty()) {
        shared[column] = one_of(problem.model->parameters[column].values.size(), encoded.clauses);
      }
      encoded.clauses.add({other_level, shared[column][factor.cells[cell]]});
    }
  }
}

/// Encodes the rules. Returns a literal for each value of each column that they mention.
std::vector<std::vector<Literal>> encode_rules(const Problem& problem, model::Clauses& clauses) {
  std::vector<std::vector<Literal>> of_value(problem.model->parameters.size());
  const model::Constraints* constraints = model::constraints_of(*problem.model);
  if (constraints == nullptr) return of_value;
  model::Encoder encoder(*constraints);
  for (const Factor& factor : problem.factors) {
    for (std::size_t member = 0; member < factor.columns.size(); ++member) {
      const Column column = factor.columns[member];
      const model::Constraints::ColumnFacts& facts = constraints->columns[column];
      if (facts.component == model::Constraints::kFree) continue;
      const std::vector<Literal> of_segment = encoder.segment_literals(column);
      of_value[column].resize(problem.model->parameters[column].values.size());
      std::vector<bool> has_level(of_segment.size());
      for (std::size_t cell = member; cell < factor.cells.size(); cell += factor.columns.size()) {
        const std::size_t segment = facts.segment_of(factor.cells[cell]);
        has_level[segment] = true;
        of_value[column][factor.cells[cell]] = of_segment[segment];
      }
      // This rules out the negative values that are not the part's own.
      for (std::size_t segment = 0; segment < of_segment.size(); ++segment) {
        if (!has_level[segment]) encoder.clauses.add({negate(of_segment[segment])});
      }
    }
  }
  for (const model::Component& component : constraints->components) {
    for (const model::Ref condition : component.conditions) encoder.require(condition);
  }
  clauses = std::move(encoder.clauses);
  return of_value;
}

}  // namespace

LevelClauses encode_levels(const Problem& problem) {
  LevelClauses encoded;
  encoded.literals.resize(problem.factors.size());
  const std::vector<std::vector<Literal>> of_value = encode_rules(problem, encoded.clauses);
  std::vector<int> owners(of_value.size());
  for (const Factor& factor : problem.factors) {
    for (const Column column : factor.columns) ++owners[column];
  }
  for (Column at = 0; at < problem.factors.size(); ++at) {
    const Factor& factor = problem.factors[at];
    if (!factor.constrained || factor.columns.size() > 1 || owners[factor.columns[0]] > 1) continue;
    for (const Value value : factor.cells)
      encoded.literals[at].push_back(of_value[factor.columns[0]][value]);
  }
  encode_submodels(problem, owners, of_value, encoded);
  return encoded;
}

}  // namespace tway::generating
