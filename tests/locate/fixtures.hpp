#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "tway/locate.hpp"

/// Rows and combinations are written as one digit a parameter, and `-` for an unset cell.
namespace tway::testing {

using Patterns = std::set<std::string>;

inline std::string pattern_of(std::span<const Value> cells) {
  std::string pattern;
  for (const Value cell : cells) pattern += cell == kUnset ? '-' : static_cast<char>('0' + cell);
  return pattern;
}

inline bool matches(std::span<const Value> row, std::string_view pattern) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '-' && row[at] != pattern[at] - '0') return false;
  }
  return true;
}

/// From lines such as "0120 F": P is a pass, F a failure, and ? no verdict.
inline Results results_of(std::vector<std::uint32_t> value_counts,
                          const std::vector<std::string>& lines) {
  Results results{.rows = {std::move(value_counts)}};
  for (const std::string& line : lines) {
    for (const char cell : line.substr(0, results.rows.width())) {
      results.rows.cells.push_back(cell == '-' ? kUnset : static_cast<Value>(cell - '0'));
    }
    const Outcome if_not_passed = line.back() == 'F' ? Outcome::kFail : Outcome::kNoVerdict;
    results.outcomes.push_back(line.back() == 'P' ? Outcome::kPass : if_not_passed);
  }
  return results;
}

inline RunTest failing_on(const Patterns& culprits) {
  return [culprits](std::span<const Value> row) {
    const auto is_held = [&](const std::string& culprit) { return matches(row, culprit); };
    return std::ranges::any_of(culprits, is_held) ? Outcome::kFail : Outcome::kPass;
  };
}

inline void run_into(Results& results, const Rows& rows, const RunTest& run_test) {
  results.rows.value_counts = rows.value_counts;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    results.rows.push_back(rows[row]);
    results.outcomes.push_back(run_test(rows[row]));
  }
}

inline Results run_all(const Rows& rows, const RunTest& run_test) {
  Results results;
  run_into(results, rows, run_test);
  return results;
}

inline Rows random_rows(std::vector<std::uint32_t> value_counts, std::size_t size, Random& random) {
  Rows rows{std::move(value_counts)};
  for (std::size_t at = 0; at < size * rows.width(); ++at) {
    rows.cells.push_back(static_cast<Value>(random.below(rows.value_counts[at % rows.width()])));
  }
  return rows;
}

inline std::vector<std::string> ranking_of(const Diagnosis& diagnosis) {
  std::vector<std::string> ranking;
  ranking.reserve(diagnosis.candidates.size());
  for (const Candidate& candidate : diagnosis.candidates)
    ranking.push_back(pattern_of(candidate.values));
  return ranking;
}

inline Patterns candidates_of(const Diagnosis& diagnosis) {
  const auto ranking = ranking_of(diagnosis);
  return {ranking.begin(), ranking.end()};
}

/// From such as "12 - 0": the first parameter is 1 or 2, and the third is 0.
inline Cause cause_of(std::string_view sets) {
  Cause cause;
  cause.values.emplace_back();
  for (const char digit : sets) {
    if (digit == ' ') cause.values.emplace_back();
    if (digit >= '0') cause.values.back().push_back(static_cast<Value>(digit - '0'));
  }
  return cause;
}

/// In the same form, with " ?" after those that are unconfirmed.
inline std::vector<std::string> causes_of(const Diagnosis& diagnosis) {
  std::vector<std::string> causes;
  for (const Cause& cause : diagnosis.causes) {
    std::string sets;
    for (const auto& values : cause.values)
      sets += (values.empty() ? "-" : pattern_of(values)) + ' ';
    causes.push_back(cause.confirmed ? sets.substr(0, sets.size() - 1) : sets + '?');
  }
  return causes;
}

}  // namespace tway::testing
