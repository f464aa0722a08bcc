#include "cpu_fallback/team.hpp"

#include <omp.h>

#include <chrono>
#include <exception>
#include <thread>
#include <utility>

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
  team.claims_ = std::vector<Claim>(threads);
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
  if (claims_.empty()) {
    work(0);
    return;
  }
  work_ = &work;
  gate_ += kNextRound + kOpen;
  attempt(0);
  gate_ -= kOpen;
  for (Backoff backoff; (gate_ & kJoined) != 0;) backoff.wait();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Team::share(int parts, const std::function<void(int, int)>& work) {
  if (claims_.empty()) {
    for (int part = 0; part < parts; ++part) work(part, 0);
    return;
  }
  if (std::cmp_greater(parts, claims_.size())) claims_ = std::vector<Claim>(parts);
  const std::uint64_t now = gate_ / kNextRound + 1;
  const auto take_parts = [&](int thread) {
    for (int turn = 0; turn < parts; ++turn) {
      const int part = (thread + turn) % parts;
      std::atomic<std::uint64_t>& claim = claims_[part].round;
      if (claim != now && claim.exchange(now) != now) work(part, thread);
    }
  };
  round(std::cref(take_parts));
}

void Team::attempt(int thread) {
  try {
    (*work_)(thread);
  } catch (...) {
    const std::lock_guard lock(failure_mutex_);
    failure_ = std::current_exception();
  }
}

void Team::help(int thread) {
  std::uint64_t last_round = 0;
  for (Backoff backoff; !dismissed_;) {
    std::uint64_t gate = gate_;
    if ((gate & kOpen) == 0 || gate / kNextRound == last_round) {
      backoff.wait();
    } else if (gate_.compare_exchange_weak(gate, gate + 1)) {
      attempt(thread);
      --gate_;
      last_round = gate / kNextRound;
      backoff = {};
    }
  }
}

}  // namespace tway::cpu
