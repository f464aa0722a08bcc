#pragma once

#include <numeric>
#include <vector>

#include "measure/scored_suite.hpp"
#include "plain_order.hpp"

namespace tway::testing {

inline constexpr int kStrategies = 7;
inline constexpr std::uint64_t kDearest = 5;

/// A small world and options for it, from a seed.
struct Case {
  SmallWorld world;
  PrioritizeOptions options{};
  std::vector<Cells> elsewhere{};

  Case(std::uint64_t seed, Strategy strategy) {
    Random random(derive_seed(seed, static_cast<std::uint64_t>(strategy)));
    const auto one_in = [&](int odds) { return random.below(odds) == 0; };
    world = random_world(random, seed % 2 == 0);
    options.model = world.model_or_null();
    options.strategy = strategy;
    options.weights.kind = static_cast<Weights::Kind>(random.below(3));
    if (one_in(2)) options.seed = random.next();
    if (one_in(2)) options.strength = 1 + static_cast<int>(random.below(world.width()));
    if (options.strength && one_in(3)) {
      options.weights = {Weights::Kind::kList};
      options.weights.list.resize(world.top_strength(*options.strength));
      for (std::uint64_t& weight : options.weights.list) weight = random.below(3);
      ++options.weights.list[random.below(options.weights.list.size())];
    }
    if (one_in(3)) {
      for (const RowIndex row : measure::shuffled_order(world.rows.size(), seed)) {
        if (one_in(6)) (one_in(2) ? options.done : options.first).push_back(row);
      }
    }
    if (one_in(4)) {
      elsewhere = {random_row(random, world), random_row(random, world)};
      options.done_elsewhere = world.as_suite(elsewhere);
    }
    if (one_in(2)) return;
    options.costs.resize(world.rows.size());
    for (std::uint64_t& cost : options.costs) cost = random.below(kDearest + 1);
    if (one_in(2)) return;
    options.budget = kDearest + random.below(35);
    for (const RowIndex row : options.first) *options.budget += options.costs[row];
    keep_strength();
  }

  /// Adds priorities, switching costs or both, and sometimes a budget as a share.
  void steer(std::uint64_t seed) {
    Random random(derive_seed(seed, 100));
    const std::uint64_t kinds = options.strategy <= Strategy::kInctpri ? 1 + random.below(7) : 4;
    if ((kinds & 1) != 0) {
      options.priorities.resize(world.rows.size());
      for (double& priority : options.priorities) priority = 1 + double(random.below(4));
    }
    const Parameter& favoured = world.suite.parameters[random.below(world.width())];
    if ((kinds & 2) != 0 && !favoured.values.empty()) {
      options.favours = {{favoured.name, favoured.values[random.below(favoured.values.size())], 3}};
    }
    for (const Parameter& parameter : world.suite.parameters) {
      if ((kinds & 4) != 0 && random.below(2) == 0) {
        options.switch_costs.push_back({parameter.name, random.below(5)});
        if (options.budget)
          *options.budget += options.switch_costs.back().cost * options.first.size();
      }
    }
    if (!options.budget && options.first.empty() && random.below(3) == 0) {
      const std::uint64_t percent = random.below(101);
      const std::uint64_t all = options.costs.empty()
                                    ? world.rows.size()
                                    : std::reduce(options.costs.begin(), options.costs.end());
      if (all * percent >= 100 * kDearest) options.budget_percent = percent;
    }
    if (options.budget_percent || !options.switch_costs.empty()) keep_strength();
  }

  /// On a full matrix, goals, budgets and switches are for pairs unless a strength is given.
  void keep_strength() {
    if (strength() > 2) options.strength = strength();
  }

  [[nodiscard]] int strength() const {
    return options.strength.value_or(world.automatic_strength());
  }

  /// Of the suite's required combinations, with the rows that are done.
  [[nodiscard]] std::size_t held_by(const std::vector<RowIndex>& order) const {
    std::vector<Cells> rows = elsewhere;
    for (const RowIndex row : options.done) rows.push_back(world.rows[row]);
    for (const RowIndex row : order) rows.push_back(world.rows[row]);
    return plain_share(world, strength(), rows);
  }

  /// What each row of an order costs, switches included.
  [[nodiscard]] std::vector<std::uint64_t> costs_of(const std::vector<RowIndex>& order) const {
    std::vector<std::uint64_t> costs;
    for (auto row = order.begin(); row != order.end(); ++row) {
      costs.push_back((options.costs.empty() ? 1 : options.costs[*row]) +
                      plain_switching_cost(world, options, {order.begin(), row}, *row));
    }
    return costs;
  }
};

}  // namespace tway::testing
