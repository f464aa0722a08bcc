// The runtime's calls. They refuse what a GPU would refuse: a launch past the limits, a copy that
// leaves its allocation or goes the wrong way, and calls that a capture forbids.
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

#include "runner.hpp"

struct RunnerGraph {
  struct Launch {
    cudaLaunchConfig_t config;
    std::function<void()> thread;
  };
  std::vector<Launch> launches;
};

struct RunnerGraphExec {
  RunnerGraph graph;
};

struct RunnerStream {
  RunnerGraph captured;
};

namespace tway::runner {
namespace {

/// Larger allocations are mapped, so that only the pages that a kernel touches take up memory.
constexpr std::size_t kMappedBytes = 64 << 20;

std::map<const char*, std::size_t> allocations;
cudaStream_t capturing = nullptr;
std::string last_fault;

bool fails() { return ++device().calls == device().failing_call; }

/// For a call that is not allowed during a capture.
cudaError_t admit() {
  if (fails()) return cudaErrorUnknown;
  return capturing == nullptr ? cudaSuccess : cudaErrorStreamCaptureUnsupported;
}

bool on_device(const void* memory, std::size_t bytes) {
  const auto* start = static_cast<const char*>(memory);
  auto owner = allocations.upper_bound(start);
  if (owner == allocations.begin()) return false;
  --owner;
  return start + bytes <= owner->first + owner->second;
}

cudaError_t execute(const RunnerGraph::Launch& launch) {
  last_fault = run_grid(launch.config, launch.thread);
  return last_fault.empty() ? cudaSuccess : cudaErrorLaunchFailure;
}

template <class Handle>
cudaError_t hand_out(Handle** to, Handle handle) {
  *to = new Handle(std::move(handle));
  ++device().handles;
  return cudaSuccess;
}

template <class Handle>
cudaError_t take_back(Handle* handle) {
  delete handle;
  --device().handles;
  return cudaSuccess;
}

template <class Answer>
cudaError_t answer(Answer* to, const Answer& value) {
  if (fails()) return cudaErrorUnknown;
  if (device().driver_version < CUDART_VERSION) return cudaErrorInsufficientDriver;
  *to = value;
  return cudaSuccess;
}

}  // namespace

Device& device() {
  static Device only;
  return only;
}

cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread) {
  if (fails()) return cudaErrorUnknown;
  if (config.gridDim.x == 0 || config.gridDim.x >= 1U << 31 || config.blockDim.x == 0 ||
      config.blockDim.x > 1024 || config.dynamicSmemBytes > kMostSharedBytes) {
    return cudaErrorInvalidConfiguration;
  }
  if (config.stream != capturing) return cudaErrorStreamCaptureUnsupported;
  if (capturing != nullptr) {
    capturing->captured.launches.push_back({config, std::move(thread)});
    return cudaSuccess;
  }
  ++device().launches;
  return execute({config, std::move(thread)});
}

}  // namespace tway::runner

using namespace tway::runner;

const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInvalidConfiguration:
      return "invalid launch configuration";
    case cudaErrorStreamCaptureUnsupported:
      return "not allowed during a capture";
    case cudaErrorLaunchFailure:
      return last_fault.c_str();
    default:
      return "unknown error";
  }
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = device().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }

cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  return answer(properties, {"Fiber runner", device().memory, device().architecture / 10,
                             device().architecture % 10});
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) {
  return answer(value, device().multiprocessors);
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = device().memory;
  return answer(free, device().memory - device().allocated);
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (const cudaError_t status = admit()) return status;
  if (bytes > device().memory - device().allocated) return cudaErrorMemoryAllocation;
  if (bytes >= kMappedBytes) {
    *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*memory == MAP_FAILED) return cudaErrorMemoryAllocation;
  } else {
    *memory = std::memset(operator new(bytes), 0xA5, bytes);
  }
  allocations[static_cast<char*>(*memory)] = bytes;
  device().allocated += bytes;
  device().most_allocated = std::max(device().most_allocated, device().allocated);
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  if (capturing != nullptr) return cudaErrorStreamCaptureUnsupported;
  const auto found = allocations.extract(static_cast<char*>(memory));
  if (found.empty()) return cudaErrorInvalidValue;
  if (found.mapped() >= kMappedBytes) {
    munmap(memory, found.mapped());
  } else {
    operator delete(memory);
  }
  device().allocated -= found.mapped();
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  if (const cudaError_t status = admit()) return status;
  const bool down = kind == cudaMemcpyDeviceToHost;
  if (!on_device(down ? from : to, bytes) || on_device(down ? to : from, 1)) {
    return cudaErrorInvalidValue;
  }
  device().downloads += down ? 1 : 0;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int value, std::size_t bytes) {
  if (const cudaError_t status = admit()) return status;
  if (!on_device(memory, bytes)) return cudaErrorInvalidValue;
  const auto whole = allocations.find(static_cast<char*>(memory));
  if (value == 0 && bytes >= kMappedBytes && whole != allocations.end() && whole->second == bytes) {
    return madvise(memory, bytes, MADV_DONTNEED) == 0 ? cudaSuccess : cudaErrorUnknown;
  }
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return fails() ? cudaErrorUnknown : hand_out(stream, {});
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return take_back(stream); }

cudaError_t cudaStreamSynchronize(cudaStream_t) { return admit(); }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  if (const cudaError_t status = admit()) return status;
  if (stream == nullptr) return cudaErrorStreamCaptureUnsupported;
  capturing = stream;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (stream == nullptr || stream != capturing) return cudaErrorInvalidValue;
  capturing = nullptr;
  return fails() ? cudaErrorUnknown : hand_out(graph, std::exchange(stream->captured, {}));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long) {
  return fails() ? cudaErrorUnknown : hand_out(ready, {*graph});
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t) {
  if (const cudaError_t status = admit()) return status;
  ++device().launches;
  for (const RunnerGraph::Launch& launch : ready->graph.launches) {
    if (const cudaError_t status = execute(launch)) return status;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return take_back(graph); }

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return take_back(ready); }
