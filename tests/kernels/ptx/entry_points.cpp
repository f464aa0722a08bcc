// The calls that code from nvcc makes to register and launch its kernels, and those that only
// Thrust needs. The PTX is read from the program's own fat binaries.
#include <cstring>
#include <deque>
#include <map>
#include <mutex>

#include "kernels/ptx/grid.hpp"
#include "kernels/stand_in/device.hpp"

namespace tway::ptx {
namespace {

template <class Number>
Number field(const char* record, std::size_t offset) {
  Number value{};
  std::memcpy(static_cast<void*>(&value), record + offset, sizeof value);
  return value;
}

/// A fat binary is a header and then entries, each with its kind and the sizes of its two parts.
std::string_view find_ptx(const char* wrapper) {
  constexpr std::uint16_t kPtx = 1;
  const char* header = field<const char*>(wrapper, 8);
  const char* entry = header + field<std::uint16_t>(header, 6);
  for (const char* end = entry + field<std::uint64_t>(header, 8); entry < end;) {
    const std::string_view payload(entry + field<std::uint32_t>(entry, 4),
                                   field<std::uint64_t>(entry, 8));
    const std::string_view text = payload.substr(0, payload.find('\0'));
    if (field<std::uint16_t>(entry, 0) == kPtx &&
        text.find(".address_size") != std::string_view::npos)
      return text;
    entry = payload.data() + payload.size();
  }
  throw Fault("the program holds no uncompressed PTX");
}

struct Module {
  const char* wrapper;
  /// Parsed when the first is needed.
  std::vector<Kernel> kernels{};
};

struct Registry {
  std::mutex mutex;
  std::deque<Module> modules;
  /// By the address of the kernel's stub on the host.
  std::map<const void*, std::pair<Module*, std::string_view>> symbols;
};

Registry& registry() {
  static Registry only;
  return only;
}

const Kernel& kernel_at(const void* stub) {
  const std::scoped_lock lock(registry().mutex);
  const auto [module, symbol] = registry().symbols.at(stub);
  if (module->kernels.empty()) module->kernels = parse_module(find_ptx(module->wrapper));
  for (const Kernel& kernel : module->kernels) {
    if (kernel.symbol == symbol) return kernel;
  }
  throw Fault("there is no PTX for " + std::string(symbol));
}

cudaError_t launch_stub(const cudaLaunchConfig_t& config, const void* stub, void** arguments) {
  const Kernel& kernel = kernel_at(stub);
  Launch launch{config.gridDim.x, config.blockDim.x, config.dynamicSmemBytes};
  if (launch.threads > kernel.most_threads || launch.threads % kLanes != 0 ||
      config.gridDim.y * config.gridDim.z * config.blockDim.y * config.blockDim.z != 1) {
    return cudaErrorInvalidConfiguration;
  }
  for (const auto& [offset, size] : kernel.parameters) {
    launch.parameters.resize(offset + size);
    std::memcpy(launch.parameters.data() + offset, *arguments++, size);
  }
  return stand_in::launch(config, [&kernel, launch] { return run_grid(kernel, launch); });
}

/// Between the two halves of a launch with <<<...>>>.
thread_local cudaLaunchConfig_t pushed_launch;

}  // namespace
}  // namespace tway::ptx

const char* const tway::stand_in::kRunnerName = "PTX runner";

// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are CUDA's.
extern "C" {

void* __cudaRegisterFatBinary(const char* wrapper) {
  return &tway::ptx::registry().modules.emplace_back(tway::ptx::Module{wrapper});
}

void __cudaRegisterFunction(void* module, const void* stub, const char* /*name*/,
                            const char* symbol) {
  tway::ptx::registry().symbols[stub] = {static_cast<tway::ptx::Module*>(module), symbol};
}

void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterVar() {}
char __cudaInitModule() { return 1; }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared,
                                     cudaStream_t stream) {
  tway::ptx::pushed_launch = {grid, block, shared, stream, nullptr, 0};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared,
                                       cudaStream_t* stream) {
  *grid = tway::ptx::pushed_launch.gridDim;
  *block = tway::ptx::pushed_launch.blockDim;
  *shared = tway::ptx::pushed_launch.dynamicSmemBytes;
  *stream = tway::ptx::pushed_launch.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(stub, grid, block, arguments, shared, stream);
}

}  // extern "C"
// NOLINTEND(clang-diagnostic-reserved-*)

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared, cudaStream_t stream) {
  return tway::ptx::launch_stub({grid, block, shared, stream, nullptr, 0}, stub, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* stub,
                                void** arguments) {
  return tway::ptx::launch_stub(*config, stub, arguments);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  // Thrust chooses its launches by the architecture that the PTX is for.
  const std::string_view text =
      tway::ptx::find_ptx(tway::ptx::registry().symbols.at(stub).first->wrapper);
  const std::string_view target = ".target sm_";
  *attributes = {};
  attributes->ptxVersion =
      std::stoi(std::string(text.substr(text.find(target) + target.size(), 4)));
  return tway::stand_in::load_code();
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  ++tway::stand_in::device().async_copies;
  return cudaMemcpy(to, from, bytes, kind);
}

const char* cudaGetErrorName(cudaError_t /*status*/) { return "cudaError"; }
