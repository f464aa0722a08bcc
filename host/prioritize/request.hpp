#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "measure/scored_suite.hpp"
#include "prioritize/conditions.hpp"
#include "prioritize/cost_meter.hpp"

namespace tway::ordering {

/// A caller's options, checked and in whole numbers. The arguments must outlive it.
class Request {
 public:
  /// Throws InputError.
  Request(const Suite& suite, const measure::ScoredSuite& scored, const PrioritizeOptions& options,
          const Context& context);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  /// All but the strength is filled in.
  Conditions conditions;
  Variant variant;
  /// 0 if there is nothing to search for.
  int effort = 0;

  /// On which nothing is spent yet.
  [[nodiscard]] CostMeter meter() const { return {conditions.costs, conditions.switches}; }
  /// Of all rows, switches aside.
  [[nodiscard]] engine::Cost suite_cost() const { return suite_cost_; }

 private:
  void adopt_costs(const measure::ScoredSuite& scored, const PrioritizeOptions& options);
  void adopt_switches(const measure::ScoredSuite& scored, const PrioritizeOptions& options);
  void check_budget(const measure::ScoredSuite& scored, const PrioritizeOptions& options) const;

  std::vector<engine::Cost> unit_costs_;
  std::vector<Value> switched_values_;
  std::vector<std::uint64_t> priorities_;
  engine::Cost suite_cost_ = 0;
};

/// The least number that is that percentage of `total`, which counts to six decimal places.
std::uint64_t at_least_percent(double percent, std::uint64_t total);

}  // namespace tway::ordering
