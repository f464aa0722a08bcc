// One row at a time, each aimed at a draw from the open combinations. Nobody lists the valid ones
// beforehand: a combination is proven impossible only when it stays open long enough to be noticed.
#include "generate/feature_models/first_sample.hpp"

#include <algorithm>
#include <vector>

#include "base/machine.hpp"
#include "generate/feature_models/greedy_row.hpp"
#include "generate/feature_models/open_combinations.hpp"
#include "generate/problem/tuning.hpp"

namespace tway::generating {
namespace {

constexpr std::size_t kDrawnPerItem = 16;

class FirstSample {
 public:
  FirstSample(CoverTask& task, const Formula& formula, const Items& items, RowSolver& solver)
      : task_(task),
        formula_(formula),
        items_(items),
        solver_(solver),
        open_(task, formula, items, solver.propagator()),
        greedy_(formula, items, solver, task.random),
        total_(open_.size()) {}

  void fill(std::span<Value> given) {
    if (!formula_.is_filled(given)) {
      draw();
      greedy_.aim_at(drawn_);
      greedy_.fill(given);
    }
    cover(given);
  }

  void grow(Rows& rows, std::size_t limit) {
    while (open_.size() > 0 && rows.size() < limit) {
      draw();
      if (!is_purged_ && has_many_conflicts()) {
        open_.remove_conflicting(solver_.propagator());
        is_purged_ = true;
        continue;
      }
      greedy_.aim_at(drawn_);
      const Triple* seed = choose_seed();
      if (seed == nullptr) continue;
      std::vector<Value> row(rows.width(), kUnset);
      for (const Item item : *seed) row[items_.cell(item).column] = items_.cell(item).value;
      greedy_.fill(row);
      std::ranges::copy(row, add_row(rows).begin());
      cover(row);
    }
  }

 private:
  void draw() { open_.draw(kDrawnPerItem * items_.size(), task_.random, drawn_); }

  void cover(std::span<const Value> row) {
    task_.check_stop();
    open_.cover(row);
    task_.context.progress({"Covering combinations", total_ - open_.size(), total_});
  }

  bool start_with(const Triple& combination) {
    const std::array literals{items_.literal(combination[0]), items_.literal(combination[1]),
                              items_.literal(combination[2])};
    return solver_.start(literals);
  }

  /// Impossible combinations that have become a large share would mislead the rows.
  bool has_many_conflicts() {
    constexpr int kTried = 32;
    int conflicts = 0;
    for (int tried = 0; tried < kTried; ++tried) {
      if (!start_with(drawn_[task_.random.below(drawn_.size())])) ++conflicts;
    }
    return conflicts > kTried / 4;
  }

  /// The valid combination whose items are most wanted. Those met on the way to it are removed.
  const Triple* choose_seed() {
    const auto demand = [&](const Triple& one) {
      return greedy_.score(one[0]) * greedy_.score(one[1]) *
             (formula_.strength == 2 ? 1 : greedy_.score(one[2]));
    };
    const std::size_t best = std::ranges::max_element(drawn_, {}, demand) - drawn_.begin();
    for (std::size_t at = 0; at < drawn_.size(); ++at) {
      task_.check_stop();
      const Triple& seed = drawn_[(best + at) % drawn_.size()];
      if (start_with(seed) && solver_.finish()) return &seed;
      open_.remove(seed);
    }
    return nullptr;
  }

  CoverTask& task_;
  const Formula& formula_;
  const Items& items_;
  RowSolver& solver_;
  OpenCombinations open_;
  GreedyRow greedy_;
  std::uint64_t total_;
  std::vector<Triple> drawn_;
  bool is_purged_ = false;
};

}  // namespace

bool is_feature_model(const Problem& problem) {
  if (problem.blocks.size() != 1 || !problem.model->submodels.empty()) return false;
  const Block& block = problem.blocks.front();
  std::size_t items = 0;
  for (const Column factor : block.factors) items += problem.levels[factor];
  const bool fits = (block.strength == 2 && items <= tuning::kMostItems) ||
                    (block.strength == 3 && items <= tuning::kMostItemsInTriples);
  const bool has_few_levels = items <= tuning::kMostLevelsOfFeatures * block.factors.size();
  return fits &&
         std::ranges::count_if(problem.factors, &Factor::constrained) >=
             (has_few_levels ? tuning::kLeastFeatures : tuning::kLeastFeaturesWithMoreLevels);
}

bool grow_sample(CoverTask& task, Rows& rows, std::size_t limit) {
  const Formula formula(task, Formula::Twins::kMerge);
  const Items items(formula, task.problem.no_rows());
  base::require_memory(OpenCombinations::bytes_needed(items.size(), formula.strength),
                       "the list of open combinations", "lower the strength", task.context);
  RowSolver solver(formula);
  FirstSample sample(task, formula, items, solver);
  try {
    for (std::size_t row = 0; row < rows.size(); ++row) sample.fill(rows[row]);
    sample.grow(rows, limit);
  } catch (const TooHard&) {
    return false;
  }
  return true;
}

}  // namespace tway::generating
