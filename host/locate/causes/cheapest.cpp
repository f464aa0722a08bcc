// Branch and bound over row sets, as in Zaki's Eclat, one size after another: the best small
// combination says how many failures a larger one must hold to beat it.
#include "locate/causes/cheapest.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace tway::locating {
namespace {

class BranchAndBound {
 public:
  BranchAndBound(const Evidence& evidence, const Costs& costs, std::size_t min_support,
                 WorkLimit& work)
      : evidence_(evidence),
        costs_(costs),
        min_support_(min_support),
        work_(work),
        levels_(costs.largest() + 1) {}

  std::optional<Combination> run(const RowSet& failures) {
    levels_[0].failed = failures;
    levels_[0].passed = evidence_.passed.all();
    failures_ = count(failures);
    for (size_ = 1; size_ <= costs_.largest(); ++size_) {
      update_bounds();
      if (needed_ <= failures_) extend(evidence_.settings);
    }
    return best_;
  }

 private:
  /// The rows that hold a prefix, and the settings that could follow it.
  struct Level {
    RowSet failed;
    RowSet passed;
    std::vector<Setting> frequent;
  };

  [[nodiscard]] bool is_wide() const { return costs_.largest_guess() < costs_.largest(); }

  [[nodiscard]] bool beats_best(Bits cost, std::size_t failed) const {
    return !best_ || __int128_t{cost} * best_failed_ < __int128_t{best_cost_} * failed;
  }

  void update_bounds() {
    needed_ = min_support_;
    if (best_) needed_ = std::max(needed_, costs_.naming(size_) * best_failed_ / best_cost_ + 1);
    while (size_ > costs_.largest_guess() && needed_ <= failures_ &&
           costs_.listing(needed_) < costs_.naming(size_)) {
      ++needed_;
    }
    if (!is_wide()) return;
    most_passes_ = 0;
    while (most_passes_ < costs_.most_passes(failures_) &&
           beats_best(costs_.total(size_, failures_, most_passes_ + 1), failures_)) {
      ++most_passes_;
    }
  }

  /// Wide suites have many values that nearly every row holds. This puts first the settings that
  /// shed the most passing rows, and returns how many can lead a combination that sheds enough.
  std::size_t order_by_passes(Level& level) const {
    std::vector<std::pair<std::size_t, Setting>> kept(level.frequent.size());
    std::ranges::transform(level.frequent, kept.begin(), [&](Setting setting) {
      return std::pair(count_common(level.passed, evidence_.passed.holding(setting)), setting);
    });
    work_.spend(kept.size() * (level.passed.size() + 32));
    std::ranges::sort(kept);
    std::ranges::transform(kept, level.frequent.begin(), [](auto each) { return each.second; });
    const std::size_t passed = count(level.passed);
    const std::size_t left = size_ - prefix_.size();
    for (std::size_t first = 0; first + left <= kept.size(); ++first) {
      std::size_t shed = 0;
      for (std::size_t at = first; at < first + left; ++at) shed += passed - kept[at].first;
      if (shed + most_passes_ < passed) return first;
    }
    return kept.size();
  }

  void extend(std::span<const Setting> settings) {
    Level& level = levels_[prefix_.size()];
    const bool is_last = prefix_.size() + 1 == size_;
    level.frequent.clear();
    for (const Setting setting : settings) {
      if (!work_.spend(level.failed.size())) return;
      const std::size_t failed = count_common(level.failed, evidence_.failed.holding(setting));
      if (failed < needed_) continue;
      if (is_last) {
        consider(setting, failed);
      } else {
        level.frequent.push_back(setting);
      }
    }
    Level& next = levels_[prefix_.size() + 1];
    const std::size_t leaders = is_wide() ? order_by_passes(level) : level.frequent.size();
    for (std::size_t at = 0; at < leaders; ++at) {
      const Setting setting = level.frequent[at];
      if (!work_.spend(level.failed.size() + level.passed.size())) return;
      intersect(level.failed, evidence_.failed.holding(setting), next.failed);
      intersect(level.passed, evidence_.passed.holding(setting), next.passed);
      // In the last two cases, each extension loses to a smaller combination.
      if (count(next.failed) < needed_ || is_empty(next.passed) || next.passed == level.passed) {
        continue;
      }
      prefix_.push_back(setting);
      extend(std::span(level.frequent).subspan(at + 1));
      prefix_.pop_back();
    }
  }

  void consider(Setting last, std::size_t failed) {
    const std::size_t most = costs_.most_passes(failed);
    const std::size_t passed =
        count_common(levels_[prefix_.size()].passed, evidence_.passed.holding(last), most);
    if (passed > most) return;
    const Bits cost = costs_.total(size_, failed, passed);
    if (!beats_best(cost, failed)) return;
    best_ = prefix_;
    best_->push_back(last);
    std::ranges::sort(*best_);
    best_cost_ = cost;
    best_failed_ = failed;
    update_bounds();
  }

  const Evidence& evidence_;
  const Costs& costs_;
  std::size_t min_support_;
  WorkLimit& work_;
  std::vector<Level> levels_;
  Combination prefix_;
  std::size_t size_ = 0;
  std::size_t failures_ = 0;
  /// A better combination of this size holds so many failures, and at most so many passes.
  std::size_t needed_ = 0;
  std::size_t most_passes_ = 0;
  std::optional<Combination> best_;
  Bits best_cost_ = 0;
  std::size_t best_failed_ = 0;
};

}  // namespace

std::optional<Combination> cheapest_cause(const Evidence& evidence, const Costs& costs,
                                          const RowSet& failures, std::size_t min_support,
                                          WorkLimit& work) {
  return BranchAndBound(evidence, costs, min_support, work).run(failures);
}

}  // namespace tway::locating
