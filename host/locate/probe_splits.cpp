#include <algorithm>
#include <utility>

#include "locate/follow_up.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kMostSplits = 4096;

/// Each of the cause's own failures holds one of the two, which may be the same.
struct Split {
  Setting first;
  Setting second;
};

bool escapes(const Row& row, const Split& split) {
  return row[split.first.column] != split.first.value &&
         row[split.second.column] != split.second.value;
}

std::vector<Split> find_splits(const Inquiry& inquiry, const Cause& cause) {
  const Evidence& evidence = inquiry.evidence;
  std::vector<Split> splits;
  for (const Setting setting : evidence.common_settings(cause.own)) {
    if (!std::ranges::binary_search(cause.combination, setting))
      splits.push_back({setting, setting});
  }
  // Larger culprits are not sought, but the test above keeps a part of one from taking the blame.
  if (cause.combination.size() >= inquiry.costs.largest()) return splits;
  std::vector<Setting> varying = evidence.settings;
  std::erase_if(varying, [&](Setting setting) {
    const RowSet& rows = evidence.failed.holding(setting);
    return !overlap(cause.own, rows) || is_subset(cause.own, rows);
  });
  for (std::size_t at = 0; at < varying.size() && splits.size() < kMostSplits; ++at) {
    RowSet rest = cause.own;
    subtract(rest, evidence.failed.holding(varying[at]));
    for (std::size_t other = at + 1; other < varying.size(); ++other) {
      if (!inquiry.effort.spend(1)) return splits;
      const Column column = varying[at].column;
      const bool is_whole_column =
          column == varying[other].column && evidence.results.rows.value_counts[column] == 2;
      if (!is_whole_column && is_subset(rest, evidence.failed.holding(varying[other]))) {
        splits.push_back({varying[at], varying[other]});
      }
    }
  }
  return splits;
}

}  // namespace

std::vector<Row> probe_splits(const Inquiry& inquiry, const Cause& cause, std::size_t limit) {
  RowBuilder& builder = inquiry.builder;
  const Demand with_cause{cause.combination, inquiry.causes_other_than(cause)};
  std::vector<Split> splits = find_splits(inquiry, cause);
  std::vector<Row> rows;
  while (rows.size() < limit && !splits.empty()) {
    const Row fresh = builder.least_seen(cause.own);
    Demand demand = with_cause;
    demand.avoided.push_back({splits.back().first});
    demand.avoided.push_back({splits.back().second});
    const auto start = builder.build(demand, fresh);
    if (!start) {
      splits.pop_back();
      continue;
    }
    rows.push_back(builder.improve(*start, with_cause, fresh, [&](const Row& row) {
      return std::ranges::count_if(splits, [&](const Split& split) { return escapes(row, split); });
    }));
    std::erase_if(splits, [&](const Split& split) { return escapes(rows.back(), split); });
  }
  return rows;
}

}  // namespace tway::locating
