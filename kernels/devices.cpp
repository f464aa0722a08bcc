#include "kernels/devices.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "kernels/launch.hpp"
#include "kernels/on_device.hpp"
#include "kernels/runtime/check.hpp"

namespace tway::cuda {
namespace {

/// 0 if there is none.
int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

/// `what` goes in front of the runtime's own words.
Devices unusable(cudaError_t status, const std::string& what = {}) {
  static_cast<void>(cudaGetLastError());
  const int driver = driver_version();
  if (driver == 0) return {.problem = "no NVIDIA driver is installed"};
  if (status == cudaErrorInsufficientDriver) {
    return {.problem = fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}",
                                   driver / 1000, CUDART_VERSION / 1000),
            .faulty = true};
  }
  return {.problem = what + cudaGetErrorString(status), .faulty = status != cudaErrorNoDevice};
}

}  // namespace

Devices find_devices(int current) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return unusable(status);
  if (current < 0 || current >= count) {
    return {
        .problem = fmt::format("they count from 0 to {}, and there is no {}", count - 1, current),
        .faulty = true};
  }

  const int driver = driver_version();
  Devices devices{.versions = fmt::format("driver for CUDA {}.{}, runtime {}.{}", driver / 1000,
                                          driver % 1000 / 10, CUDART_VERSION / 1000,
                                          CUDART_VERSION % 1000 / 10)};
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp card{};
    status = cudaGetDeviceProperties(&card, device);
    if (status != cudaSuccess) return unusable(status);
    devices.gpus.push_back(fmt::format("{} (sm_{}, {})", card.name, card.major * 10 + card.minor,
                                       text::format_bytes(card.totalGlobalMem)));
  }
  // A GPU that another program fills or holds for itself fails only when it is first used.
  std::size_t free = 0;
  std::size_t total = 0;
  const OnDevice scope(current);
  status = scope.status() == cudaSuccess ? cudaMemGetInfo(&free, &total) : scope.status();
  if (status != cudaSuccess) return unusable(status, "the GPU does not start: ");
  status = load_kernels();
  if (status != cudaSuccess) {
    return unusable(status, devices.gpus[current] + " cannot load this build's kernels: ");
  }
  return devices;
}

std::string uuid_of(int device) {
  cudaDeviceProp card{};
  if (cudaGetDeviceProperties(&card, device) != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
    return {};
  }
  std::string uuid;
  for (const char byte : card.uuid.bytes) {
    uuid += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return uuid;
}

Card card_of(int device) {
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, device), "describe itself");
    return static_cast<unsigned>(value);
  };
  return {.multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
          .has_watchdog = attribute(cudaDevAttrKernelExecTimeout) != 0};
}

}  // namespace tway::cuda
