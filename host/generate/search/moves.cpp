#include "generate/search/moves.hpp"

#include <algorithm>
#include <functional>

namespace tway::generating {
namespace {

/// A changed cell rests for so many moves and a random few more.
constexpr std::uint64_t kRest = 2;
constexpr std::uint64_t kRandomRest = 3;
/// One move in so many rewrites a row chosen at random, to leave a rut.
constexpr std::uint64_t kJumpEvery = 2000;
/// Where a constraint blocks the best move, one time in so many other cells give way.
constexpr std::uint64_t kRewriteEvery = 16;
constexpr std::uint64_t kRowsRewritten = 3;
/// In units of work.
constexpr std::uint64_t kMoveCost = 60;
constexpr std::uint64_t kQuestionCost = 80;

}  // namespace

Moves::Moves(CoverTask& task, Tally& tally)
    : task_(task),
      tally_(tally),
      clock_(kRest + kRandomRest),
      first_question_(task.rules.questions()),
      changed_at_(tally.rows().cells.size()),
      wanted_(tally.rows().width(), kUnset),
      position_(tally.rows().width()) {}

std::uint64_t Moves::work() const {
  return work_ + tally_.work() + kQuestionCost * (task_.rules.questions() - first_question_);
}

void Moves::list_related(const Tally::Hole& hole) {
  for (std::size_t at = 0; at < hole.size; ++at) {
    related_[at].clear();
    wanted_[hole.factors[at]] = hole.levels[at];
    position_[hole.factors[at]] = static_cast<std::uint8_t>(at);
  }
  for (const Tally::Hole& other : tally_.holes()) {
    for (std::size_t at = 0; at < other.size; ++at) {
      const Column factor = other.factors[at];
      if (wanted_[factor] == other.levels[at]) related_[position_[factor]].push_back(&other);
    }
  }
  for (std::size_t at = 0; at < hole.size; ++at) wanted_[hole.factors[at]] = kUnset;
  work_ += 2 * tally_.holes().size();
}

std::int64_t Moves::related_gain(RowIndex row, Column factor, std::size_t position) const {
  const std::span<const Value> cells = tally_.rows()[row];
  std::int64_t gain = 0;
  for (const Tally::Hole* other : related_[position]) {
    bool filled = true;
    for (std::size_t at = 0; at < other->size; ++at) {
      const Column own = other->factors[at];
      const bool agrees = cells[own] == other->levels[at];
      filled &= agrees || own == factor;
    }
    gain += filled ? tally_.weight(*other) : 0;
  }
  return gain;
}

void Moves::list_near(const Tally::Hole& hole) {
  // As a rule there are far fewer holes than sets, and only a hole can be gained.
  const bool few_holes = tally_.holes().size() < 8 * tally_.sets_with(hole.factors[0]) + 16;
  if (few_holes) list_related(hole);
  const std::uint64_t rested = clock_ - kRest - task_.random.below(kRandomRest);
  near_.clear();
  tally_.for_each_near(hole, [&](RowIndex row, std::size_t position) {
    const Column factor = hole.factors[position];
    if (changed_at(row, factor) > rested || task_.is_pinned(row, factor)) return;
    const std::int64_t gain = few_holes ? related_gain(row, factor, position)
                                        : tally_.gain(row, factor, hole.levels[position]);
    work_ += 2 + (few_holes ? 2 * related_[position].size() : 0);
    near_.push_back({gain - tally_.loss(row, factor), changed_at(row, factor), row,
                     static_cast<std::uint32_t>(position)});
  });
}

const Moves::Move* Moves::best_for(Tally::Hole hole) {
  ++clock_;
  work_ += kMoveCost;
  found_ = false;
  const std::span<const RowIndex> live = tally_.live_rows();
  const auto any_row = [&] { return live[task_.random.below(live.size())]; };
  if (task_.random.below(kJumpEvery) == 0) {
    try_rewriting(any_row(), hole);
    return found_ ? &best_ : nullptr;
  }

  list_near(hole);
  std::array<RowIndex, 16> blocked{};
  std::size_t blocked_count = 0;
  while (!found_ && !near_.empty()) {
    const auto best = std::ranges::max_element(near_, [](const Near& a, const Near& b) {
      return a.score != b.score ? a.score < b.score : a.changed_at > b.changed_at;
    });
    const Cell change{hole.factors[best->position], hole.levels[best->position]};
    found_ = task_.rules.can_set(tally_.rows()[best->row], change.column, change.value);
    if (found_) {
      best_.row = best->row;
      best_.score = best->score;
      best_.changes.assign(1, change);
    } else if (blocked_count < blocked.size()) {
      blocked[blocked_count++] = best->row;
    }
    *best = near_.back();
    near_.pop_back();
  }
  if (!found_ || (blocked_count > 0 && task_.random.below(kRewriteEvery) == 0)) {
    const std::size_t count = found_ ? 1 : kRowsRewritten;
    for (std::size_t tried = 0; tried < count; ++tried) {
      try_rewriting(tried < blocked_count ? blocked[tried] : any_row(), hole);
    }
  }
  return found_ ? &best_ : nullptr;
}

void Moves::make(const Move& move) {
  for (const Cell& change : move.changes) {
    tally_.set(move.row, change.column, change.value);
    changed_at(move.row, change.column) = clock_;
  }
}

/// Scores a move of several cells by making it and taking it back.
void Moves::try_rewriting(RowIndex row, const Tally::Hole& hole) {
  if (!rewrite(row, std::span(hole.factors).first(hole.size),
               std::span(hole.levels).first(hole.size))) {
    return;
  }
  changes_.clear();
  undo_.clear();
  for (Column factor = 0; factor < task_.problem.active; ++factor) {
    const Value old = tally_.rows()[row][factor];
    if (rewritten_[factor] == old) continue;
    if (changed_at(row, factor) + kRest > clock_) return;
    changes_.push_back({factor, rewritten_[factor]});
    undo_.push_back({factor, old});
  }
  const std::int64_t before = tally_.deficit();
  for (const Cell& change : changes_) tally_.set(row, change.column, change.value);
  const std::int64_t score = before - tally_.deficit();
  for (const Cell& change : undo_) tally_.set(row, change.column, change.value);
  if (found_ && score <= best_.score) return;
  found_ = true;
  best_.row = row;
  best_.score = score;
  best_.changes = changes_;
}

/// Builds a valid row that holds the combination and keeps as much of this row as it can, the cells
/// with most to lose first.
bool Moves::rewrite(RowIndex row, std::span<const Column> factors, std::span<const Value> levels) {
  const std::span<const Value> cells = tally_.rows()[row];
  for (std::size_t at = 0; at < factors.size(); ++at) {
    if (cells[factors[at]] != levels[at] && task_.is_pinned(row, factors[at])) return false;
  }
  work_ += cells.size();
  rewritten_.assign(cells.begin(), cells.end());
  if (task_.rules.can_set(cells, factors, levels)) {
    write_cells(rewritten_, factors, levels);
    return true;
  }

  std::vector<Column> loose;
  for (Column factor = 0; factor < task_.problem.active; ++factor) {
    if (!task_.problem.factors[factor].constrained || task_.is_pinned(row, factor)) continue;
    rewritten_[factor] = kUnset;
    if (std::ranges::find(factors, factor) == factors.end()) loose.push_back(factor);
  }
  if (!task_.rules.can_set(rewritten_, factors, levels)) return false;
  write_cells(rewritten_, factors, levels);
  std::ranges::stable_sort(loose, std::greater{},
                           [&](Column factor) { return tally_.loss(row, factor); });
  std::vector<Value> old(loose.size());
  std::ranges::transform(loose, old.begin(), [&](Column factor) { return cells[factor]; });
  keep_what_fits(loose, old);
  return task_.rules.fill(rewritten_, task_.random);
}

/// Most cells fit, so asking about halves takes few questions.
void Moves::keep_what_fits(std::span<const Column> factors, std::span<const Value> levels) {
  if (task_.rules.can_set(rewritten_, factors, levels))
    return write_cells(rewritten_, factors, levels);
  if (factors.size() == 1) return;
  const std::size_t half = factors.size() / 2;
  keep_what_fits(factors.first(half), levels.first(half));
  keep_what_fits(factors.subspan(half), levels.subspan(half));
}

}  // namespace tway::generating
