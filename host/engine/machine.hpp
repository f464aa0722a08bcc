#pragma once

#include <cstdint>
#include <string>

#include "tway/context.hpp"

namespace tway::engine {

/// The context's thread count, or the cores that this process may use.
int thread_count(const Context& context);

/// The context's memory limit, or the free memory within any container limit.
std::uint64_t host_memory(const Context& context);

/// Such as "5.3 GB".
std::string format_bytes(std::uint64_t bytes);

}  // namespace tway::engine
