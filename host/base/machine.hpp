#pragma once

#include <cstdint>
#include <string_view>

#include "tway/context.hpp"
#include "tway/machine.hpp"

namespace tway::base {

/// Throws ResourceError, as "`purpose` needs 3 GB of memory, and 2 GB is available; `advice`".
void require_memory(std::uint64_t bytes, std::string_view purpose, std::string_view advice,
                    const Context& context);

/// The same, for bytes that are kept: the result has them taken off a stated limit.
Context leave_room(std::uint64_t bytes, std::string_view purpose, std::string_view advice,
                   Context context);

}  // namespace tway::base
