#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "prioritize/priorities.hpp"
#include "simulate/kinds/kind.hpp"
#include "simulate/ordering/ordering.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

using Basis = OrderingStrategy::Basis;

OrderingStrategy strategy_named(const std::string& name) {
  constexpr std::string_view kWeighted = "asps-";
  if (name == "asps-default") return {name, Basis::kDefault};
  if (name == "asps-history") return {name, Basis::kHistory};
  if (name == "asps-cost") return {name, Basis::kCosts};
  if (name == "asps-sample") return {name, Basis::kSample};
  if (name.starts_with(kWeighted)) {
    return {name, Basis::kSeed, {.weights = parse_weights(name.substr(kWeighted.size()))}};
  }
  const Strategy strategy = tway::parse_strategy(name);
  const bool no_chance = strategy == Strategy::kOriginal || strategy == Strategy::kReverse;
  return {name, no_chance ? Basis::kNoChance : Basis::kSeed, {strategy}};
}

/// A key that serves one strategy alone needs that strategy.
void match_key(Keys& keys, std::string_view key, std::span<const OrderingStrategy> strategies,
               Basis basis, std::string_view needed) {
  if (keys.has(key) && std::ranges::count(strategies, basis, &OrderingStrategy::basis) == 0) {
    keys.reject(key, fmt::format("this does nothing without the strategy {}", needed));
  }
}

ordering::Conditions conditions_of(const OrderingJob& job, Basis basis, const Context& context) {
  ordering::Conditions conditions{.strength = job.strength};
  if (basis == Basis::kCosts) conditions.costs = job.inputs.costs;
  if (basis == Basis::kSample) conditions.sampling = {job.inputs.sample};
  if (basis == Basis::kDefault || basis == Basis::kHistory) {
    conditions.strength = measure::choose_strength(*job.scored, std::nullopt, context);
    conditions.may_raise = true;
  }
  return conditions;
}

std::vector<Ordered> make_orders(const OrderingJob& job, ordering::Conditions conditions,
                                 std::span<const ordering::Variant> variants, Context context) {
  if (job.timed) context.threads = 1;
  const std::size_t step = job.timed || conditions.sampling.sample ? 1 : variants.size();
  std::vector<Ordered> made;
  for (std::size_t at = 0; at < variants.size(); at += step) {
    conditions.sampling.seed = variants[at].seed.value_or(0);
    const double start = thread_seconds();
    for (ordering::Result& result :
         ordering::order_batch(*job.scored, conditions, variants.subspan(at, step), context)) {
      if (result.interrupted) throw Interrupted();
      made.emplace_back().orders.push_back(std::move(result.order));
    }
    if (job.timed) made.back().seconds = thread_seconds() - start;
  }
  return made;
}

/// The history is the suite itself, with the failures that the other faults cause.
Ordered order_by_history(const OrderingJob& job, const Context& context) {
  const FaultMatrix& faults = *job.inputs.faults;
  const LeftOut& left_out = job.inputs.left_out;
  const Rows& rows = job.scored->cells();
  ordering::Conditions conditions = conditions_of(job, Basis::kHistory, context);
  const ordering::Variant unseeded;
  Ordered all{.seconds = 0};
  for (std::size_t set = 0; set < left_out.names.size(); ++set) {
    std::vector<std::uint32_t> failures(rows.size());
    for (std::size_t at = 0, count = faults.names.size(); at < faults.detects.size(); ++at) {
      if (left_out.set_of[at % count] != set) failures[at / count] += faults.detects[at];
    }
    const std::vector<std::uint64_t> priorities =
        ordering::whole_priorities(ordering::history_priorities(rows, rows, failures));
    conditions.priorities = priorities;
    Ordered one = std::move(make_orders(job, conditions, {&unseeded, 1}, context)[0]);
    all.orders.push_back(std::move(one.orders[0]));
    all.seconds += one.seconds / static_cast<double>(left_out.names.size());
  }
  return all;
}

/// The rows that a prefix leaves out follow as the random strategy has them.
Order completed(Order order, std::size_t rows, std::uint64_t seed) {
  if (order.size() == rows) return order;
  std::vector<bool> listed(rows);
  for (const RowIndex row : order) listed[row] = true;
  for (const RowIndex row : measure::shuffled_order(rows, seed)) {
    if (!listed[row]) order.push_back(row);
  }
  return order;
}

}  // namespace

std::vector<OrderingStrategy> read_strategies(Keys& keys, const OrderingInputs& inputs) {
  const Words usual = {"original", "reverse",    "random",      "icbp",
                       "inctpri",  "asps-equal", "asps-random", "asps-halving"};
  std::vector<OrderingStrategy> strategies;
  for (const std::string& name : keys.texts("strategies").value_or(usual)) {
    if (std::ranges::count(inputs.orders, name, &SuppliedOrder::name) > 0) continue;
    keys.attempt("strategies", [&] { strategies.push_back(strategy_named(name)); });
  }
  for (const OrderingStrategy& strategy : strategies) {
    if (strategy.basis == Basis::kHistory) keys.require("faults", "gives asps-history its history");
    if (strategy.basis == Basis::kCosts) keys.require("cost", "names the column for asps-cost");
  }
  match_key(keys, "leave_out", strategies, Basis::kHistory, "asps-history");
  match_key(keys, "sample", strategies, Basis::kSample, "asps-sample");
  for (std::size_t at = 0; at < inputs.orders.size(); ++at) {
    const std::string& name = inputs.orders[at].name;
    if (name.empty() || name == "art" || name == "asps" || std::ranges::count(usual, name) > 0) {
      keys.reject("orders", fmt::format("{} cannot name an order of yours", text::quote(name)));
    } else if (std::ranges::count(strategies, name, &OrderingStrategy::name) > 0) {
      keys.reject("orders", fmt::format("two orders of yours are named {}", text::quote(name)));
    }
    strategies.push_back({.name = name, .basis = Basis::kSupplied, .supplied = at});
  }
  return strategies;
}

void prepare_strategies(OrderingJob& job, const Context& context) {
  for (OrderingStrategy& strategy : job.strategies) {
    if (strategy.basis == Basis::kSupplied) {
      const Order& first = job.inputs.orders[strategy.supplied].by_run.front();
      if (is_fixed(job, strategy) && first.size() == job.scored->size()) {
        strategy.constant = Ordered{{first}};
      }
    } else if (strategy.basis == Basis::kHistory) {
      strategy.constant = order_by_history(job, context);
    } else {
      ordering::Conditions conditions = conditions_of(job, strategy.basis, context);
      if (!is_fixed(job, strategy)) conditions.limit = 1;
      Ordered made = std::move(make_orders(job, conditions, {&strategy.variant, 1}, context)[0]);
      if (is_fixed(job, strategy)) strategy.constant = std::move(made);
    }
  }
}

bool is_fixed(const OrderingJob& job, const OrderingStrategy& strategy) {
  if (strategy.basis != Basis::kSupplied) return strategy.basis >= Basis::kNoChance;
  const std::vector<Order>& orders = job.inputs.orders[strategy.supplied].by_run;
  return std::ranges::adjacent_find(orders, std::ranges::not_equal_to{}) == orders.end();
}

std::vector<Ordered> order_runs(const OrderingJob& job, std::span<const RunSeed> runs,
                                const Context& context) {
  const std::size_t count = job.strategies.size();
  std::vector<Ordered> all(runs.size() * count);
  for (const Basis basis : {Basis::kSeed, Basis::kCosts, Basis::kSample}) {
    std::vector<std::size_t> places;
    std::vector<ordering::Variant> variants;
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (job.strategies[at % count].basis != basis) continue;
      places.push_back(at);
      variants.emplace_back(job.strategies[at % count].variant).seed = runs[at / count].seed;
    }
    std::vector<Ordered> made =
        make_orders(job, conditions_of(job, basis, context), variants, context);
    for (std::size_t at = 0; at < made.size(); ++at) all[places[at]] = std::move(made[at]);
  }
  for (std::size_t at = 0; at < all.size(); ++at) {
    const OrderingStrategy& strategy = job.strategies[at % count];
    if (strategy.basis != Basis::kSupplied || strategy.constant) continue;
    const std::vector<Order>& orders = job.inputs.orders[strategy.supplied].by_run;
    const RunSeed run = runs[at / count];
    all[at].orders.push_back(
        completed(orders[run.run % orders.size()], job.scored->size(), run.seed));
  }
  return all;
}

}  // namespace tway::simulating
