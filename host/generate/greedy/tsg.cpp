// A multilevel greedy choice, after the Test Suite Generator (TSG). Level 1 keeps the candidates of
// a pool that cover most; level 2 breaks their tie by the levels that are furthest behind; level 3
// replaces the winner by a better neighbour while there is one. The back end scores the pool.
#include <algorithm>
#include <memory>
#include <numeric>
#include <tuple>
#include <vector>

#include "engine/engine.hpp"
#include "generate/greedy/gains.hpp"
#include "generate/greedy/methods.hpp"

namespace tway::generating {
namespace {

/// A large problem has a smaller pool, since the climb then does nearly all the good.
constexpr std::uint64_t kLargestPool = 100;
constexpr std::uint64_t kSmallestPool = 8;
constexpr std::uint64_t kPoolTimesCombinations = 10'000'000;
/// For each factor, so many uncovered combinations are drawn for a row, and tried in a candidate.
constexpr std::size_t kDrawsPerFactor = 16;

engine::Space space_of(const Problem& problem) {
  engine::Space space{problem.levels, {}};
  for (int strength = 1; strength <= problem.blocks.front().strength; ++strength) {
    std::vector<std::vector<Column>> groups;
    for (const Block& block : problem.blocks) {
      if (block.strength == strength) groups.push_back(block.factors);
    }
    if (!groups.empty()) space.layers.push_back(engine::layer_within(groups, strength));
  }
  return space;
}

class Pool {
 public:
  explicit Pool(CoverTask& task)
      : task_(task),
        uncovered_(task),
        gains_(task, uncovered_),
        size_(std::clamp(kPoolTimesCombinations / (left() + 1), kSmallestPool, kLargestPool)),
        space_(space_of(task.problem)),
        tracker_(engine::open_tracker(space_, size_, task.context)),
        batch_(task.problem.no_rows()) {
    behind_.reserve(task.problem.active);
    for (Column factor = 0; factor < task.problem.active; ++factor) {
      behind_.emplace_back(task.problem.levels[factor]);
    }
    uncovered_.for_each([&](std::uint32_t set, std::span<const Value> row) {
      for (const Column factor : uncovered_.sets()[set]) ++behind_[factor][row[factor]];
    });
  }

  [[nodiscard]] std::uint64_t left() const { return uncovered_.left(); }

  /// `is_placed` says that `gains_` describes the row.
  void cover(std::span<const Value> row, bool is_placed = false) {
    task_.check_stop();
    batch_.cells.assign(row.begin(), row.end());
    tracker_->cover(batch_);
    const auto catch_up = [&](std::uint32_t set) {
      for (const Column factor : uncovered_.sets()[set]) --behind_[factor][row[factor]];
    };
    is_placed ? gains_.cover(catch_up) : uncovered_.cover(row, catch_up);
  }

  /// Sets the row's unset cells and covers it.
  void finish(std::span<Value> row) {
    const std::vector<Value> start(row.begin(), row.end());
    drawn_.resize(std::min<std::uint64_t>(kDrawsPerFactor * task_.problem.active, 2 * left()));
    for (Combination& combination : drawn_) combination = uncovered_.draw();
    batch_.cells.clear();
    for (std::size_t made = 0; made < size_; ++made) {
      batch_.push_back(start);
      fill_candidate(batch_[made]);
    }
    std::ranges::copy(best_candidate(), row.begin());
    if (is_full(task_, row)) climb(row, start);
    cover(row, is_full(task_, row));
  }

 private:
  /// Merges uncovered combinations where they fit, and leaves the rest to chance.
  void fill_candidate(std::span<Value> row) {
    task_.check_stop();
    const auto active = row.first(task_.problem.active);
    auto unset = active.begin();
    const auto is_unset = [&](Column factor) { return row[factor] == kUnset; };
    for (std::size_t tried = 0; tried < drawn_.size() && unset != active.end(); ++tried) {
      const Combination& next = drawn_[task_.random.below(drawn_.size())];
      // One that shares a cell with the row costs fewer cells, so those get the first half of the
      // tries.
      const bool is_apart = std::ranges::all_of(uncovered_.sets()[next.set], is_unset);
      if (is_apart && tried > 0 && tried < drawn_.size() / 2) continue;
      uncovered_.merge(next, row);
      unset = std::find(unset, active.end(), kUnset);
    }
    task_.rules.fill(row, task_.random);
  }

  /// Changes the cells that `start` leaves open, until no change to one covers more.
  void climb(std::span<Value> row, std::span<const Value> start) {
    const Column active = task_.problem.active;
    for (Column last = 0; last < active; ++last) {
      for (const auto set : gains_.ending_at(last))
        gains_.held[set] = uncovered_.sets().held(set, row);
    }
    // The steepest way gives the fewest rows for a small problem, and going round for a large one.
    if (size_ == kLargestPool) {
      while (make_best_change(row, start)) task_.check_stop();
      return;
    }
    for (Column factor = 0, settled = 0; settled < active; factor = (factor + 1) % active) {
      task_.check_stop();
      const bool changes = start[factor] == kUnset && gains_.improve(row, factor, behind_[factor]);
      settled = changes ? 1 : settled + 1;
    }
  }

  bool make_best_change(std::span<Value> row, std::span<const Value> start) {
    std::vector<std::tuple<std::uint32_t, std::int64_t, Column, Value>> changes;
    for (Column factor = 0; factor < task_.problem.active; ++factor) {
      if (start[factor] != kUnset) continue;
      const std::span<const std::uint32_t> gains = gains_.of(row, factor);
      const Value now = row[factor];
      for (std::size_t level = 0; level < gains.size(); ++level) {
        if (gains[level] <= gains[now]) continue;
        changes.emplace_back(gains[level] - gains[now],
                             behind_[factor][level] - behind_[factor][now], factor, level);
      }
    }
    std::ranges::sort(changes, std::greater{});
    for (const auto& [gain, urgency, factor, level] : changes) {
      if (task_.rules.can_set(row, factor, level))
        return gains_.improve(row, factor, behind_[factor]);
    }
    return false;
  }

  [[nodiscard]] std::uint64_t urgency(std::span<const Value> row) const {
    std::uint64_t sum = 0;
    for (Column factor = 0; factor < task_.problem.active; ++factor) {
      if (row[factor] != kUnset) sum += behind_[factor][row[factor]];
    }
    return sum;
  }

  std::span<const Value> best_candidate() {
    const engine::Uvcds uvcds = tracker_->score(batch_);
    const std::size_t layers = space_.layers.size();
    std::vector<std::pair<std::uint64_t, std::uint64_t>> merits(batch_.size());
    for (std::size_t at = 0; at < batch_.size(); ++at) {
      const auto own = std::span(uvcds).subspan(at * layers, layers);
      merits[at] = {std::accumulate(own.begin(), own.end(), std::uint64_t{0}), urgency(batch_[at])};
    }
    return batch_[std::ranges::max_element(merits) - merits.begin()];
  }

  CoverTask& task_;
  Uncovered uncovered_;
  Gains gains_;
  std::size_t size_;
  engine::Space space_;
  std::unique_ptr<engine::Tracker> tracker_;
  /// Per factor and level: how many uncovered combinations have it.
  std::vector<std::vector<std::uint64_t>> behind_;
  std::vector<Combination> drawn_;
  Rows batch_;
};

}  // namespace

void grow_tsg(CoverTask& task, Rows& rows, std::size_t limit) {
  if (task.problem.blocks.empty()) return;
  Pool pool(task);
  const std::uint64_t total = pool.left();
  for (std::size_t at = 0; at < rows.size(); ++at) pool.cover(rows[at]);
  for (std::size_t at = 0; at < rows.size() && pool.left() > 0; ++at) {
    if (!is_full(task, rows[at])) pool.finish(rows[at]);
  }
  std::vector<Value> row;
  while (pool.left() > 0 && rows.size() < limit) {
    task.context.progress({"Covering combinations", total - pool.left(), total});
    row.assign(rows.width(), kUnset);
    pool.finish(row);
    std::ranges::copy(row, add_row(rows).begin());
  }
}

}  // namespace tway::generating
