#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "tway/rows.hpp"

namespace tway::generating {

/// Rows that may still take a combination, as one bit vector per (factor, level) and one per
/// factor for its unset cells. The rows that agree with a combination are an AND of a few vectors.
class OpenRows {
 public:
  struct Fit {
    /// How many of the combination's cells the row has yet to set.
    std::uint32_t missing;
    RowIndex row;
    std::uint32_t slot;
  };

  /// Per factor and one more, the sum of (levels + 1) over the factors before.
  static std::vector<std::size_t> lay_out(std::span<const std::uint32_t> levels);
  /// That layout must outlive this.
  explicit OpenRows(std::span<const std::size_t> first_line) : first_line_(first_line) {}

  void add(RowIndex row, std::span<const Value> cells);
  void remove(std::uint32_t slot);
  void set(std::uint32_t slot, Column factor, Value level);
  /// Appends the rows that agree with the combination wherever they are set. Stops and returns
  /// true at one that holds it whole, if `stop_if_held`.
  bool find(std::span<const Column> factors, std::span<const Value> levels, bool stop_if_held,
            std::vector<Fit>& fits) const;
  /// The slot of the first row that agrees with a partial row of any size and that `accepts`
  /// takes, or the number of slots.
  std::size_t first_agreeing(std::span<const Value> cells,
                             const std::function<bool(RowIndex)>& accepts) const;

 private:
  [[nodiscard]] std::size_t unset_line(Column factor) const { return first_line_[factor + 1] - 1; }
  [[nodiscard]] std::size_t present_line() const { return first_line_.back(); }
  void flip(std::size_t line, std::size_t slot) {
    bits_[line * stride_ + slot / 64] ^= std::uint64_t{1} << slot % 64;
  }

  std::span<const std::size_t> first_line_;
  std::vector<RowIndex> rows_;
  std::size_t stride_ = 0;
  std::vector<std::uint64_t> bits_;
};

}  // namespace tway::generating
