// Weighted set cover by Chvátal's greedy rule, then local search on the total cost.
#include "locate/causes/explain.hpp"

#include <algorithm>
#include <utility>

#include "base/subsets.hpp"
#include "locate/causes/cheapest.hpp"

namespace tway::locating {
namespace {

class Explainer {
 public:
  Explainer(const Evidence& evidence, const Costs& costs, Effort& effort)
      : evidence_(evidence), costs_(costs), effort_(effort) {
    settle(best_);
  }

  Explanation run() {
    // Merging causes makes room under kMaxCauses for more.
    constexpr int kRounds = 3;
    for (int round = 0; round < kRounds; ++round) {
      cover_greedily();
      if (!improve()) break;
      while (improve()) {
      }
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] Fit make_cause(const Combination& combination) const {
    return {.combination = combination,
            .failed = evidence_.failed.holding(combination),
            .passed = evidence_.passed.count_holding(combination)};
  }

  void share_out_failures(Explanation& explanation) const {
    explanation.unexplained = evidence_.failed.all();
    RowSet shared = no_rows(evidence_.failed.size());
    for (const Fit& cause : explanation.causes) {
      for (std::size_t at = 0; at < shared.size(); ++at) {
        shared[at] |= cause.failed[at] & ~explanation.unexplained[at];
      }
      subtract(explanation.unexplained, cause.failed);
    }
    for (Fit& cause : explanation.causes) {
      cause.own = cause.failed;
      subtract(cause.own, shared);
    }
  }

  /// Drops causes that the others make needless, latest first, and works out the costs.
  void settle(Explanation& explanation) const {
    auto& causes = explanation.causes;
    share_out_failures(explanation);
    for (std::size_t at = causes.size(); at-- > 0;) {
      if (!is_empty(causes[at].own)) continue;
      causes.erase(causes.begin() + at);
      share_out_failures(explanation);
    }
    explanation.cost = 0;
    for (Fit& cause : causes) {
      cause.cost = costs_.total(cause.combination.size(), count(cause.own), cause.passed);
      explanation.cost += cause.cost;
    }
  }

  void cover_greedily() {
    while (best_.causes.size() < kMaxCauses && !is_empty(best_.unexplained)) {
      const auto next = cheapest_cause(evidence_, costs_, best_.unexplained,
                                       evidence_.options.min_support, effort_);
      if (!next) return;
      best_.causes.push_back(make_cause(*next));
      settle(best_);
    }
  }

  /// Puts the combination in the place of a cause, and keeps it if that lowers the total.
  bool try_instead(std::size_t position, const Combination& combination) {
    if (combination == best_.causes[position].combination) return false;
    if (!effort_.spend(evidence_.failed.words() + evidence_.passed.words())) return false;
    Fit cause = make_cause(combination);
    const std::size_t failed = count(cause.failed);
    if (failed < evidence_.options.min_support || cause.passed > costs_.most_passes(failed))
      return false;
    effort_.spend(best_.causes.size() * (evidence_.failed.words() + 64));
    Explanation changed = best_;
    changed.causes[position] = std::move(cause);
    settle(changed);
    const auto kept = std::ranges::find(changed.causes, combination, &Fit::combination);
    if (changed.cost >= best_.cost ||
        (kept != changed.causes.end() && kept->passed > costs_.most_passes(count(kept->own)))) {
      return false;
    }
    best_ = std::move(changed);
    return true;
  }

  /// A part of a cause may stand for several causes, at the price of a few masked rows.
  bool generalize(std::size_t position) {
    const Combination whole = best_.causes[position].combination;
    bool improved = false;
    for (std::size_t size = 1; size < whole.size() && !improved; ++size) {
      base::for_each_subset(whole.size(), size, [&](std::span<const std::uint32_t> chosen) {
        if (improved) return;
        Combination part(size);
        std::ranges::transform(chosen, part.begin(), [&](std::uint32_t at) { return whole[at]; });
        improved = try_instead(position, part);
      });
    }
    return improved;
  }

  /// Later causes may have left this one so few failures that another explains them for less.
  bool replace(std::size_t position) {
    const RowSet& own = best_.causes[position].own;
    const auto cheapest = cheapest_cause(evidence_, costs_, own, count(own), effort_);
    return cheapest && try_instead(position, *cheapest);
  }

  bool improve() {
    if (best_.causes.size() < 2) return false;
    bool improved = false;
    for (std::size_t position = 0; position < best_.causes.size(); ++position) {
      if (generalize(position) || replace(position)) improved = true;
    }
    return improved;
  }

  const Evidence& evidence_;
  const Costs& costs_;
  Effort& effort_;
  Explanation best_;
};

}  // namespace

std::vector<Combination> Explanation::combinations() const {
  std::vector<Combination> all(causes.size());
  std::ranges::transform(causes, all.begin(), &Fit::combination);
  return all;
}

Explanation explain(const Evidence& evidence, const Costs& costs, Effort& effort) {
  return Explainer(evidence, costs, effort).run();
}

}  // namespace tway::locating
