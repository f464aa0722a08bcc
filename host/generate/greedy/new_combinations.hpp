#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "generate/problem/problem.hpp"
#include "tway/context.hpp"

namespace tway::base {
class Team;
}

namespace tway::generating {

using CombinationVisitor = std::function<void(std::span<const Column>, std::span<const Value>)>;

/// The uncovered combinations of one new factor with every `size` of some earlier ones.
///
/// A set of earlier factors is split into a tail (its first), a middle (its second) and a stem (the
/// rest). For given stem and middle levels, the bits of all tails lie side by side, so one AND and
/// one population count serve many sets. The words of the new factor's levels are interleaved, so
/// that all of them are scored from the same cache lines.
class NewCombinations {
 public:
  NewCombinations(const Problem& problem, Column factor, std::vector<Column> earlier,
                  std::size_t size, const Context& context);

  /// Chooses the row that the next two calls are about.
  void select(std::span<const Value> row);
  /// Adds, for each level of the new factor, what the row would newly cover with it.
  void add_gains(std::span<std::uint64_t> gains, base::Team& team);
  void mark(Value level, base::Team& team);
  /// How many threads those two calls can keep busy; the team has at least as many.
  [[nodiscard]] int threads() const { return threads_; }

  /// The new factor comes last in each combination.
  void for_each_uncovered(const CombinationVisitor& visit) const;

  /// Within a stem's words: one word of tails, and the bits that the selected row holds in it.
  struct Probe {
    std::size_t offset;
    std::uint64_t mask;
  };
  /// Where the words for the selected row's stem levels start, and how many probes apply.
  struct Stretch {
    std::size_t start;
    std::size_t probes;
  };

 private:
  struct Middle {
    std::uint32_t levels;
    std::size_t tail_bits;
    std::size_t start;
  };
  struct Stem {
    std::size_t start;
    /// Those before the stem's first factor.
    std::size_t middles;
  };

  void lay_out_stems(const Context& context);
  void select_probes(std::span<const Value> row);
  void visit_tails(const std::uint64_t* words, std::size_t bits, std::span<Column> factors,
                   std::span<Value> levels, const CombinationVisitor& visit) const;
  [[nodiscard]] std::size_t words_per_level(const Middle& middle) const {
    return (middle.tail_bits + 63) / 64 * new_levels_;
  }

  const Problem& problem_;
  Column factor_;
  std::size_t new_levels_;
  std::vector<Column> earlier_;
  std::size_t size_;
  std::size_t stem_size_;
  int threads_ = 1;
  /// Per earlier factor, and one more.
  std::vector<std::size_t> first_bit_;
  std::vector<Middle> middles_;
  std::vector<Stem> stems_;
  std::vector<Column> stem_factors_;
  std::vector<std::uint64_t> words_;

  std::vector<Probe> tails_;
  std::vector<Probe> probes_;
  std::vector<std::size_t> probes_before_;
  std::vector<Stretch> stretches_;
  std::vector<std::uint64_t> shares_;
};

}  // namespace tway::generating
