#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generate/shrink/clique.hpp"
#include "generate/shrink/ledger.hpp"
#include "model/solver/propagator.hpp"

namespace tway::generating {

/// A lower bound from valid combinations that exclude each other, since each needs a row of its
/// own; the sampler Sammy has the same idea. The candidates are those that the search for fewer
/// rows has found hardest to place.
class Exclusions {
 public:
  /// Whether all pairs are required and rules may exclude some. At higher strengths the bound
  /// would say little.
  static bool suits(const Formula& formula);

  /// The ledger's first rows covered the problem, so two items exclude each other if none held
  /// both.
  Exclusions(CoverTask& task, const Formula& formula, const Items& items, const Ledger& ledger);

  /// Searches until the bound is `enough`, or for about so much work.
  void improve(std::size_t enough, std::uint64_t budget);

  [[nodiscard]] std::size_t bound() const { return bound_; }
  [[nodiscard]] std::uint64_t work() const { return work_ + propagator_.work(); }

 private:
  void find_room(const Triple& combination);
  bool assume(const Triple& combination);
  void find_sharers(const Triple& one, std::span<const Triple> others, std::size_t first,
                    std::vector<std::uint32_t>& sharers);
  void add_heavy_candidates(Clique& clique, std::size_t count);
  void add_fitting_pairs(Clique& clique);

  CoverTask& task_;
  const Items& items_;
  const Ledger& ledger_;
  int strength_;
  model::Propagator propagator_;
  std::size_t width_;
  /// For one combination: the partners of all its items.
  std::vector<Word> room_;
  /// Searches take turns. A thorough one propagates each two candidates, and finds exclusions that
  /// no two items show. A quick one can afford to compare all candidates.
  bool is_thorough_ = false;
  std::size_t bound_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace tway::generating
