#include "locate/evidence/validity.hpp"

#include <algorithm>
#include <utility>

namespace tway::locating {

Validity::Validity(const Evidence& evidence, const std::stop_token& stop)
    : value_counts_(evidence.results.rows.value_counts) {
  if (evidence.options.model == nullptr) return;
  solver_.emplace(*evidence.options.model, stop);
  if (solver_->all_rows_valid()) solver_.reset();
}

bool Validity::complete(Row& row, const Row& preferred) {
  if (solver_) return solver_->complete(row, preferred);
  for (Column column = 0; column < row.size(); ++column) {
    if (row[column] == kUnset) row[column] = preferred[column];
  }
  return true;
}

bool Validity::complete(Row& row, const Combination& held, Row preferred) {
  const std::vector<Term> terms = terms_of(held);
  Row whole = row;
  for (const Term term : terms) {
    const Column column = term[0].column;
    if (row[column] != kUnset && !holds(row, term)) return false;
    const auto next = std::ranges::lower_bound(term, preferred[column], {}, &Setting::value);
    preferred[column] = next == term.end() ? term[0].value : next->value;
    if (term.size() == 1) whole[column] = term[0].value;
  }
  if (!complete(whole, preferred)) return false;
  const auto missed = std::ranges::find_if(terms, [&](Term term) { return !holds(whole, term); });
  if (missed != terms.end() && std::ranges::none_of(*missed, [&](Setting setting) {
        whole = with_settings(row, {setting});
        return complete(whole, held, preferred);
      })) {
    return false;
  }
  row = std::move(whole);
  return true;
}

bool Validity::forces(const Combination& premise, const Combination& consequence) {
  const Row first_values(value_counts_.size(), 0);
  for (const Term term : terms_of(consequence)) {
    const Column column = term[0].column;
    for (Value value = 0; value < static_cast<Value>(value_counts_[column]); ++value) {
      Row row = as_row({{column, value}}, value_counts_.size());
      if (!holds(row, term) && complete(row, premise, first_values)) return false;
    }
  }
  return true;
}

}  // namespace tway::locating
