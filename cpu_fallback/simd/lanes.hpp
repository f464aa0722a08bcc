#pragma once

#include <cstdint>

#include "cpu_fallback/kernels.hpp"

#ifndef TWAY_ISA_SCALAR
#include <xsimd/xsimd.hpp>
#endif

// With the sanitizers' checks in every inlined copy, the kernels would take minutes to compile.
#ifdef TWAY_SANITIZED
#define TWAY_FORCE_INLINE
#else
#define TWAY_FORCE_INLINE [[gnu::always_inline]]
#endif

/// 512 bits in registers, and the few operations that xsimd lacks.
namespace tway::cpu::TWAY_ISA {

#ifdef TWAY_ISA_SCALAR
using Batch = std::uint64_t;
inline Batch load_batch(const std::uint64_t* words) { return *words; }
inline void store_batch(std::uint64_t* words, Batch batch) { *words = batch; }
#else
using Batch = xsimd::batch<std::uint64_t, xsimd::TWAY_XSIMD_ARCH>;
inline Batch load_batch(const std::uint64_t* words) { return Batch::load_aligned(words); }
inline void store_batch(std::uint64_t* words, Batch batch) { batch.store_aligned(words); }
#endif

inline constexpr int kBatches = sizeof(Line) / sizeof(Batch);
inline constexpr int kBatchWords = kLineWords / kBatches;

struct Lanes {
  Batch parts[kBatches];

  template <class Make>
  TWAY_FORCE_INLINE static Lanes of(const Make& make) {
    Lanes lanes;
#pragma GCC unroll 8
    for (int part = 0; part < kBatches; ++part) lanes.parts[part] = make(part);
    return lanes;
  }
  TWAY_FORCE_INLINE static Lanes filled(std::uint64_t word) {
    return of([&](int) { return Batch(word); });
  }
  TWAY_FORCE_INLINE static Lanes load(const Line& line) {
    return of([&](int part) { return load_batch(line.words + part * kBatchWords); });
  }
  TWAY_FORCE_INLINE void store(Line& line) const {
#pragma GCC unroll 8
    for (int part = 0; part < kBatches; ++part) {
      store_batch(line.words + part * kBatchWords, parts[part]);
    }
  }
};

TWAY_FORCE_INLINE inline Lanes operator&(const Lanes& a, const Lanes& b) {
  return Lanes::of([&](int part) { return a.parts[part] & b.parts[part]; });
}
TWAY_FORCE_INLINE inline Lanes operator|(const Lanes& a, const Lanes& b) {
  return Lanes::of([&](int part) { return a.parts[part] | b.parts[part]; });
}
TWAY_FORCE_INLINE inline Lanes operator^(const Lanes& a, const Lanes& b) {
  return Lanes::of([&](int part) { return a.parts[part] ^ b.parts[part]; });
}
TWAY_FORCE_INLINE inline Lanes operator<<(const Lanes& a, int bits) {
  return Lanes::of([&](int part) { return a.parts[part] << bits; });
}
TWAY_FORCE_INLINE inline Lanes operator>>(const Lanes& a, int bits) {
  return Lanes::of([&](int part) { return a.parts[part] >> bits; });
}

/// A full adder in every lane: adds a and b to `sum` and returns the carry.
TWAY_FORCE_INLINE inline Lanes add(Lanes& sum, const Lanes& a, const Lanes& b) {
#ifdef TWAY_ISA_AVX512
  // The carry is taken from the new sum, so that neither instruction needs a copy of its inputs.
  sum.parts[0] = _mm512_ternarylogic_epi64(sum.parts[0], a.parts[0], b.parts[0], 0x96);
  return {{_mm512_ternarylogic_epi64(a.parts[0], b.parts[0], sum.parts[0], 0xD4)}};
#else
  const Lanes odd = a ^ b;
  const Lanes carry = (a & b) | (sum & odd);
  sum = sum ^ odd;
  return carry;
#endif
}

/// Transposes square tiles of kBits lines, which hold a bit of each candidate's number. Afterwards
/// number n of line p is that of candidate kBits * n + p.
template <int kBits>
void planes_to_numbers(Line* planes) {
  constexpr std::uint64_t kLowHalves[] = {0x5555555555555555, 0x3333333333333333,
                                          0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF,
                                          0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
#pragma GCC unroll 6
  for (int stage = 0; stage < __builtin_ctz(kBits); ++stage) {
    const int step = 1 << stage;
#pragma GCC unroll 16
    for (int pair = 0; pair < kBits / 2; ++pair) {
      const int plane = pair + (pair & -step);
      const Lanes a = Lanes::load(planes[plane]);
      const Lanes b = Lanes::load(planes[plane + step]);
      const Lanes swapped = ((a >> step) ^ b) & Lanes::filled(kLowHalves[stage]);
      (a ^ (swapped << step)).store(planes[plane]);
      (b ^ swapped).store(planes[plane + step]);
    }
  }
}

/// Bit i says whether byte i is not zero.
TWAY_FORCE_INLINE inline std::uint64_t nonzero_bytes(const Lanes& lanes) {
#ifdef TWAY_ISA_AVX512
  return _mm512_test_epi8_mask(lanes.parts[0], lanes.parts[0]);
#else
  std::uint64_t zero = 0;
#if defined(TWAY_ISA_AVX2) || defined(TWAY_ISA_SSE2)
#pragma GCC unroll 4
  for (int part = 0; part < kBatches; ++part) {
#ifdef TWAY_ISA_AVX2
    const std::uint32_t bits =
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(lanes.parts[part], _mm256_setzero_si256()));
#else
    const std::uint32_t bits =
        _mm_movemask_epi8(_mm_cmpeq_epi8(lanes.parts[part], _mm_setzero_si128()));
#endif
    zero |= std::uint64_t{bits} << (part * sizeof(Batch));
  }
#else
  const Lanes low_bits = Lanes::filled(0x7F7F7F7F7F7F7F7F);
  const Lanes carried =
      Lanes::of([&](int part) { return (lanes & low_bits).parts[part] + low_bits.parts[part]; });
  Line line;
  (carried | lanes | low_bits).store(line);
  // One multiplication gathers the top bits of a word's bytes.
  for (std::uint32_t word = 0; word < kLineWords; ++word) {
    zero |= (~line.words[word] * 0x0002040810204081 >> 56) << (word * 8);
  }
#endif
  return ~zero;
#endif
}

TWAY_FORCE_INLINE inline std::uint32_t count_bits(std::uint64_t word) {
#if defined(__POPCNT__) || defined(__aarch64__)
  return __builtin_popcountll(word);
#else
  // Without the instruction the builtin is a call.
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
#endif
}

#if defined(TWAY_ISA_AVX512) || defined(TWAY_ISA_AVX2)
inline constexpr bool kFastPack = true;
/// The bits of `word` under `mask`, moved together.
TWAY_FORCE_INLINE inline std::uint64_t gather_bits(std::uint64_t word, std::uint64_t mask) {
  return _pext_u64(word, mask);
}
#else
inline constexpr bool kFastPack = false;
inline std::uint64_t gather_bits(std::uint64_t word, std::uint64_t mask) {
  std::uint64_t gathered = 0;
  for (int to = 0; mask != 0; mask &= mask - 1) {
    gathered |= (word >> __builtin_ctzll(mask) & 1) << to++;
  }
  return gathered;
}
#endif

struct BitNumbers {
  std::uint8_t numbers[64]{};
  constexpr BitNumbers() {
    for (std::uint8_t bit = 0; bit < 64; ++bit) numbers[bit] = bit;
  }
};
inline constexpr BitNumbers kBitNumbers;

/// Writes base + (table[i] << kShift) for each set bit i of the mask, and may write up to 16 more
/// numbers.
template <int kShift>
TWAY_FORCE_INLINE inline void expand_bits(std::uint64_t mask, const std::uint8_t* table,
                                          std::uint32_t base, std::uint32_t* out) {
  [[maybe_unused]] const std::uint32_t* const end = out + count_bits(mask);
#ifdef TWAY_ISA_AVX512VBMI2
  const __m512i bases = _mm512_set1_epi32(static_cast<int>(base));
  __m512i bytes = _mm512_maskz_compress_epi8(mask, _mm512_loadu_si512(table));
  do {
    const __m512i numbers = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(bytes));
    _mm512_storeu_si512(out, _mm512_add_epi32(bases, _mm512_slli_epi32(numbers, kShift)));
    bytes = _mm512_alignr_epi32(bytes, bytes, 4);
    out += 16;
  } while (out < end);
#elif defined(TWAY_ISA_AVX512)
  const __m512i bases = _mm512_set1_epi32(static_cast<int>(base));
#pragma GCC unroll 4
  for (int first = 0; first < 64; first += 16) {
    const auto part = static_cast<std::uint16_t>(mask >> first);
    const __m512i numbers =
        _mm512_cvtepu8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(table + first)));
    _mm512_storeu_si512(out,
                        _mm512_maskz_compress_epi32(
                            part, _mm512_add_epi32(bases, _mm512_slli_epi32(numbers, kShift))));
    out += count_bits(part);
  }
#else
  // Four at a time, needed or not, since a loop per bit is mispredicted at nearly every mask.
  constexpr std::uint64_t kLastBit = std::uint64_t{1} << 63;
  do {
#pragma GCC unroll 4
    for (int at = 0; at < 4; ++at, mask &= mask - 1) {
      out[at] = base + (std::uint32_t{table[__builtin_ctzll(mask | kLastBit)]} << kShift);
    }
    out += 4;
  } while (out < end);
#endif
}

/// Writes base + i for each set bit i of the line, and returns the end. See expand_bits.
TWAY_FORCE_INLINE inline std::uint32_t* list_bits(const Line& line, std::uint32_t base,
                                                  std::uint32_t* out) {
  for (std::uint32_t word = 0; word < kLineWords; ++word) {
    expand_bits<0>(line.words[word], kBitNumbers.numbers, base + word * 64, out);
    out += count_bits(line.words[word]);
  }
  return out;
}

/// Calls body.operator()<N>() with N = size for small sizes, where loops unroll, else with N = -1.
template <class Body>
TWAY_FORCE_INLINE inline auto with_size(std::uint32_t size, const Body& body) {
  switch (size) {
    case 1:
      return body.template operator()<1>();
    case 2:
      return body.template operator()<2>();
    case 3:
      return body.template operator()<3>();
    default:
      return body.template operator()<-1>();
  }
}

template <class Number>
constexpr Number lesser(Number a, Number b) {
  return a < b ? a : b;
}

}  // namespace tway::cpu::TWAY_ISA
