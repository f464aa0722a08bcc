// These ask the driver and not the runtime. The runtime would load the driver just to name the
// current device, and would start GPU 0 just to go back to it.
#include "kernels/on_device.hpp"

#include <dlfcn.h>

#include "kernels/devices.hpp"

namespace tway::cuda {
namespace {

/// Does nothing unless the process has loaded the driver already.
template <class Argument>
void call_driver(const char* name, Argument argument) {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (void* const function = dlsym(driver != nullptr ? driver : RTLD_DEFAULT, name)) {
    reinterpret_cast<int (*)(Argument)>(function)(argument);
  }
  if (driver != nullptr) dlclose(driver);
}

}  // namespace

OnDevice::OnDevice(int device) noexcept {
  call_driver("cuCtxGetCurrent", &earlier_context_);
  status_ = cudaSetDevice(device);
}

OnDevice::~OnDevice() { call_driver("cuCtxSetCurrent", earlier_context_); }

int current_device() {
  int device = 0;
  call_driver("cuCtxGetDevice", &device);
  return device;
}

}  // namespace tway::cuda
