#include "prioritize/row_ledger.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "engine/engine.hpp"
#include "prioritize/combination_code.hpp"
#include "tway/errors.hpp"

namespace tway::ordering {

RowLedger::RowLedger(engine::Space space, const Rows& rows, std::span<const RowIndex> members,
                     const Context& context)
    : space_(std::move(space)), rows_(rows), stakes_(rows.size()) {
  const std::uint64_t values =
      std::reduce(rows.value_counts.begin(), rows.value_counts.end(), 0ULL);
  base::require_memory(base::saturating_multiply(values, rows.size() / 4 + 64),
                       "the search for a better set of rows", "leave out " + base::option("effort"),
                       context);
  rows_with_ = {rows, rows.size()};
  slots_with_ = {rows, 0};
  for (RowIndex row = 0; row < rows.size(); ++row) rows_with_.toggle(rows[row], row);
  for (const RowIndex row : members) take_slot(row);
  count_gains(members, context);
  count_losses(members, context);
}

void RowLedger::count_gains(std::span<const RowIndex> members, const Context& context) {
  Rows chosen{.value_counts = rows_.value_counts};
  for (const RowIndex row : members) chosen.push_back(rows_[row]);
  const auto tracker = engine::open_tracker(space_, rows_.size(), context);
  tracker->cover(chosen);
  const engine::Uvcds gains = tracker->score(rows_);
  for (std::size_t at = 0; at < gains.size(); ++at) stakes_[at / space_.layers.size()] += gains[at];
}

void RowLedger::count_losses(std::span<const RowIndex> members, const Context& context) {
  // By a combination's code: the last set in which a member held it, and which member if only one.
  struct Holding {
    std::uint64_t set = 0;
    std::optional<RowIndex> only;
  };
  std::vector<Holding> holdings;
  std::uint64_t number = 0;
  for (const engine::Layer& layer : space_.layers) {
    engine::for_each_set(layer, [&](std::span<const Column> set) {
      if (context.stop.stop_requested()) throw Interrupted();
      if (const std::uint64_t codes = count_codes(rows_, set); codes > holdings.size()) {
        base::require_memory(base::saturating_multiply(codes, sizeof(Holding)),
                             "the search for a better set of rows",
                             "lower the strength, or leave out " + base::option("effort"), context);
        holdings.resize(codes);
      }
      ++number;
      for (const RowIndex row : members) {
        const auto code = code_in(rows_, row, set);
        if (!code) continue;
        Holding& held = holdings[*code];
        if (held.set != number) {
          held = {number, row};
          ++stakes_[row];
        } else if (held.only) {
          --stakes_[*std::exchange(held.only, std::nullopt)];
        }
      }
    });
  }
}

void RowLedger::take_slot(RowIndex row) {
  const std::size_t slot = std::ranges::find(slots_, kFree) - slots_.begin();
  if (slot == slots_.size()) {
    slots_.resize(slot + 64, kFree);
    slots_with_.add_64_places();
  }
  slots_[slot] = row;
  slots_with_.toggle(rows_[row], slot);
}

void RowLedger::find_common(const row_sets::RowsByValue& sets, std::span<const Column> set,
                            RowIndex row) {
  common_ = sets.holding(set[0], rows_[row][set[0]]);
  for (const Column column : set.subspan(1)) {
    row_sets::intersect(common_, sets.holding(column, rows_[row][column]), common_);
  }
  work_ += common_.size() * set.size();
}

void RowLedger::change_stakes(RowIndex row, std::int64_t change) {
  // What the row would gain outside is what it would lose inside.
  const std::uint64_t own = stakes_[row];
  for (const engine::Layer& layer : space_.layers) {
    engine::for_each_set(layer, [&](std::span<const Column> set) {
      if (!code_in(rows_, row, set)) return;
      find_common(slots_with_, set, row);
      const std::size_t others = row_sets::count_common(common_, common_, 1);
      if (others == 1) stakes_[slots_[row_sets::first_row(common_)]] += change;
      if (others > 0) return;
      find_common(rows_with_, set, row);
      for_each_bit(common_, [&](std::size_t other) {
        stakes_[other] += change;
        ++work_;
      });
    });
  }
  stakes_[row] = own;
}

void RowLedger::insert(RowIndex row) {
  change_stakes(row, -1);
  take_slot(row);
}

void RowLedger::erase(RowIndex row) {
  const auto slot = std::ranges::find(slots_, row);
  *slot = kFree;
  slots_with_.toggle(rows_[row], slot - slots_.begin());
  change_stakes(row, 1);
}

}  // namespace tway::ordering
