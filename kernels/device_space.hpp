#pragma once

#include <cstdint>

#include "kernels/device_array.hpp"
#include "kernels/launch.hpp"
#include "kernels/layout.hpp"

namespace tway::cuda {

/// A layout's tables on the device. Kernels only read them, so any number of runs share them.
class DeviceSpace {
 public:
  DeviceSpace(Layout layout, int multiprocessors, const Tuning& tuning);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] const SpaceView& view() const { return view_; }

  /// At worst, how many tiles a pass of so many rows over the bitmap visits. At least 1.
  [[nodiscard]] std::uint64_t work_of(std::uint64_t rows) const;

 private:
  Layout layout_;
  Tuning tuning_;
  Geometry geometry_;
  DeviceArray<FamilyView> families_;
  DeviceArray<Term> terms_;
  DeviceArray<Tail> tails_;
  DeviceArray<std::uint16_t> heads_;
  DeviceArray<std::uint32_t> binomials_;
  DeviceArray<Count> combinations_;
  SpaceView view_;
};

}  // namespace tway::cuda
