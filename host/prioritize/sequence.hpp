#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "measure/scored_suite.hpp"
#include "prioritize/conditions.hpp"
#include "prioritize/cost_meter.hpp"

namespace tway::ordering {

/// One order as it grows: the paper's S, and what is left of its T.
class Sequence {
 public:
  /// Starts with the rows that must lead. `ties` lists every row of the suite, the winner first.
  Sequence(const measure::ScoredSuite& scored, const Conditions& conditions,
           std::vector<RowIndex> ties);

  [[nodiscard]] std::size_t size() const { return result.order.size(); }
  /// How many more rows the limit allows.
  [[nodiscard]] std::size_t room() const { return conditions_->limit - size(); }
  /// What is left of the budget.
  [[nodiscard]] engine::Cost budget() const {
    return engine::after_paying(conditions_->budget, meter_.spent());
  }
  [[nodiscard]] const engine::Switches& switches() const { return meter_.switches(); }
  [[nodiscard]] bool fits(RowIndex row) const { return meter_.fits(row, conditions_->budget); }
  /// The valid rows that are covered: those done, here or elsewhere, and those in the order.
  [[nodiscard]] std::vector<RowIndex> chosen() const;
  /// The valid rows that are not taken and still fit the budget, in the order of ties.
  const std::vector<RowIndex>& remaining();

  void take(RowIndex row);
  /// Appends the remaining rows so that they switch little: the one that is cheapest to switch to,
  /// then all that agree with it in the switched columns, and so on.
  void take_the_rest_in_groups(const Context& context);
  /// Appends what the limit and the budget allow of the remaining rows, then of the invalid ones.
  void take_the_rest();

  Result result;

 private:
  void take_those_that_fit(std::span<const RowIndex> rows);

  const measure::ScoredSuite* scored_;
  const Conditions* conditions_;
  CostMeter meter_;
  std::vector<bool> taken_;
  std::vector<RowIndex> remaining_;
  std::vector<RowIndex> invalid_;
};

/// For each row, the first row that equals it.
std::vector<RowIndex> find_originals(const Rows& rows);

}  // namespace tway::ordering
