#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/backend.hpp"
#include "kernels/device_space.hpp"

namespace tway::cuda {

/// The device memory of some runs, ready to start. There is one allocation and at most one copy for
/// each kind of array, however many runs there are.
class Workspace {
 public:
  /// `suite` lists all rows, on the device. There is at least one phase.
  Workspace(const DeviceSpace& space, const RowList& suite, std::span<const engine::Phase> phases);

  [[nodiscard]] const std::vector<RunView>& runs() const { return runs_; }
  [[nodiscard]] std::vector<Standing> standings() const;
  /// A run that is not finished counts as interrupted.
  [[nodiscard]] std::vector<engine::PhaseResult> results(std::span<const Standing> now) const;

 private:
  template <class Item, class SizeOf>
  void share_out(DeviceArray<Item>& array, Item* RunView::* member, const SizeOf& size_of);
  void upload_inputs(std::span<const engine::Phase> phases);

  std::size_t layers_;
  std::vector<RunView> runs_;
  DeviceArray<RowIndex> orders_;
  DeviceArray<Count> weights_and_costs_;
  DeviceArray<Value> switch_values_;
  DeviceArray<Standing> standings_;
  DeviceArray<Word> covered_;
  DeviceArray<Word> fresh_;
  DeviceArray<Entry> entries_;
  DeviceArray<std::uint32_t> listed_;
  DeviceArray<Count> uvcds_;
  DeviceArray<Count> scores_;
  DeviceArray<Candidate> live_;
  DeviceArray<Count> latest_gains_;
  DeviceArray<RowIndex> picks_;
  DeviceArray<Count> gains_;
};

}  // namespace tway::cuda
