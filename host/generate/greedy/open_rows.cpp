#include "generate/greedy/open_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "tway/limits.hpp"

namespace tway::generating {

std::vector<std::size_t> OpenRows::lay_out(std::span<const std::uint32_t> levels) {
  std::vector<std::size_t> first_line{0};
  for (const std::uint32_t count : levels) first_line.push_back(first_line.back() + count + 1);
  return first_line;
}

void OpenRows::add(RowIndex row, std::span<const Value> cells) {
  const std::size_t slot = rows_.size();
  if (slot == stride_ * 64) {
    // An odd stride keeps the vectors from falling into the same cache sets.
    const std::size_t wider = 2 * stride_ + 1;
    std::vector<std::uint64_t> moved((present_line() + 1) * wider);
    for (std::size_t line = 0; line <= present_line(); ++line) {
      std::copy_n(bits_.data() + line * stride_, stride_, moved.data() + line * wider);
    }
    bits_.swap(moved);
    stride_ = wider;
  }
  rows_.push_back(row);
  flip(present_line(), slot);
  for (Column factor = 0; factor + 1 < first_line_.size(); ++factor) {
    flip(cells[factor] == kUnset ? unset_line(factor) : first_line_[factor] + cells[factor], slot);
  }
}

void OpenRows::remove(std::uint32_t slot) { flip(present_line(), slot); }

void OpenRows::set(std::uint32_t slot, Column factor, Value level) {
  flip(unset_line(factor), slot);
  flip(first_line_[factor] + level, slot);
}

bool OpenRows::find(std::span<const Column> factors, std::span<const Value> levels,
                    bool stop_if_held, std::vector<Fit>& fits) const {
  std::array<const std::uint64_t*, kMaxStrength> equal;
  std::array<const std::uint64_t*, kMaxStrength> unset;
  for (std::size_t at = 0; at < factors.size(); ++at) {
    equal[at] = bits_.data() + (first_line_[factors[at]] + levels[at]) * stride_;
    unset[at] = bits_.data() + unset_line(factors[at]) * stride_;
  }
  const std::uint64_t* present = bits_.data() + present_line() * stride_;
  for (std::size_t word = 0; word * 64 < rows_.size(); ++word) {
    std::uint64_t agreeing = present[word];
    for (std::size_t at = 0; at < factors.size(); ++at) {
      agreeing &= equal[at][word] | unset[at][word];
    }
    for (; agreeing != 0; agreeing &= agreeing - 1) {
      const int bit = std::countr_zero(agreeing);
      std::uint32_t missing = 0;
      for (std::size_t at = 0; at < factors.size(); ++at) missing += unset[at][word] >> bit & 1;
      if (missing == 0 && stop_if_held) return true;
      const auto slot = static_cast<std::uint32_t>(word * 64 + bit);
      fits.push_back({missing, rows_[slot], slot});
    }
  }
  return false;
}

std::size_t OpenRows::first_agreeing(std::span<const Value> cells,
                                     const std::function<bool(RowIndex)>& accepts) const {
  // So many words at a time that the loops are vectorized and their ends seldom mispredicted.
  std::array<std::uint64_t, 64> agreeing;
  const std::size_t words = (rows_.size() + 63) / 64;
  for (std::size_t first = 0; first < words; first += agreeing.size()) {
    const std::size_t count = std::min(agreeing.size(), words - first);
    std::copy_n(&bits_[present_line() * stride_ + first], count, agreeing.begin());
    std::uint64_t any = 1;
    for (Column factor = 0; factor < cells.size() && any != 0; ++factor) {
      if (cells[factor] == kUnset) continue;
      const std::uint64_t* equal = &bits_[(first_line_[factor] + cells[factor]) * stride_ + first];
      const std::uint64_t* unset = &bits_[unset_line(factor) * stride_ + first];
      any = 0;
      for (std::size_t at = 0; at < count; ++at) any |= agreeing[at] &= equal[at] | unset[at];
    }
    for (std::size_t at = 0; any != 0 && at < count; ++at) {
      for (std::uint64_t left = agreeing[at]; left != 0; left &= left - 1) {
        const std::size_t slot = (first + at) * 64 + std::countr_zero(left);
        if (accepts(rows_[slot])) return slot;
      }
    }
  }
  return rows_.size();
}

}  // namespace tway::generating
