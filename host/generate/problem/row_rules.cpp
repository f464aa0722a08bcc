#include "generate/problem/row_rules.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/contract.hpp"
#include "generate/problem/level_clauses.hpp"
#include "generate/problem/tuning.hpp"

namespace tway::generating {
namespace {

/// Rows past this ask the solver. Free memory has no say, since forced cells may shape a result.
constexpr std::size_t kMostStateBytes = std::size_t{256} << 20;

}  // namespace

RowRules::RowRules(CoverTask& task, const Rows& rows, std::size_t least_constrained)
    : task_(task), rows_(rows) {
  const std::size_t constrained = std::ranges::count_if(task.problem.factors, &Factor::constrained);
  if (constrained >= least_constrained && task.problem.model->submodels.empty()) encode_rules();
  first_item_.push_back(0);
  for (const Factor& factor : task.problem.factors) {
    first_item_.push_back(first_item_.back() + (factor.constrained ? factor.weights.size() : 0));
  }
}

bool RowRules::has_forbidden_pair(std::span<const Column> factors, std::span<const Value> levels) {
  const std::size_t items = first_item_.back();
  if (factors.size() < 3 || items == 0 || items > tuning::kMostItemsInTriples) return false;
  pairs_.resize(items * items);
  const auto is_free = [&](std::size_t at) {
    return first_item_[factors[at]] == first_item_[factors[at] + 1];
  };
  for (std::size_t one = factors.size(); --one > 0;) {
    if (is_free(one)) continue;
    Pair* const own = &pairs_[(first_item_[factors[one]] + levels[one]) * items];
    for (std::size_t other = one; other-- > 0;) {
      if (is_free(other)) continue;
      Pair& pair = own[first_item_[factors[other]] + levels[other]];
      if (pair == Pair::kUnknown) {
        const bool allowed = task_.rules.allows(std::array{factors[other], factors[one]},
                                                std::array{levels[other], levels[one]});
        pair = allowed ? Pair::kAllowed : Pair::kForbidden;
      }
      if (pair == Pair::kForbidden) return true;
    }
  }
  return false;
}

void RowRules::encode_rules() {
  const Problem& problem = task_.problem;
  LevelClauses encoded = encode_levels(problem);
  literals_ = std::move(encoded.literals);
  propagator_.emplace(std::move(encoded.clauses), task_.context.stop);
  cells_.resize(propagator_->empty_row().size());
  states_left_ = kMostStateBytes / cells_.size();
  for (Column factor = 0; factor < problem.active; ++factor) {
    for (std::size_t level = 0; level < literals_[factor].size(); ++level) {
      cells_[literals_[factor][level]].push_back({factor, static_cast<Value>(level)});
    }
  }
}

bool RowRules::admit(RowIndex row, std::span<const Column> factors, std::span<const Value> levels) {
  forced_.clear();
  if (propagator_ && row >= states_.size()) states_.resize(row + 1);
  if (!propagator_ || (states_[row].empty() && states_left_ == 0)) {
    return task_.rules.can_set(rows_[row], factors, levels);
  }
  const auto want = [&](Column factor, Value level) {
    if (level != kUnset && !literals_[factor].empty()) wanted_.push_back(literals_[factor][level]);
  };
  RowPropagator::State& state = states_[row];
  if (state.empty()) {
    --states_left_;
    state = propagator_->empty_row();
    for (Column factor = 0; factor < rows_.width(); ++factor) want(factor, rows_[row][factor]);
    const bool completable = assume(state);
    TWAY_ASSERT(completable);
  }
  for (std::size_t at = 0; at < factors.size(); ++at) want(factors[at], levels[at]);
  return assume(state);
}

bool RowRules::allows(std::span<const Column> factors, std::span<const Value> levels) {
  const Column last = factors.back();
  if (propagator_ && !literals_[last].empty() && literals_[last].size() <= states_left_) {
    if (std::exchange(last_factor_, last) != last) alone_.clear();
    alone_.resize(literals_[last].size());
    RowPropagator::State& alone = alone_[levels.back()];
    if (alone.empty()) {
      alone = propagator_->empty_row();
      propagator_->assume(alone, {&literals_[last][levels.back()], 1});
    }
    for (std::size_t at = 0; at < factors.size(); ++at) {
      const std::vector<model::Literal>& own = literals_[factors[at]];
      if (!own.empty() && RowPropagator::excludes(alone, own[levels[at]])) return false;
    }
  }
  return task_.rules.allows(factors, levels);
}

bool RowRules::assume(RowPropagator::State& state) {
  const bool possible = propagator_->assume(state, wanted_);
  wanted_.clear();
  for (const model::Literal literal : propagator_->gained()) {
    if (cells_[literal].size() == 1) forced_.push_back(cells_[literal][0]);
  }
  return possible;
}

}  // namespace tway::generating
