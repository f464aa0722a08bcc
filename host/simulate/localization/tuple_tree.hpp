#pragma once

#include <cstddef>
#include <vector>

#include "locate/evidence/evidence.hpp"

/// The tuple relationship tree of Niu and co-authors, which the failure-mode paper compares with.
namespace tway::locating {

/// The tree has a node for each subset of the parameters.
inline constexpr std::size_t kWidestTupleTree = 20;

struct TupleTreeResult {
  /// The faulty tuples all of whose parts are healthy or still unknown, smallest first.
  std::vector<Combination> minimal_faulty{};
  std::size_t extra_runs = 0;
};

/// Classifies the tuples of the first failed row by the path strategy, within `options.max_runs`.
/// Some row must have failed. Throws ResourceError past the limit above.
TupleTreeResult search_tuple_tree(const Evidence& evidence, const RunTest& run_test,
                                  const Context& context);

}  // namespace tway::locating
