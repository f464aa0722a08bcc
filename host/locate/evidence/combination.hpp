#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tway/rows.hpp"

namespace tway::locating {

/// One parameter with one value: the paper's item.
struct Setting {
  Column column = 0;
  Value value = 0;

  auto operator<=>(const Setting&) const = default;
};

/// In rising order. Where it has several values of a column, any of them will do.
using Combination = std::vector<Setting>;
/// The settings of one column in a combination.
using Term = std::span<const Setting>;
using Row = std::vector<Value>;

inline bool ends_term(std::span<const Setting> combination, std::size_t at) {
  return at + 1 == combination.size() || combination[at + 1].column != combination[at].column;
}

inline std::vector<Term> terms_of(const Combination& combination) {
  std::vector<Term> terms;
  for (std::size_t at = 0, first = 0; at < combination.size(); ++at) {
    if (!ends_term(combination, at)) continue;
    terms.emplace_back(&combination[first], at + 1 - first);
    first = at + 1;
  }
  return terms;
}

inline bool holds(std::span<const Value> row, std::span<const Setting> combination) {
  bool is_met = false;
  for (std::size_t at = 0; at < combination.size(); ++at) {
    is_met = is_met || row[combination[at].column] == combination[at].value;
    if (ends_term(combination, at) && !std::exchange(is_met, false)) return false;
  }
  return true;
}

/// What a row holds if it holds both, unless no row can.
inline std::optional<Combination> intersection(const Combination& a, const Combination& b) {
  Combination both;
  auto rest = b.begin();
  for (const Term term : terms_of(a)) {
    const auto other = std::ranges::equal_range(b, term[0].column, {}, &Setting::column);
    both.insert(both.end(), rest, other.begin());
    rest = other.end();
    std::ranges::set_intersection(term, other.empty() ? term : other, std::back_inserter(both));
    if (both.empty() || both.back().column != term[0].column) return std::nullopt;
  }
  both.insert(both.end(), rest, b.end());
  return both;
}

inline bool implies(const Combination& narrow, const Combination& wide) {
  return intersection(narrow, wide) == narrow;
}

/// `row` with the combination, of one value a column, written over it.
inline Row with_settings(Row row, const Combination& combination) {
  for (const Setting setting : combination) row[setting.column] = setting.value;
  return row;
}

inline Row as_row(const Combination& combination, std::size_t width) {
  return with_settings(Row(width, kUnset), combination);
}

inline Combination set_cells(std::span<const Value> row) {
  Combination combination;
  for (Column column = 0; column < row.size(); ++column) {
    if (row[column] != kUnset) combination.push_back({column, row[column]});
  }
  return combination;
}

}  // namespace tway::locating
