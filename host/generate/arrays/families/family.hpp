#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "generate/arrays/families/space.hpp"
#include "tway/rows.hpp"

/// A covering perfect hash family gives each column a point of GF(q)^t in each of its blocks. A
/// block stands for q^t rows: the products of every vector with its points. It covers the sets of t
/// columns whose points are independent.
namespace tway::generating {

struct HashBlock {
  std::vector<std::uint32_t> points{};
  /// So many first coordinates are those of the first block, and stay. Blocks that share d
  /// coordinates share q^d rows. The first coordinate, if frozen, is 1.
  std::uint32_t frozen = 0;
  /// It shares all coordinates but the last with the block before, and moves with it.
  bool twin = false;
};

using HashFamily = std::vector<HashBlock>;

/// The points that a block with so many frozen coordinates may give the column.
struct PointRange {
  std::uint32_t first;
  std::uint32_t count;
};
PointRange range_for(const VectorSpace& space, const HashFamily& family, std::uint32_t frozen,
                     Column column);

HashBlock random_block(const VectorSpace& space, std::uint32_t width, std::uint32_t frozen,
                       Random& random);

std::uint64_t count_rows(const VectorSpace& space, const HashFamily& family);
Rows expand(const VectorSpace& space, const HashFamily& family);

/// For each tuple of the set, its first column the lowest digit, whether some row holds it.
std::vector<bool> covered_tuples(const VectorSpace& space, const HashFamily& family,
                                 std::span<const Column> set);

/// Two blocks that cover strength 3 on up to q^2 + q + 1 columns (Raaphorst, Moura and Stevens).
HashFamily two_planes(const VectorSpace& space, std::uint32_t width);

}  // namespace tway::generating
