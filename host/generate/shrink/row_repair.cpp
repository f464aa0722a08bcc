#include "generate/shrink/row_repair.hpp"

#include <algorithm>
#include <limits>

#include "base/contract.hpp"

namespace tway::generating {

RowRepair::RowRepair(const Formula& formula, const Items& items, const Ledger& ledger,
                     RowSolver& solver, Random& random)
    : formula_(formula),
      items_(items),
      ledger_(ledger),
      random_(random),
      propagator_(formula.clauses),
      occurrences_(formula.levels_of.size()),
      factor_of_(formula.clauses.variables, kNoFactor) {
  for (std::uint32_t clause = 0; clause < formula.clauses.size(); ++clause) {
    if (formula.clauses[clause].size() < 3) continue;
    for (const Literal literal : formula.clauses[clause]) occurrences_[literal].push_back(clause);
  }
  for (Literal literal = 0; literal < formula.levels_of.size(); ++literal) {
    const Column factor = formula.levels_of[literal].factor;
    if (factor != kNoFactor) factor_of_[literal >> 1] = formula.leader[factor];
  }
  const Rows& rows = ledger.rows();
  solutions_.reserve(rows.size() * factor_of_.size());
  std::vector<Literal> cells;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    cells.clear();
    for (Column factor = 0; factor < rows.width(); ++factor) {
      cells.push_back(formula.literal_of({factor, rows[row][factor]}));
    }
    const bool valid = solver.start(cells) && solver.finish();
    TWAY_ASSERT(valid);
    for (Literal literal = 0; literal < formula.levels_of.size(); literal += 2) {
      solutions_.push_back(solver.propagator().is_true(literal) ? 0 : 1);
    }
  }
}

std::span<const Item> RowRepair::aim_at(const ItemSet& combination) {
  propagator_.backtrack(0);
  wanted_.clear();
  implied_.clear();
  for (const Item item : combination) {
    const Literal literal = items_.literal(item);
    const bool possible = propagator_.assume(literal);
    TWAY_ASSERT(possible);
    if (items_.implied_by(literal) == item) continue;
    wanted_.push_back(items_.cell(item));
    implied_.push_back(item);
  }
  for (const Literal literal : propagator_.trail()) {
    if (items_.implied_by(literal) != kNoItem) implied_.push_back(items_.implied_by(literal));
  }
  return implied_;
}

void RowRepair::add_cell(Cell cell, Move& move) const {
  move.cells.push_back(cell);
  move.loss += ledger_.loss(move.row, cell.column);
}

void RowRepair::add_literal(Literal literal, Move& move) {
  move.literals.push_back(literal);
  const auto [factor, first, count] = formula_.levels_of[literal];
  if (count == 0 || std::ranges::find(wanted_, factor, &Cell::column) != wanted_.end()) return;
  move.mends = move.mends || count > 1;
  add_cell({factor, static_cast<Value>(count == 1 ? first : first + random_.below(count))}, move);
}

/// Makes one of the clause's open literals true. Returns false if propagation refuses them all.
bool RowRepair::mend(std::span<const Literal> clause, RowIndex row) {
  // Chance decides between losses that differ by less than about this.
  constexpr std::uint64_t kNoise = 16;
  while (true) {
    std::pair best{std::numeric_limits<std::uint64_t>::max(), model::kFalse};
    for (const Literal literal : clause) {
      if (propagator_.is_true(literal)) return true;
      if (propagator_.is_false(literal)) continue;
      const Column factor = factor_of_[literal >> 1];
      const std::uint64_t loss = factor == kNoFactor ? 0 : ledger_.loss(row, factor);
      best = std::min(best, {8 * loss + random_.below(8 * kNoise), literal});
    }
    work_ += 3 * clause.size();
    if (propagator_.decide(best.second)) return true;
    propagator_.backtrack(propagator_.level() - 1);
    if (!propagator_.decide(model::negate(best.second))) return false;
  }
}

bool RowRepair::spread(std::int64_t most_loss, Move& move) {
  const std::uint8_t* solution = &solutions_[move.row * factor_of_.size()];
  const auto holds = [&](Literal literal) {
    return propagator_.is_true(literal) ||
           (is_in(solution, literal) && !propagator_.is_false(literal));
  };
  std::size_t followed = 0;
  const auto follow = [&] {
    const std::span<const Literal> fresh = propagator_.trail().subspan(followed);
    for (const Literal literal : fresh) {
      if (!is_in(solution, literal)) add_literal(literal, move);
    }
    followed += fresh.size();
    work_ += fresh.size();
    return move.loss <= most_loss;
  };
  if (!follow()) return false;
  // The list grows meanwhile.
  for (std::size_t next = 0; next < move.literals.size();) {
    for (const std::uint32_t at : occurrences_[model::negate(move.literals[next++])]) {
      const std::span<const Literal> clause = formula_.clauses[at];
      work_ += 4;
      if (std::ranges::any_of(clause, holds)) continue;
      move.mends = true;
      if (!mend(clause, move.row) || !follow()) return false;
    }
  }
  return true;
}

bool RowRepair::find(RowIndex row, std::int64_t most_loss, Move& move) {
  move.row = row;
  move.cells.clear();
  move.literals.clear();
  move.loss = 0;
  move.mends = false;
  for (const Cell cell : wanted_) {
    if (ledger_.rows()[row][cell.column] != cell.value) add_cell(cell, move);
  }
  const std::size_t level = propagator_.level();
  const bool found = spread(most_loss, move);
  propagator_.backtrack(level);
  return found;
}

void RowRepair::note_made(const Move& move) {
  for (const Literal literal : move.literals) {
    solutions_[move.row * factor_of_.size() + (literal >> 1)] = literal & 1;
  }
}

}  // namespace tway::generating
