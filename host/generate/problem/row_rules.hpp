#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "generate/problem/row_propagator.hpp"
#include "generate/problem/task.hpp"

namespace tway::generating {

/// The constraints, for a method that adds cells to many rows in turn and never changes one. Once a
/// row has been asked about, each of its further cells must come through here.
class RowRules {
 public:
  /// Rows get their own propagation if at least `least_constrained` factors are constrained and
  /// there is no sub-model. Otherwise the solver reads the whole row for each question.
  RowRules(CoverTask& task, const Rows& rows, std::size_t least_constrained);

  /// Whether the row stays completable with these cells. If so, the caller must write them.
  bool admit(RowIndex row, std::span<const Column> factors, std::span<const Value> levels);
  /// Whether two of three or more cells exclude each other. That is so for most combinations that
  /// no valid row holds, and each pair is asked about only once.
  bool has_forbidden_pair(std::span<const Column> factors, std::span<const Value> levels);
  /// Whether some valid row holds the combination. What its last cell implies is worked out once
  /// for each factor in turn, which spares a walk down a long chain of rules for each question.
  bool allows(std::span<const Column> factors, std::span<const Value> levels);
  /// After a yes to `admit`: the cells that propagation has newly decided, perhaps among them those
  /// asked for.
  [[nodiscard]] std::span<const Cell> forced() const { return forced_; }

 private:
  void encode_rules();
  bool assume(RowPropagator::State& state);

  CoverTask& task_;
  const Rows& rows_;
  std::optional<RowPropagator> propagator_;
  /// By factor and level. Empty for a factor that is not constrained.
  std::vector<std::vector<model::Literal>> literals_;
  /// By literal: the levels that it stands for.
  std::vector<std::vector<Cell>> cells_;
  /// By row; empty until it is asked about.
  std::vector<RowPropagator::State> states_;
  std::size_t states_left_ = 0;
  /// By level of that factor: a row with that cell alone; empty until it is asked about.
  Column last_factor_ = 0;
  std::vector<RowPropagator::State> alone_;
  /// By factor: the number of its first level among those of all constrained factors.
  std::vector<std::size_t> first_item_;
  /// By two such numbers, once they are needed.
  enum class Pair : std::uint8_t { kUnknown, kAllowed, kForbidden };
  std::vector<Pair> pairs_;
  std::vector<model::Literal> wanted_;
  std::vector<Cell> forced_;
};

}  // namespace tway::generating
