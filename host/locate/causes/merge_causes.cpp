#include <algorithm>
#include <iterator>
#include <optional>
#include <set>

#include "locate/causes/diagnose.hpp"

namespace tway {
namespace {

Cause cause_from(const Candidate& candidate) {
  Cause cause{
      .failed = candidate.failed, .passed = candidate.passed, .inseparable = candidate.inseparable};
  for (const Value value : candidate.values) {
    cause.values.push_back(value == kUnset ? std::vector<Value>() : std::vector<Value>{value});
  }
  return cause;
}

/// Each cause, or its parts in its place: no row is left that speaks against them.
std::vector<Cause> single_causes(const std::vector<Candidate>& candidates) {
  std::vector<Cause> causes;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    if (candidates[at].rival_of) continue;
    const std::size_t before = causes.size();
    Cause whole = cause_from(candidates[at]);
    for (std::size_t rival = at + 1; rival < candidates.size() && candidates[rival].rival_of == at;
         ++rival) {
      if (candidates[rival].narrower) {
        causes.push_back(cause_from(candidates[rival]));
      } else {
        whole.rivals.push_back(cause_from(candidates[rival]));
      }
    }
    if (causes.size() == before) causes.push_back(std::move(whole));
  }
  return causes;
}

/// If just one further parameter tells the cause's failures from its passes, the cause needs the
/// values of it that failed. Failures that other causes explain say nothing.
void narrow(Cause& cause, std::span<const Cause> all, const Results& results) {
  const std::size_t width = results.rows.width();
  std::vector<std::set<Value>> failed(width);
  std::vector<std::set<Value>> passed(width);
  for (std::size_t at = 0; at < results.rows.size(); ++at) {
    const auto row = results.rows[at];
    if (results.outcomes[at] == Outcome::kNoVerdict || !cause.is_held_by(row)) continue;
    const bool has_passed = results.outcomes[at] == Outcome::kPass;
    const auto is_held = [&](const Cause& each) { return each.is_held_by(row); };
    if (!has_passed && std::ranges::count_if(all, is_held) > 1) continue;
    for (Column column = 0; column < width; ++column) {
      (has_passed ? passed : failed)[column].insert(row[column]);
    }
  }
  if (passed[0].empty() || failed[0].empty()) return;
  std::optional<Column> telling;
  for (Column column = 0; column < width; ++column) {
    if (failed[column].contains(kUnset) ||
        std::ranges::find_first_of(failed[column], passed[column]) != failed[column].end()) {
      continue;
    }
    if (telling) return;
    telling = column;
  }
  if (telling) cause.values[*telling].assign(failed[*telling].begin(), failed[*telling].end());
}

/// Returns whether the two differ only in the values of one column, and so are now one.
bool absorb(Cause& cause, const Cause& other, const Rows& rows) {
  std::optional<Column> differing;
  for (Column column = 0; column < rows.width(); ++column) {
    if (cause.values[column] == other.values[column]) continue;
    if (differing || cause.values[column].empty() || other.values[column].empty()) return false;
    differing = column;
  }
  if (differing) {
    std::vector<Value> both;
    std::ranges::set_union(cause.values[*differing], other.values[*differing],
                           std::back_inserter(both));
    const auto is_set = [](const std::vector<Value>& values) { return !values.empty(); };
    if (both.size() == rows.value_counts[*differing] &&
        std::ranges::count_if(cause.values, is_set) > 1) {
      both.clear();
    }
    cause.values[*differing] = std::move(both);
  }
  std::ranges::copy(other.rivals, std::back_inserter(cause.rivals));
  return true;
}

bool merge_two(std::vector<Cause>& causes, const Rows& rows) {
  for (auto first = causes.begin(); first != causes.end(); ++first) {
    for (auto second = first + 1; second != causes.end(); ++second) {
      if (!absorb(*first, *second, rows)) continue;
      causes.erase(second);
      return true;
    }
  }
  return false;
}

}  // namespace

bool Cause::is_held_by(std::span<const Value> row) const {
  return std::ranges::equal(values, row, [](const std::vector<Value>& needed, Value cell) {
    return needed.empty() || std::ranges::binary_search(needed, cell);
  });
}

std::vector<Cause> locating::merge_causes(const Diagnosis& diagnosis, const Results& results,
                                          const LocateOptions& options) {
  std::vector<Cause> causes = single_causes(diagnosis.candidates);
  if (options.masking == 0) {
    for (Cause& cause : causes) narrow(cause, causes, results);
  }
  while (merge_two(causes, results.rows)) {
  }
  for (Cause& cause : causes) {
    cause.failed = cause.passed = 0;
    for (std::size_t row = 0; row < results.rows.size(); ++row) {
      if (results.outcomes[row] == Outcome::kNoVerdict || !cause.is_held_by(results.rows[row]))
        continue;
      ++(results.outcomes[row] == Outcome::kFail ? cause.failed : cause.passed);
    }
  }
  std::ranges::stable_sort(causes, std::greater{}, &Cause::failed);
  return causes;
}

}  // namespace tway
