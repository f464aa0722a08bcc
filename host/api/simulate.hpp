#pragma once

#include "engine/ranks/mailbox.hpp"
#include "tway/simulate.hpp"

namespace tway::api {

/// With a mailbox, the runs are handed out to its ranks.
Simulated simulate_with(const SimulateOptions& options, const Context& caller,
                        ranks::Mailbox* mailbox);

}  // namespace tway::api
