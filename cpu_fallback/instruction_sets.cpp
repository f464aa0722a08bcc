#include "cpu_fallback/instruction_sets.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace tway::cpu {

namespace scalar {
extern const Kernels kKernels;
}
namespace sse2 {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace avx512 {
extern const Kernels kKernels;
}
namespace avx512vbmi2 {
extern const Kernels kKernels;
}
namespace neon {
extern const Kernels kKernels;
}

std::vector<std::string> cpu_features() {
  std::vector<std::string> features;
#if defined(__x86_64__)
  // Unlike xsimd's own check, the builtin also asks whether the system saves the wide registers.
  const auto add = [&](const char* name, bool present) {
    if (present) features.emplace_back(name);
  };
  add("sse2", __builtin_cpu_supports("sse2"));
  add("popcnt", __builtin_cpu_supports("popcnt"));
  add("bmi2", __builtin_cpu_supports("bmi2"));
  add("avx2", __builtin_cpu_supports("avx2"));
  add("avx512bw", __builtin_cpu_supports("avx512bw"));
  add("avx512ifma", __builtin_cpu_supports("avx512ifma"));
  add("avx512vbmi", __builtin_cpu_supports("avx512vbmi"));
  add("avx512vbmi2", __builtin_cpu_supports("avx512vbmi2"));
  add("avx512vpopcntdq", __builtin_cpu_supports("avx512vpopcntdq"));
#elif defined(__aarch64__)
  features.emplace_back("neon");
#endif
  return features;
}

const std::vector<Kernels>& usable_kernels() {
  static const std::vector<Kernels> usable = [] {
    std::vector<Kernels> found{scalar::kKernels};
#if defined(__x86_64__)
    const auto has = [features = cpu_features()](std::initializer_list<std::string_view> names) {
      return std::ranges::all_of(
          names, [&](std::string_view name) { return std::ranges::count(features, name) > 0; });
    };
    found.push_back(sse2::kKernels);
    if (!has({"popcnt", "bmi2", "avx2"})) return found;
    found.push_back(avx2::kKernels);
    // Zen 1 and 2 run PEXT in microcode, a bit at a time.
    if (__builtin_cpu_is("amdfam17h")) found.back().fast_pack = false;
    if (!has({"avx512bw"})) return found;
    found.push_back(avx512::kKernels);
    if (!has({"avx512ifma", "avx512vbmi", "avx512vbmi2", "avx512vpopcntdq"})) {
      // Skylake and its kin run all code slower for a while after a 512-bit instruction.
      found.back().slows_clock = true;
      return found;
    }
    found.push_back(avx512vbmi2::kKernels);
#elif defined(__aarch64__)
    found.push_back(neon::kKernels);
#endif
    return found;
  }();
  return usable;
}

}  // namespace tway::cpu
