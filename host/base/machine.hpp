#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tway/context.hpp"

namespace tway {

/// The numbers of the processors on which this process may run.
std::vector<int> allowed_processors();

/// The context's thread count, or the cores that this process may use within any CPU quota.
int thread_count(const Context& context = {});

/// The context's memory limit, or the free memory within any container limit.
std::uint64_t host_memory(const Context& context = {});

namespace base {

/// Throws ResourceError, as "`purpose` needs 3 GB of memory, and 2 GB is available; `advice`".
void require_memory(std::uint64_t bytes, std::string_view purpose, std::string_view advice,
                    const Context& context);

/// The same, for bytes that are kept: the result has them taken off a stated limit.
Context leave_room(std::uint64_t bytes, std::string_view purpose, std::string_view advice,
                   Context context);

}  // namespace base
}  // namespace tway
