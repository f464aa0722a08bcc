#include "engine/machine.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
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

struct GroupFiles {
  const char* limit;
  const char* usage;
  const char* cache_key;
};

/// The least headroom of a control group and those above it. Usage includes file caches, which the
/// kernel gives back on demand.
std::uint64_t group_headroom(const std::string& mount, std::string group, const GroupFiles& files) {
  std::uint64_t least = kTooMany;
  for (std::size_t end = group.size(); end != std::string::npos; end = group.rfind('/')) {
    group.resize(end);
    const auto path = [&](const char* file) { return fmt::format("{}{}/{}", mount, group, file); };
    const std::uint64_t limit = read_number(path(files.limit), kTooMany);
    if (limit >= kTooMany / 4) continue;
    const std::uint64_t usage = read_number(path(files.usage), 0);
    const std::uint64_t cache = read_number(path("memory.stat"), 0, files.cache_key);
    least = std::min(least, limit - std::min(limit, usage - std::min(usage, cache)));
  }
  return least;
}

std::uint64_t free_memory() {
  std::uint64_t least =
      saturating_multiply(read_number("/proc/meminfo", kTooMany, "MemAvailable:"), 1024);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controller, group; std::getline(groups, id, ':') &&
                                          std::getline(groups, controller, ':') &&
                                          std::getline(groups, group);) {
    if (controller.empty()) {
      least = std::min(least, group_headroom("/sys/fs/cgroup", group,
                                             {"memory.max", "memory.current", "inactive_file"}));
    } else if (controller == "memory") {
      least = std::min(least, group_headroom("/sys/fs/cgroup/memory", group,
                                             {"memory.limit_in_bytes", "memory.usage_in_bytes",
                                              "total_inactive_file"}));
    }
  }
  return least;
}

/// Reading those files takes longer than a small job, which asks several times.
std::uint64_t recently_free_memory() {
  constexpr std::chrono::milliseconds kStaysTrue{20};
  thread_local std::chrono::steady_clock::time_point expiry;
  thread_local std::uint64_t bytes = 0;
  if (const auto now = std::chrono::steady_clock::now(); now >= expiry) {
    bytes = free_memory();
    expiry = now + kStaysTrue;
  }
  return bytes;
}

}  // namespace

int thread_count(const Context& context) {
  if (context.threads < 0 || context.threads > kMaxThreads) {
    throw InputError(fmt::format("the number of threads must be from 1 to {}", kMaxThreads));
  }
  return context.threads > 0 ? context.threads : std::min(omp_get_max_threads(), kMaxThreads);
}

std::uint64_t host_memory(const Context& context) {
  if (context.max_memory > 0) return context.max_memory;
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::uint64_t>(address_space.rlim_cur, recently_free_memory());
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
