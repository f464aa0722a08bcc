#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "tway/run.hpp"

namespace tway::running {

/// Runs the words with no shell and no input, in a process group of their own. A time-out or a stop
/// ends the whole group. Throws InputError if the program cannot start, and Interrupted on a stop.
/// Several threads may call it at once.
TestRun run_process(std::vector<std::string> words, std::optional<double> timeout_seconds,
                    const std::stop_token& stop);

}  // namespace tway::running
