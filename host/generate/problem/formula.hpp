#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generate/problem/task.hpp"
#include "model/solver/clauses.hpp"

namespace tway::generating {

using model::Literal;

inline constexpr Column kNoFactor = ~Column{0};

/// A problem as clauses, less all that its rules settle for every row.
struct Formula {
  /// Twins are two-level factors that always agree or always differ. They are merged only in a
  /// problem of one block.
  enum class Twins { kMerge, kKeep };

  /// The problem must have a block.
  Formula(const CoverTask& task, Twins twins);

  /// The levels that a literal stands for.
  struct Levels {
    Column factor = kNoFactor;
    Value first = 0;
    Value count = 0;
  };

  /// It is model::kTrue if no rule cares about the cell.
  [[nodiscard]] Literal literal_of(Cell cell) const {
    return literals[cell.column].empty() ? model::kTrue : literals[cell.column][cell.value];
  }
  /// Whether every required and every constrained factor is set.
  [[nodiscard]] bool is_filled(std::span<const Value> row) const;

  /// The levels of the distinct factors.
  [[nodiscard]] std::size_t count_items() const;
  /// How many sets of the strongest block have a given factor. A change of a cell touches so many.
  [[nodiscard]] std::uint64_t sets_per_factor() const;

  const Problem& problem;
  /// The highest.
  int strength;
  model::Clauses clauses;
  /// By factor and level.
  std::vector<std::vector<Literal>> literals;
  /// By literal.
  std::vector<Levels> levels_of;
  /// The required factors, with one for each group of twins. To cover these is to cover all.
  std::vector<Column> distinct;
  /// By factor: itself if it is distinct, else the distinct one that it follows, or kNoFactor.
  std::vector<Column> leader;
  /// The problem's, with only the distinct factors.
  std::vector<Block> blocks;
};

}  // namespace tway::generating
