#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tway {

using Word = std::uint64_t;

inline Word bit_of(std::size_t at) { return Word{1} << (at % 64); }
inline bool has_bit(std::span<const Word> bits, std::size_t at) {
  return (bits[at / 64] & bit_of(at)) != 0;
}

/// The baseline of x86-64 has no such instruction, so std::popcount would be a call to a library.
inline unsigned count_bits(Word word) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  if (__builtin_cpu_supports("popcnt")) {
    asm volatile("popcnt %0, %0" : "+r"(word) : : "cc");
    return word;
  }
#endif
  return std::popcount(word);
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

}  // namespace tway
