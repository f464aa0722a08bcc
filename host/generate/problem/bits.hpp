#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tway::generating {

using Word = std::uint64_t;

inline Word bit_of(std::size_t at) { return Word{1} << (at % 64); }
inline bool has_bit(std::span<const Word> bits, std::size_t at) {
  return (bits[at / 64] & bit_of(at)) != 0;
}

/// Without an instruction for it, std::popcount is a call.
inline unsigned count_bits(Word word) {
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  return (((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56;
}
inline std::size_t count_bits(std::span<const Word> bits) {
  std::size_t count = 0;
  for (const Word word : bits) count += count_bits(word);
  return count;
}

template <class Visit>
void for_each_bit(Word word, std::size_t offset, const Visit& visit) {
  for (; word != 0; word &= word - 1) visit(offset + std::countr_zero(word));
}
template <class Visit>
void for_each_bit(std::span<const Word> bits, const Visit& visit) {
  for (std::size_t at = 0; at < bits.size(); ++at) for_each_bit(bits[at], at * 64, visit);
}

}  // namespace tway::generating
