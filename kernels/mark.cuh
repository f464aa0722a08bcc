#pragma once

#include <cstdint>

#include "kernels/items.cuh"

/// The stages that write the bitmap.
namespace tway::cuda {

/// Marks the rows in order, and adds what each gains to `gains`. No barrier is needed between
/// rows, because each thread takes all of them through the words that it alone owns.
__device__ inline void cover(const SpaceView& space, const RowList& rows, const Count* wanted,
                             Word* covered, Count* gains, Team team) {
  const auto visit = [&](std::uint32_t, const FamilyView& family, std::uint32_t first) {
    for (std::uint32_t tile = first; tile < tiles_of(family); tile += team.warps) {
      const Item item = item_in(space, family, tile);
      if (vote(item.end > item.chunk * kLanes) == 0) continue;
      for (std::uint32_t at = 0; at < rows.size; ++at) {
        const Value* row = cells_of(rows, index_at(rows, at));
        const unsigned gain = __popc(probe<Access::kMark>(space, family, item, row, covered));
        add_from_warp(gains[Count{at} * space.layers + family.layer], gain, +1);
      }
    }
  };
  for_each_share(space, wanted, team, visit);
}

/// Appends the lanes' items that have anything new to the family's list. False once it is full.
__device__ inline bool list_fresh(const FamilyView& family, Item item, Word fresh, Entry* entries,
                                  std::uint32_t& listed) {
  const Word votes = vote(fresh != 0);
  if (votes == 0) return true;
  const unsigned count = __popc(votes);
  std::uint32_t start = 0;
  if (lane() == 0) start = atomicAdd(&listed, count);
  start = __shfl_sync(kAllLanes, start, 0);
  if (start + count > family.list_capacity) return false;
  if (fresh != 0) {
    entries[family.first_entry + start + votes_before(votes)] = {item.head, item.chunk, fresh};
  }
  return true;
}

/// Marks the latest pick, and notes what was new. Its UVCDs are known already, so a layer to which
/// it adds nothing is not looked at.
__device__ inline void mark(const SpaceView& space, const RunView& run, Team team) {
  const Value* pick = cells_of(run.candidates, run.standing->latest_pick);
  const Count* gain = run.gains + (Count{run.chosen.size} + run.standing->picks - 1) * space.layers;
  const auto visit = [&](std::uint32_t index, const FamilyView& family, std::uint32_t first) {
    // A warp stops counting when the list is full, which bounds the atomics on one address.
    bool listing = true;
    for (std::uint32_t tile = first; tile < tiles_of(family); tile += team.warps) {
      const Item item = item_in(space, family, tile);
      const Word fresh = probe<Access::kMark>(space, family, item, pick, run.covered);
      if (item.end > item.chunk * kLanes) {
        run.fresh[fresh_index(family, item.head, item.chunk)] = fresh;
      }
      if (listing) listing = list_fresh(family, item, fresh, run.entries, run.listed[index]);
    }
  };
  for_each_share(space, gain, team, visit);
}

}  // namespace tway::cuda
