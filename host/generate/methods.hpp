#pragma once

#include <cstddef>
#include <limits>

#include "generate/job.hpp"

/// Each method completes the rows that it is handed and adds more, until coverage is whole or
/// there are `limit` rows.
namespace tway::generating {

inline constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();

/// Which level wins among those of equal gain.
enum class Ties { kLowest, kInTurn, kRandom };

/// Leaves unset the cells that coverage does not need.
void grow_ipog_once(Job& job, Rows& rows, Ties ties);
/// The smallest of a few such runs.
void grow_ipog(Job& job, Rows& rows);
void grow_dda(Job& job, Rows& rows, std::size_t limit);
void grow_tsg(Job& job, Rows& rows, std::size_t limit);
/// With a limit it makes that many rows, whatever they cover.
void grow_art(Job& job, Rows& rows, std::size_t limit);

}  // namespace tway::generating
