#include "api/backends.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <tuple>

#include "api/automatic/auto_backend.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "cpu_fallback/cpu_backend.hpp"
#include "cpu_fallback/instruction_sets.hpp"
#include "kernels/cuda_backend.hpp"
#include "tway/errors.hpp"
#include "tway/inventory.hpp"

namespace tway {
namespace {

#ifdef TWAY_WITH_CUDA
constexpr bool kCudaBuilt = true;
using cuda::current_device;
using cuda::find_devices;
using cuda::uuid_of;
std::unique_ptr<engine::Backend> open_cuda(const Context& context, int device) {
  return cuda::make_backend(context, device);
}
#else
constexpr bool kCudaBuilt = false;
int current_device() { return 0; }
std::string uuid_of(int /*device*/) { return {}; }
cuda::Devices find_devices(int /*device*/) {
  return {.problem = "this build of tway has no CUDA back end"};
}
std::unique_ptr<engine::Backend> open_cuda(const Context& /*context*/, int /*device*/) {
  throw ResourceError(find_devices(0).problem + "; use " + base::option("backend", "cpu"));
}
#endif

constexpr std::array<std::string_view, 6> kCpuNames{"cpu:scalar", "cpu:sse2",        "cpu:avx2",
                                                    "cpu:avx512", "cpu:avx512vbmi2", "cpu:neon"};

std::string name_of(const cpu::Kernels& kernels) { return fmt::format("cpu:{}", kernels.name); }

std::optional<std::uint64_t> forced_move() {
  const char* value = std::getenv("TWAY_MOVE_AT");
  if (value == nullptr || *value == '\0') return std::nullopt;
  if (const auto rows = text::parse_whole(value)) return rows;
  throw InputError("TWAY_MOVE_AT must be a number of rows, not " + text::quote(value));
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name"))
      return std::string(text::trim(text::split(line, ':').back()));
  }
  return "an unnamed processor";
}

api::SharedGpu& shared_gpu(const Context& context) {
  static std::mutex mutex;
  static std::map<int, api::SharedGpu> gpus;
  const int device = context.gpu.value_or(0);
  const api::SharedGpu::Driver driver{
      [=] { return uuid_of(device); }, [=] { return find_devices(device); },
      [=](const Context& given) { return open_cuda(given, device); }};
  const std::scoped_lock lock(mutex);
  return gpus.try_emplace(device, driver).first->second;
}

std::unique_ptr<engine::Backend> open_named(const engine::Workload& job, const Context& context) {
  const std::string& name = context.backend;
  if (name == "cuda") return open_cuda(context, context.gpu.value_or(0));
  if (name.starts_with("cuda:")) {
    const auto device = text::parse_whole(std::string_view(name).substr(name.find(':') + 1));
    if (device && *device <= INT_MAX) return open_cuda(context, static_cast<int>(*device));
  }
  const auto& usable = cpu::usable_kernels();
  if (name == "auto" || name == "cpu") {
    const bool narrower = usable.back().slows_clock &&
                          !cpu::worth_slower_clock(job.space, static_cast<double>(job.rows));
    const cpu::Kernels& kernels = usable[usable.size() - (narrower ? 2 : 1)];
    const auto open_cpu = [&kernels](const Context& given) {
      return cpu::make_backend(kernels, given);
    };
    if (name == "cpu" || !kCudaBuilt) return open_cpu(context);
    return api::make_auto_backend({open_cpu, &shared_gpu(context), forced_move()}, job, context);
  }
  if (const auto named = std::ranges::find(usable, name, name_of); named != usable.end()) {
    return cpu::make_backend(*named, context);
  }
  std::string choices = "auto, cuda, cuda:N, cpu";
  for (const cpu::Kernels& kernels : usable) choices += fmt::format(", {}", name_of(kernels));
  if (std::ranges::find(kCpuNames, name) != kCpuNames.end()) {
    throw ResourceError(fmt::format("this processor cannot run {}; choose from {}", name, choices));
  }
  throw InputError(fmt::format("unknown back end \"{}\"; choose from {}", name, choices));
}

class BuiltIn final : public engine::Backends {
 public:
  [[nodiscard]] std::unique_ptr<engine::Backend> open(const engine::Workload& job,
                                                      const Context& context) const override {
    return open_named(job, context);
  }
};

}  // namespace

void api::note_gpu_trouble(const Context& context) { shared_gpu(context).tell_late(context); }

Inventory take_inventory() {
  cuda::Devices devices = find_devices(current_device());
  Inventory inventory{.cuda_built = kCudaBuilt,
                      .processor = processor_name(),
                      .cpu_features = cpu::cpu_features(),
                      .gpus = std::move(devices.gpus),
                      .why_no_cuda = std::move(devices.problem),
                      .cuda_versions = std::move(devices.versions)};
  for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
    inventory.backends.push_back(name_of(kernels));
  }
  if (!inventory.gpus.empty()) inventory.backends.emplace_back("cuda");
  return inventory;
}

int current_gpu() { return current_device(); }

std::string_view version() { return TWAY_VERSION; }

void check_backend(const Context& context) {
  const Context with = api::with_backends(context);
  std::ignore = with.backends->open({engine::Space{}}, with);
}

Context api::with_backends(Context context) {
  static const BuiltIn built_in;
  if (context.backends == nullptr) context.backends = &built_in;
  // Other threads may open the back ends, and each has a current device of its own.
  if (!context.gpu && !context.backend.starts_with("cpu")) context.gpu = current_device();
  return context;
}

}  // namespace tway
