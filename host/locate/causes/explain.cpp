// Weighted set cover by Chvátal's greedy rule, then local search on the total cost.
#include "locate/causes/explain.hpp"

#include <algorithm>
#include <utility>

#include "locate/causes/cheapest.hpp"

namespace tway::locating {
namespace {

// Where no failure has been run again, more passes than this are taken as they stand.
constexpr std::size_t kMostPassesDoubted = 32;
constexpr std::size_t kMostLargeCausesARound = 8;

class Explainer {
 public:
  Explainer(const Evidence& evidence, const Costs& costs, WorkLimit& work)
      : evidence_(evidence), costs_(costs), work_(work), merging_(work.part()) {
    settle(best_);
  }

  Explanation run() {
    // Merging causes makes room under kMaxCauses for more.
    constexpr int kRounds = 3;
    for (int round = 0; round < kRounds; ++round) {
      cover_greedily();
      add_large_causes();
      if (!improve()) break;
      while (improve()) {
      }
    }
    const Bits cost =
        best_.cost + static_cast<Bits>(count(best_.unexplained)) * costs_.naming(costs_.largest());
    std::erase_if(best_.causes, [&](const Fit& cause) { return may_be_chance(cause); });
    settle(best_);
    best_.cost = cost;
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
      cause.cost = costs_.total(cause.combination, count(cause.own), cause.passed);
      explanation.cost += cause.cost;
    }
  }

  void cover_greedily() {
    while (best_.causes.size() < kMaxCauses && !is_empty(best_.unexplained)) {
      const auto next = evidence_.passed.size() == 0
                            ? Combination()
                            : cheapest_cause(evidence_, costs_, best_.unexplained,
                                             evidence_.options.min_support, work_);
      if (!next) return;
      best_.causes.push_back(make_cause(*next));
      settle(best_);
    }
  }

  /// Gives causes to the first few failures that no small combination explains.
  void add_large_causes() {
    RowSet left = best_.unexplained;
    for (std::size_t tries = 0; tries < kMostLargeCausesARound; ++tries) {
      if (is_empty(left) || best_.causes.size() == kMaxCauses) return;
      RowSet failure = no_rows(evidence_.failed.size());
      insert(failure, first_row(left));
      subtract(left, failure);
      if (const auto large = cause_around(evidence_, costs_, failure, merging_)) {
        subtract(left, best_.causes.emplace_back(make_cause(*large)).failed);
        settle(best_);
      }
    }
  }

  /// Some large combination fits any failure. It counts if the failure repeats, or if it says more
  /// briefly which rows failed than a list of them would.
  [[nodiscard]] bool may_be_chance(const Fit& cause) const {
    if (count(cause.failed) < evidence_.options.min_support) return true;
    return terms_of(cause.combination).size() > costs_.largest_guess() &&
           cause.cost > costs_.listing(count(cause.own)) && !evidence_.is_repeated(cause.own);
  }

  /// Puts the combination in the place of a cause, and keeps it if that lowers the total.
  bool try_instead(std::size_t position, const std::optional<Combination>& combination) {
    if (!combination || combination == best_.causes[position].combination) return false;
    if (!merging_.spend(evidence_.passed.words() +
                        best_.causes.size() * (evidence_.failed.words() + 64)))
      return false;
    Explanation changed = best_;
    changed.causes[position] = make_cause(*combination);
    settle(changed);
    const auto kept = std::ranges::find(changed.causes, *combination, &Fit::combination);
    if (changed.cost >= best_.cost ||
        (kept != changed.causes.end() && kept->passed > costs_.most_passes(count(kept->own)))) {
      return false;
    }
    best_ = std::move(changed);
    return true;
  }

  /// After later causes and merges, another combination may explain its own failures for less.
  bool replace(std::size_t position) {
    const RowSet own = best_.causes[position].own;
    return try_instead(position, cause_around(evidence_, costs_, own, merging_)) ||
           try_instead(position, cheapest_cause(evidence_, costs_, own, count(own), work_));
  }

  /// Two causes may be fragments of one.
  bool merge(std::size_t position, std::size_t other) {
    const Fit& a = best_.causes[position];
    const Fit& b = best_.causes[other];
    RowSet both = a.own;
    for (std::size_t at = 0; at < both.size(); ++at)
      both[at] |= b.own[at] | (a.failed[at] & b.failed[at]);
    return try_instead(position, cause_around(evidence_, costs_, both, merging_));
  }

  bool improve() {
    const Bits before = best_.cost;
    for (std::size_t position = 0; position < best_.causes.size(); ++position) {
      for (std::size_t other = position + 1; other < best_.causes.size();) {
        if (!merge(position, other)) ++other;
      }
    }
    for (std::size_t position = 0; position < best_.causes.size(); ++position) replace(position);
    return best_.cost < before;
  }

  const Evidence& evidence_;
  const Costs& costs_;
  WorkLimit& work_;
  /// Apart from `work_`, so that a long search still ends with its fragments merged.
  WorkLimit merging_;
  Explanation best_;
};

}  // namespace

std::vector<Combination> Explanation::combinations() const {
  std::vector<Combination> all(causes.size());
  std::ranges::transform(causes, all.begin(), &Fit::combination);
  return all;
}

std::size_t Explanation::passes() const {
  std::size_t passes = 0;
  for (const Fit& cause : causes) passes += cause.passed;
  return passes;
}

Explanation explain(const Evidence& evidence, const Costs& costs, WorkLimit& work) {
  return Explainer(evidence, costs, work).run();
}

double estimate_masking(const Evidence& evidence, WorkLimit& work) {
  if (evidence.masking > 0 || evidence.flaky.empty()) return evidence.masking;
  double masking = 0;
  for (const Fit& cause : explain(evidence, Costs(evidence), work).causes) {
    const Candidate all = evidence.candidate(cause.combination);
    if (all.passed > cause.passed)
      masking = std::max(masking, (all.passed + 1.0) / (all.passed + all.failed + 2.0));
  }
  return std::min(masking, 0.5);
}

std::optional<Explanation> explain_strictly(const Evidence& evidence, const Explanation& cheapest,
                                            WorkLimit& work) {
  const std::size_t passes = cheapest.passes();
  if (evidence.masking > 0 || passes == 0 ||
      (passes > kMostPassesDoubted && !evidence.is_repeated(evidence.failed.all()))) {
    return std::nullopt;
  }
  return explain(evidence, Costs(evidence, Costs::Passes::kRefute), work);
}

}  // namespace tway::locating
