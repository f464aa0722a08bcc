#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/backend.hpp"

namespace tway::cpu {

/// The candidates' scores, and the best of them. Each thread subtracts from an array of its own,
/// and a score is the sum over the arrays. Scores only fall, so a tournament of old scores is
/// replayed only where its winner has fallen: a step costs nothing for the other candidates.
/// `Points` holds every score below its top bit.
template <class Points = engine::Score>
class Ranking {
 public:
  struct Entry {
    engine::Score score;
    std::uint32_t slot;
  };

  /// `costs` is empty or by slot.
  void reset(std::span<const engine::Score> scores, std::vector<engine::Cost> costs, int threads);

  Points* scores_of(int thread) { return scores_.data() + thread * stride_; }
  /// Losses after `lower` may take a sum below zero, which counts as zero.
  [[nodiscard]] engine::Score score(std::uint32_t slot) const;
  void lower(std::uint32_t slot, engine::Score to) { scores_[slot] += to - sum(slot); }

  /// Ties go to the lowest slot. The score is 0 if no candidate has more.
  Entry best();

 private:
  /// Each leaf is replayed about equally often whatever its size, so it spans a few vectors.
  static constexpr std::uint32_t kLeafSlots = 128 / sizeof(Points);

  [[nodiscard]] Points sum(std::uint32_t slot) const;
  template <class Beats>
  void play_leaf(std::size_t leaf, const Beats& beats);
  template <class Body>
  void with_rule(const Body& body);

  std::vector<Points> scores_;
  std::size_t stride_ = 0;
  std::vector<engine::Cost> costs_;
  /// A binary heap of winners; the second half are the leaves.
  std::vector<Entry> tree_;
};

}  // namespace tway::cpu
