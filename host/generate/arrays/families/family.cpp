#include "generate/arrays/families/family.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "generate/arrays/algebra/array.hpp"

namespace tway::generating {
namespace {

/// The rows of a block whose vector is a multiple of this are in an earlier block.
std::uint32_t period_of_shared(const VectorSpace& space, const HashBlock& block) {
  return space.sharing(block.twin ? space.dimension() - 1 : block.frozen);
}

/// The powers of x modulo a cubic, up to the first that is a constant again. Each is a point, with
/// its first coordinate that is not 0 scaled to 1.
std::vector<std::uint32_t> powers_modulo(const VectorSpace& space, std::uint32_t cube) {
  const std::uint32_t squares = space.sharing(1);
  std::vector<std::uint32_t> points;
  std::uint32_t power = 1;
  do {
    points.push_back(power);
    const VectorSpace::Vector next = space.add_multiple(
        space.split(power % squares * space.order()), power / squares, space.split(cube));
    std::uint32_t leading = next.high * space.lows() + next.low;
    while (leading >= space.order()) leading /= space.order();
    const VectorSpace::Vector scaled = space.add_multiple({}, space.field().invert(leading), next);
    power = scaled.high * space.lows() + scaled.low;
  } while (power != 1);
  return points;
}

}  // namespace

PointRange range_for(const VectorSpace& space, const HashFamily& family, std::uint32_t frozen,
                     Column column) {
  const std::uint32_t affine = space.sharing(1);
  // Every point has a multiple below this.
  if (frozen == 0) return {1, 2 * affine - 1};
  if (frozen == 1) return {affine, affine};
  const std::uint32_t count = space.sharing(frozen);
  return {family.front().points[column] / count * count, count};
}

HashBlock random_block(const VectorSpace& space, std::uint32_t width, std::uint32_t frozen,
                       Random& random) {
  HashBlock block{.points = std::vector<std::uint32_t>(width), .frozen = frozen};
  for (std::uint32_t& point : block.points) {
    point = space.sharing(1) + random.below(space.sharing(1));
  }
  return block;
}

std::uint64_t count_rows(const VectorSpace& space, const HashFamily& family) {
  std::uint64_t rows = family.size() * space.sharing(0);
  for (const HashBlock& block : std::span(family).subspan(1)) {
    rows -= space.sharing(0) / period_of_shared(space, block);
  }
  return rows;
}

Rows expand(const VectorSpace& space, const HashFamily& family) {
  const auto width = static_cast<std::uint32_t>(family.front().points.size());
  Rows rows = Shape{space.dimension(), width, space.order()}.no_rows();
  rows.cells.reserve(count_rows(space, family) * width);
  std::vector<VectorSpace::Vector> points(width);
  for (const HashBlock& block : family) {
    std::ranges::transform(block.points, points.begin(),
                           [&](std::uint32_t point) { return space.split(point); });
    for (std::uint32_t code = 0; code < space.sharing(0); ++code) {
      if (&block != family.data() && code % period_of_shared(space, block) == 0) continue;
      const VectorSpace::Vector vector = space.split(code);
      for (const VectorSpace::Vector point : points) rows.cells.push_back(space.dot(vector, point));
    }
  }
  return rows;
}

std::vector<bool> covered_tuples(const VectorSpace& space, const HashFamily& family,
                                 std::span<const Column> set) {
  std::vector<bool> covered(space.sharing(0));
  std::vector<VectorSpace::Vector> points(set.size());
  for (const HashBlock& block : family) {
    std::ranges::transform(set, points.rbegin(),
                           [&](Column column) { return space.split(block.points[column]); });
    for (std::uint32_t code = 0; code < covered.size(); ++code) {
      const VectorSpace::Vector vector = space.split(code);
      std::uint32_t tuple = 0;
      for (const auto point : points) tuple = tuple * space.order() + space.dot(vector, point);
      covered[tuple] = true;
    }
  }
  return covered;
}

// One block runs through the plane by the powers of a primitive element, and the other backwards.
// Three points on a line of the one lie on a conic of the other.
HashFamily two_planes(const VectorSpace& space, std::uint32_t width) {
  const std::uint32_t count = space.sharing(1) + space.order() + 1;
  std::vector<std::uint32_t> cycle;
  for (std::uint32_t cube = 1; cycle.size() != count; ++cube) {
    if (cube % space.order() != 0) cycle = powers_modulo(space, cube);
  }
  std::vector<std::array<std::uint32_t, 2>> columns(count);
  for (std::uint32_t at = 0; at < count; ++at) {
    columns[at] = {cycle[at], cycle[(count - at) % count]};
  }
  const auto is_affine = [&](const auto& points) {
    return std::ranges::min(points) >= space.sharing(1);
  };
  std::ranges::stable_partition(columns, is_affine);
  HashFamily family(2, {.frozen = is_affine(columns[width - 1]) ? 1U : 0U});
  for (const auto& points : std::span(columns).first(width)) {
    family[0].points.push_back(points[0]);
    family[1].points.push_back(points[1]);
  }
  return family;
}

}  // namespace tway::generating
