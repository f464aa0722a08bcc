#pragma once

#include <functional>
#include <memory>

#include "cli/command.hpp"
#include "tway/simulate.hpp"

namespace tway::cli {

using Simulator = std::function<Simulated(const SimulateOptions&, const Context&)>;

/// The command with another way to run a study, for tway-mpi.
std::unique_ptr<Command> make_simulate_command_with(Simulator simulator);

}  // namespace tway::cli
