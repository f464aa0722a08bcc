#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/bits.hpp"
#include "generate/problem/items.hpp"
#include "model/solver/propagator.hpp"

namespace tway::generating {

/// A bit for each combination that no row holds and that is not known to be impossible. The items
/// must be in the order of their factors.
class OpenCombinations {
 public:
  OpenCombinations(const CoverTask& task, const Formula& formula, const Items& items,
                   model::Propagator& propagator);

  static std::uint64_t bytes_needed(std::uint64_t items, int strength);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// About so many of them, evenly spread, or all.
  void draw(std::size_t count, Random& random, std::vector<Triple>& drawn) const;

  void cover(std::span<const Value> row);
  void remove(const Triple& combination);
  /// Removes every one on which propagation fails.
  void remove_conflicting(model::Propagator& propagator);

 private:
  /// The combinations that differ only in their last item. For pairs, `first` equals `second`.
  struct Line {
    Item first;
    Item second;
    std::uint16_t count;
    /// The words that may have a bit set.
    std::uint16_t begin;
    std::uint16_t end;
    /// Where word 0 would be in `words_`, modulo 2^32.
    std::uint32_t origin;
  };

  Word& word(const Line& line, std::uint32_t at) { return words_[line.origin + at]; }
  void add_line(std::size_t first, std::size_t second, std::span<const Word> excluded);
  void clear(Line& line, std::uint32_t at, Word bits);
  void tidy();

  const CoverTask& task_;
  const Formula& formula_;
  const Items& items_;
  std::size_t width_;
  std::vector<Line> lines_;
  std::vector<Word> words_;
  std::uint64_t size_ = 0;
};

}  // namespace tway::generating
