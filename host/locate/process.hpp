#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "tway/outcome.hpp"

namespace tway::locating {

struct ProcessOptions {
  std::optional<double> timeout_seconds{};
  /// Otherwise all that it prints goes to standard error: standard output is for the result.
  bool silent = false;
};

struct ProcessEnd {
  Outcome outcome = Outcome::kNoVerdict;
  /// Such as "exit code 1" or "timed out".
  std::string reason{};
};

/// Runs a program, with no shell and no input, in a process group of its own. Exit code 0 is a
/// pass, 125 and a time-out are no verdict, and anything else, a crash included, is a failure. A
/// time-out or a stop ends the whole group. Throws InputError if it cannot start, and Interrupted
/// on a stop.
ProcessEnd run_process(std::vector<std::string> words, const ProcessOptions& options,
                       const std::stop_token& stop);

}  // namespace tway::locating
