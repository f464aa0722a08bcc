#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "tway/test_command.hpp"

namespace tway::locating {

/// As TestCommand::run describes it, with `words` in the place of those of the options.
TestRun run_process(std::vector<std::string> words, const CommandOptions& options,
                    const std::stop_token& stop);

}  // namespace tway::locating
