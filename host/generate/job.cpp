#include "generate/job.hpp"

#include <fmt/core.h>

#include "engine/machine.hpp"
#include "tway/limits.hpp"

namespace tway::generating {

void require_memory(std::uint64_t bytes, std::string_view purpose, std::string_view advice,
                    const Context& context) {
  // Asking the system costs more than a small job does.
  if (context.max_memory == 0 && bytes < (1U << 24)) return;
  const std::uint64_t allowed = engine::host_memory(context);
  if (bytes <= allowed) return;
  throw ResourceError(fmt::format("{} needs {} of memory, and {} is available; {}", purpose,
                                  engine::format_bytes(bytes), engine::format_bytes(allowed),
                                  advice));
}

std::span<Value> add_row(Rows& rows) {
  if (rows.cells.size() >= kMaxRows * rows.width()) {
    throw ResourceError(
        fmt::format("the suite would have more than {} rows; lower the strength", kMaxRows));
  }
  rows.cells.insert(rows.cells.end(), rows.width(), kUnset);
  return std::span(rows.cells).last(rows.width());
}

}  // namespace tway::generating
