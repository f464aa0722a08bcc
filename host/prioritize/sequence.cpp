#include "prioritize/sequence.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <string_view>
#include <utility>

#include "base/contract.hpp"

namespace tway::ordering {

Sequence::Sequence(const measure::ScoredSuite& scored, const Conditions& conditions,
                   std::vector<RowIndex> ties)
    : scored_(&scored),
      conditions_(&conditions),
      meter_(conditions.costs, conditions.switches),
      taken_(scored.size()),
      remaining_(std::move(ties)) {
  for (const RowIndex row : conditions.done) taken_[row] = true;
  for (const RowIndex row : conditions.excluded) taken_[row] = true;
  const std::size_t leading = std::min(conditions.first.size(), conditions.limit);
  for (const RowIndex row : conditions.first.first(leading)) take(row);
  for (const RowIndex row : remaining_) {
    if (!scored.is_valid(row)) invalid_.push_back(row);
  }
  std::erase_if(remaining_, [&](RowIndex row) { return !scored.is_valid(row); });
}

std::vector<RowIndex> Sequence::chosen() const {
  std::vector<RowIndex> rows(conditions_->done.begin(), conditions_->done.end());
  for (std::size_t row = scored_->size(); row < scored_->rows().size(); ++row) {
    rows.push_back(row);
  }
  rows.insert(rows.end(), result.order.begin(), result.order.end());
  std::erase_if(rows, [&](RowIndex row) { return !scored_->is_valid(row); });
  return rows;
}

const std::vector<RowIndex>& Sequence::remaining() {
  std::erase_if(remaining_, [&](RowIndex row) { return taken_[row] || !fits(row); });
  return remaining_;
}

void Sequence::take(RowIndex row) {
  TWAY_ASSERT(!taken_[row] && room() > 0 && fits(row));
  result.order.push_back(row);
  taken_[row] = true;
  meter_.pay(row);
}

void Sequence::take_those_that_fit(std::span<const RowIndex> rows) {
  for (const RowIndex row : rows) {
    if (room() == 0) return;
    if (!taken_[row] && fits(row)) take(row);
  }
}

void Sequence::take_the_rest_in_groups(const Context& context) {
  // In the order of their first rows.
  std::vector<std::vector<RowIndex>> groups;
  std::map<std::vector<Value>, std::size_t> places;
  std::vector<Value> values;
  for (const RowIndex row : remaining()) {
    values.assign(switches().of(row).begin(), switches().of(row).end());
    const auto [place, is_new] = places.try_emplace(values, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(row);
  }
  while (!groups.empty() && room() > 0) {
    result.interrupted = context.stop.stop_requested();
    if (result.interrupted) return;
    const auto next = std::ranges::min_element(
        groups, {}, [&](const auto& group) { return switches().cost_of(group.front()); });
    take_those_that_fit(*next);
    groups.erase(next);
  }
}

void Sequence::take_the_rest() {
  take_those_that_fit(remaining_);
  take_those_that_fit(invalid_);
}

std::vector<RowIndex> find_originals(const Rows& rows) {
  // Open addressing takes a fifth of the memory of a map's nodes.
  constexpr RowIndex kFree = std::numeric_limits<RowIndex>::max();
  std::vector<RowIndex> slots(std::bit_ceil(rows.size() + rows.size() / 2 + 1), kFree);
  const auto bytes_of = [&](RowIndex row) {
    return std::string_view(reinterpret_cast<const char*>(rows[row].data()),
                            rows[row].size_bytes());
  };
  std::vector<RowIndex> originals(rows.size());
  for (RowIndex row = 0; row < originals.size(); ++row) {
    std::size_t at = std::hash<std::string_view>{}(bytes_of(row)) & (slots.size() - 1);
    while (slots[at] != kFree && bytes_of(slots[at]) != bytes_of(row)) {
      at = (at + 1) & (slots.size() - 1);
    }
    if (slots[at] == kFree) slots[at] = row;
    originals[row] = slots[at];
  }
  return originals;
}

}  // namespace tway::ordering
