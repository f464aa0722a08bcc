#include "generate/arrays/orbits/developed.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/machine.hpp"
#include "base/subsets.hpp"
#include "base/team.hpp"
#include "generate/arrays/algebra/ranks.hpp"
#include "generate/arrays/orbits/groups.hpp"
#include "generate/arrays/orbits/starters.hpp"

namespace tway::generating {
namespace {

constexpr std::uint64_t kMostSetsToDevelop = 100'000;
constexpr std::uint64_t kMostCombinationsToDevelop = 4'000'000;
/// Of all trials together: their sets, and the combinations that their starters hold.
constexpr std::uint64_t kMostHeld = 30'000'000;
constexpr std::size_t kMostTrials = 96;
/// Listing a set takes about so much work.
constexpr std::uint64_t kSetCost = 200;

Orbits all_orbits(const Shape& shape, const Symmetry& symmetry, std::uint32_t constants) {
  std::vector<bool> covered(shape.tuples());
  for (std::uint32_t level = 0; level < constants; ++level) {
    covered[level * (covered.size() - 1) / (shape.levels - 1)] = true;
  }
  const SetRanks ranks(shape.width, shape.strength);
  Orbits orbits(shape);
  std::vector<bool> is_listed(shape.sets());
  std::vector<Column> sorted(shape.strength);
  std::size_t next = 0;
  base::for_each_subset(shape.width, shape.strength, [&](std::span<const Column> set) {
    if (is_listed[next++]) return;
    const std::span<const Column> images = orbits.add_kind(set, symmetry, covered);
    for (std::size_t first = 0; first < images.size(); first += set.size()) {
      std::ranges::partial_sort_copy(images.subspan(first, set.size()), sorted);
      std::uint32_t rank = 0;
      for (std::uint32_t at = 0; at < sorted.size(); ++at) rank += ranks.term(sorted[at], at);
      is_listed[rank] = true;
    }
  });
  return orbits;
}

/// The search under one group. It always aims at the most starters that would beat the best array.
class Trial {
 public:
  Trial(const Shape& shape, const ColumnGroup& columns, const LevelGroup& levels,
        std::uint64_t seed)
      : shape_{shape.strength, columns.width(), shape.levels},
        columns_(columns),
        symmetry_{.levels = levels.permutations},
        constants_(levels.constants),
        seed_(seed) {}

  /// 0 if there is no hope.
  [[nodiscard]] std::uint64_t starters_below(std::uint64_t below) const {
    const std::uint64_t order = columns_.order * symmetry_.levels.size();
    const std::uint64_t starters = (below - 1 - constants_) / order;
    const std::uint64_t rows = starters * order + constants_;
    return rows < shape_.tuples() || 2 * rows < below ? 0 : starters;
  }
  [[nodiscard]] std::uint64_t held(std::uint64_t below) const {
    return shape_.sets() * (starters_below(below) + 3 * std::uint64_t{shape_.strength}) +
           4 * shape_.combinations() / columns_.order;
  }
  [[nodiscard]] std::uint64_t listing_work() const { return kSetCost * shape_.sets(); }
  [[nodiscard]] std::size_t fewest_holes() const { return search_->fewest_holes(); }

  void run(std::uint64_t below, Budget& budget) {
    if (!search_) {
      symmetry_.columns = columns_.permutations();
      search_.emplace(all_orbits(shape_, symmetry_, constants_), starters_below(below), seed_);
      budget.spend(listing_work());
    }
    while (search_->starters().size() > starters_below(below)) search_->drop_weakest();
    for (; search_->run(budget) && !search_->starters().empty(); search_->drop_weakest()) {
      solved_ = search_->starters();
    }
  }

  void offer_to(BestArray& best) {
    if (solved_.empty()) return;
    Rows rows = shape_.no_rows();
    for (std::uint32_t level = 0; level < constants_; ++level) {
      rows.cells.resize(rows.cells.size() + rows.width(), static_cast<Value>(level));
    }
    symmetry_.develop(std::exchange(solved_, {}), rows);
    best.offer(rows);
  }

 private:
  Shape shape_;
  ColumnGroup columns_;
  Symmetry symmetry_;
  std::uint32_t constants_;
  std::uint64_t seed_;
  std::optional<StarterSearch> search_;
  Rows solved_;
};

std::vector<Trial> draw_trials(const BestArray& best, const Budget& budget, Random& random) {
  std::vector<Trial> all;
  const std::vector<LevelGroup> on_levels = level_groups(best.shape().levels);
  for (const ColumnGroup& columns : column_groups(best.shape().width)) {
    for (const LevelGroup& levels : on_levels) {
      all.emplace_back(best.shape(), columns, levels, random.next());
    }
  }
  random.shuffle(std::span(all));
  std::vector<Trial> trials;
  std::uint64_t held = 0;
  std::uint64_t listing = 0;
  for (Trial& trial : all) {
    const std::uint64_t own = trial.held(best.below());
    if (trial.starters_below(best.below()) == 0 || held + own > kMostHeld) continue;
    held += own;
    listing += trial.listing_work() + 4 * own;
    if (trials.size() == kMostTrials || listing > budget.left() / 8) break;
    trials.push_back(std::move(trial));
  }
  require_search_memory(held * sizeof(std::uint32_t), budget);
  return trials;
}

void run_round(const std::vector<Trial*>& trials, std::uint64_t work, BestArray& best,
               Budget& budget) {
  // Between slices, progress is reported and what was found is kept.
  constexpr std::uint64_t kLongestSlice = 200'000'000;
  for (; work > 0; work -= std::min(work, kLongestSlice)) {
    const std::uint64_t each = std::min(work, kLongestSlice) / trials.size() + 1;
    std::vector<Budget> parts(trials.size(), {budget.context(), each, Budget::Reports::kNothing});
    base::for_each_in_parallel(
        trials.size(), thread_count(budget.context()),
        [&](std::size_t at, int) { trials[at]->run(best.below(), parts[at]); });
    const std::uint64_t before = best.below();
    for (Trial* trial : trials) trial->offer_to(best);
    for (const Budget& part : parts) budget.spend(part.spent());
    if (best.below() < before) return;
  }
}

}  // namespace

bool can_develop(const Shape& shape) {
  return shape.sets() <= kMostSetsToDevelop && shape.combinations() <= kMostCombinationsToDevelop;
}

void offer_developed(BestArray& best, Budget& budget, Random& random) {
  if (best.is_optimal()) return;
  std::vector<Trial> trials = draw_trials(best, budget, random);
  // Each round halves the field. All start again after a success, or with twice the work.
  std::uint64_t work = budget.left() / 64;
  std::vector<Trial*> field;
  while (budget.left() > 0 && !best.is_optimal()) {
    if (field.empty()) {
      for (Trial& trial : trials) {
        if (trial.starters_below(best.below()) > 0) field.push_back(&trial);
      }
      if (field.empty()) return;
    }
    const std::uint64_t before = best.below();
    run_round(field, std::min(work + 1, budget.left()), best, budget);
    if (best.below() < before) {
      field.clear();
    } else if (field.size() <= 3) {
      field.clear();
      work *= 2;
    } else {
      std::ranges::stable_sort(field, {}, &Trial::fewest_holes);
      field.resize((field.size() + 1) / 2);
    }
  }
}

}  // namespace tway::generating
