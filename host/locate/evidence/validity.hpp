#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "locate/evidence/evidence.hpp"
#include "model/solver.hpp"

namespace tway::locating {

/// The model's solver, or yes to everything where there is no model.
class Validity {
 public:
  Validity(const Evidence& evidence, const std::stop_token& stop);

  /// As Solver::complete. `preferred` is a whole row.
  bool complete(Row& row, const Row& preferred);
  /// The same, for a row that must hold the combination.
  bool complete(Row& row, const Combination& held, Row preferred);
  bool can_complete(const Row& row) { return !solver_ || solver_->can_complete(row); }
  bool can_cover(const Row& row) { return !solver_ || solver_->can_cover(row); }
  /// Whether every valid row that holds `premise` holds `consequence`.
  bool forces(const Combination& premise, const Combination& consequence);

 private:
  const std::vector<std::uint32_t>& value_counts_;
  std::optional<model::Solver> solver_;
};

}  // namespace tway::locating
