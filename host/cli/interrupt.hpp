#pragma once

#include <stop_token>

namespace tway::cli {

/// From the first call on, Ctrl-C, SIGTERM and a hang-up request a stop through the token. Another
/// one, a second or more later, ends the process at once.
std::stop_token watch_for_interrupt();

/// Commands run in process groups of their own, and would outlive us. So from this call on, SIGQUIT
/// and a broken pipe request a stop too, which ends them.
void watch_over_commands();

/// From a call with true to one with false, an interrupt ends the process at once. That is for
/// steps that have no partial result and may block, such as reading standard input. Calls may nest.
void end_at_interrupt(bool from_now);

}  // namespace tway::cli
