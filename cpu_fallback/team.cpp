#include "cpu_fallback/team.hpp"

#include <omp.h>

#include <chrono>
#include <exception>
#include <thread>

namespace tway::cpu {
namespace {

constexpr std::uint64_t kOpen = std::uint64_t{1} << 15;
constexpr std::uint64_t kJoined = kOpen - 1;
constexpr std::uint64_t kNextRound = kOpen << 1;

/// Spins for some microseconds, then offers the core to others, and in the end sleeps.
class Backoff {
 public:
  void wait() {
    if (++waits_ < kSpins) {
#if defined(__x86_64__)
      __builtin_ia32_pause();
#elif defined(__aarch64__)
      asm volatile("isb");
#endif
    } else if (waits_ < kSpins + kYields) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }

 private:
  static constexpr std::uint64_t kSpins = 1000;
  static constexpr std::uint64_t kYields = 2000;
  std::uint64_t waits_ = 0;
};

}  // namespace

void Team::assemble(int threads, const std::function<void(Team&)>& lead) {
  Team team;
  if (threads == 1) {
    lead(team);
    return;
  }
  team.alone_ = false;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  if (const int thread = omp_get_thread_num(); thread > 0) {
    team.help(thread);
  } else {
    try {
      lead(team);
    } catch (...) {
      failure = std::current_exception();
    }
    team.dismissed_ = true;
  }
  if (failure) std::rethrow_exception(failure);
}

void Team::round(const std::function<void(int)>& work) {
  if (alone_) {
    work(0);
    return;
  }
  work_ = &work;
  gate_ += kNextRound + kOpen;
  work(0);
  gate_ -= kOpen;
  for (Backoff backoff; (gate_ & kJoined) != 0;) backoff.wait();
}

void Team::help(int thread) {
  std::uint64_t last_round = 0;
  for (Backoff backoff; !dismissed_;) {
    std::uint64_t gate = gate_;
    if ((gate & kOpen) == 0 || gate / kNextRound == last_round) {
      backoff.wait();
    } else if (gate_.compare_exchange_weak(gate, gate + 1)) {
      (*work_)(thread);
      --gate_;
      last_round = gate / kNextRound;
      backoff = {};
    }
  }
}

}  // namespace tway::cpu
