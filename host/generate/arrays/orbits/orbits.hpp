#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generate/arrays/algebra/array.hpp"

/// Arrays with symmetry. A few starter rows are developed into all their images under a group, so
/// it is enough that the starters hold one combination of each orbit.
namespace tway::generating {

using Permutation = std::vector<Value>;

/// Permutations of the columns and of the levels, each list closed under composition.
struct Symmetry {
  std::vector<Permutation> columns{};
  std::vector<Permutation> levels{};

  [[nodiscard]] std::uint64_t order() const { return columns.size() * levels.size(); }
  /// Appends every image of every starter.
  void develop(const Rows& starters, Rows& rows) const;
};

Permutation identity_on(std::uint32_t size);
/// All products of these, which are at least one.
std::vector<Permutation> group_of(const std::vector<Permutation>& generators);

/// The orbits of combinations that starters must meet. Column sets that the group maps to each
/// other are of one kind, and list their columns so that equal tuples are in the same orbit.
class Orbits {
 public:
  /// The orbit of all that needs no covering.
  static constexpr std::uint32_t kCovered = 0;

  explicit Orbits(const Shape& shape) : shape_(shape) {}

  /// Adds the kind of this set and returns its sets, one after the other. A tuple is a number whose
  /// lowest digit is the first column's level; `covered` has a flag for each, and the same
  /// symmetry.
  std::span<const Column> add_kind(std::span<const Column> set, const Symmetry& symmetry,
                                   const std::vector<bool>& covered);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// With kCovered.
  [[nodiscard]] std::size_t size() const { return examples_.size(); }
  [[nodiscard]] std::size_t set_count() const { return first_set_.back(); }
  [[nodiscard]] std::size_t kind_count() const { return first_set_.size() - 1; }
  [[nodiscard]] std::uint32_t first_set(std::size_t kind) const { return first_set_[kind]; }
  [[nodiscard]] std::span<const Column> set(std::size_t at) const {
    return std::span(columns_).subspan(at * shape_.strength, shape_.strength);
  }
  /// By kind and then by tuple.
  [[nodiscard]] const std::vector<std::uint32_t>& orbit_at() const { return orbit_at_; }
  /// A place in that list.
  [[nodiscard]] std::uint32_t example(std::uint32_t orbit) const { return examples_[orbit]; }

 private:
  Shape shape_;
  std::vector<Column> columns_;
  std::vector<std::uint32_t> first_set_{0};
  std::vector<std::uint32_t> orbit_at_;
  std::vector<std::uint32_t> examples_{0};
};

}  // namespace tway::generating
