#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "tway/rows.hpp"

/// The obvious ways to do the job, on one thread: ASPS with equal weights, with one probe of a
/// bitmap for each row and column set. They throw Interrupted after a stop.
namespace tway::throughput {

struct Baseline {
  const char* name;
  std::vector<RowIndex> (*order)(const Rows& rows, int strength, const std::stop_token& stop);
  /// About how often it scores each row.
  double (*passes)(const Rows& rows);
};

/// The paper's Algorithm 1, which rescores every remaining row at every step, and Minoux's lazy
/// greedy.
std::span<const Baseline> ordering_baselines();

/// Marks every row once, and returns the combinations covered at each strength from 1.
std::vector<std::uint64_t> cover_plainly(const Rows& rows, int strength,
                                         const std::stop_token& stop = {});

/// The probes of one pass: a row holds one combination for each column set of each strength.
double combinations_held(const Rows& rows, int strength);

/// Whether so many passes take no more than some seconds, and little memory.
bool is_quick(const Rows& rows, int strength, double passes);

}  // namespace tway::throughput
