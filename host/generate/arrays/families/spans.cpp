#include "generate/arrays/families/spans.hpp"

#include <array>

#include "base/subsets.hpp"
#include "tway/limits.hpp"

namespace tway::generating {

Faces::Faces(const Shape& shape)
    : shape_(shape), ranks_(shape.width, shape.strength), fans_(shape.width) {
  std::uint32_t face = 0;
  base::for_each_subset(shape.width, shape.strength - 1, [&](std::span<const Column> columns) {
    columns_.insert(columns_.end(), columns.begin(), columns.end());
    for (const Column own : columns) {
      Fan fan{.face = face, .first_opposite = 0, .end = shape.width};
      std::uint32_t position = 1;
      for (const Column other : columns) {
        if (other == own) continue;
        fan.end = std::min(fan.end, other);
        fan.first_opposite += ranks_.term(other, position++);
      }
      if (fan.end > 0) fans_[own].push_back(fan);
    }
    ++face;
  });
}

Spans::Spans(const VectorSpace& space, const Faces& faces, std::span<const std::uint32_t> points)
    : space_(&space),
      faces_(&faces),
      planes_(faces.size()),
      columns_on_(space.normals().size() * ((points.size() + 63) / 64)) {
  for (Column column = 0; column < points.size(); ++column) {
    points_.push_back(space.split(points[column]));
    mark(column);
    span_faces(column, column);
  }
}

std::uint64_t Spans::move(Column column, std::uint32_t point) {
  points_[column] = space_->split(point);
  mark(column);
  span_faces(column, points_.size());
  const std::uint64_t faces = faces_->size() * (space_->dimension() - 1) / points_.size();
  return 2 * space_->normals().size() + 8 * faces;
}

void Spans::mark(Column column) {
  const Vector point = points_[column];
  const std::uint8_t* highs = space_->dots_with(point.high);
  const std::uint8_t* lows = space_->dots_with(point.low);
  const std::uint32_t bit = column % 64;
  std::uint64_t* word = &columns_on_[column / 64 * space_->normals().size()];
  for (const Vector normal : space_->normals()) {
    const std::uint64_t is_on = space_->negate(highs[normal.high]) == lows[normal.low] ? 1 : 0;
    *word = (*word & ~(std::uint64_t{1} << bit)) | is_on << bit;
    ++word;
  }
}

/// From a basis of the normals of some points, one for those that also fit this point. Returns
/// false if all do, since the point depends on the others.
inline bool Spans::cut(const Vector* normals, std::uint32_t count, Vector point,
                       Vector* fewer) const {
  std::uint32_t pivot = 0;
  std::uint32_t product = 0;
  for (; pivot < count && (product = space_->dot(point, normals[pivot])) == 0; ++pivot) {
    fewer[pivot] = normals[pivot];
  }
  for (std::uint32_t at = pivot + 1; at < count; ++at) {
    const std::uint32_t factor = space_->root(product, space_->dot(point, normals[at]));
    fewer[at - 1] = space_->add_multiple(normals[at], factor, normals[pivot]);
  }
  return pivot < count;
}

/// The faces of the column with others below `end`.
void Spans::span_faces(Column column, Column end) {
  const std::uint32_t dimension = space_->dimension();
  std::array<Vector, kMaxStrength> units;
  std::array<Vector, kMaxStrength> normals;
  for (std::uint32_t at = 0; at < dimension; ++at)
    units[at] = space_->split(space_->sharing(at + 1));
  cut(units.data(), dimension, points_[column], normals.data());
  moved_ = column;
  if (dimension == 2) {
    planes_[column] = space_->plane_of(normals[0]);
  } else {
    descend(normals.data(), dimension - 2, end, 0, false);
  }
}

/// Adds `left` more columns, from the highest down. `placed` says whether the moved column is in
/// `rank` yet. There are left + 1 normals, all 0 if the points so far are dependent.
void Spans::descend(const Vector* normals, std::uint32_t left, Column end, std::uint32_t rank,
                    bool placed) {
  const SetRanks& ranks = faces_->ranks();
  const std::uint32_t rank_below = placed ? rank : rank + ranks.term(moved_, left);
  std::array<Vector, kMaxStrength> fewer;
  if (left > 1) {
    for (Column column = left - 1; column < end; ++column) {
      if (column == moved_) continue;
      if (!cut(normals, left + 1, points_[column], fewer.data())) fewer.fill({});
      const bool below = column < moved_;
      descend(fewer.data(), left - 1, column,
              below ? rank_below + ranks.term(column, left - 1) : rank + ranks.term(column, left),
              below);
    }
    return;
  }
  const Vector first = normals[0];
  const Vector second = normals[1];
  const std::uint16_t first_plane = space_->plane_of(first);
  for (Column column = 0; column < end; ++column) {
    if (column == moved_) continue;
    const std::uint32_t a = space_->dot(first, points_[column]);
    const std::uint32_t b = space_->dot(second, points_[column]);
    const std::uint16_t mixed =
        space_->plane_of(space_->add_multiple(second, space_->root(a, b), first));
    const std::uint16_t pure = b == 0 ? 0 : first_plane;
    planes_[column < moved_ ? rank_below + column : rank + ranks.term(column, 1) + moved_] =
        a == 0 ? pure : mixed;
  }
}

}  // namespace tway::generating
