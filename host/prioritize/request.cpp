#include "prioritize/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "prioritize/names.hpp"
#include "prioritize/priorities.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"

namespace tway::ordering {
namespace {

__uint128_t percent_times(double percent, __uint128_t total) {
  return total * static_cast<std::uint64_t>(std::llround(percent * kOnePercent));
}

void check_ranges(const PrioritizeOptions& options) {
  const auto require = [](bool holds, std::string_view keyword, std::string_view rule) {
    if (!holds) throw InputError(fmt::format("{} must be {}", base::option(keyword), rule));
  };
  require(options.strategy >= Strategy::kAsps && options.strategy <= Strategy::kOriginal,
          "strategy", "one of the seven");
  require(
      options.weights.kind >= Weights::Kind::kEqual && options.weights.kind <= Weights::Kind::kList,
      "weights", "of one of the four kinds");
  const double until = options.until.value_or(100);
  require(until > 0 && until <= 100, "until", "above 0% and at most 100%");
  const double budget = options.budget_percent.value_or(100);
  require(budget >= 0 && budget <= 100, "budget", "from 0% to 100%");
  require(options.effort >= 0 && options.effort <= kMaxEffort, "effort", "from 0 to 9");
  require(options.shard.number >= 1 && options.shard.number <= options.shard.count, "shard",
          "I/N, with I from 1 to N");
}

void check_rows(std::size_t rows, const PrioritizeOptions& options) {
  std::vector<RowIndex> placed = options.done;
  placed.insert(placed.end(), options.first.begin(), options.first.end());
  measure::require_distinct_rows(placed, rows, "the lists of done and first rows");
  if (!options.costs.empty() && options.costs.size() != rows) {
    throw InputError(fmt::format("there are {} costs for {} rows", options.costs.size(), rows));
  }
  if (options.table != nullptr && options.table->size() != rows) {
    throw InputError(
        fmt::format("the table has {} rows, and the suite {}", options.table->size(), rows));
  }
  for (const Column column : options.report_columns) {
    if (options.table != nullptr && column < options.table->names().size()) continue;
    throw InputError(fmt::format("the table has no column {} for the report", column + 1));
  }
  if (options.cost_unit.scale == 0) throw InputError("the scale of the costs' unit is 0");
  if (options.budget && rows > 0 && options.costs.empty() && options.switch_costs.empty()) {
    throw InputError("a budget needs costs: name a cost column");
  }
}

}  // namespace

std::uint64_t at_least_percent(double percent, std::uint64_t total) {
  return (percent_times(percent, total) + kHundredPercent - 1) / kHundredPercent;
}

Request::Request(const Suite& suite, const measure::ScoredSuite& scored,
                 const PrioritizeOptions& options, const Context& context)
    : conditions{.limit = options.limit, .done = options.done, .first = options.first},
      variant{options.strategy, options.weights, options.seed},
      effort(options.effort) {
  check_ranges(options);
  conditions.sampling = measure::offer_sampling(options.sample, options.seed.value_or(0));
  check_rows(scored.size(), options);
  adopt_switches(scored, options);
  adopt_costs(scored, options);
  check_budget(scored, options);
  priorities_ = combine_priorities(suite, options, context);
  conditions.priorities = priorities_;
  if (!priorities_.empty() && !is_greedy(options.strategy)) {
    throw InputError(fmt::format("only asps, icbp and inctpri follow priorities; choose one as {}",
                                 base::option("strategy")));
  }

  const bool has_budget = conditions.budget != kNoBudget;
  // There is no better set of rows than all of them.
  if (!has_budget && !options.until && options.limit >= scored.size() - options.done.size()) {
    effort = 0;
  }
  if (effort > 0 && has_budget && !conditions.switches.empty()) {
    throw InputError(fmt::format(
        "{} chooses rows before their order is known, so it cannot keep switching costs within a "
        "budget; leave it out",
        base::option("effort")));
  }
  if (effort > 0 && !priorities_.empty()) {
    throw InputError(fmt::format(
        "{} chooses rows by coverage alone, so it would drop those of high priority; leave it out",
        base::option("effort")));
  }
}

void Request::adopt_switches(const measure::ScoredSuite& scored, const PrioritizeOptions& options) {
  std::vector<Column> columns;
  for (const SwitchCost& each : options.switch_costs) {
    const Column column = find_name(scored.names(), each.parameter, "parameter");
    if (std::ranges::count(columns, column) > 0) {
      throw InputError(fmt::format("{} has two switching costs", text::quote(each.parameter)));
    }
    columns.push_back(column);
    conditions.switches.costs.push_back(each.cost);
    conditions.switches.in_force.push_back(kUnset);
  }
  for (std::size_t row = 0, end = scored.cells().size(); row < end; ++row) {
    for (const Column column : columns) switched_values_.push_back(scored.cells()[row][column]);
  }
  conditions.switches.values = switched_values_;
}

void Request::adopt_costs(const measure::ScoredSuite& scored, const PrioritizeOptions& options) {
  conditions.costs = options.costs;
  if (options.costs.empty() && (!conditions.switches.empty() || options.budget_percent)) {
    unit_costs_.assign(scored.size(), 1);
    conditions.costs = unit_costs_;
  }
  __uint128_t all = options.costs.empty() ? scored.size() : 0;
  for (const engine::Cost cost : options.costs) all += cost;
  suite_cost_ = std::min<__uint128_t>(all, kNoBudget);
  conditions.budget = options.budget.value_or(kNoBudget);
  if (options.budget_percent) {
    conditions.budget = std::min<__uint128_t>(
        conditions.budget, percent_times(*options.budget_percent, all) / kHundredPercent);
  }
}

void Request::check_budget(const measure::ScoredSuite& scored,
                           const PrioritizeOptions& options) const {
  if (conditions.budget == kNoBudget || conditions.limit == 0) return;
  CostMeter paid = meter();
  std::vector<bool> done(scored.size());
  for (const RowIndex row : conditions.done) done[row] = true;
  std::optional<engine::Cost> least;
  for (RowIndex row = 0; row < done.size(); ++row) {
    if (done[row] || !scored.is_valid(row)) continue;
    least = std::min(least.value_or(kNoBudget), paid.cost_of(row));
  }
  // A job that ran nothing would pass for one that found no fault.
  if (conditions.first.empty() && least > conditions.budget) {
    throw InputError(fmt::format("no row fits the budget of {}: the cheapest costs {}; raise {}",
                                 format_cost(options.cost_unit, conditions.budget),
                                 format_cost(options.cost_unit, least.value_or(0)),
                                 base::option("budget")));
  }
  for (std::size_t at = 0; at < std::min(conditions.first.size(), conditions.limit); ++at) {
    if (!paid.fits(conditions.first[at], conditions.budget)) {
      throw InputError(fmt::format(
          "the rows that must come first cost more than the budget: only {} of {} fit. Raise the "
          "budget or list fewer",
          at, conditions.first.size()));
    }
    paid.pay(conditions.first[at]);
  }
}

}  // namespace tway::ordering
