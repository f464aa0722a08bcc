#include <algorithm>
#include <span>
#include <vector>

#include "generate/arrays/algebra/constructions.hpp"
#include "generate/arrays/algebra/field.hpp"

namespace tway::generating {
namespace {

/// Any level serves for an unset cell.
Value level_or_zero(Value cell) { return cell == kUnset ? Value{0} : cell; }

}  // namespace

Rows two_level_pairs(std::uint32_t width) {
  std::uint32_t count = 4;
  while (base::binomial(count - 1, (count + 1) / 2) < width) ++count;
  Rows rows = Shape{2, width, 2}.no_rows();
  rows.cells.resize(std::size_t{count} * width);
  std::vector<Value> column(count - 1);
  std::fill_n(column.begin(), (count + 1) / 2, Value{1});
  for (Column at = 0; at < width; ++at) {
    for (std::size_t row = 1; row < count; ++row) rows[row][at] = column[row - 1];
    std::ranges::prev_permutation(column);
  }
  return rows;
}

Rows double_columns(const Rows& triples, const Rows& pairs) {
  const std::uint32_t levels = triples.value_counts.front();
  Rows rows = Shape{3, static_cast<std::uint32_t>(2 * triples.width()), levels}.no_rows();
  for (std::uint32_t shift = 0; shift < levels; ++shift) {
    for (const Value cell : (shift == 0 ? triples : pairs).cells) {
      rows.cells.push_back(level_or_zero(cell));
      rows.cells.push_back(static_cast<Value>((level_or_zero(cell) + shift) % levels));
    }
  }
  return rows;
}

// A new column is a polynomial, and in each copy it is the old column that its value at one point
// names. A combination is covered in a copy where no two of its columns with different levels
// meet. Each such pair meets at fewer points than the exponent, and Turan's theorem counts the
// pairs.
std::uint32_t copies_to_raise(const Shape& shape, std::uint32_t exponent) {
  std::uint32_t pairs = 0;
  for (std::uint32_t at = 0; at < shape.strength; ++at) pairs += at - at / shape.levels;
  return (exponent - 1) * pairs + 1;
}

Rows raise_columns(const Rows& array, const Shape& shape, std::uint32_t exponent) {
  const Field field(static_cast<std::uint32_t>(array.width()));
  Rows rows = shape.no_rows();
  std::vector<Column> sources(shape.width);
  for (std::uint32_t point = 0; point < copies_to_raise(shape, exponent); ++point) {
    for (Column column = 0; column < shape.width; ++column) {
      // The point after the last element is at infinity, where the leading coefficient counts.
      const std::uint32_t terms = point < field.order() ? exponent : 1;
      Value value = 0;
      for (std::uint32_t term = 0, rest = column; term < terms; ++term, rest /= field.order()) {
        value = field.add(field.multiply(value, point % field.order()), rest % field.order());
      }
      sources[column] = value;
    }
    // Levels are renamed so that each copy starts with the same row.
    for (std::size_t row = point == 0 ? 0 : 1; row < array.size(); ++row) {
      for (const Column source : sources) {
        const std::uint32_t level = level_or_zero(array[row][source]) + shape.levels;
        rows.cells.push_back(
            static_cast<Value>((level - level_or_zero(array[0][source])) % shape.levels));
      }
    }
  }
  return rows;
}

}  // namespace tway::generating
