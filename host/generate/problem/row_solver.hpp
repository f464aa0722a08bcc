#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "generate/problem/formula.hpp"
#include "model/solver/propagator.hpp"

namespace tway::generating {

/// Thrown where the rules need a real SAT solver. A general method then takes over, or the search
/// is left out.
struct TooHard {};

/// Builds one valid row at a time: what is required holds, and of the wishes the earlier win. It
/// learns from its conflicts, for all later rows too. Since it is no outside solver, its choices
/// are the same everywhere, and may shape a result.
class RowSolver {
 public:
  explicit RowSolver(const Formula& formula) : formula_(formula), propagator_(formula.clauses) {}

  /// Starts a row. Each of these three returns false once it has proven that no valid row has the
  /// required literals.
  bool start(std::span<const Literal> required);
  bool wish(Literal literal);
  /// Gives every variable a value.
  bool finish();

  /// Ends the row that was started: its unset cells of distinct factors are wished at random, and
  /// its constrained cells are made to agree with the solution. Returns false if there is none.
  bool complete(std::span<Value> row, Random& random);
  /// Starts and completes a row that keeps the cells which are set.
  bool fill(std::span<Value> row, Random& random);

  /// A caller may decide more, if it takes that back before the next call.
  model::Propagator& propagator() { return propagator_; }

 private:
  bool settle();

  const Formula& formula_;
  model::Propagator propagator_;
  /// The required literals and then the wishes, and how many of all have been dealt with.
  std::vector<Literal> wanted_;
  std::size_t required_ = 0;
  std::size_t next_ = 0;
  /// By level: which of `wanted_` was decided.
  std::vector<std::size_t> decided_;
  std::size_t conflicts_ = 0;
};

}  // namespace tway::generating
