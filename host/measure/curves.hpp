#pragma once

#include <span>
#include <vector>

#include "measure/metrics.hpp"
#include "measure/subject.hpp"

namespace tway::measure {

/// One curve per strength, from 1.
using Curves = std::vector<Curve>;

/// The curves of each order, all in one batch, up to `strength` or the model's highest group.
/// The rows of `done` count as covered from the start. Throws Interrupted on a stop.
std::vector<Curves> measure_curves(const Subject& subject, int strength,
                                   std::span<const std::vector<RowIndex>> orders,
                                   const Context& context, std::span<const RowIndex> done = {});

}  // namespace tway::measure
