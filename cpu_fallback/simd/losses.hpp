#pragma once

#include "cpu_fallback/simd/lanes.hpp"

/// Counting candidates' losses. One read of the table counts the sets that differ only in their
/// lowest place or, with AVX-512's bit counts, in their lowest two. Each number of places has its
/// own unrolled code, so no branch is mispredicted.
namespace tway::cpu::TWAY_ISA {

/// Reads a word: the sets with one place given, and the one below it among a candidate's.
struct ByWord {
  static constexpr int kMasked = 1;
  /// By `choose`: the most places for which the reads are spelled out, about 120 of them.
  static constexpr std::uint32_t kMostUnrolled[] = {0, 0, 0, 14, 11, 10, 10};
  using Sum = std::uint64_t;

  /// Is called for each of the candidate's places, from the lowest up, after its mask is made.
  TWAY_FORCE_INLINE void pass(std::size_t /*place*/) {}
  TWAY_FORCE_INLINE Sum mask(const TableView& table, std::size_t place) const {
    return (places & ((std::uint64_t{1} << place) - 1)) << table.shifts[place];
  }
  TWAY_FORCE_INLINE static void add(const char* bytes, Sum mask, Sum& sum) {
    std::uint64_t word = 0;
    __builtin_memcpy(&word, bytes, sizeof word);
    sum += count_bits(word & mask);
    // Or the compiler makes all reads first, and runs out of registers.
    asm("" : "+r"(sum));
  }
  TWAY_FORCE_INLINE static std::uint64_t total(Sum sum) { return sum; }

  std::uint64_t places;
};

#ifdef TWAY_ISA_AVX512VBMI2
/// For each place, the pairs in a line of which it is the lower, and the higher.
inline constexpr struct PairsOfPlace {
  Line lower[kMaxPairedPlaces];
  Line higher[kMaxPairedPlaces];
} kPairsOf = [] {
  PairsOfPlace pairs{};
  for (std::uint32_t higher = 0, bit = 0; higher < kMaxPairedPlaces; ++higher) {
    for (std::uint32_t lower = 0; lower < higher; ++lower, ++bit) {
      pairs.lower[lower].words[bit / 64] |= std::uint64_t{1} << bit % 64;
      pairs.higher[higher].words[bit / 64] |= std::uint64_t{1} << bit % 64;
    }
  }
  return pairs;
}();

/// Reads a line: the sets with one place given, and the two below it among a candidate's.
struct ByLine {
  static constexpr int kMasked = 2;
  static constexpr std::uint32_t kMostUnrolled[] = {0, 0, 0, 15, 15, 13, 12};
  using Sum = __m512i;

  TWAY_FORCE_INLINE explicit ByLine(std::uint64_t /*places*/) {}
  TWAY_FORCE_INLINE void pass(std::size_t place) {
    lower |= _mm512_load_si512(&kPairsOf.lower[place]);
    higher |= _mm512_load_si512(&kPairsOf.higher[place]);
  }
  TWAY_FORCE_INLINE Sum mask(const TableView& /*table*/, std::size_t /*place*/) const {
    return lower & higher;
  }
  TWAY_FORCE_INLINE static void add(const char* bytes, Sum mask, Sum& sum) {
    sum += _mm512_popcnt_epi64(_mm512_loadu_si512(bytes) & mask);
    asm("" : "+v"(sum));
  }
  TWAY_FORCE_INLINE static std::uint64_t total(Sum sum) { return _mm512_reduce_add_epi64(sum); }

  Sum lower{};
  Sum higher{};
};
#endif

/// Sums over the choices of a set's places from the kLower-th on, among places[kFrom] and above.
template <class Reader, int kChoose, int kAgree, int kLower, int kFrom, class Sum>
TWAY_FORCE_INLINE inline void add_sets(const TableView& table, const std::size_t* places,
                                       const char* bytes, Sum mask, Sum& sum) {
  if constexpr (kLower == kChoose) {
    Reader::add(bytes, mask, sum);
  } else if constexpr (kFrom + kChoose - kLower <= kAgree) {
    const char* next = bytes + table.steps[kLower][places[kFrom]];
    if constexpr (kLower + 1 < kChoose) asm("" : "+r"(next));
    add_sets<Reader, kChoose, kAgree, kLower + 1, kFrom + 1>(table, places, next, mask, sum);
    add_sets<Reader, kChoose, kAgree, kLower, kFrom + 1>(table, places, bytes, mask, sum);
  }
}

/// Sums over the choices of the lowest place that is not in a mask, from places[kAt] on.
template <int kChoose, int kAgree, int kAt, class Reader, class Sum>
TWAY_FORCE_INLINE inline void add_loss(const TableView& table, const char* start,
                                       const std::size_t* places, Reader reader, Sum& sum) {
  constexpr int kMasked = Reader::kMasked;
  if constexpr (kAt >= kMasked) {
    add_sets<Reader, kChoose, kAgree, kMasked + 1, kAt + 1>(
        table, places, start + table.steps[kMasked][places[kAt]], reader.mask(table, places[kAt]),
        sum);
  }
  if constexpr (kAt + kChoose - kMasked < kAgree) {
    reader.pass(places[kAt]);
    add_loss<kChoose, kAgree, kAt + 1>(table, start, places, reader, sum);
  }
}

/// Replaces words by their losses for as long as they have kAgree places, and returns the next.
template <class Reader, int kChoose, int kAgree>
std::uint64_t* count_group(const TableView& table, const char* start, std::uint64_t* next) {
  for (; count_bits(*next) == kAgree; ++next) {
    std::size_t places[kAgree];
    std::uint64_t rest = *next;
#pragma GCC unroll 16
    for (int at = 0; at < kAgree; ++at, rest &= rest - 1) places[at] = __builtin_ctzll(rest);
    typename Reader::Sum sum{};
    add_loss<kChoose, kAgree, 0>(table, start, places, Reader{*next}, sum);
    *next = Reader::total(sum);
  }
  return next;
}

/// The cost model wants fast_pack, so other instruction sets only run this in tests, and keep it
/// short.
template <class Reader>
constexpr std::uint32_t most_unrolled(std::uint32_t choose) {
  return lesser(Reader::kMostUnrolled[choose], kFastPack ? kMaxLookupPlaces : choose + 1);
}

template <class Reader>
struct Unrolled {
  decltype(&count_group<ByWord, 3, 3>) count[kMaxLookupChoose + 1][16]{};

  template <int kChoose = 3, int kAgree = kChoose>
  constexpr Unrolled& fill() {
    count[kChoose][kAgree] = count_group<Reader, kChoose, kAgree>;
    if constexpr (kAgree < most_unrolled<Reader>(kChoose)) {
      fill<kChoose, kAgree + 1>();
    } else if constexpr (kChoose < kMaxLookupChoose) {
      fill<kChoose + 1>();
    }
    return *this;
  }
};
template <class Reader>
inline constexpr Unrolled<Reader> kUnrolled = Unrolled<Reader>().fill();

/// The loss of a candidate that agrees in more places. Its highest places are taken off one by one:
/// the sets with that place are those of one place fewer, further on in the table.
template <class Reader>
std::uint64_t count_widely(const TableView& table, const char* start, std::uint32_t choose,
                           std::uint64_t places) {
  if (choose == Reader::kMasked + 1) {
    Reader reader{places};
    typename Reader::Sum sum{};
    for (std::size_t place = __builtin_ctzll(places); (places &= places - 1) != 0;) {
      reader.pass(place);
      place = __builtin_ctzll(places);
      Reader::add(start + table.steps[choose - 1][place], reader.mask(table, place), sum);
    }
    return Reader::total(sum);
  }
  std::uint64_t loss = 0;
  std::uint32_t count = count_bits(places);
  for (; count > most_unrolled<Reader>(choose); --count) {
    const int highest = 63 - __builtin_clzll(places);
    places ^= std::uint64_t{1} << highest;
    loss +=
        count_widely<Reader>(table, start + table.steps[choose - 1][highest], choose - 1, places);
  }
  std::uint64_t words[] = {places, 0};
  kUnrolled<Reader>.count[choose][count](table, start, words);
  return loss + words[0];
}

/// Takes words for as long as they have `fewest` places or more, and returns the next.
template <class Reader>
std::uint64_t* count_down_to(const TableView& table, std::uint32_t fewest, std::uint64_t* words) {
  const char* const start = reinterpret_cast<const char*>(table.words);
  for (std::uint32_t count = 0; (count = count_bits(*words)) >= fewest;) {
    if (count <= most_unrolled<Reader>(table.choose)) {
      words = kUnrolled<Reader>.count[table.choose][count](table, start, words);
    } else {
      *words = count_widely<Reader>(table, start, table.choose, *words);
      ++words;
    }
  }
  return words;
}

inline void count_losses(const TableView& table, std::uint64_t* words) {
#ifdef TWAY_ISA_AVX512VBMI2
  // With fewer places, lines save too few reads to repay their masks.
  if (table.has_paired_lines) words = count_down_to<ByLine>(table, table.choose + 2, words);
#endif
  count_down_to<ByWord>(table, table.choose, words);
}

}  // namespace tway::cpu::TWAY_ISA
