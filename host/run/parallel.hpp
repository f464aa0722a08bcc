#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

#include "tway/run.hpp"

namespace tway::running {

/// Starts `run` for each position below `count`, in order and up to `jobs` at once, and hands each
/// result to `take` on the calling thread. That thread runs no test if there are several jobs, so
/// an outcome never waits for another test to be saved.
///
/// A stop or an exception stops the other runs. What has ended by then is still taken, and then the
/// first exception, or Interrupted, is thrown.
void run_in_parallel(std::size_t count, int jobs,
                     const std::function<TestRun(std::size_t, const std::stop_token&)>& run,
                     const std::function<void(std::size_t, TestRun)>& take,
                     const std::stop_token& stop);

}  // namespace tway::running
