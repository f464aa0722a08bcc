#include "locate/causes/costs.hpp"

#include <algorithm>
#include <bit>

#include "base/counting.hpp"

namespace tway::locating {
namespace {

// One more cause is taken to be a quarter as likely, before it is even named.
constexpr Bits kPerCause = 2 * kBit;
// Among few parameters, large combinations are no more numerous than small ones. Minimal still
// wins.
constexpr Bits kLeastPerValue = 3 * kBit / 2;
// Masking that nobody announced is a surprise, but only for its first few rows.
constexpr Bits kPerSurprise = 3 * kBit;
constexpr std::size_t kSurprises = 6;
// A set of values is less likely than one value, even where there are as few such sets.
constexpr Bits kPerValueSet = 3 * kBit / 2;
constexpr std::uint64_t kMostColumnSetsGuessed = 1 << 20;

Bits entropy(std::size_t failed, std::size_t passed) {
  const auto weighted = [](std::size_t n) {
    return n == 0 ? 0 : static_cast<Bits>(n) * log2_of(n);
  };
  return weighted(failed + passed) - weighted(failed) - weighted(passed);
}

}  // namespace

Bits log2_of(std::uint64_t number) {
  const int whole = static_cast<int>(std::bit_width(number)) - 1;
  Bits result = whole * kBit;
  // Each squaring of the mantissa, which has 31 binary places, yields one more place.
  std::uint64_t mantissa = number << (63 - whole) >> 32;
  for (Bits place = kBit / 2; place > 0; place /= 2) {
    mantissa = mantissa * mantissa >> 31;
    if (mantissa >> 32 != 0) {
      mantissa >>= 1;
      result += place;
    }
  }
  return result;
}

Costs::Costs(const Evidence& evidence, Passes passes)
    : value_counts_(evidence.results.rows.value_counts),
      naming_{kPerCause},
      rows_(evidence.failed.size() + evidence.passed.size()),
      passes_(passes),
      masking_(evidence.masking) {
  std::size_t columns = 0;
  std::size_t values = 0;
  for (Column column = 0; column < evidence.width(); ++column) {
    if (!evidence.offers_choice(column)) continue;
    ++columns;
    values += value_counts_[column];
    for (std::size_t next = log_factorials_.size(); next <= value_counts_[column]; ++next)
      log_factorials_.push_back(log_factorials_.back() + log2_of(next));
  }
  largest_ = std::min<std::size_t>(evidence.options.strength, columns);
  while (largest_guess_ < largest_ &&
         base::binomial(columns, largest_guess_ + 1) <= kMostColumnSetsGuessed) {
    ++largest_guess_;
  }
  // The logarithm of the number of combinations of a size, had each parameter the mean value count.
  for (std::size_t size = 1; size <= columns; ++size) {
    const Bits growth = log2_of((columns - size + 1) * values) - log2_of(size * columns);
    naming_.push_back(naming_.back() + std::max(growth, kLeastPerValue));
  }
  const auto scaled = static_cast<std::uint64_t>(masking_ * 0x1p32);
  per_masked_row_ = std::max(32 * kBit - log2_of(std::max<std::uint64_t>(scaled, 1)), kBit / 64);
}

Bits Costs::total(std::size_t size, std::size_t failed, std::size_t passed) const {
  if (passed == 0) return naming(size);
  Bits exceptions = kBit + kPerSurprise * static_cast<Bits>(std::min(passed, kSurprises)) +
                    entropy(failed, passed);
  if (masking_ > 0) exceptions = std::min(exceptions, per_masked_row_ * static_cast<Bits>(passed));
  return naming(size) + exceptions;
}

Bits Costs::total(const Combination& combination, std::size_t failed, std::size_t passed) const {
  const std::vector<Term> terms = terms_of(combination);
  Bits bits = total(terms.size(), failed, passed);
  for (const Term term : terms) {
    if (term.size() == 1) continue;
    // Naming has paid for choosing one of the values, and this is the rest of choosing the set.
    const std::size_t all = value_counts_[term[0].column];
    bits += kPerValueSet + log_factorials_[all - 1] - log_factorials_[term.size()] -
            log_factorials_[all - term.size()];
  }
  return bits;
}

std::size_t Costs::most_passes(std::size_t failed) const {
  if (passes_ == Passes::kRefute) return 0;
  const double expected = static_cast<double>(failed) * masking_ / (1 - masking_);
  const auto twice_expected = static_cast<std::size_t>(std::min(2 * expected, 0x1p40));
  return std::max(failed, twice_expected + convincing_passes() - 1);
}

std::size_t Costs::passes_to_refute(const Combination& wider, const Combination& cause,
                                    Bits margin) const {
  // About as many as a cause has once it is tested.
  constexpr std::size_t kFailures = 16;
  // Of the many conditions that could be added to a cause, masking now and then supports one.
  margin += std::max<Bits>(0, total(cause, kFailures, 0) - total(wider, kFailures, 0));
  std::size_t passes = 1;
  while (total(wider, kFailures, passes) < total(cause, kFailures, 0) + margin) ++passes;
  return passes;
}

}  // namespace tway::locating
