#pragma once

#include <cstdint>

namespace tway {

/// kNoVerdict stands for a cancelled, skipped or timed-out run, which is no evidence.
enum class Outcome : std::uint8_t { kPass, kFail, kNoVerdict };

}  // namespace tway
