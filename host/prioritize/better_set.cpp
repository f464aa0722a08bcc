// Tabu search for maximum coverage: drop the row that loses least, add the row that gains most, and
// leave both alone for a few steps.

#include "prioritize/better_set.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/contract.hpp"
#include "base/counting.hpp"
#include "base/random.hpp"
#include "prioritize/row_ledger.hpp"
#include "prioritize/streams.hpp"
#include "tway/errors.hpp"

namespace tway::ordering {
namespace {

/// Both are doubled for each level of effort.
constexpr std::uint64_t kSearchSteps = 500;
constexpr std::uint64_t kSearchWork = std::uint64_t{1} << 26;
constexpr std::uint64_t kOddsOfARandomDrop = 10;
constexpr std::uint64_t kLongestTabu = 3;

class SetSearch {
 public:
  SetSearch(const measure::ScoredSuite& scored, const Conditions& conditions,
            const SuiteShare& share, std::span<const RowIndex> start, std::uint64_t seed,
            const Context& context)
      : costs_(conditions.costs),
        fixed_(std::min(conditions.first.size(), start.size())),
        members_(start.begin(), start.end()),
        ledger_(scored.space(share.layers()), scored.rows(), joined(share.done(), start), context),
        held_(share.of(start).covered),
        free_from_(scored.size()),
        random_(derive_seed(seed, kSearchStream)),
        most_rows_(conditions.limit) {
    for (const RowIndex row : conditions.done) free_from_[row] = kNever;
    for (const RowIndex row : start) {
      free_from_[row] = kNever;
      spent_ += cost_of(row);
    }
    droppable_from_.resize(members_.size());
    most_cost_ = conditions.budget != kNoBudget ? conditions.budget : spent_;
  }

  /// `enough` is the target or, without one, what no set can exceed.
  std::optional<std::vector<RowIndex>> run(const Goal& goal, std::uint64_t enough,
                                           const Context& context) {
    const std::uint64_t steps = kSearchSteps << goal.effort;
    const std::uint64_t work = kSearchWork << goal.effort;
    std::optional<std::vector<RowIndex>> best;
    std::uint64_t to_beat = std::min(held_, enough);
    for (step_ = 1; step_ <= steps && work_ + ledger_.work() < work; ++step_) {
      if (context.stop.stop_requested()) throw Interrupted();
      context.progress(
          {"searching", std::max(step_, (work_ + ledger_.work()) / (work / steps)), steps});
      if (held_ >= enough) {
        if (!goal.target || !shrink()) break;
        to_beat = enough - 1;
      } else {
        drop(random_.below(kOddsOfARandomDrop) == 0);
        while (held_ < enough && add()) {
        }
      }
      if (held_ <= to_beat && held_ < enough) continue;
      to_beat = held_;
      best = members_;
    }
    return best;
  }

 private:
  static constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

  /// The best of those offered. Equals have equal chances.
  struct Lottery {
    std::size_t winner = 0;
    std::uint64_t equals = 0;

    void offer(std::size_t entry, bool better, bool worse, Random& random) {
      if (better) equals = 0;
      if (equals > 0 && worse) return;
      if (random.below(++equals) == 0) winner = entry;
    }
  };

  static std::vector<RowIndex> joined(std::vector<RowIndex> rows, std::span<const RowIndex> more) {
    rows.insert(rows.end(), more.begin(), more.end());
    return rows;
  }

  [[nodiscard]] engine::Cost cost_of(RowIndex row) const {
    return costs_.empty() ? 1 : costs_[row];
  }
  [[nodiscard]] bool is_worth_more(RowIndex a, RowIndex b) const {
    return engine::gains_more({ledger_.stake(a), cost_of(a)}, {ledger_.stake(b), cost_of(b)});
  }
  std::uint64_t end_of_tabu() { return step_ + 1 + random_.below(kLongestTabu); }

  /// The target is met, so from now on only cheaper sets count. Returns whether there can be one.
  bool shrink() {
    const __uint128_t met_for = spent_;
    std::ranges::fill(droppable_from_, 0);
    while (spent_ == met_for && drop(false)) {
    }
    most_cost_ = met_for - 1;
    return spent_ < met_for;
  }

  bool drop(bool at_random) {
    Lottery lottery;
    for (std::size_t at = fixed_; at < members_.size(); ++at) {
      if (droppable_from_[at] > step_) continue;
      const RowIndex leader = members_[lottery.winner];
      lottery.offer(at, !at_random && is_worth_more(leader, members_[at]),
                    !at_random && is_worth_more(members_[at], leader), random_);
    }
    work_ += members_.size();
    if (lottery.equals == 0) return false;
    const RowIndex row = members_[lottery.winner];
    held_ -= ledger_.stake(row);
    spent_ -= cost_of(row);
    ledger_.erase(row);
    free_from_[row] = end_of_tabu();
    members_[lottery.winner] = members_.back();
    droppable_from_[lottery.winner] = droppable_from_.back();
    members_.pop_back();
    droppable_from_.pop_back();
    return true;
  }

  bool add() {
    TWAY_ASSERT(spent_ <= most_cost_);
    const __uint128_t left = most_cost_ - spent_;
    if (members_.size() >= most_rows_ || (costs_.empty() && left == 0)) return false;
    Lottery lottery;
    for (RowIndex row = 0; row < free_from_.size(); ++row) {
      if (lottery.equals > 0 && is_worth_more(lottery.winner, row)) continue;
      if (ledger_.stake(row) == 0 || free_from_[row] > step_ || cost_of(row) > left) continue;
      lottery.offer(row, is_worth_more(row, lottery.winner), false, random_);
    }
    work_ += free_from_.size();
    if (lottery.equals == 0) return false;
    const auto row = static_cast<RowIndex>(lottery.winner);
    held_ += ledger_.stake(row);
    spent_ += cost_of(row);
    ledger_.insert(row);
    free_from_[row] = kNever;
    members_.push_back(row);
    droppable_from_.push_back(end_of_tabu());
    return true;
  }

  std::span<const engine::Cost> costs_;
  /// So many members lead the order, and stay.
  std::size_t fixed_;
  std::vector<RowIndex> members_;
  RowLedger ledger_;
  std::uint64_t held_;
  /// The steps from which each member may leave, and each row of the suite may enter.
  std::vector<std::uint64_t> droppable_from_;
  std::vector<std::uint64_t> free_from_;
  Random random_;
  std::size_t most_rows_;
  __uint128_t most_cost_ = 0;
  __uint128_t spent_ = 0;
  std::uint64_t step_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace

std::optional<std::vector<RowIndex>> find_better_set(
    const measure::ScoredSuite& scored, const Conditions& conditions, const SuiteShare& share,
    std::span<const RowIndex> start, const Goal& goal, std::uint64_t seed, const Context& context) {
  if (start.size() <= conditions.first.size()) return std::nullopt;
  const std::uint64_t enough =
      goal.target ? *goal.target : share.bound(std::min(conditions.limit, scored.size()));
  if (!goal.target && share.of(start).covered >= enough) return std::nullopt;
  return SetSearch(scored, conditions, share, start, seed, context).run(goal, enough, context);
}

}  // namespace tway::ordering
