#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <set>
#include <vector>

#include "base/random.hpp"
#include "locate/evidence/combination.hpp"
#include "model/solver.hpp"
#include "tway/generate.hpp"
#include "tway/locate.hpp"
#include "tway/model.hpp"

/// Systems given as a model whose constraints describe the rows that pass. The constraints are the
/// test oracle and the answer key; neither the first suite nor the search sees them.
namespace tway::benchmarks {

/// The minimal combinations that no passing row holds, by brute force.
inline std::set<locating::Row> failing_combinations(const Model& passing, std::size_t largest) {
  model::Solver oracle(passing);
  const std::vector<std::uint32_t> value_counts = passing.value_counts();
  std::set<locating::Row> failing;
  locating::Row partial(value_counts.size(), kUnset);
  const auto is_needed = [&](locating::Setting setting) {
    return oracle.can_complete(locating::with_settings(partial, {{setting.column, kUnset}}));
  };
  const auto extend = [&](const auto& self, Column first, std::size_t left) -> void {
    for (Column column = first; column < partial.size() && left > 0; ++column) {
      for (Value value = 0; value < static_cast<Value>(value_counts[column]); ++value) {
        partial[column] = value;
        if (oracle.can_complete(partial)) {
          self(self, column + 1, left - 1);
        } else if (std::ranges::all_of(locating::set_cells(partial), is_needed)) {
          failing.insert(partial);
        }
      }
      partial[column] = kUnset;
    }
  };
  extend(extend, 0, largest);
  return failing;
}

inline Rows unconstrained_suite(Model model, int strength) {
  model.constraints = nullptr;
  return generate(model, {.strength = strength, .method = Method::kIpog}).rows;
}

/// Another covering array of the same strength, so that each seed meets the faults differently.
inline Rows with_values_renamed(Rows suite, std::uint64_t seed) {
  Random random(seed);
  for (Column column = 0; column < suite.width(); ++column) {
    std::vector<Value> renamed(suite.value_counts[column]);
    std::iota(renamed.begin(), renamed.end(), 0);
    random.shuffle(std::span(renamed));
    for (std::size_t row = 0; row < suite.size(); ++row)
      suite[row][column] = renamed[suite[row][column]];
  }
  return suite;
}

struct SystemTrial {
  /// Every candidate, rivals included.
  std::set<locating::Row> found{};
  std::size_t extra_runs = 0;
};

inline SystemTrial run_system_trial(const Model& passing, const Rows& suite, std::uint64_t seed) {
  model::Solver oracle(passing);
  const RunTest run_test = [&](std::span<const Value> row) {
    return oracle.can_complete(row) ? Outcome::kPass : Outcome::kFail;
  };
  Results first{.rows = with_values_renamed(suite, seed),
                .outcomes = std::vector<Outcome>(suite.size())};
  for (std::size_t row = 0; row < suite.size(); ++row)
    first.outcomes[row] = run_test(first.rows[row]);
  const Search search = search_culprits(first, run_test, {.seed = seed});
  SystemTrial trial{.extra_runs = search.extra.outcomes.size()};
  for (const Candidate& candidate : search.diagnosis.candidates)
    trial.found.insert(candidate.values);
  return trial;
}

}  // namespace tway::benchmarks
