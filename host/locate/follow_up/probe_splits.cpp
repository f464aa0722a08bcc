#include <algorithm>
#include <utility>

#include "locate/follow_up/follow_up.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kMostSplits = 4096;
// Three-way splits grow with the cube of this, and the runs to refute them with its logarithm.
constexpr std::size_t kWidestForThreeWaySplits = 20;

/// Each of the cause's own failures holds one of these.
using Split = std::vector<Setting>;

bool escapes(const Row& row, const Split& split) {
  return std::ranges::none_of(split, [&](Setting s) { return row[s.column] == s.value; });
}

/// What some of the cause's own failures hold, but not all.
std::vector<Setting> varying_settings(const Evidence& evidence, const Fit& cause) {
  std::vector<Setting> varying = evidence.settings;
  std::erase_if(varying, [&](Setting setting) {
    const RowSet& rows = evidence.failed.holding(setting);
    return !overlap(cause.own, rows) || is_subset(cause.own, rows);
  });
  return varying;
}

std::vector<Split> find_splits(const Inquiry& inquiry, const Fit& cause) {
  const Evidence& evidence = inquiry.evidence;
  std::vector<Split> splits;
  for (const Setting setting : evidence.common_settings(cause.own)) {
    if (!std::ranges::binary_search(cause.combination, setting)) splits.push_back({setting});
  }
  // Larger culprits are not sought, but the test above keeps a part of one from taking the blame.
  if (cause.combination.size() >= inquiry.costs.largest()) return splits;
  const std::vector<Setting> varying = varying_settings(evidence, cause);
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

/// For each parameter of which the failures hold from three to `most` values, but not all: those.
std::vector<Split> splits_in_one_column(const Evidence& evidence, std::span<const Setting> varying,
                                        std::size_t most) {
  std::vector<Split> splits;
  while (!varying.empty()) {
    const Column column = varying.front().column;
    const auto end = std::ranges::upper_bound(varying, column, {}, &Setting::column);
    const std::size_t held = end - varying.begin();
    if (held >= 3 && held <= most && held < evidence.results.rows.value_counts[column]) {
      splits.emplace_back(varying.begin(), end);
    }
    varying = varying.subspan(held);
  }
  return splits;
}

/// Completes `split` in each way to three values. One of them must be in the first row of `rest`.
void add_three_way_splits(const Inquiry& inquiry, std::span<const Setting> varying,
                          const RowSet& rest, Split& split, std::vector<Split>& splits) {
  const Evidence& evidence = inquiry.evidence;
  const auto row = evidence.failed_row(first_row(rest));
  for (const Setting setting : varying) {
    if (row[setting.column] != setting.value) continue;
    if (splits.size() >= kMostSplits || !inquiry.effort.spend(rest.size())) return;
    split.push_back(setting);
    const auto taken = std::ranges::count(split, setting.column, &Setting::column);
    const bool can_be_escaped = taken < evidence.results.rows.value_counts[setting.column];
    const bool is_whole = is_subset(rest, evidence.failed.holding(setting));
    if (can_be_escaped && is_whole && split.size() == 3) splits.push_back(split);
    if (can_be_escaped && !is_whole && split.size() < 3) {
      RowSet left = rest;
      subtract(left, evidence.failed.holding(setting));
      add_three_way_splits(inquiry, varying, left, split, splits);
    }
    split.pop_back();
  }
}

std::vector<Row> rows_escaping(std::vector<Split> splits, const Inquiry& inquiry, const Fit& cause,
                               std::size_t limit) {
  RowBuilder& builder = inquiry.builder;
  const Demand with_cause{cause.combination, inquiry.causes_other_than(cause)};
  std::vector<Row> rows;
  while (rows.size() < limit && !splits.empty()) {
    const Row fresh = builder.least_seen(cause.own);
    Demand demand = with_cause;
    for (const Setting setting : splits.back()) demand.avoided.push_back({setting});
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

}  // namespace

std::vector<Row> probe_splits(const Inquiry& inquiry, const Fit& cause, std::size_t limit) {
  return rows_escaping(find_splits(inquiry, cause), inquiry, cause, limit);
}

std::vector<Row> probe_wider_splits(const Inquiry& inquiry, const Fit& cause, std::size_t limit) {
  const Evidence& evidence = inquiry.evidence;
  if (cause.combination.size() >= inquiry.costs.largest()) return {};
  const bool is_thorough = evidence.options.thorough;
  const std::vector<Setting> varying = varying_settings(evidence, cause);
  std::vector<Split> splits = splits_in_one_column(evidence, varying, is_thorough ? kNoLimit : 3);
  if (is_thorough ||
      (cause.combination.size() == 1 && evidence.width() <= kWidestForThreeWaySplits)) {
    Split split;
    add_three_way_splits(inquiry, varying, cause.own, split, splits);
  }
  return rows_escaping(std::move(splits), inquiry, cause, limit);
}

}  // namespace tway::locating
