#pragma once

#include "cpu_fallback/simd/lanes.hpp"

/// Counting, for 512 candidates at once, how many of the new combinations each holds. Counts are
/// bit-sliced, and summed with carry-save adders (Harley and Seal).
namespace tway::cpu::TWAY_ISA {

inline constexpr int kPlanes = 16;
inline constexpr int kGroupPlanes = 5;
inline constexpr std::uint32_t kGroupEntries = 1 << kGroupPlanes;
/// Entries are ordered by head, so the masks of two groups' worth of heads are enough.
inline constexpr std::uint32_t kHeadRing = 2 * kGroupEntries;

template <int kSize>
TWAY_FORCE_INLINE inline Lanes agree_in_all(const Line* agree, const Place* places,
                                            std::uint32_t size) {
  Lanes all = Lanes::filled(~std::uint64_t{0});
  for (std::uint32_t at = 0; at < (kSize < 0 ? size : kSize); ++at) {
    all = all & Lanes::load(agree[places[at]]);
  }
  return all;
}

/// A list's entries as byte offsets into the ring of heads and the tails. Decoding them takes as
/// many instructions as adding them, so it is done once, in vectors, and not again for every line.
struct Offsets {
  const std::uint16_t* heads;
  const std::uint32_t* tails;
};

/// The last group is filled up with the tail `nobody`, which no candidate holds.
inline Offsets decode_entries(const FreshList fresh, std::uint32_t nobody,
                              std::uint16_t* __restrict heads) {
  std::size_t size = fresh.size;
  for (; size % kGroupEntries != 0; ++size)
    fresh.entries[size] = nobody << 16 | (fresh.head_count - 1);
  for (std::size_t at = 0; at < size; ++at) {
    heads[at] = fresh.entries[at] % kHeadRing * kLineBytes;
    fresh.entries[at] = (fresh.entries[at] >> 16) * kLineBytes;
  }
  return {heads, fresh.entries};
}

TWAY_FORCE_INLINE inline Lanes load_at(const Line* lines, std::size_t offset) {
  return Lanes::load(*reinterpret_cast<const Line*>(reinterpret_cast<const char*>(lines) + offset));
}

/// Adds 2^kPlane entries to the planes below kPlane, and returns the carry.
template <int kPlane>
TWAY_FORCE_INLINE inline Lanes add_entries(Lanes* planes, const Offsets offsets, std::size_t at,
                                           const Line* heads, const Line* tails) {
  if constexpr (kPlane == 0) {
    return load_at(heads, offsets.heads[at]) & load_at(tails, offsets.tails[at]);
  } else {
    const Lanes first = add_entries<kPlane - 1>(planes, offsets, at, heads, tails);
    const Lanes second =
        add_entries<kPlane - 1>(planes, offsets, at + (1 << (kPlane - 1)), heads, tails);
    return add(planes[kPlane - 1], first, second);
  }
}

inline void count_entries(const GridView& grid, const FreshList fresh, const Offsets offsets,
                          const Line* agree, const Line* tails, Line* counts) {
  Line heads[kHeadRing];
  std::uint32_t heads_ready = 0;
  std::uint32_t newest_half = 1;
  Lanes low[kGroupPlanes];
  for (Lanes& plane : low) plane = Lanes::filled(0);
  for (int plane = kGroupPlanes; plane < kPlanes; ++plane) Lanes::filled(0).store(counts[plane]);
  const int planes_used = 32 - __builtin_clz(fresh.size);

  for (std::size_t at = 0; at < fresh.size; at += kGroupEntries) {
    if (offsets.heads[at + kGroupEntries - 1] / (kGroupEntries * kLineBytes) != newest_half) {
      newest_half ^= 1;
      const std::uint32_t end = lesser(heads_ready + kGroupEntries, fresh.head_count);
      const std::uint32_t size = grid.head_size;
      const Place* const places = grid.head_places;
      with_size(size, [&]<int kSize>() {
        for (std::uint32_t head = heads_ready; head < end; ++head) {
          agree_in_all<kSize>(agree, places + fresh.heads[head] * size, size)
              .store(heads[head % kHeadRing]);
        }
      });
      heads_ready = end;
    }
    Lanes carry = add_entries<kGroupPlanes>(low, offsets, at, heads, tails);
    // Counts stay far below the number of entries, so the carry seldom gets past the first planes.
    for (int plane = kGroupPlanes; plane < planes_used; ++plane) {
      const Lanes before = Lanes::load(counts[plane]);
      (before ^ carry).store(counts[plane]);
      carry = carry & before;
      if (plane % 4 == 3 && nonzero_bytes(carry) == 0) break;
    }
  }
  for (int plane = 0; plane < kGroupPlanes; ++plane) low[plane].store(counts[plane]);
}

template <class SlotOf, class LossOf>
TWAY_FORCE_INLINE inline std::uint64_t subtract_counts(const Line& losers, const Line* numbers,
                                                       std::uint64_t weight, std::uint64_t* scores,
                                                       const SlotOf& slot_of,
                                                       const LossOf& loss_of) {
  const auto* const bytes = reinterpret_cast<const unsigned char*>(numbers);
  // One flat list lets the cache misses on the scores overlap.
  std::uint32_t lanes[kLineBits + FreshList::kSlack];
  const std::uint32_t* const end = list_bits(losers, 0, lanes);
  std::uint64_t total = 0;
  for (const std::uint32_t* next = lanes; next != end; ++next) {
    const std::uint32_t lane = *next;
    std::uint16_t count = 0;
    __builtin_memcpy(&count, bytes + lane % 16 * kLineBytes + lane / 16 * 2, sizeof count);
    const std::uint64_t loss = loss_of(count);
    scores[slot_of(lane)] -= weight * loss;
    total += loss;
  }
  return total;
}

inline constexpr auto kItself = [](std::uint32_t number) { return number; };

inline std::uint64_t charge(const Counting& job, const std::uint64_t* sets_within) {
  std::uint64_t total = 0;
  for (std::size_t line = 0; line < job.lines; ++line) {
    Line counts[kPlanes] = {};
    for (std::uint32_t place = 0; place < job.free_used; ++place) {
      Lanes carry = Lanes::load(job.agree[place][line]);
      for (int plane = 0; (place + 1) >> plane != 0; ++plane) {
        const Lanes before = Lanes::load(counts[plane]);
        (before ^ carry).store(counts[plane]);
        carry = carry & before;
      }
    }
    planes_to_numbers<kPlanes>(counts);
    total +=
        subtract_counts(job.affected[line], counts, job.weight, job.scores + line * kLineBits,
                        kItself, [=](std::uint32_t agreeing) { return sets_within[agreeing]; });
  }
  return total;
}

/// Tails that differ only in their lowest place follow each other, and share the rest of the work.
template <int kSize>
void find_tail_holders(const GridView& grid, std::uint32_t first_tail, std::uint32_t count,
                       const Line* agree, Line* tails) {
  const std::uint32_t size = kSize < 0 ? grid.tail_size : kSize;
  const Place* const first = grid.tail_places + std::size_t{first_tail} * size;
  for (std::size_t tail = 0; tail < count;) {
    const Place* const places = first + tail * size;
    const Lanes rest = agree_in_all<kSize - 1>(agree, places + 1, size - 1);
    const std::size_t end =
        size > 1 ? lesser<std::size_t>(count, tail + places[1] - places[0]) : count;
    const Line* lowest = agree + places[0];
    for (; tail < end; ++tail) (rest & Lanes::load(*lowest++)).store(tails[tail]);
  }
}

inline std::uint64_t update(const GridView& grid, const Counting& job) {
  const FreshList& fresh = *job.fresh;
  const std::uint32_t tail_count = job.end_tail - job.first_tail;
  Line* const agree = job.scratch;
  Line* const tails = agree + grid.place_count;
  Lanes::filled(0).store(tails[tail_count]);
  const Offsets offsets = decode_entries(fresh, tail_count, job.head_offsets);

  std::uint64_t total = 0;
  for (std::size_t line = 0; line < job.lines; ++line) {
    const Lanes affected =
        job.slots != nullptr ? Lanes::filled(~std::uint64_t{0}) : Lanes::load(job.affected[line]);
    if (nonzero_bytes(affected) == 0) continue;
    const auto fetch = [&](std::uint32_t first, std::uint32_t end) {
      for (std::uint32_t place = first; place < end; ++place) {
        Lanes::load(job.agree[place][line]).store(agree[place]);
      }
    };
    fetch(0, job.free_used);
    fetch(job.first_fixed, grid.place_count);
    with_size(grid.tail_size, [&]<int kSize>() {
      find_tail_holders<kSize>(grid, job.first_tail, tail_count, agree, tails);
    });

    Line counts[kPlanes];
    count_entries(grid, fresh, offsets, agree, tails, counts);
    Lanes any = Lanes::filled(0);
    for (const Line& plane : counts) any = any | Lanes::load(plane);
    if (nonzero_bytes(any & affected) == 0) continue;
    Line losers;
    (any & affected).store(losers);
    planes_to_numbers<kPlanes>(counts);
    const std::size_t first = line * kLineBits;
    total +=
        job.slots != nullptr
            ? subtract_counts(
                  losers, counts, job.weight, job.scores,
                  [slots = job.slots + first](auto lane) { return slots[lane]; }, kItself)
            : subtract_counts(losers, counts, job.weight, job.scores + first, kItself, kItself);
  }
  return total;
}

}  // namespace tway::cpu::TWAY_ISA
