#pragma once

#include <cstddef>

namespace tway {

inline constexpr std::size_t kMaxRows = 100'000'000;
inline constexpr std::size_t kMaxParameters = 20'000;
inline constexpr std::size_t kMaxValues = 65'535;
inline constexpr int kMaxStrength = 16;
inline constexpr int kMaxThreads = 1024;

}  // namespace tway
