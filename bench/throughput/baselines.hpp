#pragma once

#include <cstdint>
#include <vector>

#include "tway/rows.hpp"

/// The obvious ways to do the job, on one thread: ASPS with equal weights on rows with no unset
/// cell, with one probe of a bitmap for each row and column set.
namespace tway::bench {

/// The paper's Algorithm 1, which rescores every remaining row at every step.
std::vector<RowIndex> order_by_rescanning(const Rows& rows, int strength);

/// Minoux's lazy greedy.
std::vector<RowIndex> order_lazily(const Rows& rows, int strength);

/// Marks every row once, and returns the combinations covered at all strengths.
std::uint64_t cover_plainly(const Rows& rows, int strength);

}  // namespace tway::bench
