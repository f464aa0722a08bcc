#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "generate/problem/task.hpp"

/// Local search, for any strength and any rules. Its budget is counted in work, so the result is
/// the same on every machine. A stop throws Interrupted and leaves the best rows so far.
namespace tway::generating {

struct SearchBudget {
  std::uint64_t share = 0;
  std::uint64_t total = 0;
  /// The search gives up after so many shares without a gain, or more in a large suite.
  std::uint64_t patience = 1;
};

/// Removes rows from a suite of whole coverage while it stays whole, down to `target` at most.
/// Returns a lower bound on any such suite, or nothing if the job is too large for the budget or
/// its rules are too hard. Free memory has no say in that.
std::optional<std::size_t> shrink(CoverTask& task, Rows& rows, std::size_t target,
                                  SearchBudget budget);

/// Changes cells so that the rows hold more of what `whole` holds.
void cover_more(CoverTask& task, Rows& rows, const Rows& whole, SearchBudget budget);

}  // namespace tway::generating
