// Arrays of cyclic structure. Theory does not say which small ones cover, so each is tried.
#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "generate/arrays/algebra/constructions.hpp"
#include "generate/arrays/algebra/field.hpp"

namespace tway::generating {
namespace {

/// Ends at the first combination that is missing, or when the budget does.
class CoverTrial {
 public:
  CoverTrial(const Rows& rows, const Shape& shape, Budget& budget)
      : shape_(shape),
        budget_(budget),
        words_(rows.size() / 64 + 1),
        holders_(words_ * shape.width * shape.levels),
        agreeing_(words_ * (shape.strength + 1), ~std::uint64_t{0}) {
    for (std::size_t row = 0, count = rows.size(); row < count; ++row) {
      for (Column column = 0; column < shape.width; ++column) {
        holders_[(column * shape.levels + rows[row][column]) * words_ + row / 64] |=
            std::uint64_t{1} << row % 64;
      }
    }
    budget.spend(8 * rows.cells.size());
  }

  bool passes() { return extends(shape_.strength, shape_.width); }

 private:
  /// Whether the rows that agree so far hold all combinations of `left` columns below `end`.
  bool extends(std::uint32_t left, Column end) {
    const std::uint64_t* rows = &agreeing_[left * words_];
    std::uint64_t* fewer = &agreeing_[(left - 1) * words_];
    budget_.spend(2 * std::uint64_t{end} * shape_.levels);
    for (std::uint32_t line = (left - 1) * shape_.levels; line < end * shape_.levels; ++line) {
      const std::uint64_t* holders = &holders_[line * words_];
      if (left == 1) {
        std::size_t word = 0;
        while ((rows[word] & holders[word]) == 0) {
          if (++word == words_) return false;
        }
        continue;
      }
      for (std::size_t word = 0; word < words_; ++word) fewer[word] = rows[word] & holders[word];
      if (budget_.left() == 0 || !extends(left - 1, line / shape_.levels)) return false;
    }
    return true;
  }

  Shape shape_;
  Budget& budget_;
  std::size_t words_;
  std::vector<std::uint64_t> holders_;
  std::vector<std::uint64_t> agreeing_;
};

void try_array(const Rows& rows, BestArray& best, Budget& budget) {
  if (rows.width() < best.shape().width || rows.size() >= best.below()) return;
  if (rows.size() < best.shape().tuples()) return;
  if (CoverTrial(rows, best.shape(), budget).passes()) best.offer(rows);
}

/// The rows that start with level 0, less that cell: one strength lower.
Rows derive(const Rows& rows) {
  Rows derived{.value_counts = {rows.value_counts.begin() + 1, rows.value_counts.end()}};
  for (std::size_t at = 0, count = rows.size(); at < count; ++at) {
    if (rows[at][0] == 0) derived.push_back(rows[at].subspan(1));
  }
  return derived;
}

/// Cell (i, j) is the logarithm of j - i, and `diagonal` where that has none. A column beyond the
/// field's is constant. Each row comes with so many shifts of its levels.
Rows cyclotomic_rows(const Field& field, const Shape& shape, Value diagonal, std::uint32_t shifts) {
  Rows rows = shape.no_rows();
  for (std::uint32_t row = 0; row < field.order(); ++row) {
    for (std::uint32_t shift = 0; shift < shifts; ++shift) {
      for (Column column = 0; column < shape.width; ++column) {
        std::uint32_t level = column == row ? diagonal : 0;
        if (column != row && column < field.order()) {
          level = field.log(field.add(column, field.negate(row)));
        }
        rows.cells.push_back(static_cast<Value>((level + shift) % shape.levels));
      }
    }
  }
  return rows;
}

/// As it is, and with constant rows. In those, a column beyond the field's may have any offset.
void try_with_constants(const Rows& rows, const Field& field, BestArray& best, Budget& budget) {
  const std::uint32_t levels = best.shape().levels;
  try_array(rows, best, budget);
  for (std::uint32_t offset = 0; offset < (rows.width() > field.order() ? levels : 1); ++offset) {
    Rows more = rows;
    for (std::uint32_t level = 0; level < levels; ++level) {
      more.cells.resize(more.cells.size() + more.width(), static_cast<Value>(level));
      more.cells.back() = static_cast<Value>((level + offset) % levels);
      try_array(more, best, budget);
    }
  }
}

}  // namespace

void offer_cyclotomic(BestArray& best, Budget& budget) {
  const Shape& shape = best.shape();
  for (std::uint32_t order = std::max(shape.width - 1, 3U);
       order < std::min<std::uint64_t>(best.below(), kLargestField) && budget.left() > 0; ++order) {
    if (order % shape.levels != 1 || prime_of(order) == 0) continue;
    if ((order + 2ULL) * shape.levels < shape.tuples()) continue;
    const Field field(order);
    budget.spend(4 * std::uint64_t{order} * order);
    for (const std::uint32_t shifts : {1U, shape.levels}) {
      const std::uint64_t rows = std::uint64_t{order} * shifts;
      if (rows >= best.below() || rows + shape.levels < shape.tuples()) continue;
      for (Value diagonal = 0; diagonal < 2; ++diagonal) {
        try_with_constants(cyclotomic_rows(field, shape, diagonal, shifts), field, best, budget);
      }
    }
  }
}

void offer_nordstrom_robinson(BestArray& best, Budget& budget) {
  constexpr std::uint32_t kLength = 7;
  // The octacode is cyclic over the integers modulo 4, with this generator and a check digit.
  constexpr std::array<std::uint32_t, 4> kGenerator{3, 1, 2, 1};
  if (best.shape().levels != 2) return;
  Rows rows = Shape{kLength, 2 * (kLength + 1), 2}.no_rows();
  for (std::uint32_t message = 0; message < 256; ++message) {
    std::array<std::uint32_t, kLength + 1> word{};
    for (std::uint32_t digit = 0; digit < 4; ++digit) {
      for (std::uint32_t term = 0; term < kGenerator.size(); ++term) {
        const std::uint32_t product = (message >> 2 * digit & 3) * kGenerator[term];
        word[digit + term] += product;
        word[kLength] -= product;
      }
    }
    for (const std::uint32_t digit : word) {
      rows.cells.push_back(static_cast<Value>(digit >> 1 & 1));
      rows.cells.push_back(static_cast<Value>((digit ^ digit >> 1) & 1));
    }
  }
  for (; rows.width() >= best.shape().width; rows = derive(rows)) try_array(rows, best, budget);
}

}  // namespace tway::generating
