#include "engine/machine.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>

#include "engine/counting.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::engine {
namespace {

/// The number that starts the file, or that follows `key` at the start of a line.
std::uint64_t read_number(const std::string& path, std::uint64_t otherwise,
                          const std::string& key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
    file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  std::uint64_t number = 0;
  return file >> number ? number : otherwise;
}

/// A control group's usage includes file caches, which the kernel gives back on demand.
std::uint64_t group_headroom(const std::string& folder, const char* limit_file,
                             const char* usage_file, const char* cache_key) {
  const std::uint64_t limit = read_number(folder + limit_file, kTooMany);
  if (limit == kTooMany) return kTooMany;
  const std::uint64_t usage = read_number(folder + usage_file, 0);
  const std::uint64_t cache = read_number(folder + "memory.stat", 0, cache_key);
  return limit - std::min(limit, usage - std::min(usage, cache));
}

std::uint64_t free_memory() {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min(
      {saturating_multiply(read_number("/proc/meminfo", kTooMany, "MemAvailable:"), 1024),
       static_cast<std::uint64_t>(address_space.rlim_cur),
       group_headroom("/sys/fs/cgroup/", "memory.max", "memory.current", "inactive_file"),
       group_headroom("/sys/fs/cgroup/memory/", "memory.limit_in_bytes", "memory.usage_in_bytes",
                      "total_inactive_file")});
}

}  // namespace

int thread_count(const Context& context) {
  if (context.threads < 0 || context.threads > kMaxThreads) {
    throw InputError(fmt::format("the number of threads must be from 1 to {}", kMaxThreads));
  }
  return context.threads > 0 ? context.threads : std::min(omp_get_max_threads(), kMaxThreads);
}

std::uint64_t host_memory(const Context& context) {
  return context.max_memory > 0 ? context.max_memory : free_memory();
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes == kTooMany) return "more than 16 EB";
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  constexpr std::array kUnits{"KB", "MB", "GB", "TB", "PB", "EB"};
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return fmt::format("{:.1f} {}", amount, kUnits.at(unit));
}

}  // namespace tway::engine
