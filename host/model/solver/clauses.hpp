#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <stop_token>
#include <unordered_map>
#include <vector>

#include "model/solver/constraints.hpp"

namespace tway::model {

/// Twice a variable, plus one for its negation. Variable 0 is false, so that kFalse, kTrue and
/// negate() serve for literals too.
using Literal = std::uint32_t;

struct Clauses {
  std::uint32_t variables = 1;
  std::vector<Literal> literals{kTrue};
  /// Clause i is the literals from starts[i] to starts[i + 1].
  std::vector<std::uint32_t> starts{0, 1};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  std::span<const Literal> operator[](std::size_t clause) const {
    return {literals.data() + starts[clause], starts[clause + 1] - starts[clause]};
  }
  Literal new_variable() { return 2 * variables++; }
  void add(std::vector<Literal> clause);
};

/// Writes gates as clauses (Tseitin). A column is a ladder of literals, "this segment or a later
/// one", so that a run of any length costs two.
class Encoder {
 public:
  explicit Encoder(const Constraints& constraints) : constraints_(constraints) {}

  /// For each of the column's segments, the literal that says the value lies in it.
  const std::vector<Literal>& segment_literals(Column column) { return ladder(column).within; }
  Literal literal(Ref ref);
  void require(Ref ref);

  Clauses clauses;

 private:
  struct Ladder {
    std::vector<Literal> from;
    std::vector<Literal> within;
  };

  const Ladder& ladder(Column column);
  Literal conjunction(std::vector<Literal> parts);
  bool implies(Ref strong, Ref weak);
  Literal encode_switch(const Gate& gate);

  const Constraints& constraints_;
  std::unordered_map<Column, Ladder> ladders_;
  std::unordered_map<Ref, Literal> encoded_;
  std::unordered_map<std::uint64_t, bool> implied_;
};

/// CaDiCaL over a fixed set of clauses.
class Sat {
 public:
  Sat(const Clauses& clauses, std::stop_token stop);
  ~Sat();

  /// Throws Interrupted on a stop, and ResourceError after kMaxConflicts.
  bool solve(std::span<const Literal> assumptions);
  /// After a yes.
  bool is_true(Literal literal);
  /// After a no: whether the proof used this assumption.
  bool was_needed(Literal assumption);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tway::model
