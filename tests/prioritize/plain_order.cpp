#include "plain_order.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace tway::testing {
namespace {

class Plain {
 public:
  Plain(const SmallWorld& world, const PrioritizeOptions& options, std::vector<Cells> elsewhere)
      : world_(world),
        options_(options),
        seed_(options.seed.value_or(0)),
        left_(world.rows.size()),
        chosen_(std::move(elsewhere)),
        budget_(options.budget.value_or(~0ULL)),
        base_(options.strength.value_or(world.automatic_strength())) {
    std::iota(left_.begin(), left_.end(), 0);
    if (options.strategy == Strategy::kReverse) {
      std::ranges::reverse(left_);
    } else if (options.strategy == Strategy::kRandom ||
               (options.seed && options.strategy != Strategy::kOriginal)) {
      Random(seed_).shuffle(std::span(left_));
    }
    for (const RowIndex row : options.done) {
      chosen_.push_back(world.rows[row]);
      std::erase(left_, row);
    }
    for (const RowIndex row : options.first) take(row);
  }

  PlainOrder run() {
    const Strategy strategy = options_.strategy;
    if (strategy == Strategy::kArt) adaptive();
    if (strategy <= Strategy::kInctpri) greedy();
    // Raises after the last useful row change nothing.
    base_ = result_.strengths.empty() ? base_at_start_ : result_.strengths.back();
    for (const bool valid : {true, false}) {
      for (const RowIndex row : std::vector(left_)) {
        if (world_.is_valid(world_.rows[row]) == valid && cost(row) <= budget_) take(row);
      }
    }
    result_.order.resize(std::min(result_.order.size(), options_.limit));
    return result_;
  }

 private:
  [[nodiscard]] std::uint64_t cost(RowIndex row) const {
    return options_.costs.empty() ? 1 : options_.costs[row];
  }

  void take(RowIndex row) {
    result_.order.push_back(row);
    result_.strengths.push_back(base_);
    chosen_.push_back(world_.rows[row]);
    std::erase(left_, row);
    budget_ -= cost(row);
  }

  [[nodiscard]] std::vector<std::uint64_t> weights(int alone) const {
    const int top = world_.top_strength(base_);
    std::vector<std::uint64_t> all;
    Random random(derive_seed(seed_, 1));
    for (int strength = 1; strength <= top; ++strength) {
      const std::map<Weights::Kind, std::uint64_t> named{
          {Weights::Kind::kEqual, 1},
          {Weights::Kind::kHalving, 1024 >> strength},
          {Weights::Kind::kRandom, 1 + random.below(65536)}};
      if (options_.strategy == Strategy::kIcbp) {
        all.push_back(strength >= base_ ? 1 : 0);
      } else if (options_.strategy == Strategy::kInctpri) {
        all.push_back(strength == alone ? 1 : 0);
      } else {
        const Weights& given = options_.weights;
        all.push_back(given.list.empty() ? named.at(given.kind) : given.list[strength - 1]);
      }
    }
    return all;
  }

  /// Each remaining row's WASD, times the product of the numbers of column sets.
  [[nodiscard]] std::map<RowIndex, std::uint64_t> scores(int alone) const {
    std::uint64_t product = 1;
    for (int strength = 1; strength <= world_.top_strength(base_); ++strength) {
      product *= world_.sets(strength, base_).size();
    }
    std::map<RowIndex, std::uint64_t> all;
    for (int strength = 1; const std::uint64_t weight : weights(alone)) {
      const std::vector<unsigned> sets = world_.sets(strength++, base_);
      if (weight == 0) continue;
      const std::set<Cells> covered = world_.earned(chosen_, sets);
      for (const RowIndex row : left_) {
        for (const Cells& combination : world_.earned({world_.rows[row]}, sets)) {
          if (!covered.contains(combination)) all[row] += weight * (product / sets.size());
        }
      }
    }
    return all;
  }

  void greedy() {
    int alone = std::min(2, world_.top_strength(base_));
    while (true) {
      std::map<RowIndex, std::uint64_t> score = scores(alone);
      std::optional<RowIndex> best;
      for (const RowIndex row : left_) {
        if (score[row] == 0 || cost(row) > budget_) continue;
        if (!best || (cost(row) == 0 && cost(*best) == 0
                          ? score[row] > score[*best]
                          : score[row] * cost(*best) > score[*best] * cost(row))) {
          best = row;
        }
      }
      if (best) {
        take(*best);
      } else if (options_.strategy == Strategy::kInctpri && alone < world_.top_strength(base_)) {
        ++alone;
      } else if (!options_.strength && base_ < world_.width()) {
        alone = ++base_;
      } else {
        return;
      }
    }
  }

  [[nodiscard]] int nearest(const Cells& row) const {
    int least = world_.width() + 1;
    for (const Cells& other : chosen_) {
      int distance = 0;
      for (int at = 0; at < world_.width(); ++at) {
        distance += row[at] >= 0 && other[at] >= 0 && row[at] != other[at] ? 1 : 0;
      }
      if (world_.is_valid(other)) least = std::min(least, distance);
    }
    return least;
  }

  /// The draws must be the product's own to give the same order; the distances are not.
  void adaptive() {
    std::vector<std::pair<std::size_t, RowIndex>> pool;
    for (const RowIndex row : left_) {
      if (world_.is_valid(world_.rows[row]) && cost(row) <= budget_) {
        pool.emplace_back(pool.size(), row);
      }
    }
    const auto drop = [&](std::size_t at) {
      pool[at] = pool.back();
      pool.pop_back();
    };
    Random random(derive_seed(seed_, 2));
    while (!pool.empty()) {
      const bool starting = nearest(Cells(world_.width(), -1)) > 0;
      std::size_t drawn = starting ? 1 : 0;
      while (!starting && drawn < 10 && drawn < pool.size()) {
        std::swap(pool[drawn], pool[drawn + random.below(pool.size() - drawn)]);
        if (cost(pool[drawn++].second) > budget_) drop(--drawn);
      }
      if (drawn == 0) return;
      std::ranges::sort(std::span(pool).first(drawn));
      std::vector<int> distances(drawn);
      for (std::size_t at = 0; at < drawn; ++at) {
        distances[at] = nearest(world_.rows[pool[at].second]);
      }
      const std::size_t best = std::ranges::max_element(distances) - distances.begin();
      take(pool[best].second);
      drop(best);
    }
  }

  const SmallWorld& world_;
  const PrioritizeOptions& options_;
  std::uint64_t seed_;
  std::vector<RowIndex> left_;
  std::vector<Cells> chosen_;
  std::uint64_t budget_;
  int base_;
  int base_at_start_ = base_;
  PlainOrder result_;
};

}  // namespace

PlainOrder plain_order(const SmallWorld& world, const PrioritizeOptions& options,
                       const std::vector<Cells>& elsewhere) {
  return Plain(world, options, elsewhere).run();
}

}  // namespace tway::testing
