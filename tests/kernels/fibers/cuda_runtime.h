#pragma once

// Stands in for CUDA's header of this name, with just the part that kernels/ uses, so that a plain
// C++ compiler can build the back end unchanged. The functions have C++ linkage, which keeps them
// apart from those of the real runtime.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>

// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are CUDA's.

#define __global__
#define __device__
#define __host__
#define __shared__
#define __launch_bounds__(...)
#define CUDART_VERSION 13000

struct dim3 {
  dim3(unsigned size = 1) : x(size) {}
  unsigned x;
};

inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;

namespace tway::fibers {

enum class Meeting { kSync, kBallot, kShuffle, kShuffleXor };

/// Waits for all 32 lanes, and returns what each of them brought.
const std::uint64_t* meet_warp(Meeting kind, unsigned mask, std::uint64_t value);

/// Gives other threads a chance to run first.
void yield();

}  // namespace tway::fibers

void __syncthreads();

inline void __syncwarp() { tway::fibers::meet_warp(tway::fibers::Meeting::kSync, ~0U, 0); }

unsigned __ballot_sync(unsigned mask, bool yes);

template <class Number>
Number __shfl_sync(unsigned mask, Number value, int from) {
  return tway::fibers::meet_warp(tway::fibers::Meeting::kShuffle, mask, value)[from % 32];
}

template <class Number>
Number __shfl_xor_sync(unsigned mask, Number value, unsigned distance) {
  const unsigned from = (threadIdx.x ^ distance) % 32;
  return tway::fibers::meet_warp(tway::fibers::Meeting::kShuffleXor, mask, value)[from];
}

template <class Number>
Number atomicAdd(Number* address, Number amount) {
  tway::fibers::yield();
  return std::exchange(*address, *address + amount);
}

template <class Number>
Number atomicOr(Number* address, Number bits) {
  tway::fibers::yield();
  return std::exchange(*address, *address | bits);
}

template <class Number>
Number atomicMin(Number* address, Number value) {
  tway::fibers::yield();
  return std::exchange(*address, value < *address ? value : *address);
}

inline void __threadfence() {}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) << shift % 32 >> 32;
}

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline unsigned max(unsigned a, unsigned b) { return a < b ? b : a; }

// NOLINTEND(clang-diagnostic-reserved-*)

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInsufficientDriver,
  cudaErrorStreamCaptureUnsupported,
  cudaErrorNoDevice,
  cudaErrorNoKernelImageForDevice,
  cudaErrorUnsupportedPtxVersion,
  cudaErrorLaunchTimeout,
  cudaErrorLaunchFailure,
  cudaErrorUnknown
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrKernelExecTimeout,
  cudaDevAttrMaxGridDimX
};
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal };
inline constexpr unsigned cudaStreamNonBlocking = 1;

using cudaStream_t = struct RunnerStream*;
using cudaGraph_t = struct RunnerGraph*;
using cudaGraphExec_t = struct RunnerGraphExec*;

struct cudaFuncAttributes {};

struct cudaDeviceProp {
  char name[256];
  struct {
    char bytes[16];
  } uuid;
  std::size_t totalGlobalMem;
  int major;
  int minor;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  std::size_t dynamicSmemBytes = 0;
  cudaStream_t stream = nullptr;
};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* card);
cudaError_t cudaSetDevice(int card);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int number);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(Parameters...)) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemset(void* memory, int value, std::size_t bytes);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready);

namespace tway::fibers {
cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread);
}

/// As on a GPU, the arguments are copied at the launch, or when it is captured.
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  return tway::fibers::launch(*config, [kernel, copies = std::tuple<Parameters...>(arguments...)] {
    std::apply(kernel, copies);
  });
}
