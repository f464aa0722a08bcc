#include "generate/shrink/ledger.hpp"

#include <algorithm>
#include <atomic>
#include <functional>

#include "base/machine.hpp"
#include "base/row_set.hpp"
#include "generate/problem/tuning.hpp"

namespace tway::generating {
namespace {

int threads_to_scan(const CoverTask& task, const Formula& formula) {
  if (formula.sets_per_factor() < tuning::kLeastSetsForThreads) return 1;
  return std::min(thread_count(task.context), tuning::kMostScanThreads);
}

}  // namespace

Ledger::Ledger(const CoverTask& task, const Formula& formula, const Items& items, const Rows& rows)
    : task_(task),
      formula_(formula),
      items_(items),
      rows_(rows),
      height_(rows.size()),
      bits_(items.size(), height_),
      live_(row_sets::all_rows(height_)),
      losses_(rows.cells.size()),
      row_losses_(height_),
      scans_(4 * threads_to_scan(task, formula) - 3),
      team_(threads_to_scan(task, formula)) {
  for (RowIndex row = 0; row < height_; ++row) {
    for (const Column factor : formula.distinct)
      bits_.toggle(row, items.at(factor, rows[row][factor]));
  }
  for (Scan& scan : scans_) scan.portable = task.context.backend == "cpu:scalar";
  bits_.find_partners(task.context.stop);
  for (const Block& block : formula.blocks) {
    std::vector<Word>& own = block_items_.emplace_back(bits_.item_words());
    for (std::size_t item = 0; item < items.size(); ++item) {
      if (std::ranges::binary_search(block.factors, items.cell(item).column))
        own[item / 64] |= bit_of(item);
    }
  }
  for (std::size_t item = 0; item < items.size(); ++item) {
    queue_scans(Reason::kStart, item, bits_.partners(item));
  }
  run_scans();
}

void Ledger::queue_scans(Reason reason, std::size_t item, std::span<const Word> others) {
  for (std::size_t block = 0; block < block_items_.size(); ++block) {
    if (!has_bit(block_items_[block], item)) continue;
    Scan& scan = scans_[reasons_.size()];
    scan.item = static_cast<Item>(item);
    scan.others.resize(others.size());
    std::ranges::transform(others, block_items_[block], scan.others.begin(), std::bit_and{});
    scan.strength = formula_.blocks[block].strength;
    scan.only_held = reason == Reason::kStart;
    reasons_.push_back(reason);
    if (reasons_.size() == scans_.size()) run_scans();
  }
}

void Ledger::run_scans() {
  if (reasons_.size() == 1) {
    scans_[0].run(bits_, task_.context.stop);
  } else if (reasons_.size() > 1) {
    std::atomic<std::size_t> next = 0;
    team_.round([&](int) {
      for (std::size_t at = next++; at < reasons_.size(); at = next++)
        scans_[at].run(bits_, task_.context.stop);
    });
  }
  task_.check_stop();
  for (std::size_t at = 0; at < reasons_.size(); ++at) {
    const Reason reason = reasons_[at];
    work_ += scans_[at].work + scans_[at].found.size() * tuning::kWorkToBook;
    for (const auto& [items, holder] : scans_[at].found) {
      const std::int64_t weight = reason == Reason::kStart ? 1 : weights_[items];
      if (holder != kNoRow) {
        charge(holder, items, reason == Reason::kPut ? -weight : weight);
        continue;
      }
      charge(row_, items, reason == Reason::kPut ? weight : -weight);
      if (reason == Reason::kTaken) holes_.push_back({items, static_cast<std::uint32_t>(weight)});
    }
  }
  reasons_.clear();
}

void Ledger::charge(RowIndex row, const ItemSet& items, std::int64_t weight) {
  for (const Item item : items) {
    losses_[items_.cell(item).column * height_ + row] += static_cast<std::uint32_t>(weight);
  }
  row_losses_[row] += static_cast<std::uint64_t>(weight);
}

void Ledger::take(std::span<const Item> items) {
  row_items_.assign(bits_.items_of(row_).begin(), bits_.items_of(row_).end());
  for (const Item item : items) bits_.toggle(row_, item);
  for (const Item item : items) {
    row_items_[item / 64] ^= bit_of(item);
    queue_scans(Reason::kTaken, item, row_items_);
  }
}

void Ledger::change(RowIndex row, std::span<const Cell> cells) {
  row_ = row;
  changed_.clear();
  for (const auto [factor, level] : cells) {
    if (formula_.leader[factor] == factor)
      changed_.push_back(items_.at(factor, rows_[row][factor]));
    rows_[row][factor] = level;
  }
  take(changed_);
  for (Item& item : changed_) {
    const Column factor = items_.cell(item).column;
    item = items_.at(factor, rows_[row][factor]);
    queue_scans(Reason::kPut, item, row_items_);
    row_items_[item / 64] ^= bit_of(item);
  }
  run_scans();
  for (const Item item : changed_) bits_.toggle(row, item);
  work_ += holes_.size();
  std::erase_if(holes_, [&](const Hole& hole) { return hole.items.is_in(row_items_); });
}

void Ledger::remove(RowIndex row) {
  row_ = row;
  live_[row / 64] &= ~bit_of(row);
  changed_.clear();
  for_each_bit(bits_.items_of(row),
               [&](std::size_t item) { changed_.push_back(static_cast<Item>(item)); });
  take(changed_);
  run_scans();
}

void Ledger::add_weight(std::size_t hole, std::uint32_t more) {
  weights_.set(holes_[hole].items, weights_[holes_[hole].items] + more);
  holes_[hole].weight = weights_[holes_[hole].items];
  work_ += 8;
}

}  // namespace tway::generating
