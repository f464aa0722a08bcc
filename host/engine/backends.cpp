#include "engine/backends.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "cpu_fallback/cpu_backend.hpp"
#include "cpu_fallback/instruction_sets.hpp"
#include "kernels/cuda_backend.hpp"
#include "tway/errors.hpp"

namespace tway::engine {
namespace {

#ifdef TWAY_WITH_CUDA
constexpr bool kCudaBuilt = true;
using cuda::find_devices;
std::unique_ptr<Backend> open_cuda(const Context& context) { return cuda::make_backend(context); }
#else
constexpr bool kCudaBuilt = false;
cuda::Devices find_devices() { return {.problem = "this build of tway has no CUDA back end"}; }
std::unique_ptr<Backend> open_cuda(const Context& /*context*/) {
  throw ResourceError(find_devices().problem + "; use --backend cpu");
}
#endif

constexpr std::array<std::string_view, 6> kCpuNames{"cpu:scalar", "cpu:sse2",        "cpu:avx2",
                                                    "cpu:avx512", "cpu:avx512vbmi2", "cpu:neon"};

std::string name_of(const cpu::Kernels& kernels) { return fmt::format("cpu:{}", kernels.name); }

}  // namespace

Inventory take_inventory() {
  cuda::Devices devices = find_devices();
  Inventory inventory{.cuda_built = kCudaBuilt,
                      .cpu_features = cpu::cpu_features(),
                      .gpus = std::move(devices.gpus),
                      .why_no_cuda = std::move(devices.problem)};
  for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
    inventory.backends.push_back(name_of(kernels));
  }
  if (!inventory.gpus.empty()) inventory.backends.emplace_back("cuda");
  return inventory;
}

std::unique_ptr<Backend> open_backend(const Context& context, Worth worth) {
  const std::string& name = context.backend;
  if (name == "cuda" || (name == "auto" && worth.gpu && !find_devices().gpus.empty())) {
    return open_cuda(context);
  }
  const auto& usable = cpu::usable_kernels();
  if (name == "auto" || name == "cpu") {
    const bool narrower = usable.back().slows_clock && !worth.slower_clock;
    return cpu::make_backend(usable[usable.size() - (narrower ? 2 : 1)], context);
  }
  if (const auto named = std::ranges::find(usable, name, name_of); named != usable.end()) {
    return cpu::make_backend(*named, context);
  }
  std::string choices = "auto, cuda, cpu";
  for (const cpu::Kernels& kernels : usable) choices += fmt::format(", {}", name_of(kernels));
  if (std::ranges::find(kCpuNames, name) != kCpuNames.end()) {
    throw ResourceError(fmt::format("this processor cannot run {}; choose from {}", name, choices));
  }
  throw InputError(fmt::format("unknown back end \"{}\"; choose from {}", name, choices));
}

}  // namespace tway::engine
