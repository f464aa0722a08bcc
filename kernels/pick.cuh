#pragma once

#include <cstdint>

#include "kernels/shared_memory.cuh"

/// Choosing the next row. Bids are totally ordered, so any shape of reduction finds the same one.
namespace tway::cuda {

__device__ inline Bid better_of(const Bid& a, const Bid& b) {
  if (a.score == 0 || b.score == 0) return a.score == 0 ? b : a;
  __uint128_t for_a = a.score;
  __uint128_t for_b = b.score;
  if (a.cost != b.cost) {
    for_a *= b.cost;
    for_b *= a.cost;
  }
  return for_a > for_b || (for_a == for_b && a.candidate < b.candidate) ? a : b;
}

/// Gives every thread the best of the block's bids. Another barrier must pass before the next call.
__device__ inline Bid best_in_block(Bid best) {
  for (unsigned distance = kLanes / 2; distance > 0; distance /= 2) {
    const Bid other{__shfl_xor_sync(kAllLanes, best.score, distance),
                    __shfl_xor_sync(kAllLanes, best.cost, distance),
                    __shfl_xor_sync(kAllLanes, best.candidate, distance)};
    best = better_of(best, other);
  }
  const Team block = block_team();
  if (lane() == 0) warp_bids()[block.warp] = best;
  __syncthreads();
#pragma unroll 1
  for (unsigned warp = 0; warp < block.warps; ++warp) best = better_of(best, warp_bids()[warp]);
  return best;
}

/// Makes every candidate live, with a stand-in for its score.
__device__ inline void enlist(const RunView& run, Team team) {
  for (std::uint32_t at = thread_in(team); at < run.candidates.size; at += threads_in(team)) {
    run.live[at] = {at, index_at(run.candidates, at)};
    run.scores[at] = 1;
  }
}

/// Turns the UVCDs of this thread's candidates into scores, and returns their best bid. Scores and
/// the budget only fall, so a candidate that cannot be picked now is retired for good.
__device__ inline Bid best_candidate(const SpaceView& space, const RunView& run,
                                     const Standing& now, Team team) {
  Bid best{0, 0, 0};
  for (std::uint32_t at = thread_in(team); at < now.live; at += threads_in(team)) {
    Bid bid{0, 0, run.live[at].index};
    if (run.scores[bid.candidate] == 0) continue;
    if (run.costs != nullptr) bid.cost = run.costs[bid.candidate];
    if (bid.cost <= now.budget) {
      const Count* uvcd = run.uvcds + Count{bid.candidate} * space.layers;
      for (unsigned layer = 0; layer < space.layers; ++layer) {
        bid.score += run.weights[layer] * uvcd[layer];
      }
    }
    run.scores[bid.candidate] = bid.score;
    best = better_of(best, bid);
  }
  return best;
}

/// Takes the best of one block's bids, or finishes the run. Each thread read `now` before the call,
/// so the barrier in the reduction keeps it from seeing the next standing.
__device__ inline void pick(const SpaceView& space, const RunView& run, const Standing& now,
                            const Bid& bid) {
  const Bid best = best_in_block(bid);
  if (best.score == 0) {
    if (threadIdx.x == 0) run.standing->finished = 1;
    return;
  }
  Count* gain = run.gains + (Count{run.chosen.size} + now.picks) * space.layers;
  for (unsigned layer = threadIdx.x; layer < space.layers; layer += blockDim.x) {
    gain[layer] = run.uvcds[Count{best.candidate} * space.layers + layer];
  }
  for (unsigned index = threadIdx.x; index < space.family_count; index += blockDim.x) {
    run.listed[index] = 0;
  }
  if (threadIdx.x != 0) return;
  const RowIndex row = index_at(run.candidates, best.candidate);
  run.scores[best.candidate] = 0;
  run.picks[now.picks] = row;
  *run.standing = {.budget = now.budget - best.cost,
                   .picks = now.picks + 1,
                   .live = now.live,
                   .latest_pick = row,
                   .finished = now.picks + 1 == run.limit ? 1U : 0U};
}

}  // namespace tway::cuda
