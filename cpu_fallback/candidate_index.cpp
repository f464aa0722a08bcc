#include "cpu_fallback/candidate_index.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tway::cpu {
namespace {

constexpr std::uint32_t kFewValues = 16;

}  // namespace

std::uint32_t CandidateIndex::vectors_for(std::uint32_t value_count) {
  return value_count <= kFewValues ? value_count : std::bit_width(value_count);
}

void CandidateIndex::build(const Rows& rows, std::span<const RowIndex> candidates) {
  value_counts_ = rows.value_counts;
  first_vectors_.assign(1, 1);
  for (const std::uint32_t count : value_counts_) {
    first_vectors_.push_back(first_vectors_.back() + vectors_for(count));
  }
  present_.assign(lines_for(candidates.size()), Line{});
  vectors_.assign(first_vectors_.back() * lines(), Line{});

  const std::size_t width = rows.width();
  for (std::size_t word = 0; word * 64 < candidates.size(); ++word) {
    const auto group =
        candidates.subspan(word * 64).first(std::min(64UL, candidates.size() - word * 64));
    present_[word / kLineWords].words[word % kLineWords] = ~std::uint64_t{0} >> (64 - group.size());
    for (Column column = 0; column < width; ++column) {
      const Value* const cells = rows.cells.data() + column;
      std::array<std::uint64_t, kFewValues + 1> bits{};
      const std::uint32_t vectors = vectors_for(value_counts_[column]);
      const bool few = value_counts_[column] <= kFewValues;
      for (std::size_t at = 0; at < group.size(); ++at) {
        // An unset cell wraps around to code 0.
        const Value code = cells[group[at] * width] + 1;
        if (few) bits[code] |= std::uint64_t{1} << at;
        for (std::uint32_t bit = 0; !few && bit < vectors; ++bit) {
          bits[bit + 1] |= std::uint64_t{code >> bit & 1U} << at;
        }
      }
      Line* const first = vectors_.data() + first_vectors_[column] * lines() + word / kLineWords;
      for (std::uint32_t vector = 0; vector < vectors; ++vector) {
        first[vector * lines()].words[word % kLineWords] = bits[vector + 1];
      }
    }
  }
}

const Line* CandidateIndex::holders(const Kernels& kernels, Column column, Value value,
                                    Line* room) const {
  if (value == kUnset) return vectors_.data();
  const Line* const first = vectors_.data() + first_vectors_[column] * lines();
  if (value_counts_[column] <= kFewValues) return first + value * lines();
  kernels.match(first, vectors_for(value_counts_[column]), value + 1, lines(), room);
  return room;
}

}  // namespace tway::cpu
