#pragma once

#include <cstddef>

#include "cpu_fallback/cost_model.hpp"

namespace tway::cpu {

/// The bytes that a phase needs, worked out from its shape alone.
struct Footprint {
  /// To order: once, and for each thread.
  double candidates = 0;
  double per_thread = 0;
  /// With their tables.
  double bitmaps = 0;

  /// To measure: the tables, the counts of all rows and one signature for each thread.
  double measuring = 0;
  /// Of one row, and of the head that has the most.
  double signature = 0;
  double largest_head = 0;

  [[nodiscard]] double alone() const { return candidates + per_thread + bitmaps; }
  [[nodiscard]] double least_to_measure() const { return measuring + signature + largest_head; }
};

/// Those of one set from each layer, at most.
double combinations_of_largest_sets(const engine::Space& space);

Footprint footprint(const engine::Space& space, std::size_t rows, int threads,
                    const Tuning& tuning);

/// For a phase that only measures: cuts the bitmaps into windows where they do not fit `memory`,
/// or are far larger than the rows' signatures.
Tuning with_windows(Tuning tuning, const Footprint& bytes, std::size_t rows, double memory);

}  // namespace tway::cpu
