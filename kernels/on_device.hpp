#pragma once

#include <cuda_runtime.h>

namespace tway::cuda {

/// The current device belongs to a thread. While this exists it is the given one, and afterwards
/// the thread has just what it had before. Every call into the back end starts with one.
class OnDevice {
 public:
  explicit OnDevice(int device) noexcept;
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice();

  /// Once a device has started, choosing it fails only if the calls that follow fail too.
  [[nodiscard]] cudaError_t status() const { return status_; }

 private:
  void* earlier_context_ = nullptr;
  cudaError_t status_;
};

}  // namespace tway::cuda
