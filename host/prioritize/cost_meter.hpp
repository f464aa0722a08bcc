#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "base/counting.hpp"
#include "engine/choice.hpp"

namespace tway::ordering {

/// Adds up what rows cost as they run one after another.
class CostMeter {
 public:
  /// Without costs, each row costs 1.
  CostMeter(std::span<const engine::Cost> costs, engine::Switches switches)
      : costs_(costs), switches_(std::move(switches)) {}

  [[nodiscard]] engine::Cost spent() const { return spent_; }
  [[nodiscard]] std::size_t switches_made() const { return switches_made_; }
  [[nodiscard]] const engine::Switches& switches() const { return switches_; }

  /// If the row ran next, with its switches.
  [[nodiscard]] engine::Cost cost_of(RowIndex row) const {
    return base::saturating_add(costs_.empty() ? 1 : costs_[row], switches_.cost_of(row));
  }
  [[nodiscard]] bool fits(RowIndex row, engine::Cost budget) const {
    return budget == engine::kNoBudget || base::saturating_add(spent_, cost_of(row)) <= budget;
  }

  void pay(RowIndex row) {
    spent_ = base::saturating_add(spent_, cost_of(row));
    switches_made_ += switches_.run(row);
  }

  /// A meter on which the rows have been paid for too.
  [[nodiscard]] CostMeter after(std::span<const RowIndex> rows) const {
    CostMeter meter = *this;
    for (const RowIndex row : rows) meter.pay(row);
    return meter;
  }

 private:
  std::span<const engine::Cost> costs_;
  engine::Switches switches_;
  engine::Cost spent_ = 0;
  std::size_t switches_made_ = 0;
};

}  // namespace tway::ordering
