#pragma once

#include <cstddef>
#include <optional>

#include "locate/causes/costs.hpp"
#include "locate/evidence/evidence.hpp"
#include "locate/evidence/work_limit.hpp"

namespace tway::locating {

/// The combination of single values that costs least for each of `failures` that holds it, among
/// those that at least `min_support` of them hold. Ties go to the smallest. One that is too large
/// for a guess must be shorter than a list of its failures. If the work limit is reached, it is the
/// best found until then.
std::optional<Combination> cheapest_cause(const Evidence& evidence, const Costs& costs,
                                          const RowSet& failures, std::size_t min_support,
                                          WorkLimit& work);

/// A cheap combination that all of `failures` hold, of any size and with any number of values a
/// column. There is none if even the narrowest passes too often.
std::optional<Combination> cause_around(const Evidence& evidence, const Costs& costs,
                                        const RowSet& failures, WorkLimit& work);

}  // namespace tway::locating
