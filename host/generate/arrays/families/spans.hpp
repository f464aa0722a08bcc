#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generate/arrays/algebra/array.hpp"
#include "generate/arrays/algebra/ranks.hpp"
#include "generate/arrays/families/family.hpp"

namespace tway::generating {

/// A face is a set of t - 1 columns. With one more column it is covered by the blocks in which that
/// column's point is off the hyperplane that the face spans.
class Faces {
 public:
  /// For a column c and t - 2 others Q: the sets of c, Q and one column x below all of Q.
  struct Fan {
    /// The face of c and Q.
    std::uint32_t face;
    /// The face of x and Q is this plus x.
    std::uint32_t first_opposite;
    Column end;
  };

  explicit Faces(const Shape& shape);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const SetRanks& ranks() const { return ranks_; }
  [[nodiscard]] std::size_t size() const { return columns_.size() / (shape_.strength - 1); }
  [[nodiscard]] std::span<const std::uint16_t> operator[](std::size_t face) const {
    return std::span(columns_).subspan(face * (shape_.strength - 1), shape_.strength - 1);
  }
  /// Together they have each set of the column once.
  [[nodiscard]] const std::vector<Fan>& fans(Column column) const { return fans_[column]; }

 private:
  Shape shape_;
  SetRanks ranks_;
  std::vector<std::uint16_t> columns_;
  std::vector<std::vector<Fan>> fans_;
};

/// For one block, the hyperplane of every face and the columns on every hyperplane.
class Spans {
 public:
  Spans(const VectorSpace& space, const Faces& faces, std::span<const std::uint32_t> points);

  /// Returns the work done.
  std::uint64_t move(Column column, std::uint32_t point);

  [[nodiscard]] std::uint16_t plane(std::uint32_t face) const { return planes_[face]; }
  /// A bit for each of 64 columns.
  [[nodiscard]] std::uint64_t columns_on(std::uint16_t plane, std::size_t word) const {
    return columns_on_[word * space_->normals().size() + plane];
  }

 private:
  using Vector = VectorSpace::Vector;

  void mark(Column column);
  void span_faces(Column column, Column end);
  void descend(const Vector* normals, std::uint32_t left, Column end, std::uint32_t rank,
               bool placed);
  bool cut(const Vector* normals, std::uint32_t count, Vector point, Vector* fewer) const;

  const VectorSpace* space_;
  const Faces* faces_;
  std::vector<Vector> points_;
  std::vector<std::uint16_t> planes_;
  std::vector<std::uint64_t> columns_on_;
  /// The column whose faces are being spanned.
  Column moved_ = 0;
};

}  // namespace tway::generating
