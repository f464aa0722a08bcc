#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "locate/evidence/evidence.hpp"

namespace tway::locating {

/// Fixed-point, so that ties are exact and no maths library decides a ranking.
using Bits = std::int64_t;
inline constexpr Bits kBit = Bits{1} << 20;

/// Rounded down. `number` is at least 1.
Bits log2_of(std::uint64_t number);

/// The length of the description of a cause, after Rissanen's principle: the bits to name it, and
/// the bits to list the rows that hold it and pass. One bit more is half as likely.
class Costs {
 public:
  enum class Passes { kTolerated, kRefute };

  explicit Costs(const Evidence& evidence, Passes passes = Passes::kTolerated);

  /// The size up to which every combination is tried.
  [[nodiscard]] std::size_t largest() const { return largest_; }
  /// Above this size, combinations are so many that one of them fits any few failures.
  [[nodiscard]] std::size_t largest_guess() const { return largest_guess_; }
  /// The bits to list so many failed rows, were there no cause.
  [[nodiscard]] Bits listing(std::size_t failed) const {
    return static_cast<Bits>(failed) * (log2_of(rows_) - log2_of(failed));
  }
  [[nodiscard]] Bits naming(std::size_t size) const { return naming_[size]; }
  [[nodiscard]] Bits total(std::size_t size, std::size_t failed, std::size_t passed) const;
  [[nodiscard]] Bits total(const Combination& combination, std::size_t failed,
                           std::size_t passed) const;
  /// With more passing rows, a combination is no explanation of that many failures at all.
  [[nodiscard]] std::size_t most_passes(std::size_t failed) const;
  /// How many passes make the wider of two causes longer by `margin`, or by more if it is simpler.
  [[nodiscard]] std::size_t passes_to_refute(const Combination& wider, const Combination& cause,
                                             Bits margin) const;
  /// How often a row must pass before masking is too unlikely a reason.
  [[nodiscard]] std::size_t convincing_passes() const { return 12 * kBit / per_masked_row_ + 1; }

 private:
  const std::vector<std::uint32_t>& value_counts_;
  std::vector<Bits> naming_;
  std::vector<Bits> log_factorials_{0};
  std::size_t rows_;
  std::size_t largest_;
  std::size_t largest_guess_ = 0;
  Passes passes_;
  double masking_;
  Bits per_masked_row_;
};

}  // namespace tway::locating
