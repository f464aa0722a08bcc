#pragma once

#include <cstddef>
#include <limits>

#include "generate/problem/task.hpp"

/// Each method completes the rows that it is handed and adds more, until coverage is whole or
/// there are `limit` rows.
namespace tway::generating {

inline constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();

/// Which level wins among those of equal gain.
enum class Ties { kLowest, kInTurn, kRandom };

/// Leaves unset the cells that coverage does not need.
void grow_ipog_once(CoverTask& task, Rows& rows, Ties ties);
/// The smallest of a few such runs.
void grow_ipog(CoverTask& task, Rows& rows);
void grow_dda(CoverTask& task, Rows& rows, std::size_t limit);
void grow_tsg(CoverTask& task, Rows& rows, std::size_t limit);
/// Leaves unset the cells that coverage does not need.
void grow_medici(CoverTask& task, Rows& rows, std::size_t limit);
/// With a limit it makes that many rows, whatever they cover.
void grow_art(CoverTask& task, Rows& rows, std::size_t limit);

}  // namespace tway::generating
