#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "locate/evidence/evidence.hpp"

/// Wang and co-authors, "Pinpoint Minimal Failure-Inducing Mode using Itemset Mining under
/// Constraints" (2018), Algorithm 1.
namespace tway::locating {

inline constexpr std::size_t kMaxRankedSets = 1000;

/// Steps 7 and 9: visits, with its support, each closed set of the failed rows that has the minimum
/// support and at most `strength` values. Throws ResourceError if they are too many.
void for_each_closed_set(const Evidence& evidence,
                         const std::function<void(const Combination&, std::size_t)>& visit,
                         const Context& context);

/// Steps 10 to 12: fills in the candidates, `ambiguous` and `unexplained`. Some row must have
/// failed, and some passed.
void rank_closed_sets(const Evidence& evidence, Diagnosis& diagnosis, const Context& context);

/// Step 4: the valid base-choice rows that have not run yet, around a failed row that holds the
/// first candidate. There are none once some such row has had all of its own.
std::vector<Row> base_choice_rows(const Evidence& evidence, const Context& context);

}  // namespace tway::locating
