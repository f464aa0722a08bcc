#include "cpu_fallback/list_scorer.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <limits>
#include <utility>

#include "base/team.hpp"
#include "cpu_fallback/footprint.hpp"
#include "cpu_fallback/fresh_sets.hpp"
#include "cpu_fallback/holder_lists.hpp"
#include "cpu_fallback/ranking.hpp"
#include "engine/partition.hpp"

namespace tway::cpu {
namespace {

/// The score of a whole row while nothing is covered.
engine::Score highest_score(const engine::Space& space, const engine::Phase& phase) {
  engine::Score score = 0;
  for (std::size_t layer = 0; layer < phase.weights.size(); ++layer) {
    score += phase.weights[layer] * engine::count_sets(space.layers[layer]);
  }
  return score;
}

std::vector<Value> cells_by_column(const Rows& rows, std::span<const RowIndex> candidates) {
  std::vector<Value> cells(rows.width() * candidates.size());
  for (std::size_t slot = 0; slot < candidates.size(); ++slot) {
    const std::span<const Value> row = rows[candidates[slot]];
    for (std::size_t column = 0; column < row.size(); ++column) {
      cells[column * candidates.size() + slot] = row[column];
    }
  }
  return cells;
}

/// Scores are changed all over, so the narrower `Points` is, the more of them the cache holds.
template <class Points>
class ListScorer final : public engine::Scorer {
 public:
  ListScorer(const engine::Space& space, const Rows& rows, const engine::Phase& phase, int threads,
             const Context& context, engine::Uvcds& of_chosen)
      : rows_(rows),
        phase_(phase),
        team_(threads),
        lists_(space, phase),
        budget_(phase.budget),
        uvcds_(space.layers.size()) {
    parts_.reserve(threads);
    for (int part = 0; part < threads; ++part) parts_.emplace_back(space, part, threads);
    ranking_.reset(std::vector(phase.candidates.size(), highest_score(space, phase)), phase,
                   phase.candidates, threads);
    sort_chains(context.stop);
    for (const RowIndex row : phase.chosen) {
      if (context.stop.stop_requested()) throw Interrupted();
      cover(row);
      of_chosen.insert(of_chosen.end(), uvcds_.begin(), uvcds_.end());
    }
    switches_ = phase.switches;
  }

  engine::Bid best(engine::Cost budget) override {
    budget_ = budget;
    while (true) {
      const auto leader = ranking_.best(switches_, budget);
      if (leader.score == 0) return {};
      const RowIndex row = phase_.candidates[leader.slot];
      if (phase_.cost_of(row) <= budget) return {row, leader.score};
      ranking_.lower(leader.slot, 0);
    }
  }

  std::vector<engine::Score> scores() override {
    std::vector<engine::Score> all(phase_.candidates.size());
    for (std::uint32_t slot = 0; slot < all.size(); ++slot) {
      if (phase_.cost_of(phase_.candidates[slot]) <= budget_) all[slot] = ranking_.score(slot);
    }
    return all;
  }

  std::span<const std::uint64_t> cover(RowIndex row) override {
    const auto step = [&](int part, int /*thread*/) {
      auto& [sets, nodes, losses] = parts_[part];
      const Value* const cells = rows_[row].data();
      charge(lists_.find(cells, sets.cover(cells), nodes, losses), part);
    };
    team_.share(static_cast<int>(parts_.size()), std::cref(step));
    add_up_uvcds();
    switches_.run(row);
    return uvcds_;
  }

 private:
  /// A thread's share of the column sets, and its scratch room.
  struct Part {
    Part(const engine::Space& space, int part, int parts)
        : sets(space, part, parts),
          nodes(sets.size() + kLineBytes),
          losses(sets.size() + kLineWords) {}

    FreshSets sets;
    std::vector<std::uint32_t> nodes;
    std::vector<HolderLists::Loss> losses;
  };

  void sort_chains(const std::stop_token& stop) {
    const std::vector<Value> by_column = cells_by_column(rows_, phase_.candidates);
    std::atomic<std::size_t> next = 0;
    team_.round([&](int thread) {
      HolderLists::Desk desk;
      for (std::size_t chain = next++; chain < lists_.chains(); chain = next++) {
        if (stop.stop_requested()) throw Interrupted();
        lists_.sort(chain, by_column, desk,
                    [&](const HolderLists::Loss& loss) { charge({&loss, 1}, thread); });
      }
    });
  }

  void charge(std::span<const HolderLists::Loss> losses, int part) {
    Points* const scores = ranking_.scores_of(part);
    for (std::size_t at = 0; at < losses.size(); ++at) {
      // Only a list's ends are on their way so far.
      const HolderLists::Loss& next = losses[std::min(at + 2, losses.size() - 1)];
      const std::byte* const start = next.slots.address(next.first);
      const auto bytes =
          std::min<std::size_t>(next.slots.address(next.end) - start, 8 * kLineBytes);
      for (std::size_t ahead = kLineBytes; ahead < bytes; ahead += kLineBytes) {
        __builtin_prefetch(start + ahead);
      }
      const auto [slots, first, end, weight] = losses[at];
      for (std::size_t place = first; place < end; ++place) scores[slots[place]] -= weight;
    }
  }

  void add_up_uvcds() {
    std::ranges::fill(uvcds_, 0);
    for (const Part& part : parts_) {
      std::ranges::transform(uvcds_, part.sets.uvcds(), uvcds_.begin(), std::plus{});
    }
  }

  const Rows& rows_;
  const engine::Phase& phase_;
  base::Team team_;
  HolderLists lists_;
  std::vector<Part> parts_;
  Ranking<Points> ranking_;
  engine::Cost budget_;
  engine::Switches switches_;
  engine::Uvcds uvcds_;
};

}  // namespace

double bytes_for_lists(const engine::Space& space, const engine::Phase& phase, int threads) {
  const double combinations = engine::weigh(space);
  if (combinations >= 0x1p31) return std::numeric_limits<double>::infinity();
  const auto sets = static_cast<double>(engine::count_all_sets(space));
  const auto width = static_cast<double>(space.value_counts.size());
  constexpr double kMostSetsToChain = 1 << 12;
  const double chains =
      sets > kMostSetsToChain ? sets : static_cast<double>(chain_sets(space, phase.weights).size());
  const auto rows = static_cast<double>(phase.candidates.size());
  const double packed =
      (chains * rows + combinations) * std::bit_width(phase.candidates.size()) / 8;
  const double desks = 8 * threads * rows +
                       4 * std::min(combinations, threads * combinations_of_largest_sets(space));
  return packed + desks + rows * (2 * width + 8 * threads + 32) + combinations / 8 + 500 * sets;
}

std::unique_ptr<engine::Scorer> open_list_scorer(const engine::Space& space, const Rows& rows,
                                                 const engine::Phase& phase, int threads,
                                                 const Context& context, engine::Uvcds& of_chosen) {
  if (std::in_range<std::int16_t>(highest_score(space, phase))) {
    return std::make_unique<ListScorer<std::uint16_t>>(space, rows, phase, threads, context,
                                                       of_chosen);
  }
  return std::make_unique<ListScorer<engine::Score>>(space, rows, phase, threads, context,
                                                     of_chosen);
}

}  // namespace tway::cpu
