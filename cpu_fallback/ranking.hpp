#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/backend.hpp"

namespace tway::cpu {

/// The candidates' scores, and the best of them. Each thread subtracts from an array of its own,
/// and a score is the sum over the arrays. Scores only fall, so a tournament of old scores is
/// replayed only where its winner has fallen: a step costs nothing for the other candidates.
///
/// Switches make costs rise and fall. The tournament then leaves costs out, and is searched by
/// branch and bound: no slot below a node gains more than its winner, or costs less than its
/// cheapest slot plus the switches that all of them need. Slots that switch alike lie side by side.
///
/// `Points` holds every score below its top bit.
template <class Points = engine::Score>
class Ranking {
 public:
  struct Entry {
    engine::Score score;
    std::uint32_t slot;
  };

  /// `rows` has the row in each slot, and may be empty if the phase has only scores to go by.
  void reset(std::span<const engine::Score> scores, const engine::Phase& phase,
             std::span<const RowIndex> rows, int threads);

  Points* scores_of(int thread) { return scores_.data() + thread * stride_; }
  /// Losses after `lower` may take a sum below zero, which counts as zero.
  [[nodiscard]] engine::Score score(std::uint32_t slot) const;
  void lower(std::uint32_t slot, engine::Score to) { scores_[slot] += to - sum(slot); }

  /// By the phase's rule, with ties to the lowest slot. The score is 0 if no candidate has more.
  /// With switches the winner fits the budget; without, the caller lowers one that does not.
  Entry best(const engine::Switches& now, engine::Cost budget);

 private:
  /// Each leaf is replayed about equally often whatever its size, so it spans a few vectors.
  static constexpr std::uint32_t kLeafSlots = 128 / sizeof(Points);

  /// An offer, or a bound on those below a node.
  struct Placed {
    engine::Offer offer;
    std::uint32_t slot = 0;

    [[nodiscard]] bool beats(const Placed& other) const;
  };

  [[nodiscard]] Points sum(std::uint32_t slot) const;
  [[nodiscard]] engine::Offer offer(Entry entry, engine::Cost cost) const;
  template <class Body>
  void with_rule(const Body& body);
  template <class Beats>
  void play_leaf(std::size_t leaf, const Beats& beats);

  void group_slots(const engine::Switches& switches, std::span<const RowIndex> rows);
  void play_group_leaf(std::size_t leaf);
  void play_group_node(std::size_t node);
  [[nodiscard]] std::span<const std::uint32_t> slots_in(std::size_t leaf) const;
  [[nodiscard]] Placed bound(std::size_t node, const engine::Switches& now) const;
  void search(std::size_t node, Placed most, const engine::Switches& now, engine::Cost budget,
              Placed& best);

  std::vector<Points> scores_;
  std::size_t stride_ = 0;
  /// Each is empty or by slot.
  std::vector<engine::Cost> costs_;
  std::vector<std::uint64_t> priorities_;
  /// No slot costs less than one before it, or has a higher priority.
  bool in_order_of_worth_ = true;
  /// A binary heap of winners; the second half are the leaves.
  std::vector<Entry> tree_;

  /// The rest is only for switches. The row in each slot, and the slots in the leaves' order.
  std::vector<RowIndex> rows_;
  std::vector<std::uint32_t> grouped_;
  /// By node.
  std::vector<engine::Cost> least_costs_;
  /// By node and switched parameter: a bit, modulo 64, for each value that some slot can run with.
  std::vector<std::uint64_t> values_;
};

}  // namespace tway::cpu
