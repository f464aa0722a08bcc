#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generate/problem/row_solver.hpp"
#include "generate/shrink/ledger.hpp"

namespace tway::generating {

/// Works out how a valid row can take a combination and stay valid, with no solver. What the
/// combination implies is laid over the row, and each clause which that breaks is mended by the
/// literal that loses least.
class RowRepair {
 public:
  struct Move {
    RowIndex row = 0;
    std::vector<Cell> cells{};
    /// The literals that become true.
    std::vector<Literal> literals{};
    /// The sum of the cells' losses, which counts a combination twice if two of its cells change.
    std::int64_t loss = 0;
    /// Whether more changes than the combination implies.
    bool mends = false;
  };

  RowRepair(const Formula& formula, const Items& items, const Ledger& ledger, RowSolver& solver,
            Random& random);

  /// The combination, which must be valid, is that of the calls that follow. Returns its items and
  /// those that it implies.
  std::span<const Item> aim_at(const ItemSet& combination);
  /// Returns false if it finds no move that loses at most so much.
  bool find(RowIndex row, std::int64_t most_loss, Move& move);
  void note_made(const Move& move);

  [[nodiscard]] std::uint64_t work() const { return work_ + propagator_.work(); }

 private:
  [[nodiscard]] bool is_in(const std::uint8_t* solution, Literal literal) const {
    return solution[literal >> 1] == (literal & 1);
  }
  void add_cell(Cell cell, Move& move) const;
  void add_literal(Literal literal, Move& move);
  bool mend(std::span<const Literal> clause, RowIndex row);
  bool spread(std::int64_t most_loss, Move& move);

  const Formula& formula_;
  const Items& items_;
  const Ledger& ledger_;
  Random& random_;
  model::Propagator propagator_;
  /// By literal: its clauses of three or more. Propagation sees to the shorter ones.
  std::vector<std::vector<std::uint32_t>> occurrences_;
  /// By variable: the distinct factor whose cell changes with it, or kNoFactor.
  std::vector<Column> factor_of_;
  /// By row and variable: the lowest bit of the true literal.
  std::vector<std::uint8_t> solutions_;
  std::vector<Cell> wanted_;
  std::vector<Item> implied_;
  std::uint64_t work_ = 0;
};

}  // namespace tway::generating
