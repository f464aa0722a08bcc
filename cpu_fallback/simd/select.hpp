#pragma once

#include "cpu_fallback/simd/lanes.hpp"

/// Finding the candidates that a pick can affect, and packing them side by side.
namespace tway::cpu::TWAY_ISA {

inline void match(const Line* planes, std::uint32_t bits, std::uint32_t code, std::size_t lines,
                  Line* matches) {
  for (std::size_t line = 0; line < lines; ++line) {
    Lanes same = Lanes::filled(~std::uint64_t{0});
    for (std::uint32_t bit = 0; bit < bits; ++bit) {
      const std::uint64_t flip = std::uint64_t{code >> bit & 1} - 1;
      same = same & (Lanes::load(planes[bit * lines + line]) ^ Lanes::filled(flip));
    }
    same.store(matches[line]);
  }
}

template <int kNeed>
void filter_at_least(const Line* const* agree, std::uint32_t free_count, std::uint32_t place_count,
                     std::size_t lines, Line* affected, std::uint32_t first_lead, Line* by_lead) {
  for (std::size_t line = 0; line < lines; ++line) {
    // at_least[n]: the candidates that agree in n or more of the places so far.
    Lanes at_least[kNeed + 1];
    at_least[0] = Lanes::load(affected[line]);
    for (int n = 1; n <= kNeed; ++n) at_least[n] = Lanes::filled(0);
    for (std::uint32_t place = free_count; place < place_count; ++place) {
      at_least[0] = at_least[0] & Lanes::load(agree[place][line]);
    }
    for (std::uint32_t place = 0; place < free_count; ++place) {
      const Lanes here = Lanes::load(agree[place][line]);
      if (place >= first_lead) (at_least[kNeed - 1] & here).store(by_lead[place * lines + line]);
#pragma GCC unroll 8
      for (int n = kNeed; n > 0; --n) at_least[n] = at_least[n] | (at_least[n - 1] & here);
    }
    at_least[kNeed].store(affected[line]);
  }
}

inline void filter(const Line* const* agree, std::uint32_t free_count, std::uint32_t place_count,
                   std::uint32_t need, std::size_t lines, Line* affected, std::uint32_t first_lead,
                   Line* by_lead) {
  // Asking for fewer than `need` only lets through candidates that then lose nothing.
  constexpr decltype(&filter_at_least<1>) kFilters[] = {filter_at_least<1>, filter_at_least<2>,
                                                        filter_at_least<3>, filter_at_least<4>,
                                                        filter_at_least<5>, filter_at_least<6>};
  kFilters[lesser(need, 6U) - 1](agree, free_count, place_count, lines, affected, first_lead,
                                 by_lead);
}

inline std::uint64_t population(const Line* bits, std::size_t lines) {
  std::uint64_t count = 0;
  for (std::size_t line = 0; line < lines; ++line) {
    for (const std::uint64_t word : bits[line].words) count += count_bits(word);
  }
  return count;
}

inline std::uint32_t plan_packing(const Line* mask, std::size_t lines, PackedWord* moves,
                                  std::uint32_t* slots) {
  const auto* const words = reinterpret_cast<const std::uint64_t*>(mask);
  std::uint32_t count = 0;
  for (std::uint32_t word = 0; word < lines * kLineWords; ++word) {
    moves[count] = {words[word], word, 0};
    count += static_cast<std::uint32_t>(words[word] != 0);
  }
  std::uint32_t to = 0;
  for (PackedWord* move = moves; move != moves + count; ++move) {
    const std::uint32_t size = count_bits(move->mask);
    const std::uint32_t word_of_last = (to + size - 1) & ~63U;
    move->to = to = word_of_last > to ? word_of_last : to;
    expand_bits<0>(move->mask, kBitNumbers.numbers, move->from * 64, slots + to);
    to += size;
  }
  return count;
}

template <int kVectors>
void pack_together(const PackedWord* moves, std::uint32_t move_count, const Line* const* from,
                   Line* const* to) {
  const std::uint64_t* sources[kVectors];
  std::uint64_t* targets[kVectors];
  std::uint64_t filling[kVectors] = {};
  for (int at = 0; at < kVectors; ++at) {
    sources[at] = reinterpret_cast<const std::uint64_t*>(from[at]);
    targets[at] = reinterpret_cast<std::uint64_t*>(to[at]);
    Lanes::filled(0).store(to[at][moves[move_count - 1].to / kLineBits]);
  }
  for (const PackedWord* next = moves; next != moves + move_count; ++next) {
    const PackedWord move = *next;
    const std::uint64_t kept = -static_cast<std::uint64_t>(move.to % 64 != 0);
#pragma GCC unroll 4
    for (int at = 0; at < kVectors; ++at) {
      filling[at] = (filling[at] & kept) | gather_bits(sources[at][move.from], move.mask)
                                               << (move.to % 64);
      targets[at][move.to / 64] = filling[at];
    }
  }
}

inline void pack(const PackedWord* moves, std::uint32_t move_count, const Line* const* from,
                 Line* const* to, std::uint32_t vector_count) {
  std::uint32_t at = 0;
  for (; at + 3 <= vector_count; at += 3) pack_together<3>(moves, move_count, from + at, to + at);
  for (; at < vector_count; ++at) pack_together<1>(moves, move_count, from + at, to + at);
}

}  // namespace tway::cpu::TWAY_ISA
