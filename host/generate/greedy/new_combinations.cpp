#include "generate/greedy/new_combinations.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/subsets.hpp"
#include "base/team.hpp"
#include "generate/problem/task.hpp"

namespace tway::generating {
namespace {

/// Words scored per row that repay one more thread, since threads meet after every row.
constexpr std::uint64_t kWordsPerThread = 1U << 13;

using Probe = NewCombinations::Probe;
using Stretch = NewCombinations::Stretch;

template <std::size_t kLevels>
[[gnu::always_inline]] inline void count_some(const std::uint64_t* words,
                                              std::span<const Stretch> stretches,
                                              const Probe* probes, std::uint64_t* gains) {
  std::array<std::uint64_t, kLevels> sums{};
  for (const Stretch& stretch : stretches) {
    const std::uint64_t* stem = words + stretch.start;
    for (const Probe& probe : std::span(probes, stretch.probes)) {
      for (std::size_t level = 0; level < kLevels; ++level) {
        sums[level] += std::popcount(stem[probe.offset + level] & probe.mask);
      }
    }
  }
  for (std::size_t level = 0; level < kLevels; ++level) gains[level] += sums[level];
}

/// Takes as many levels at once as have their sums in registers.
[[gnu::always_inline]] inline void count_all(const std::uint64_t* words,
                                             std::span<const Stretch> stretches,
                                             const Probe* probes, std::span<std::uint64_t> gains) {
  std::size_t done = 0;
  for (; gains.size() - done > 6; done += 6)
    count_some<6>(words + done, stretches, probes, &gains[done]);
  words += done;
  switch (gains.size() - done) {
    case 1:
      return count_some<1>(words, stretches, probes, &gains[done]);
    case 2:
      return count_some<2>(words, stretches, probes, &gains[done]);
    case 3:
      return count_some<3>(words, stretches, probes, &gains[done]);
    case 4:
      return count_some<4>(words, stretches, probes, &gains[done]);
    case 5:
      return count_some<5>(words, stretches, probes, &gains[done]);
    default:
      return count_some<6>(words, stretches, probes, &gains[done]);
  }
}

#ifdef __x86_64__
// The baseline instruction set has no population count.
[[gnu::target("popcnt")]] void count_with_popcnt(const std::uint64_t* words,
                                                 std::span<const Stretch> stretches,
                                                 const Probe* probes,
                                                 std::span<std::uint64_t> gains) {
  count_all(words, stretches, probes, gains);
}
#endif

void count_uncovered(const std::uint64_t* words, std::span<const Stretch> stretches,
                     const Probe* probes, std::span<std::uint64_t> gains) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("popcnt")) return count_with_popcnt(words, stretches, probes, gains);
#endif
  count_all(words, stretches, probes, gains);
}

void clear_bits(std::uint64_t* words, std::span<const Stretch> stretches, const Probe* probes) {
  for (const Stretch stretch : stretches) {
    std::uint64_t* stem = words + stretch.start;
    for (const Probe probe : std::span(probes, stretch.probes)) stem[probe.offset] &= ~probe.mask;
  }
}

/// Stretches differ in length, so they are dealt to the parts in small turns.
template <class Visit>
void for_each_turn(std::span<const Stretch> stretches, std::size_t part, std::size_t parts,
                   const Visit& visit) {
  constexpr std::size_t kStretchesPerTurn = 8;
  for (std::size_t first = part * kStretchesPerTurn; first < stretches.size();
       first += parts * kStretchesPerTurn) {
    visit(stretches.subspan(first, std::min(kStretchesPerTurn, stretches.size() - first)));
  }
}

}  // namespace

NewCombinations::NewCombinations(const Problem& problem, Column factor, std::vector<Column> earlier,
                                 std::size_t size, const Context& context)
    : problem_(problem),
      factor_(factor),
      new_levels_(problem.levels[factor]),
      earlier_(std::move(earlier)),
      size_(size),
      stem_size_(size > 2 ? size - 2 : 0),
      first_bit_{0} {
  for (const Column other : earlier_)
    first_bit_.push_back(first_bit_.back() + problem.levels[other]);
  std::size_t start = 0;
  const auto add_middle = [&](std::uint32_t levels, std::size_t tail_bits) {
    middles_.push_back({levels, tail_bits, start});
    start += levels * words_per_level(middles_.back());
  };
  if (size_ < 2) {
    // Stand-ins of one level take the place of the missing middle and tail.
    add_middle(1, size_ == 0 ? 1 : first_bit_.back());
  } else {
    for (std::size_t at = 0; at < earlier_.size(); ++at) {
      add_middle(problem.levels[earlier_[at]], first_bit_[at]);
    }
  }
  add_middle(0, 0);
  probes_before_.resize(middles_.size());
  lay_out_stems(context);
}

void NewCombinations::lay_out_stems(const Context& context) {
  std::uint64_t words = 0;
  std::uint64_t scored = 0;
  if (stem_size_ == 0) {
    stems_.push_back({0, middles_.size() - 1});
    words = middles_.back().start;
  } else {
    // Counting from the last factor puts stems with equally long stretches next to each other.
    const std::size_t last = earlier_.size() - 1;
    base::for_each_subset(last - 1, stem_size_, [&](std::span<const std::uint32_t> subset) {
      const std::size_t middles = last - subset.back();
      stems_.push_back({words, middles});
      std::uint64_t stem_words = middles_[middles].start;
      for (const std::uint32_t from_last : subset) {
        stem_factors_.push_back(earlier_[last - from_last]);
        stem_words = base::saturating_multiply(stem_words, problem_.levels[stem_factors_.back()]);
      }
      words = base::saturating_add(words, stem_words);
      scored += middles * (words_per_level(middles_[middles / 2]));
    });
  }
  base::require_memory(base::saturating_multiply(words, sizeof(std::uint64_t)),
                       "adding a parameter", "lower the strength", context);
  words_.assign(words, ~std::uint64_t{0});
  if (scored >= 2 * kWordsPerThread) {
    threads_ =
        static_cast<int>(std::min<std::uint64_t>(thread_count(context), scored / kWordsPerThread));
  }
}

void NewCombinations::select_probes(std::span<const Value> row) {
  tails_.clear();
  probes_.clear();
  if (size_ == 0) tails_.push_back({0, 1});
  for (std::size_t at = 0; size_ > 0 && at < earlier_.size(); ++at) {
    const Value level = row[earlier_[at]];
    if (level != kUnset) {
      if (size_ > 1) {
        const std::size_t start = middles_[at].start + level * words_per_level(middles_[at]);
        for (const Probe& tail : tails_) probes_.push_back({start + tail.offset, tail.mask});
      }
      const std::size_t bit = first_bit_[at] + level;
      const std::size_t offset = bit / 64 * new_levels_;
      if (tails_.empty() || tails_.back().offset != offset) tails_.push_back({offset, 0});
      tails_.back().mask |= std::uint64_t{1} << bit % 64;
    }
    if (size_ > 1) probes_before_[at + 1] = probes_.size();
  }
  if (size_ < 2) {
    probes_.swap(tails_);
    probes_before_[1] = probes_.size();
  }
}

void NewCombinations::select(std::span<const Value> row) {
  select_probes(row);
  stretches_.resize(stems_.size());
  std::size_t kept = 0;
  const Column* factor = stem_factors_.data();
  for (const Stem& stem : stems_) {
    std::size_t index = 0;
    bool set = true;
    for (const Column* end = factor + stem_size_; factor != end; ++factor) {
      index = index * problem_.levels[*factor] + row[*factor];
      set &= row[*factor] != kUnset;
    }
    stretches_[kept] = {stem.start + index * middles_[stem.middles].start,
                        probes_before_[stem.middles]};
    kept += set ? 1 : 0;
  }
  stretches_.resize(kept);
}

void NewCombinations::add_gains(std::span<std::uint64_t> gains, base::Team& team) {
  if (threads_ == 1) return count_uncovered(words_.data(), stretches_, probes_.data(), gains);
  // A cache line apart.
  const std::size_t stride = gains.size() + 8;
  shares_.assign(threads_ * stride, 0);
  team.share(threads_, [&](int part, int) {
    for_each_turn(stretches_, part, threads_, [&](std::span<const Stretch> turn) {
      count_uncovered(words_.data(), turn, probes_.data(), {&shares_[part * stride], gains.size()});
    });
  });
  for (std::size_t first = 0; first < shares_.size(); first += stride) {
    for (std::size_t level = 0; level < gains.size(); ++level)
      gains[level] += shares_[first + level];
  }
}

void NewCombinations::mark(Value level, base::Team& team) {
  if (threads_ == 1) return clear_bits(words_.data() + level, stretches_, probes_.data());
  team.share(threads_, [&](int part, int) {
    for_each_turn(stretches_, part, threads_, [&](std::span<const Stretch> turn) {
      clear_bits(words_.data() + level, turn, probes_.data());
    });
  });
}

void NewCombinations::visit_tails(const std::uint64_t* words, std::size_t bits,
                                  std::span<Column> factors, std::span<Value> levels,
                                  const CombinationVisitor& visit) const {
  for (std::size_t first = 0; first < bits; first += 64) {
    const std::uint64_t used = ~std::uint64_t{0} >> (64 - std::min<std::size_t>(64, bits - first));
    for (std::size_t level = 0; level < new_levels_; ++level) {
      for (std::uint64_t left = *words++ & used; left != 0; left &= left - 1) {
        if (size_ > 0) {
          const std::size_t bit = first + std::countr_zero(left);
          const auto tail = std::ranges::upper_bound(first_bit_, bit) - 1;
          factors[0] = earlier_[tail - first_bit_.begin()];
          levels[0] = static_cast<Value>(bit - *tail);
        }
        levels.back() = static_cast<Value>(level);
        visit(factors, levels);
      }
    }
  }
}

void NewCombinations::for_each_uncovered(const CombinationVisitor& visit) const {
  std::vector<Column> factors(size_ + 1, factor_);
  std::vector<Value> levels(size_ + 1);
  for (std::size_t at = stems_.size(); at-- > 0;) {
    const Stem& stem = stems_[at];
    const std::size_t end = at + 1 < stems_.size() ? stems_[at + 1].start : words_.size();
    for (std::size_t member = 0; member < stem_size_; ++member) {
      factors[size_ - 1 - member] = stem_factors_[at * stem_size_ + member];
    }
    for (std::size_t start = stem.start; start < end; start += middles_[stem.middles].start) {
      for (std::size_t position = 0; position < stem.middles; ++position) {
        const Middle& middle = middles_[position];
        for (std::uint32_t level = 0; level < middle.levels; ++level) {
          if (size_ > 1) {
            factors[1] = earlier_[position];
            levels[1] = static_cast<Value>(level);
          }
          visit_tails(&words_[start + middle.start + level * words_per_level(middle)],
                      middle.tail_bits, factors, levels, visit);
        }
      }
      for (std::size_t digit = 2; digit < size_; ++digit) {
        if (++levels[digit] < problem_.levels[factors[digit]]) break;
        levels[digit] = 0;
      }
    }
  }
}

}  // namespace tway::generating
