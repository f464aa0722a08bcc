#pragma once

#include <cstdint>

#include "kernels/device/shared_memory.cuh"

/// Choosing the next row. Bids are totally ordered, so any shape of reduction finds the same one.
/// Only code with `kSteered` knows of priorities and switches, which take more registers.
namespace tway::cuda {

inline constexpr Count kMostCost = ~Count{0};

/// A product of three 64-bit numbers.
struct Product {
  Count high;
  Count middle;
  Count low;
};

__device__ inline Product product_of(Count score, Count priority, Count cost) {
  const __uint128_t gain = __uint128_t{score} * priority;
  const __uint128_t low = __uint128_t{static_cast<Count>(gain)} * cost;
  const __uint128_t high = __uint128_t{static_cast<Count>(gain >> 64)} * cost;
  const Count middle = static_cast<Count>(high) + static_cast<Count>(low >> 64);
  const Count carry = middle < static_cast<Count>(high) ? 1 : 0;
  return {static_cast<Count>(high >> 64) + carry, middle, static_cast<Count>(low)};
}

/// As engine::gains_more, and then the earlier candidate.
template <bool kSteered>
__device__ inline Bid better_of(const RunView& run, const Bid& a, const Bid& b) {
  if (a.score == 0 || b.score == 0) return a.score == 0 ? b : a;
  const bool is_earlier = a.candidate.index < b.candidate.index;
  if (kSteered && run.priorities != nullptr) {
    const bool alike = a.cost == b.cost;
    const Product for_a =
        product_of(a.score, run.priorities[a.candidate.index], alike ? 1 : b.cost);
    const Product for_b =
        product_of(b.score, run.priorities[b.candidate.index], alike ? 1 : a.cost);
    if (for_a.high != for_b.high) return for_a.high > for_b.high ? a : b;
    if (for_a.middle != for_b.middle) return for_a.middle > for_b.middle ? a : b;
    return for_a.low > for_b.low || (for_a.low == for_b.low && is_earlier) ? a : b;
  }
  __uint128_t for_a = a.score;
  __uint128_t for_b = b.score;
  if (a.cost != b.cost) {
    for_a *= b.cost;
    for_b *= a.cost;
  }
  return for_a > for_b || (for_a == for_b && is_earlier) ? a : b;
}

/// The best bid of each group of `lanes` lanes.
template <bool kSteered>
__device__ inline Bid best_among(const RunView& run, Bid best, unsigned lanes) {
#pragma unroll
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    const Bid other{__shfl_xor_sync(kAllLanes, best.score, distance),
                    __shfl_xor_sync(kAllLanes, best.cost, distance),
                    {__shfl_xor_sync(kAllLanes, best.candidate.index, distance),
                     __shfl_xor_sync(kAllLanes, best.candidate.row, distance)}};
    best = better_of<kSteered>(run, best, other);
  }
  return best;
}

/// Gives the first warp the best of the block's bids. Another barrier must pass before the next
/// call.
template <bool kSteered>
__device__ inline Bid best_in_block(const RunView& run, Bid best) {
  const Team block = block_team();
  if (vote(best.score != 0) != 0) best = best_among<kSteered>(run, best, kLanes);
  if (lane() == 0) block_room().bids[block.warp] = best;
  __syncthreads();
  if (block.warp != 0) return best;
  return best_among<kSteered>(run, block_room().bids[min(lane() % kMostWarps, block.warps - 1)],
                              kMostWarps);
}

/// Makes every candidate live, with a stand-in for its score.
__device__ inline void enlist(const RunView& run, Team team) {
  for (std::uint32_t at = thread_in(team); at < run.candidates.size; at += threads_in(team)) {
    run.live[at] = {at, index_at(run.candidates, at)};
    run.scores[at] = 1;
  }
}

/// Its own cost with that of its switches. The sum saturates.
__device__ inline Count cost_with_switches(const RunView& run, const Bid& bid) {
  Count cost = bid.cost;
  const Value* values = run.switch_values + Count{bid.candidate.index} * run.switched;
#pragma unroll 1
  for (std::uint32_t at = 0; at < run.switched; ++at) {
    const Value now = run.in_force[at];
    if (values[at] == now || values[at] == kUnset || now == kUnset) continue;
    cost = cost > kMostCost - run.switch_costs[at] ? kMostCost : cost + run.switch_costs[at];
  }
  return cost;
}

/// Turns the UVCDs of this thread's candidates into scores, and returns their best bid. Scores and
/// the budget only fall, so a candidate that cannot be picked now is retired for good.
template <bool kSteered>
__device__ inline Bid best_candidate(const SpaceView& space, const RunView& run,
                                     const Standing& now, Team team) {
  Bid best{};
  for (std::uint32_t at = thread_in(team); at < now.live; at += threads_in(team)) {
    Bid bid{0, 0, run.live[at]};
    if (run.scores[bid.candidate.index] == 0) continue;
    if (run.costs != nullptr) bid.cost = run.costs[bid.candidate.index];
    if (bid.cost <= now.budget) {
      const Count* uvcd = run.uvcds + Count{bid.candidate.index} * space.layers;
#pragma unroll 1
      for (unsigned layer = 0; layer < space.layers; ++layer) {
        bid.score += run.weights[layer] * uvcd[layer];
      }
    }
    run.scores[bid.candidate.index] = bid.score;
    if (kSteered) bid.cost = cost_with_switches(run, bid);
    if (!kSteered || bid.cost <= now.budget) best = better_of<kSteered>(run, best, bid);
  }
  return best;
}

/// The first warp takes the best bid, or finishes the run. Every thread of the run read `now`
/// before the barrier in the reduction, so none sees the next standing.
template <bool kSteered>
__device__ inline void pick(const SpaceView& space, const RunView& run, const Standing& now,
                            const Bid& best) {
  if (block_team().warp != 0) return;
#pragma unroll 1
  for (unsigned index = lane(); index < space.family_count; index += kLanes) run.listed[index] = 0;
  const bool takes = best.score != 0 && !run.stepwise;
  if (takes) {
    Count* gain = run.gains + (Count{run.chosen.size} + now.picks) * space.layers;
#pragma unroll 1
    for (unsigned layer = lane(); layer < space.layers; layer += kLanes) {
      gain[layer] = run.latest_gain[layer] =
          run.uvcds[Count{best.candidate.index} * space.layers + layer];
    }
#pragma unroll 1
    for (std::uint32_t at = lane(); kSteered && at < run.switched; at += kLanes) {
      const Value value = run.switch_values[Count{best.candidate.index} * run.switched + at];
      if (value != kUnset) run.in_force[at] = value;
    }
  }
  if (lane() != 0) return;
  // Field by field, since blocks that have no candidates may still be reading `live`.
  Standing& next = *run.standing;
  next.score = best.score;
  next.latest_pick = best.candidate.row;
  next.finished = !run.stepwise && (!takes || now.picks + 1 == run.limit) ? 1 : 0;
  if (!takes) return;
  if (now.budget != kMostCost) next.budget = now.budget - best.cost;
  next.picks = now.picks + 1;
  run.scores[best.candidate.index] = 0;
  run.picks[now.picks] = best.candidate.row;
}

/// The blocks that have any of `rows` rows, with a thread for each row. The others must return.
__device__ inline unsigned blocks_with_rows(std::uint32_t rows) {
  return min(gridDim.x, (rows + blockDim.x - 1) / blockDim.x);
}

__device__ inline Team team_of(unsigned blocks) {
  return {grid_team().warp, blocks * block_team().warps};
}

/// The first `blocks` blocks each find their best candidate, and the last to do so picks. This is
/// the single-pass reduction of the CUDA programming guide's section on memory fences.
template <bool kSteered>
__device__ inline void choose(const SpaceView& space, const RunView& run, const Ballot& ballot,
                              unsigned blocks) {
  const Standing now = *run.standing;
  Bid best =
      best_in_block<kSteered>(run, best_candidate<kSteered>(space, run, now, team_of(blocks)));
  if (blocks > 1) {
    if (threadIdx.x == 0) {
      ballot.bids[blockIdx.x] = best;
      __threadfence();
      block_room().is_last = atomicAdd(ballot.cast, 1U) == blocks - 1;
      __threadfence();
    }
    __syncthreads();
    if (!block_room().is_last) return;
    if (threadIdx.x == 0) *ballot.cast = 0;
    best = {};
#pragma unroll 1
    for (unsigned at = threadIdx.x; at < blocks; at += blockDim.x) {
      best = better_of<kSteered>(run, best, ballot.bids[at]);
    }
    best = best_in_block<kSteered>(run, best);
  }
  pick<kSteered>(space, run, now, best);
}

}  // namespace tway::cuda
