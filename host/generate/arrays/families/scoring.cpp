#include "generate/arrays/families/scoring.hpp"

#include <algorithm>
#include <xsimd/xsimd.hpp>

namespace tway::generating {
namespace {

/// Adds the weight wherever the product is the one wanted. Only sums of integers are taken, so the
/// width of a word changes no result.
void add_incidence(std::uint8_t* sums, const std::uint8_t* products, std::uint32_t count,
                   std::uint8_t wanted, std::uint8_t weight) {
  std::uint32_t at = 0;
#if !defined(XSIMD_NO_SUPPORTED_ARCHITECTURE)
  using Bytes = xsimd::batch<std::uint8_t>;
  for (; at + Bytes::size <= count; at += Bytes::size) {
    const auto is_on = Bytes::load_unaligned(products + at) == Bytes(wanted);
    (Bytes::load_unaligned(sums + at) + xsimd::select(is_on, Bytes(weight), Bytes(0)))
        .store_unaligned(sums + at);
  }
#endif
  for (; at < count; ++at) sums[at] += products[at] == wanted ? weight : 0;
}

}  // namespace

void PointCosts::flush(std::uint32_t highs) {
  const std::size_t lows = space_->lows();
  for (std::size_t high = 0; high < highs; ++high) {
    const std::uint8_t* from = &recent_[high * space_->padded_lows()];
    std::uint32_t* to = &totals_[high * lows];
    for (std::size_t low = 0; low < lows; ++low) to[low] += from[low];
  }
  std::ranges::fill(recent_, 0);
}

std::uint64_t PointCosts::score(const Spans& block, std::span<const Risk> risks, PointRange range) {
  const std::uint32_t padded = space_->padded_lows();
  const VectorSpace::Vector first = space_->split(range.first);
  const std::uint32_t highs = space_->split(range.first + range.count - 1).high + 1 - first.high;
  recent_.assign(std::size_t{highs} * padded, 0);
  totals_.assign(std::size_t{highs} * space_->lows(), 0);
  std::uint32_t gathered = 0;
  for (const Risk risk : risks) {
    gathered += risk.weight;
    if (gathered > 0xFF) {
      flush(highs);
      gathered = risk.weight;
    }
    const VectorSpace::Vector normal = space_->normals()[block.plane(risk.face)];
    const std::uint8_t* with_highs = space_->dots_with(normal.high) + first.high;
    const std::uint8_t* with_lows = space_->dots_with(normal.low);
    std::uint8_t* sums = recent_.data();
    for (std::uint32_t high = 0; high < highs; ++high, sums += padded) {
      add_incidence(sums, with_lows, padded, space_->negate(with_highs[high]), risk.weight);
    }
  }
  flush(highs);
  by_choice_ = std::span(totals_).subspan(first.low, range.count);
  return risks.size() * (4 + highs * (2 + padded / 24)) + totals_.size();
}

// For given first coordinates, a hyperplane has one last coordinate, all of them, or none.
std::uint64_t PointCosts::score_twins(const Spans& first, const Spans& second,
                                      std::span<const Risk> risks, PointRange range) {
  const std::uint32_t order = space_->order();
  const std::uint32_t all = order;
  const std::uint32_t side = order + 2;
  const std::uint32_t prefixes = range.count / order;
  const auto last_on = [&](VectorSpace::Vector normal, std::uint32_t last, VectorSpace::Vector at) {
    const std::uint32_t rest = space_->dot(normal, at);
    if (last != 0) return space_->root(last, rest);
    return rest == 0 ? all : all + 1;
  };
  twin_totals_.assign(std::size_t{prefixes} * side * side, 0);
  for (const Risk risk : risks) {
    const VectorSpace::Vector one = space_->normals()[first.plane(risk.face)];
    const VectorSpace::Vector other = space_->normals()[second.plane(risk.face)];
    const std::uint32_t one_last = one.low % order;
    const std::uint32_t other_last = other.low % order;
    VectorSpace::Vector at = space_->split(range.first);
    for (std::uint32_t prefix = 0; prefix < prefixes; ++prefix) {
      twin_totals_[(prefix * side + last_on(one, one_last, at)) * side +
                   last_on(other, other_last, at)] += risk.weight;
      at.low += order;
      if (at.low == space_->lows()) at = {static_cast<std::uint16_t>(at.high + 1), 0};
    }
  }
  totals_.resize(std::size_t{range.count} * order);
  std::uint32_t* total = totals_.data();
  for (std::size_t prefix = 0; prefix < prefixes; ++prefix) {
    const std::uint32_t* square = &twin_totals_[prefix * side * side];
    const std::uint32_t* with_all = square + std::size_t{all} * side;
    for (const std::uint32_t* line = square; line != with_all; line += side) {
      for (std::uint32_t last = 0; last < order; ++last) {
        *total++ = line[last] + line[all] + with_all[last] + with_all[all];
      }
    }
  }
  by_choice_ = totals_;
  return risks.size() * (8 + 2 * prefixes) + totals_.size();
}

}  // namespace tway::generating
