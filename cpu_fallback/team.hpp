#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "cpu_fallback/kernels.hpp"

namespace tway::cpu {

/// Threads for rounds of work that may last only microseconds. There is no barrier: a helper joins
/// a round if it is running at the time, and the leader waits only for those that joined. On a busy
/// machine the leader therefore goes on alone instead of waiting for the scheduler.
class Team {
 public:
  /// Runs `lead` on the calling thread, with threads - 1 helpers standing by.
  static void assemble(int threads, const std::function<void(Team&)>& lead);

  /// Calls work(0), and work(thread) on every helper that joins. The work must hand itself out, so
  /// that any one call can finish it, and must not throw.
  void round(const std::function<void(int)>& work);

 private:
  void help(int thread);

  /// From the top: the round's number, whether it is open, and how many helpers are in it.
  alignas(kLineBytes) std::atomic<std::uint64_t> gate_ = 0;
  const std::function<void(int)>* work_ = nullptr;
  bool alone_ = true;
  std::atomic<bool> dismissed_ = false;
};

}  // namespace tway::cpu
