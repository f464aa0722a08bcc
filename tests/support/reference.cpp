#include "support/reference.hpp"

#include <cstdint>
#include <span>

namespace tway::testing {
namespace {

/// One flag for each value combination of one column set.
struct ColumnSet {
  std::size_t layer;
  std::vector<Column> columns;
  std::vector<bool> covered;
};

class Covered {
 public:
  explicit Covered(const engine::Space& space) : space_(space) {
    for (std::size_t layer = 0; layer < space.layers.size(); ++layer) {
      for (const engine::Family& family : space.layers[layer].families) {
        add_sets(layer, family.fixed, family.free, family.choose);
      }
    }
  }

  engine::Uvcds visit(std::span<const Value> row, bool mark) {
    engine::Uvcds uvcds(space_.layers.size());
    for (ColumnSet& set : sets_) {
      std::size_t index = 0;
      bool held = true;
      for (const Column column : set.columns) {
        held = held && row[column] != kUnset;
        index = index * space_.value_counts[column] + row[column];
      }
      if (!held || set.covered[index]) continue;
      ++uvcds[set.layer];
      set.covered[index] = mark;
    }
    return uvcds;
  }

 private:
  void add_sets(std::size_t layer, std::vector<Column> columns, std::span<const Column> free,
                int missing) {
    if (missing == 0) {
      std::size_t size = 1;
      for (const Column column : columns) size *= space_.value_counts[column];
      sets_.push_back({layer, columns, std::vector<bool>(size)});
      return;
    }
    for (std::size_t at = 0; at + missing <= free.size(); ++at) {
      columns.push_back(free[at]);
      add_sets(layer, columns, free.subspan(at + 1), missing - 1);
      columns.pop_back();
    }
  }

  const engine::Space& space_;
  std::vector<ColumnSet> sets_;
};

void append(engine::Uvcds& all, const engine::Uvcds& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

engine::PhaseResult reference_phase(const engine::Space& space, const Rows& rows,
                                    const engine::Phase& phase) {
  Covered covered(space);
  engine::PhaseResult result;
  for (const RowIndex row : phase.chosen) append(result.uvcds, covered.visit(rows[row], true));

  std::vector<RowIndex> remaining = phase.candidates;
  std::uint64_t budget = phase.budget;
  std::vector<Value> in_force = phase.switches.in_force;
  const auto switched = [&](RowIndex row, std::size_t at) {
    return phase.switches.values[row * in_force.size() + at];
  };
  while (result.picks.size() < phase.limit) {
    auto best = remaining.end();
    __uint128_t best_score = 0;
    std::uint64_t best_cost = 0;
    for (auto row = remaining.begin(); row != remaining.end(); ++row) {
      std::uint64_t cost = phase.costs.empty() ? 0 : phase.costs[*row];
      for (std::size_t at = 0; at < in_force.size(); ++at) {
        const Value value = switched(*row, at);
        if (value != kUnset && in_force[at] != kUnset && value != in_force[at]) {
          cost += phase.switches.costs[at];
        }
      }
      const engine::Uvcds uvcds = covered.visit(rows[*row], false);
      __uint128_t score = 0;
      for (std::size_t at = 0; at < uvcds.size(); ++at) score += phase.weights[at] * uvcds[at];
      if (!phase.priorities.empty()) score *= phase.priorities[*row];
      if (score == 0 || cost > budget) continue;
      const bool better =
          cost == best_cost ? score > best_score : score * best_cost > best_score * cost;
      if (best != remaining.end() && !better) continue;
      best = row;
      best_score = score;
      best_cost = cost;
    }
    if (best == remaining.end()) break;
    result.picks.push_back(*best);
    append(result.uvcds, covered.visit(rows[*best], true));
    budget -= best_cost;
    for (std::size_t at = 0; at < in_force.size(); ++at) {
      if (switched(*best, at) != kUnset) in_force[at] = switched(*best, at);
    }
    remaining.erase(best);
  }
  return result;
}

engine::Uvcds reference_scores(const engine::Space& space, const Rows& covered,
                               const Rows& scored) {
  Covered state(space);
  for (std::size_t row = 0; row < covered.size(); ++row) state.visit(covered[row], true);
  engine::Uvcds all;
  for (std::size_t row = 0; row < scored.size(); ++row)
    append(all, state.visit(scored[row], false));
  return all;
}

}  // namespace tway::testing
