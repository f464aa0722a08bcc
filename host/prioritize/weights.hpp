#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/backend.hpp"
#include "tway/prioritize.hpp"

namespace tway::ordering {

/// The paper's weights of the strengths from 1, as whole numbers in the same ratios.
std::vector<std::uint64_t> whole_weights(const Weights& weights, std::size_t strengths,
                                         std::uint64_t seed);

/// What one uncovered combination of each layer is worth: its weight over its number of column
/// sets, as the smallest whole numbers in those ratios. Scores are then WASD times a constant,
/// exactly. Throws ResourceError if a score could reach 2^63.
std::vector<engine::Score> exact_scores(std::span<const std::uint64_t> weights,
                                        std::span<const engine::Layer> layers);

}  // namespace tway::ordering
