#pragma once

#include "cpu_fallback/simd/lanes.hpp"
#include "cpu_fallback/simd/losses.hpp"

/// The update by lookups. A candidate loses the new sets among the places where it agrees with the
/// pick.
///
/// Candidates with equally many places make the same reads, so they are sorted by that number, from
/// the most down. `count_losses` takes their places as words in that order, followed by a
/// zero, and replaces each word by the candidate's loss.
namespace tway::cpu::TWAY_ISA {

/// The candidates of a few lines, and where they agree with the pick.
class Agreeing {
 public:
  static constexpr std::uint32_t kLines = 8;

  explicit Agreeing(std::uint32_t free_count)
      : free_count_(free_count), width_(free_count > 32 ? 64 : 32) {}

  /// Returns a bound on the number of any candidate's places.
  std::uint32_t find(const Lookups& job, std::size_t first_line) {
    lines_ = lesser<std::size_t>(kLines, job.end_line - first_line);
    std::uint32_t most = 0;
    for (std::uint32_t line = 0; line < lines_; ++line) {
      const std::size_t from = first_line + line;
      Lanes able = Lanes::load(job.present[from]);
      for (std::uint32_t place = free_count_; place < job.place_count; ++place) {
        able = able & Lanes::load(job.agree[place][from]);
      }
      Line* const planes = places_ + line * width_;
      for (std::uint32_t place = 0; place < free_count_; ++place) {
        (able & Lanes::load(job.agree[place][from])).store(planes[place]);
        __builtin_prefetch(job.agree[place] + lesser(from + kLines, job.end_line));
      }
      for (std::uint32_t place = free_count_; place < width_; ++place) {
        Lanes::filled(0).store(planes[place]);
      }
      most |= count_planes(planes, counts_[line]);
      width_ == 64 ? planes_to_numbers<64>(planes) : planes_to_numbers<32>(planes);
    }
    return most;
  }

  /// Lists the candidates that agree in `count` places, and returns the end.
  std::uint32_t* list(std::uint64_t count, std::uint32_t* out) const {
    for (std::uint32_t line = 0; line < lines_; ++line) {
      Lanes equal = Lanes::filled(~std::uint64_t{0});
      for (std::uint32_t bit = 0; bit < kCountBits; ++bit) {
        equal = equal & (Lanes::load(counts_[line][bit]) ^ Lanes::filled((count >> bit & 1) - 1));
      }
      if (nonzero_bytes(equal) == 0) continue;
      Line bits;
      equal.store(bits);
      out = list_bits(bits, line * kLineBits, out);
    }
    return out;
  }

  /// Writes a word for each candidate, with a bit for each place, and fetches its score.
  void read(const std::uint32_t* candidates, std::size_t size, const std::uint64_t* scores,
            std::uint64_t* words) const {
    const std::uint16_t* const offsets = kOffsets.bytes[width_ / 64];
    const std::uint64_t own = ~std::uint64_t{0} >> (64 - width_);
#pragma GCC unroll 2
    for (std::size_t at = 0; at < size; ++at) {
      const std::size_t candidate = candidates[at];
      std::uint64_t word = 0;
      __builtin_memcpy(&word, reinterpret_cast<const char*>(places_) + offsets[candidate],
                       sizeof word);
      words[at] = word & own;
      __builtin_prefetch(scores + candidate);
    }
  }

 private:
  static constexpr std::uint32_t kCountBits = 6;

  /// Where planes_to_numbers leaves each candidate's bits, of 32 and of 64.
  static constexpr struct Offsets {
    std::uint16_t bytes[2][kLines * kLineBits];
  } kOffsets = [] {
    Offsets all{};
    for (const std::uint32_t bits : {32, 64}) {
      for (std::uint32_t at = 0; at < kLines * kLineBits; ++at) {
        all.bytes[bits / 64][at] =
            (at / kLineBits * bits + at % bits) * kLineBytes + at % kLineBits / bits * bits / 8;
      }
    }
    return all;
  }();

  /// Returns the OR of the counts.
  std::uint32_t count_planes(const Line* planes, Line* counts) const {
    Lanes sums[kCountBits];
    for (Lanes& sum : sums) sum = Lanes::filled(0);
    for (const Line* four = planes; four < planes + free_count_; four += 4) {
      const Lanes first = add(sums[0], Lanes::load(four[0]), Lanes::load(four[1]));
      const Lanes second = add(sums[0], Lanes::load(four[2]), Lanes::load(four[3]));
      Lanes carry = add(sums[1], first, second);
      for (std::uint32_t bit = 2; bit < kCountBits; ++bit) {
        carry = add(sums[bit], carry, Lanes::filled(0));
      }
    }
    std::uint32_t any = 0;
    for (std::uint32_t bit = 0; bit < kCountBits; ++bit) {
      sums[bit].store(counts[bit]);
      any |= static_cast<std::uint32_t>(nonzero_bytes(sums[bit]) != 0) << bit;
    }
    return any;
  }

  Line places_[kLines * 64];
  Line counts_[kLines][kCountBits];
  std::uint32_t free_count_;
  std::uint32_t width_;
  std::uint32_t lines_ = 0;
};

inline std::uint64_t look_up(const TableView& table, const Lookups& job) {
  constexpr std::size_t kAtOnce = 256;
  const std::uint64_t weight = job.weight;
  Agreeing agreeing(table.free_count);
  std::uint32_t list[Agreeing::kLines * kLineBits + FreshList::kSlack];
  std::uint64_t words[kAtOnce + 1];
  std::uint64_t total = 0;
  for (std::size_t line = job.first_line; line < job.end_line; line += Agreeing::kLines) {
    std::uint64_t* const scores = job.scores + line * kLineBits;
    std::uint32_t* end = list;
    for (std::uint32_t count = agreeing.find(job, line); count >= table.choose; --count) {
      end = agreeing.list(count, end);
    }
    for (const std::uint32_t* next = list; next != end;) {
      const std::size_t size = lesser<std::size_t>(kAtOnce, end - next);
      agreeing.read(next, size, scores, words);
      words[size] = 0;
      count_losses(table, words);
#pragma GCC unroll 2
      for (std::size_t at = 0; at < size; ++at) {
        const std::uint64_t loss = words[at];
        scores[*next++] -= weight * loss;
        total += loss;
      }
    }
  }
  return total;
}

}  // namespace tway::cpu::TWAY_ISA
