#include "generate/problem/row_solver.hpp"

#include <algorithm>

namespace tway::generating {
namespace {

constexpr std::size_t kMostConflictsInRow = 5000;
/// Past this all that was learned is forgotten, since it slows propagation.
constexpr std::size_t kMostLearnedLiterals = 1 << 20;

}  // namespace

bool RowSolver::start(std::span<const Literal> required) {
  if (propagator_.learned_literals() > kMostLearnedLiterals) {
    propagator_ = model::Propagator(formula_.clauses);
  }
  propagator_.backtrack(0);
  wanted_.assign(required.begin(), required.end());
  required_ = required.size();
  next_ = conflicts_ = 0;
  decided_.clear();
  return settle();
}

bool RowSolver::wish(Literal literal) {
  wanted_.push_back(literal);
  return settle();
}

bool RowSolver::finish() {
  for (Literal literal = 2; literal < formula_.levels_of.size(); literal += 2) {
    wanted_.push_back(model::negate(literal));
  }
  return settle();
}

bool RowSolver::settle() {
  while (next_ < wanted_.size()) {
    const std::size_t at = next_++;
    if (at < required_ && propagator_.is_false(wanted_[at])) return false;
    if (!propagator_.is_open(wanted_[at])) continue;
    decided_.push_back(at);
    if (propagator_.decide(wanted_[at])) continue;
    if (++conflicts_ > kMostConflictsInRow) throw TooHard{};
    propagator_.learn();
    next_ = decided_[propagator_.level()];
    decided_.resize(propagator_.level());
  }
  return true;
}

bool RowSolver::fill(std::span<Value> row, Random& random) {
  std::vector<Literal> required;
  for (Column factor = 0; factor < row.size(); ++factor) {
    if (row[factor] != kUnset) required.push_back(formula_.literal_of({factor, row[factor]}));
  }
  return start(required) && complete(row, random);
}

bool RowSolver::complete(std::span<Value> row, Random& random) {
  std::vector<Column> unset = formula_.distinct;
  std::erase_if(unset, [&](Column factor) { return row[factor] != kUnset; });
  random.shuffle(std::span(unset));
  for (const Column factor : unset) {
    row[factor] = static_cast<Value>(random.below(formula_.problem.levels[factor]));
    if (!wish(formula_.literal_of({factor, row[factor]}))) return false;
  }
  if (!finish()) return false;
  for (Column factor = 0; factor < row.size(); ++factor) {
    const std::vector<Literal>& literals = formula_.literals[factor];
    const auto holds = [&](Literal literal) { return propagator_.is_true(literal); };
    if (literals.empty() || (row[factor] != kUnset && holds(literals[row[factor]]))) continue;
    const auto first = std::ranges::find_if(literals, holds);
    const auto count = std::find_if_not(first, literals.end(), holds) - first;
    row[factor] = static_cast<Value>(first - literals.begin() + random.below(count));
  }
  return true;
}

}  // namespace tway::generating
