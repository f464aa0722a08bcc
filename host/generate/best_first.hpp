#pragma once

#include <cstddef>
#include <cstdint>

#include "measure/scored_suite.hpp"

namespace tway::generating {

/// The suite's rows in an order that covers much early, after its `leading` ones. The order looks
/// at every strength up to `strength` that is cheap beside the making of the suite.
Rows best_rows_first(const measure::ScoredSuite& scored, int strength, std::size_t leading,
                     std::uint64_t seed, const Context& context);

}  // namespace tway::generating
