#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/backend.hpp"

/// What the leader asks of every rank, itself included. Each answers with as many numbers as the
/// others, and the leader gets their sums. Where it needs each rank's own, each has a place for
/// them.
namespace tway::ranks {

using Sums = std::vector<std::uint64_t>;

/// A request is a verb and what its comment names.
enum class Verb : std::uint8_t {
  /// Settings. Gives each rank's available memory.
  kAskMemory,
  /// Settings and a problem. Gives the UVCDs of every phase.
  kMeasure,
  /// Settings, a problem of one phase, a Division and a number for the scorer. Gives the standing,
  /// and then the UVCDs of the chosen rows.
  kOpen,
  /// These take the scorer's number, and a row or a budget. The first two give the standing.
  kCover,
  kLowerBudget,
  kAllScores,
  kClose,
};

enum class Division : std::uint8_t {
  /// Each rank has a part of the bitmaps. The standing is the last row's UVCDs, then all scores.
  kBySets,
  /// Each has all bitmaps and some candidates. The standing has, for each rank in turn, the last
  /// row's UVCDs and then the row and score of its bid.
  kByCandidates,
};

/// A copy of the engine's input, as a rank holds it.
struct Problem {
  engine::Space space;
  Rows rows;
  std::vector<engine::Phase> phases;
  /// The phases' costs and priorities. Only the leader knows of switches.
  std::vector<std::vector<std::uint64_t>> figures;
};

void put_problem(std::string& bytes, const engine::Space& space, const Rows& rows,
                 std::span<const engine::Phase> phases);
Problem take_problem(std::string_view& bytes);

}  // namespace tway::ranks
