#include "generate/problem/formula.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/counting.hpp"
#include "generate/problem/level_clauses.hpp"
#include "model/solver/propagator.hpp"

namespace tway::generating {
namespace {

/// Settled variables keep a unit clause each, and leave all others.
model::Clauses without_settled(const model::Clauses& clauses, const model::Propagator& settled) {
  model::Clauses kept{.variables = clauses.variables};
  for (Literal literal = 2; literal < 2 * clauses.variables; ++literal) {
    if (settled.is_true(literal)) kept.add({literal});
  }
  for (std::size_t at = 0; at < clauses.size(); ++at) {
    std::vector<Literal> clause(clauses[at].begin(), clauses[at].end());
    if (std::ranges::any_of(clause, [&](Literal one) { return settled.is_true(one); })) continue;
    std::erase_if(clause, [&](Literal one) { return settled.is_false(one); });
    kept.add(std::move(clause));
  }
  return kept;
}

/// The literals that propagation shows to be equivalent to this open one, itself included.
std::vector<Literal> equivalents(model::Propagator& propagator, Literal literal) {
  propagator.decide(literal);
  std::vector<Literal> found(propagator.trail().begin(), propagator.trail().end());
  propagator.backtrack(0);
  propagator.decide(model::negate(literal));
  std::erase_if(found, [&](Literal other) { return !propagator.is_false(other); });
  propagator.backtrack(0);
  return found;
}

}  // namespace

Formula::Formula(const CoverTask& task, Twins twins)
    : problem(task.problem),
      strength(problem.blocks.front().strength),
      leader(problem.factors.size(), kNoFactor),
      blocks(problem.blocks) {
  LevelClauses encoded = encode_levels(problem);
  model::Propagator propagator(encoded.clauses);
  clauses = without_settled(encoded.clauses, propagator);
  literals = std::move(encoded.literals);
  levels_of.resize(2 * std::size_t{clauses.variables});
  for (Column factor = 0; factor < literals.size(); ++factor) {
    for (std::size_t level = literals[factor].size(); level-- > 0;) {
      if (!propagator.is_open(literals[factor][level])) continue;
      Levels& levels = levels_of[literals[factor][level]];
      levels = {factor, static_cast<Value>(level), static_cast<Value>(levels.count + 1)};
    }
  }

  std::vector<Column> required(problem.active);
  std::iota(required.begin(), required.end(), Column{0});
  const bool merges = twins == Twins::kMerge && blocks.size() == 1;
  const auto is_switch = [&](Column factor) {
    return factor != kNoFactor && problem.levels[factor] == 2 &&
           propagator.is_open(literal_of({factor, 0}));
  };
  for (const Column factor : required) {
    task.check_stop();
    if (leader[factor] != kNoFactor) continue;
    leader[factor] = factor;
    distinct.push_back(factor);
    if (!merges || !is_switch(factor)) continue;
    for (const Literal same : equivalents(propagator, literal_of({factor, 0}))) {
      const Column other = levels_of[same].factor;
      if (is_switch(other) && leader[other] == kNoFactor) leader[other] = factor;
    }
  }
  if (std::ssize(distinct) < strength) {
    distinct = required;
    for (const Column factor : required) leader[factor] = factor;
  }
  if (merges) blocks.front().factors = distinct;
}

std::size_t Formula::count_items() const {
  std::size_t items = 0;
  for (const Column factor : distinct) items += problem.levels[factor];
  return items;
}

std::uint64_t Formula::sets_per_factor() const {
  return base::binomial(blocks.front().factors.size() - 1, strength - 1);
}

bool Formula::is_filled(std::span<const Value> row) const {
  for (Column factor = 0; factor < row.size(); ++factor) {
    const bool matters = leader[factor] != kNoFactor || !literals[factor].empty();
    if (matters && row[factor] == kUnset) return false;
  }
  return true;
}

}  // namespace tway::generating
