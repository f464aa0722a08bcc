#pragma once

#include <cstdint>

#include "kernels/warp.cuh"

/// A block's shared memory: a bid from each warp, then for each warp the room for an Agreement.
namespace tway::cuda {

extern __shared__ Count shared_memory[];

inline constexpr unsigned kMostWarps = 8;
inline constexpr unsigned kBidBytes = kMostWarps * sizeof(Bid);

/// The places of one family in which a row has the same value as the pick.
struct Agreement {
  /// As bits.
  Word* mask;
  /// As a rising list.
  std::uint16_t* places;
  unsigned size;
};

__host__ __device__ inline unsigned mask_words(unsigned places) {
  return (places + kLanes - 1) / kLanes;
}

__host__ __device__ inline unsigned agreement_bytes(unsigned places) {
  return mask_words(places) * (sizeof(Word) + kLanes * sizeof(std::uint16_t));
}

__device__ inline Bid* warp_bids() { return reinterpret_cast<Bid*>(shared_memory); }

__device__ inline Agreement warp_agreement(unsigned most_places) {
  auto* room = reinterpret_cast<unsigned char*>(shared_memory) + kBidBytes +
               block_team().warp * agreement_bytes(most_places);
  return {reinterpret_cast<Word*>(room),
          reinterpret_cast<std::uint16_t*>(room + mask_words(most_places) * sizeof(Word)), 0};
}

}  // namespace tway::cuda
