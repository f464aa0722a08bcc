// The runtime's calls. They refuse what a GPU would refuse: a launch past the limits, a copy that
// leaves its allocation or goes the wrong way, and calls that a capture forbids. This file is
// compiled against CUDA's own header for the PTX runner, and against the fiber runner's.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/stand_in/device.hpp"
#include "kernels/stand_in/memory.hpp"

namespace tway::stand_in {
namespace {

/// What a stream has captured, a graph, or one that is ready to launch.
using Kernels = std::vector<Kernel>;

std::mutex one_call_at_a_time;
thread_local cudaStream_t capturing = nullptr;
thread_local cudaError_t last_error = cudaSuccess;
std::string kernel_fault;
/// Each card's context is the address of one of these.
std::array<char, 32> contexts;

enum class Needs { kDriver, kContext, kNoCapture };

cudaError_t admit(Needs needs) {
  Device& card = device();
  if (card.exits_when_sought) std::_Exit(42);
  if (card.driver_version / 1000 < CUDART_VERSION / 1000) return cudaErrorInsufficientDriver;
  if (++card.calls == card.failing_call) return cudaErrorUnknown;
  if (needs == Needs::kDriver) return cudaSuccess;
  current_card = current_card.value_or(0);
  card.touched |= 1U << *current_card;
  if (needs == Needs::kNoCapture && capturing != nullptr) return cudaErrorStreamCaptureUnsupported;
  return card.lasting_error;
}

/// Runs `body` unless the call is to fail.
template <class Body>
cudaError_t call(Needs needs, const Body& body) {
  const std::scoped_lock lock(one_call_at_a_time);
  cudaError_t status = admit(needs);
  if (status == cudaSuccess) status = body();
  if (status != cudaSuccess) last_error = status;
  return status;
}

template <class Answer>
cudaError_t answer(Needs needs, Answer* to, const Answer& value) {
  return call(needs, [&] {
    *to = value;
    return cudaSuccess;
  });
}

/// As on a GPU, only a later call tells that a kernel failed.
void execute(const Kernel& kernel) {
  Device& card = device();
  if (++card.kernels == card.failing_kernel) card.lasting_error = card.kernel_error;
  if (card.lasting_error != cudaSuccess || card.kernels == card.lost_kernel) return;
  kernel_fault = kernel();
  if (!kernel_fault.empty()) card.lasting_error = cudaErrorLaunchFailure;
}

template <class Handle>
Kernels& kernels_of(Handle handle) {
  return *reinterpret_cast<Kernels*>(handle);
}

template <class Handle>
cudaError_t hand_out(Handle* to, Kernels kernels) {
  *to = reinterpret_cast<Handle>(new Kernels(std::move(kernels)));
  ++device().handles;
  return cudaSuccess;
}

template <class Handle>
cudaError_t take_back(Handle handle) {
  const std::scoped_lock lock(one_call_at_a_time);
  delete &kernels_of(handle);
  --device().handles;
  return cudaSuccess;
}

}  // namespace

Device& device() {
  static Device only;
  return only;
}

cudaError_t load_code() {
  return call(Needs::kContext, [] { return device().load_error; });
}

cudaError_t launch(const cudaLaunchConfig_t& config, Kernel kernel) {
  return call(Needs::kContext, [&] {
    if (device().load_error != cudaSuccess) return device().load_error;
    if (config.gridDim.x == 0 || config.gridDim.x >= 1U << 31 || config.blockDim.x == 0 ||
        config.blockDim.x > 1024 || config.dynamicSmemBytes > kMostSharedBytes) {
      return cudaErrorInvalidConfiguration;
    }
    if (capturing == nullptr) {
      ++device().launches;
      execute(kernel);
    } else if (config.stream == capturing) {
      kernels_of(capturing).push_back(std::move(kernel));
    } else {
      return cudaErrorStreamCaptureUnsupported;
    }
    return cudaSuccess;
  });
}

}  // namespace tway::stand_in

using namespace tway::stand_in;

const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorNoKernelImageForDevice:
      return "no kernel image is available for execution on the device";
    case cudaErrorUnsupportedPtxVersion:
      return "the provided PTX was compiled with an unsupported toolchain";
    case cudaErrorLaunchTimeout:
      return "the launch timed out and was terminated";
    case cudaErrorLaunchFailure:
      return kernel_fault.c_str();
    default:
      return "simulated error";
  }
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = device().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) { return answer(Needs::kDriver, count, device().cards); }
cudaError_t cudaGetDevice(int* card) {
  return answer(Needs::kDriver, card, current_card.value_or(0));
}

// As since CUDA 12, this starts the card.
cudaError_t cudaSetDevice(int card) {
  const std::scoped_lock lock(one_call_at_a_time);
  if (card < 0 || card >= device().cards) return cudaErrorInvalidValue;
  device().touched |= 1U << card;
  current_card = card;
  return cudaSuccess;
}

// The driver's calls.
extern "C" int cuCtxGetCurrent(void** context) {
  *context = current_card ? &contexts.at(*current_card) : nullptr;
  return 0;
}

extern "C" int cuCtxSetCurrent(void* context) {
  current_card = context == nullptr
                     ? std::nullopt
                     : std::optional<int>(static_cast<char*>(context) - contexts.data());
  return 0;
}

extern "C" int cuCtxGetDevice(int* card) {
  if (current_card) *card = *current_card;
  return current_card ? 0 : 1;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int number) {
  cudaDeviceProp card{};
  std::snprintf(card.name, sizeof card.name, "%s, not a GPU", kRunnerName);
  const std::uint64_t identity[2]{device().serial * 32 + number,
                                  device().serial == 0 ? getpid() : 0ULL};
  std::memcpy(card.uuid.bytes, identity, sizeof identity);
  card.totalGlobalMem = device().memory;
  card.major = 9;
  return answer(Needs::kDriver, properties, card);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  switch (attribute) {
    case cudaDevAttrMultiProcessorCount:
      return answer(Needs::kDriver, value, device().multiprocessors);
    case cudaDevAttrKernelExecTimeout:
      return answer(Needs::kDriver, value, device().has_watchdog ? 1 : 0);
    case cudaDevAttrMaxGridDimX:
      return answer(Needs::kDriver, value, INT32_MAX);
    default:
      return cudaErrorInvalidValue;
  }
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call(Needs::kContext, [&] {
    *total = device().memory;
    *free = device().memory - device().allocated;
    return cudaSuccess;
  });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return call(Needs::kNoCapture, [&] {
    Device& card = device();
    if (++card.allocations == card.failing_allocation || bytes > card.memory - card.allocated) {
      return cudaErrorMemoryAllocation;
    }
    *memory = allocate(bytes).start();
    card.allocated += bytes;
    card.most_allocated = std::max(card.most_allocated, card.allocated);
    return cudaSuccess;
  });
}

cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(one_call_at_a_time);
  if (capturing != nullptr) return cudaErrorStreamCaptureUnsupported;
  const Allocation* allocation = find_allocation(memory, 0);
  if (allocation == nullptr || allocation->start() != memory) return cudaErrorInvalidValue;
  device().allocated -= allocation->size();
  release(*allocation);
  return device().lasting_error;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return call(Needs::kNoCapture, [&] {
    const bool down = kind == cudaMemcpyDeviceToHost;
    Allocation* allocation = find_allocation(down ? from : to, bytes);
    if (allocation == nullptr || find_allocation(down ? to : from, 1) != nullptr) {
      return cudaErrorInvalidValue;
    }
    if (!down) allocation->note_written(static_cast<char*>(to), bytes);
    device().downloads += down ? 1 : 0;
    std::memcpy(to, from, bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaMemset(void* memory, int value, std::size_t bytes) {
  return call(Needs::kNoCapture, [&] {
    Allocation* allocation = find_allocation(memory, bytes);
    if (allocation == nullptr) return cudaErrorInvalidValue;
    allocation->fill(static_cast<char*>(memory), value, bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return call(Needs::kContext, [&] { return hand_out(stream, {}); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  return call(Needs::kNoCapture, [] { return cudaSuccess; });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (stream == nullptr) return cudaErrorStreamCaptureUnsupported;
  return answer(Needs::kNoCapture, &capturing, stream);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (stream == nullptr || stream != capturing) return cudaErrorInvalidValue;
  capturing = nullptr;
  return call(Needs::kContext,
              [&] { return hand_out(graph, std::exchange(kernels_of(stream), {})); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return call(Needs::kContext, [&] { return hand_out(ready, kernels_of(graph)); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t /*stream*/) {
  return call(Needs::kNoCapture, [&] {
    ++device().launches;
    std::ranges::for_each(kernels_of(ready), execute);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return take_back(stream); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return take_back(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return take_back(ready); }
