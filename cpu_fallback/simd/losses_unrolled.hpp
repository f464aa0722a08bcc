#pragma once

#include "cpu_fallback/simd/lanes.hpp"

/// Counting candidates' losses with scalar reads of the table, which beat AVX2's
/// gathers. Each number of places has its own unrolled code, so no branch is mispredicted.
namespace tway::cpu::TWAY_ISA {

/// The sets whose second lowest place is `place`, and whose lowest is among `lower`.
struct LowPlaces {
  const char* bytes;
  std::uint64_t mask;

  TWAY_FORCE_INLINE LowPlaces(const TableView& table, const char* start, std::size_t place,
                              std::uint64_t lower)
      : bytes(start + table.steps[1][place]), mask(lower << table.shifts[place]) {}

  TWAY_FORCE_INLINE std::uint64_t count_new(std::size_t offset) const {
    std::uint64_t word = 0;
    __builtin_memcpy(&word, bytes + offset, sizeof word);
    return count_bits(word & mask);
  }
};

/// Sums over the choices of a set's places from the kLower-th on, among places[kFrom] and above.
template <int kChoose, int kAgree, int kLower, int kFrom>
TWAY_FORCE_INLINE inline void add_sets(const TableView& table, const std::size_t* places,
                                       LowPlaces low, std::uint64_t& loss) {
  if constexpr (kFrom + kChoose - kLower <= kAgree) {
    const std::size_t step = table.steps[kLower][places[kFrom]];
    if constexpr (kLower + 1 == kChoose) {
      loss += low.count_new(step);
      // Or the compiler makes all reads first, and runs out of registers.
      asm("" : "+r"(loss));
    } else {
      LowPlaces next = low;
      next.bytes += step;
      asm("" : "+r"(next.bytes));
      add_sets<kChoose, kAgree, kLower + 1, kFrom + 1>(table, places, next, loss);
    }
    add_sets<kChoose, kAgree, kLower, kFrom + 1>(table, places, low, loss);
  }
}

template <int kChoose, int kAgree, int kSecond = 1>
TWAY_FORCE_INLINE inline void add_loss(const TableView& table, const char* start,
                                       const std::size_t* places, std::uint64_t all,
                                       std::uint64_t& loss) {
  const std::size_t second = places[kSecond];
  const LowPlaces low(table, start, second, all & ((std::uint64_t{1} << second) - 1));
  add_sets<kChoose, kAgree, 2, kSecond + 1>(table, places, low, loss);
  if constexpr (kSecond + kChoose <= kAgree) {
    add_loss<kChoose, kAgree, kSecond + 1>(table, start, places, all, loss);
  }
}

/// Replaces words by their losses for as long as they have kAgree places, and returns the next.
template <int kChoose, int kAgree>
std::uint64_t* count_group(const TableView& table, const char* start, std::uint64_t* next) {
  for (; count_bits(*next) == kAgree; ++next) {
    std::size_t places[kAgree];
    std::uint64_t rest = *next;
#pragma GCC unroll 16
    for (int at = 1; at < kAgree; ++at) {
      rest &= rest - 1;
      places[at] = __builtin_ctzll(rest);
    }
    std::uint64_t loss = 0;
    add_loss<kChoose, kAgree>(table, start, places, *next, loss);
    *next = loss;
  }
  return next;
}

/// By `choose`: the most places for which the reads are spelled out, about 120 of them. The cost
/// model wants fast_pack, so other instruction sets only run this in tests, and keep it short.
constexpr std::uint32_t most_unrolled(std::uint32_t choose) {
  constexpr std::uint32_t kMost[kMaxLookupChoose + 1] = {0, 0, 0, 14, 11, 10, 10};
  return kFastPack ? kMost[choose] : lesser(kMost[choose], choose + 1);
}

struct Unrolled {
  decltype(&count_group<3, 3>) count[kMaxLookupChoose + 1][15]{};

  template <int kChoose = 3, int kAgree = kChoose>
  constexpr Unrolled& fill() {
    count[kChoose][kAgree] = count_group<kChoose, kAgree>;
    if constexpr (kAgree < most_unrolled(kChoose)) {
      fill<kChoose, kAgree + 1>();
    } else if constexpr (kChoose < kMaxLookupChoose) {
      fill<kChoose + 1>();
    }
    return *this;
  }
};
inline constexpr Unrolled kUnrolled = Unrolled().fill();

/// The loss of a candidate that agrees in more places. Its highest places are taken off one by one:
/// the sets with that place are those of one place fewer, further on in the table.
inline std::uint64_t count_widely(const TableView& table, const char* start, std::uint32_t choose,
                                  std::uint64_t places) {
  std::uint64_t loss = 0;
  if (choose == 2) {
    for (std::uint64_t rest = places; (rest &= rest - 1) != 0;) {
      loss += LowPlaces(table, start, __builtin_ctzll(rest), places ^ rest).count_new(0);
    }
    return loss;
  }
  std::uint32_t count = count_bits(places);
  for (; count > most_unrolled(choose); --count) {
    const int highest = 63 - __builtin_clzll(places);
    places ^= std::uint64_t{1} << highest;
    loss += count_widely(table, start + table.steps[choose - 1][highest], choose - 1, places);
  }
  std::uint64_t words[] = {places, 0};
  kUnrolled.count[choose][count](table, start, words);
  return loss + words[0];
}

inline void count_losses(const TableView& table, std::uint64_t* words) {
  const char* const start = reinterpret_cast<const char*>(table.words);
  while (*words != 0) {
    if (const std::uint32_t count = count_bits(*words); count <= most_unrolled(table.choose)) {
      words = kUnrolled.count[table.choose][count](table, start, words);
    } else {
      *words = count_widely(table, start, table.choose, *words);
      ++words;
    }
  }
}

}  // namespace tway::cpu::TWAY_ISA
