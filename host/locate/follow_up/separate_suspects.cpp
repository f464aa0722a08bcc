// Generalized binary search: whatever its outcome, a row that half of the suspects' weight holds
// rules out the other half or its own. Rows that run together split the groups that the earlier
// ones leave.
#include <algorithm>
#include <utility>

#include "locate/causes/suspects.hpp"
#include "locate/follow_up/follow_up.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kStarts = 3;
// Shares of the whole weight, as divisors. Under masking no pass is proof, so doubt never reaches
// 0.
constexpr std::int64_t kDoubtLeftUnderMasking = 100;
constexpr std::int64_t kDoubtLeftToNextBatch = 20;

class Separator {
 public:
  Separator(const Inquiry& inquiry, const Fit& cause)
      : inquiry_(inquiry),
        cause_(cause),
        suspects_(find_suspects(inquiry.evidence, inquiry.costs, cause, inquiry.effort)),
        groups_(suspects_.size()),
        anywhere_{{}, inquiry.causes_other_than(cause)} {}

  std::vector<Row> run(std::size_t limit) {
    std::int64_t total = 0;
    for (const Suspect& suspect : suspects_) total += suspect.weight;
    std::int64_t bearable =
        inquiry_.evidence.options.masking > 0 ? total / kDoubtLeftUnderMasking : 0;
    std::vector<Row> rows;
    while (rows.size() < limit) {
      auto row = next_row(bearable);
      if (!row) break;
      regroup(*row);
      rows.push_back(std::move(*row));
      bearable = total / kDoubtLeftToNextBatch;
    }
    return rows;
  }

 private:
  std::optional<Row> holding_only(const Suspect& held, const Suspect& avoided, const Row& fresh) {
    Demand demand{held.combination, anywhere_.avoided};
    demand.avoided.push_back(avoided.combination);
    return inquiry_.builder.build(demand, fresh);
  }

  /// Rows that each tell some suspect from the first of its group. A suspect that no row can tell
  /// from it loses its weight.
  std::vector<Row> starting_rows(std::int64_t bearable, const Row& fresh) {
    std::int64_t doubt = 0;
    for (std::size_t at = 0; at < suspects_.size(); ++at) {
      if (groups_[at] != at) doubt += suspects_[at].weight;
    }
    std::vector<Row> starts;
    for (std::size_t at = 0; at < suspects_.size() && starts.size() < kStarts; ++at) {
      if (doubt <= bearable) return {};
      Suspect& suspect = suspects_[at];
      if (groups_[at] == at || suspect.weight == 0) continue;
      auto row = holding_only(suspects_[groups_[at]], suspect, fresh);
      if (!row) row = holding_only(suspect, suspects_[groups_[at]], fresh);
      if (row) {
        starts.push_back(std::move(*row));
      } else {
        doubt -= std::exchange(suspect.weight, 0);
      }
    }
    return doubt <= bearable ? std::vector<Row>{} : starts;
  }

  /// The weight on the lighter side, summed over the groups.
  std::int64_t balance(const Row& row) {
    sides_.assign(2 * suspects_.size(), 0);
    for (std::size_t at = 0; at < suspects_.size(); ++at) {
      sides_[2 * groups_[at] + (holds(row, suspects_[at].combination) ? 1 : 0)] +=
          suspects_[at].weight;
    }
    std::int64_t lighter = 0;
    for (std::size_t at = 0; at < sides_.size(); at += 2) {
      lighter += std::min(sides_[at], sides_[at + 1]);
    }
    return lighter;
  }

  std::optional<Row> next_row(std::int64_t bearable) {
    RowBuilder& builder = inquiry_.builder;
    const Row fresh = builder.least_seen(cause_.own);
    std::vector<Row> starts = starting_rows(bearable, fresh);
    if (starts.empty()) return std::nullopt;
    // Those rows hold few suspects. This one holds them all, and climbs from the other side.
    const Row failing = with_settings(fresh, inquiry_.evidence.common_settings(cause_.own));
    if (auto row = builder.build(anywhere_, failing)) starts.push_back(std::move(*row));
    const auto merit = [&](const Row& row) { return balance(row); };
    for (Row& row : starts) row = builder.improve(row, anywhere_, fresh, merit);
    return *std::ranges::max_element(starts, {}, merit);
  }

  void regroup(const Row& row) {
    std::vector<std::size_t> firsts(2 * suspects_.size(), kNoLimit);
    for (std::size_t at = 0; at < suspects_.size(); ++at) {
      std::size_t& first =
          firsts[2 * groups_[at] + (holds(row, suspects_[at].combination) ? 1 : 0)];
      first = std::min(first, at);
      groups_[at] = first;
    }
  }

  const Inquiry& inquiry_;
  const Fit& cause_;
  std::vector<Suspect> suspects_;
  /// For each suspect, the first one that the rows so far do not tell from it.
  std::vector<std::size_t> groups_;
  Demand anywhere_;
  std::vector<std::int64_t> sides_;
};

}  // namespace

std::vector<Row> separate_suspects(const Inquiry& inquiry, const Fit& cause, std::size_t limit) {
  return Separator(inquiry, cause).run(limit);
}

}  // namespace tway::locating
