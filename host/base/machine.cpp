#include "base/machine.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>

#include "base/control_groups.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway {
namespace {

/// Reading those files takes longer than a small job, which asks several times.
std::uint64_t recently_free_memory() {
  constexpr std::chrono::milliseconds kStaysTrue{20};
  thread_local std::chrono::steady_clock::time_point expiry;
  thread_local std::uint64_t bytes = 0;
  if (const auto now = std::chrono::steady_clock::now(); now >= expiry) {
    bytes = base::free_memory();
    expiry = now + kStaysTrue;
  }
  return bytes;
}

std::uint64_t usable_cores() {
  // Batch systems state a job's share of a machine in this variable, OpenMP or not.
  if (const char* stated = std::getenv("OMP_NUM_THREADS")) {
    const auto count = text::parse_whole(text::trim(text::split(stated, ',').front()));
    if (count > 0U) return *count;
  }
  static const std::uint64_t quota = base::cpu_quota();
  return std::min<std::uint64_t>(quota, allowed_processors().size());
}

}  // namespace

std::vector<int> allowed_processors() {
  // Room for 8,192 processors, the most that Linux supports.
  std::array<cpu_set_t, 8> allowed{};
  sched_getaffinity(0, sizeof allowed, allowed.data());
  std::vector<int> numbers;
  for (int number = 0, left = CPU_COUNT_S(sizeof allowed, allowed.data()); left > 0; ++number) {
    if (!CPU_ISSET_S(number, sizeof allowed, allowed.data())) continue;
    numbers.push_back(number);
    --left;
  }
  return numbers;
}

int thread_count(const Context& context) {
  if (context.threads < 0 || context.threads > kMaxThreads) {
    throw InputError(fmt::format("the number of threads must be from 1 to {}", kMaxThreads));
  }
  if (context.threads > 0) return context.threads;
  return static_cast<int>(std::clamp<std::uint64_t>(usable_cores(), 1, kMaxThreads));
}

std::uint64_t host_memory(const Context& context) {
  if (context.max_memory > 0) return context.max_memory;
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::uint64_t>(address_space.rlim_cur, recently_free_memory());
}

void base::require_memory(std::uint64_t bytes, std::string_view purpose, std::string_view advice,
                          const Context& context) {
  // Asking the system costs more than a small job does.
  if (context.max_memory == 0 && bytes < (1U << 24)) return;
  const std::uint64_t allowed = host_memory(context);
  if (bytes <= allowed) return;
  throw ResourceError(fmt::format("{} needs {} of memory, and {} is available; {}", purpose,
                                  text::format_bytes(bytes), text::format_bytes(allowed), advice));
}

Context base::leave_room(std::uint64_t bytes, std::string_view purpose, std::string_view advice,
                         Context context) {
  // A limit of 0 would be none.
  require_memory(bytes + 1, purpose, advice, context);
  if (context.max_memory > 0) context.max_memory -= bytes;
  return context;
}

}  // namespace tway
