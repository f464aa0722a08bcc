#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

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
  /// that any one call can finish it. What a call throws is thrown from here.
  void round(const std::function<void(int)>& work);

  /// A round that calls work(part, thread) once for each part. A thread takes the part of its own
  /// number first, whose data it is likely to have in its cache.
  void share(int parts, const std::function<void(int, int)>& work);

 private:
  struct alignas(kLineBytes) Claim {
    std::atomic<std::uint64_t> round = 0;
  };

  void help(int thread);
  void attempt(int thread);

  /// From the top: the round's number, whether it is open, and how many helpers are in it.
  alignas(kLineBytes) std::atomic<std::uint64_t> gate_ = 0;
  const std::function<void(int)>* work_ = nullptr;
  std::atomic<bool> dismissed_ = false;
  /// One for each part; empty for a team of one, which any thread may use.
  std::vector<Claim> claims_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace tway::cpu
