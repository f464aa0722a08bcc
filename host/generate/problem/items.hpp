#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "generate/problem/formula.hpp"

namespace tway::generating {

/// The number of a level of a distinct factor.
using Item = std::uint16_t;
inline constexpr Item kNoItem = 0xFFFF;

/// A combination of strength 2 or 3, as rising items. A pair repeats its second, so that a test of
/// all three serves both strengths.
using Triple = std::array<Item, 3>;

class Items {
 public:
  /// Those that fewer of the rows hold come first, and otherwise the factors keep their order.
  Items(const Formula& formula, const Rows& rows);

  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  [[nodiscard]] Cell cell(std::size_t item) const { return cells_[item]; }
  [[nodiscard]] Literal literal(std::size_t item) const { return literals_[item]; }
  /// The factor must be distinct.
  [[nodiscard]] Item at(Column factor, std::size_t level) const {
    return numbers_[first_[factor] + level];
  }
  /// The item that a literal makes true, if there is exactly one, or else kNoItem.
  [[nodiscard]] Item implied_by(Literal literal) const { return implied_[literal]; }

 private:
  std::vector<Cell> cells_;
  std::vector<Literal> literals_;
  std::vector<std::size_t> first_;
  std::vector<Item> numbers_;
  std::vector<Item> implied_;
};

}  // namespace tway::generating
