#pragma once

#include <cstdint>
#include <string>

#include "tway/context.hpp"

namespace tway::cli {

/// The library counts only what it allocates, and --max-memory is for the whole process. This takes
/// the rest off the context's limit. Where none was typed, it does nothing.
class MemoryLimit {
 public:
  /// Before any input is read. It leaves at least half, so that small jobs run under any limit.
  explicit MemoryLimit(Context& context);

  /// What the process has allocated since. Throws ResourceError unless that leaves room.
  void charge_inputs();
  /// To end a refusal with, since the library speaks only of what was left to it.
  [[nodiscard]] std::string explanation() const;

 private:
  Context& context_;
  std::uint64_t allocated_at_start_ = 0;
  std::uint64_t program_ = 0;
  std::uint64_t inputs_ = 0;
};

}  // namespace tway::cli
