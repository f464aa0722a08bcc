#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "generate/problem/items.hpp"

namespace tway::generating {

/// Tabu search for many combinations of which no two can share a row, among candidates that may
/// be added as it goes. Who can share with whom is asked only when it is needed.
class Clique {
 public:
  /// Appends the position of each of `others`, from `first` on, that might share a row with `one`.
  /// The relation must be symmetric.
  using FindSharers = std::function<void(const Triple& one, std::span<const Triple> others,
                                         std::size_t first, std::vector<std::uint32_t>& sharers)>;

  /// Which candidates are tried sooner.
  enum class Prefer { kHeavy, kFewSharers };

  Clique(FindSharers find_sharers, Prefer prefer, Random& random)
      : find_sharers_(std::move(find_sharers)), prefer_(prefer), random_(random) {}

  /// One that is there already is ignored.
  void add_candidate(const Triple& combination, std::uint32_t weight);
  /// Adds a member or exchanges one, and now and then forces one in for a few. There must be a
  /// candidate.
  void step();
  void drop_members();

  [[nodiscard]] std::size_t candidates() const { return combinations_.size(); }
  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] const Triple& member(std::size_t at) const { return combinations_[members_[at]]; }
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Candidate {
    std::uint32_t weight = 1;
    /// Those it might share a row with, among so many of the first candidates.
    std::uint32_t compared = 0;
    std::vector<std::uint32_t> sharers{};
    std::uint64_t rests_until = 0;
    bool is_member = false;
  };

  void compare(std::uint32_t candidate);
  void toggle(std::uint32_t candidate);
  bool is_better(std::uint32_t one, std::uint32_t other);
  std::uint32_t choose();

  FindSharers find_sharers_;
  Prefer prefer_;
  Random& random_;
  std::set<Triple> known_;
  std::vector<Triple> combinations_;
  std::vector<Candidate> candidates_;
  /// By candidate: how many members it might share a row with.
  std::vector<std::uint32_t> obstacles_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint32_t> choices_;
  std::uint64_t steps_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace tway::generating
