#pragma once

#include "cpu_fallback/simd/lanes.hpp"

/// Counting the losses of 16 candidates at once, with AVX-512 gathers from the table. All lanes
/// make as many reads as the first, which agrees most widely; the others' spare reads are masked.
namespace tway::cpu::TWAY_ISA {

/// The compiler's own vector, since xsimd 8 lacks most of the instructions that are needed here.
using Numbers [[gnu::vector_size(kLineBytes)]] = std::int32_t;
inline constexpr std::size_t kNumbers = 16;
/// Places are found in this many registers together, which hides the latency.
inline constexpr std::size_t kRegisters = kLossBatch / kNumbers;

/// One place of each candidate, and the two halves of a word with a bit for each of its lower ones.
struct Level {
  Numbers place;
  Numbers low;
  Numbers high;
};

/// Moves on to the highest of the lower places, or to place 0 if none is left.
template <bool kWide>
TWAY_FORCE_INLINE inline Level next_level(const Level& level) {
  const Numbers in_low = kWide ? level.high == 0 : Numbers{} - 1;
  const __m512i zeros = _mm512_lzcnt_epi32(__m512i(in_low ? level.low : level.high));
  const auto below = Numbers(_mm512_srlv_epi32(_mm512_set1_epi32(0x7FFFFFFF), zeros));
  const Numbers place = (in_low ? 31 : 63) - Numbers(zeros);
  return {place > 0 ? place : 0, in_low ? level.low & below : level.low,
          kWide ? level.high & below : Numbers{}};
}

template <bool kWide>
TWAY_FORCE_INLINE inline Numbers by_place(const std::uint32_t* numbers, Numbers place) {
  const auto from = [&](int first) {
    return Numbers(_mm512_permutex2var_epi32(_mm512_load_si512(numbers + first), __m512i(place),
                                             _mm512_load_si512(numbers + first + kNumbers)));
  };
  return kWide ? (place < 32 ? from(0) : from(32)) : from(0);
}

/// steps[n]: those of the candidates' n-th highest places.
using Steps = Numbers[kMaxLookupPlaces][kMaxLookupChoose];

/// Adds the new sets under `mask` for each choice of their kLeft highest places from the first
/// `end` levels.
template <int kChoose, int kLeft = kChoose - 2>
TWAY_FORCE_INLINE inline void add_sets(const char* bytes, const Steps& steps, int end,
                                       Numbers offset, Numbers mask, Numbers& losses) {
  if constexpr (kLeft == 0) {
    // Unless the mask is hidden from it, g++ lets each gather wait for the one before.
    __mmask16 all = 0xFFFF;
    asm("" : "+k"(all));
    const __m512i words = _mm512_mask_i32gather_epi32(__m512i{}, all, __m512i(offset), bytes, 1);
    losses += Numbers(_mm512_popcnt_epi32(words & __m512i(mask)));
  } else {
    for (int at = kLeft - 1; at < end; ++at) {
      add_sets<kChoose, kLeft - 1>(bytes, steps, at, offset + steps[at][kChoose - kLeft], mask,
                                   losses);
    }
  }
}

template <int kChoose, bool kWide>
TWAY_FORCE_INLINE inline Numbers count_register(const TableView& table, const Level* levels,
                                                int count) {
  const char* const bytes = reinterpret_cast<const char*>(table.words);
  Steps steps;
  Numbers losses{};
  for (int at = 0; at < count; ++at) {
    const Level& level = levels[at];
#pragma GCC unroll 4
    for (int lower = 2; lower < kChoose; ++lower) {
      steps[at][lower] = by_place<kWide>(table.steps[lower], level.place);
    }
    if (at < kChoose - 2) continue;
    const Numbers offset = by_place<kWide>(table.steps[1], level.place);
    const Numbers shift = by_place<kWide>(table.shifts, level.place);
    const auto low = Numbers(_mm512_sllv_epi32(__m512i(level.low), __m512i(shift)));
    const __m512i high =
        _mm512_shldv_epi32(__m512i(level.high), __m512i(level.low), __m512i(shift));
    add_sets<kChoose>(bytes, steps, at, offset, low, losses);
    if (_mm512_test_epi32_mask(high, high) == 0) continue;
    add_sets<kChoose>(bytes + 4, steps, at, offset, Numbers(high), losses);
  }
  return losses;
}

template <int kChoose, bool kWide>
void count_batches(const TableView& table, std::uint64_t* words) {
  const Numbers even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
  // A candidate's lowest place is only ever in a mask, so it needs no level.
  const auto levels_of = [](std::uint64_t places) {
    return static_cast<int>(count_bits(places)) - 1;
  };
  for (; *words != 0; words += kLossBatch) {
    Level last[kRegisters];
    for (std::size_t at = 0; at < kRegisters; ++at) {
      const __m512i first = _mm512_loadu_si512(words + at * kNumbers);
      const __m512i second = _mm512_loadu_si512(words + at * kNumbers + kLineWords);
      last[at] = Level{Numbers{}, Numbers(_mm512_permutex2var_epi32(first, __m512i(even), second)),
                       Numbers(_mm512_permutex2var_epi32(first, __m512i(even + 1), second))};
    }
    Level levels[kRegisters][kMaxLookupPlaces];
    for (int level = 0; level < levels_of(*words); ++level) {
#pragma GCC unroll 4
      for (std::size_t at = 0; at < kRegisters; ++at) {
        levels[at][level] = last[at] = next_level<kWide>(last[at]);
      }
    }
    for (std::size_t at = 0; at < kRegisters; ++at) {
      std::uint64_t* const own = words + at * kNumbers;
      using Words [[gnu::vector_size(2 * kLineBytes)]] = std::uint64_t;
      const Words losses = __builtin_convertvector(
          count_register<kChoose, kWide>(table, levels[at], levels_of(*own)), Words);
      __builtin_memcpy(own, &losses, sizeof losses);
    }
  }
}

inline void count_losses(const TableView& table, std::uint64_t* words) {
  constexpr decltype(&count_losses) kByChoose[kMaxLookupChoose - 1][2] = {
      {count_batches<2, false>, count_batches<2, true>},
      {count_batches<3, false>, count_batches<3, true>},
      {count_batches<4, false>, count_batches<4, true>},
      {count_batches<5, false>, count_batches<5, true>},
      {count_batches<6, false>, count_batches<6, true>}};
  kByChoose[table.choose - 2][table.free_count > 32 ? 1 : 0](table, words);
}

}  // namespace tway::cpu::TWAY_ISA
