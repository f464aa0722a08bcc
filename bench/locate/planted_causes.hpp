#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "model/solver.hpp"
#include "tway/generate.hpp"
#include "tway/locate.hpp"
#include "tway/model.hpp"

/// Random models with bugs whose causes are sets of values, and every valid row as the answer key.
namespace tway::benchmarks {

inline bool holds_any(const std::vector<Cause>& causes, std::span<const Value> row) {
  return std::ranges::any_of(causes, [&](const Cause& cause) { return cause.is_held_by(row); });
}

inline Rows valid_rows(const Model& model) {
  model::Solver solver(model);
  Rows rows{model.value_counts()};
  std::vector<Value> row(rows.width());
  for (Column carry = 0; carry < row.size();) {
    if (solver.can_complete(row)) rows.push_back(row);
    for (carry = 0; carry < row.size() && ++row[carry] == rows.value_counts[carry]; ++carry)
      row[carry] = 0;
  }
  return rows;
}

struct PlantedSystem {
  Model model{};
  std::vector<Cause> causes{};
};

/// Five to eight parameters of two to four values, with `rules` forbidden pairs. Each cause names
/// two or three parameters, and some but not all values of each.
inline PlantedSystem plant_causes(std::size_t causes, std::size_t rules, Random& random) {
  std::vector<std::uint32_t> value_counts(5 + random.below(4));
  std::vector<Column> columns(value_counts.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::string text;
  for (const Column column : columns) {
    value_counts[column] = 2 + random.below(3);
    text += fmt::format("P{}: 0", column);
    for (std::uint32_t value = 1; value < value_counts[column]; ++value)
      text += fmt::format(", {}", value);
    text += '\n';
  }
  for (; rules > 0; --rules) {
    random.shuffle(std::span(columns));
    const std::uint64_t first = random.below(value_counts[columns[0]]);
    text += fmt::format("IF [P{}] = {} THEN [P{}] <> {};\n", columns[0], first, columns[1],
                        random.below(value_counts[columns[1]]));
  }
  PlantedSystem system{parse_model(text), std::vector<Cause>(causes)};
  for (Cause& cause : system.causes) {
    cause.values.resize(columns.size());
    random.shuffle(std::span(columns));
    for (const Column column : std::span(columns).first(2 + random.below(2))) {
      std::vector<Value>& values = cause.values[column];
      values.resize(value_counts[column]);
      std::iota(values.begin(), values.end(), 0);
      random.shuffle(std::span(values));
      values.resize(1 + random.below(values.size() - 1));
      std::ranges::sort(values);
    }
  }
  return system;
}

struct PlantedTrial {
  /// The first suite and the follow-ups.
  Results results{};
  Search search{};
  /// Among valid rows, the causes found hold those that fail and no others.
  bool exact = false;
};

/// Searches from a suite of this strength. The options' model is the system's.
inline PlantedTrial search_planted(const PlantedSystem& system, int strength,
                                   LocateOptions options) {
  options.model = &system.model;
  Random random(~options.seed);
  PlantedTrial trial{{{system.model.value_counts()}}};
  const RunTest run_test = [&](std::span<const Value> row) {
    const bool is_masked = static_cast<double>(random.below(1000)) < 1000 * options.masking;
    trial.results.rows.push_back(row);
    return trial.results.outcomes.emplace_back(
        holds_any(system.causes, row) && !is_masked ? Outcome::kFail : Outcome::kPass);
  };
  const Rows suite =
      generate(system.model, {.strength = strength, .method = Method::kIpog, .seed = options.seed})
          .rows;
  for (std::size_t row = 0; row < suite.size(); ++row) run_test(suite[row]);
  trial.search = search_culprits(Results(trial.results), run_test, options);
  const Rows all = valid_rows(system.model);
  trial.exact = true;
  for (std::size_t row = 0; row < all.size() && trial.exact; ++row) {
    trial.exact =
        holds_any(trial.search.diagnosis.causes, all[row]) == holds_any(system.causes, all[row]);
  }
  return trial;
}

}  // namespace tway::benchmarks
