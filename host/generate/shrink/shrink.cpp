// Drop the row that holds least alone, fill the holes that it leaves, and repeat. In between, look
// for a proof that no further row can go.
#include "generate/shrink/shrink.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/row_set.hpp"
#include "generate/problem/tuning.hpp"
#include "generate/shrink/exclusions.hpp"
#include "generate/shrink/hole_search.hpp"

namespace tway::generating {
namespace {

std::uint64_t bytes_to_search(const Formula& formula, std::size_t rows) {
  const std::uint64_t items = formula.count_items();
  const std::uint64_t in_row = 14 * formula.leader.size() + formula.clauses.variables + items / 4;
  return rows * (in_row + 160) + items * items / 8;
}

/// About what the ledger does before the first move.
std::uint64_t work_to_start(const Formula& formula, std::size_t rows) {
  std::uint64_t work = 0;
  for (const Block& block : formula.blocks) {
    std::vector<std::uint64_t> stems(block.strength);
    stems[0] = 1;
    std::uint64_t items = 0;
    for (const Column factor : block.factors) {
      items += formula.problem.levels[factor];
      for (std::size_t size = stems.size(); --size > 0;) {
        stems[size] = base::saturating_add(
            stems[size],
            base::saturating_multiply(stems[size - 1], formula.problem.levels[factor]));
      }
    }
    const std::uint64_t each = 12 * (1 + items / 1024) + rows / 64;
    work = base::saturating_add(work, base::saturating_multiply(stems.back(), each));
  }
  return work;
}

class Shrinker {
 public:
  Shrinker(CoverTask& task, const Formula& formula, RowSolver& solver, const Rows& rows,
           SearchBudget budget)
      : task_(task),
        formula_(formula),
        budget_(budget),
        items_(formula, rows),
        ledger_(task, formula, items_, rows),
        search_(task, formula, items_, ledger_, solver),
        setup_work_(search_.work()),
        saved_(rows),
        saved_live_(ledger_.live().begin(), ledger_.live().end()),
        size_(rows.size()) {}

  void remove_rows(std::size_t target) {
    if (Exclusions::suits(formula_)) exclusions_.emplace(task_, formula_, items_, ledger_);
    std::uint64_t next_bound = tuning::kWorkBeforeFirstBound;
    const bool is_high = formula_.strength > 3;
    const tuning::Tactic weighing = is_high ? tuning::kWeighSlowly : tuning::kWeigh;
    const std::size_t width = formula_.blocks.front().factors.size();
    bool walks = !is_high && size_ >= tuning::kRowsPerFactorToWalk * width;
    while (size_ > std::max(target, bound())) {
      report("Removing rows");
      if (ledger_.holes().empty()) {
        if (work() >= budget_.total) return;
        renew_patience();
        ledger_.remove(weakest_row());
      } else if (work() >= end_ && walks) {
        walks = false;
        renew_patience();
      } else if (work() >= end_) {
        // The weights say most now.
        for (int turn = 0; exclusions_ && turn < 2; ++turn)
          exclusions_->improve(size_, work() / 20);
        return;
      } else if (exclusions_ && work() >= next_bound) {
        exclusions_->improve(size_, work() / 10);
        next_bound = work() * 3 / 2;
      } else {
        note_changed(search_.step(walks ? tuning::kWalk : weighing));
      }
      if (!ledger_.holes().empty()) continue;
      save();
      --size_;
    }
  }

  /// The rows from `kept` on are there only to tell the ledger what is required.
  void fill_holes(std::size_t kept) {
    row_sets::RowSet live = row_sets::all_rows(kept);
    live.resize(saved_live_.size());
    saved_live_ = live;
    while (size_ > kept) ledger_.remove(--size_);
    setup_work_ = search_.work();
    renew_patience();
    for (std::size_t least = ledger_.holes().size(); least > 0 && work() < end_;) {
      report("Covering more");
      note_changed(search_.step(tuning::kDescend));
      if (ledger_.holes().size() >= least) continue;
      least = ledger_.holes().size();
      renew_patience();
      save();
    }
  }

  /// The best rows so far.
  void restore(Rows& rows) const {
    rows.cells.clear();
    for_each_bit(saved_live_, [&](std::size_t row) { rows.push_back(saved_[row]); });
  }

  [[nodiscard]] std::size_t bound() const { return exclusions_ ? exclusions_->bound() : 0; }

 private:
  [[nodiscard]] std::uint64_t work() const {
    return search_.work() - setup_work_ + (exclusions_ ? exclusions_->work() : 0);
  }

  void report(std::string_view doing) {
    if (work() >= next_report_) {
      task_.context.progress({doing, std::min(work(), budget_.total), budget_.total});
      next_report_ = work() + tuning::kWorkBetweenReports;
    }
    task_.check_stop();
  }

  void renew_patience() {
    const std::uint64_t shares =
        budget_.patience + size_ * formula_.distinct.size() / tuning::kCellsPerPatience;
    end_ = std::min(budget_.total, work() + budget_.share * shares);
  }

  /// The row that was not given and has least to lose; the last of several.
  [[nodiscard]] RowIndex weakest_row() const {
    std::pair<std::uint64_t, RowIndex> weakest{base::kTooMany, 0};
    for_each_bit(ledger_.live(), [&](std::size_t row) {
      if (row < task_.pinned.size() || ledger_.loss(row) > weakest.first) return;
      weakest = {ledger_.loss(row), row};
    });
    return weakest.second;
  }

  void note_changed(std::optional<RowIndex> row) {
    if (row) row_sets::insert(changed_, *row);
  }

  void save() {
    for_each_bit(changed_, [&](std::size_t row) {
      std::ranges::copy(ledger_.rows()[row], saved_[row].begin());
    });
    std::ranges::fill(changed_, 0);
    std::ranges::copy(ledger_.live(), saved_live_.begin());
  }

  CoverTask& task_;
  const Formula& formula_;
  SearchBudget budget_;
  Items items_;
  Ledger ledger_;
  HoleSearch search_;
  std::optional<Exclusions> exclusions_;
  std::uint64_t setup_work_;
  std::uint64_t next_report_ = 0;
  /// The work at which the search gives up, unless it gains something first.
  std::uint64_t end_ = 0;
  Rows saved_;
  row_sets::RowSet saved_live_;
  row_sets::RowSet changed_ = row_sets::RowSet(saved_live_.size());
  std::size_t size_;
};

/// Runs `loop` on a search from `start`, and leaves its best rows in `result`, even after a stop.
template <class Loop>
std::optional<std::size_t> run_search(CoverTask& task, const Formula& formula, Rows start,
                                      Rows& result, SearchBudget budget, const Loop& loop) {
  const std::uint64_t bytes = bytes_to_search(formula, start.size());
  if (formula.count_items() > tuning::kMostItems || bytes > tuning::kMostSearchBytes ||
      work_to_start(formula, start.size()) > std::max(budget.total, tuning::kWorkToStartAnyway)) {
    return std::nullopt;
  }
  base::require_memory(bytes, "the search for fewer rows",
                       "lower the strength, or try " + base::option("method", "ipog"),
                       task.context);
  RowSolver solver(formula);
  std::optional<Shrinker> shrinker;
  try {
    for (std::size_t at = 0; at < start.size(); ++at) {
      task.check_stop();
      if (!formula.is_filled(start[at]) && !solver.fill(start[at], task.random))
        return std::nullopt;
    }
    loop(shrinker.emplace(task, formula, solver, start, budget));
  } catch (const TooHard&) {
    return std::nullopt;
  } catch (const Interrupted&) {
    if (shrinker) shrinker->restore(result);
    throw;
  }
  shrinker->restore(result);
  return shrinker->bound();
}

}  // namespace

std::optional<std::size_t> shrink(CoverTask& task, Rows& rows, std::size_t target,
                                  SearchBudget budget) {
  target = std::max({target, task.pinned.size(), std::size_t{1}});
  if (rows.size() <= target || task.problem.blocks.empty()) return 0;
  return run_search(task, Formula(task, Formula::Twins::kMerge), rows, rows, budget,
                    [&](Shrinker& shrinker) { shrinker.remove_rows(target); });
}

void cover_more(CoverTask& task, Rows& rows, const Rows& whole, SearchBudget budget) {
  if (rows.empty() || task.problem.blocks.empty()) return;
  const std::size_t kept = rows.size();
  Rows start = rows;
  start.push_back(whole.cells);
  // Each combination counts here, even if another implies it.
  run_search(task, Formula(task, Formula::Twins::kKeep), std::move(start), rows, budget,
             [&](Shrinker& shrinker) { shrinker.fill_holes(kept); });
}

}  // namespace tway::generating
