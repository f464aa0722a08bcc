#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

/// What was found by trial: how much work a job gets, and how the search spends it. A unit of work
/// takes one or two nanoseconds. The constants of a single construction stand beside it.
namespace tway::generating::tuning {

// Effort

/// One share. Each step of effort makes it 2.5 times as much.
inline constexpr std::uint64_t kWorkAtEffortOne = 7'000'000;
/// By default, a job with fewer combinations gets a smaller share.
inline constexpr std::uint64_t kCombinationsForFullShare = 1000;
/// The most shares that the search gets: up to strength 3 or by default, and at higher strengths.
inline constexpr std::uint64_t kShares = 11;
inline constexpr std::uint64_t kSharesAtFour = 56;
inline constexpr std::uint64_t kSharesAboveFour = 128;
/// It also gets a unit for so many combinations that the rows hold, which is a fraction of the work
/// of making them.
inline constexpr std::uint64_t kHeldPerWork = 128;
/// A constructed array gets so many shares, if a share has so much work for each combination.
inline constexpr std::uint64_t kSharesToThin = 2;
inline constexpr std::uint64_t kWorkToThin = 32;
/// The search gives up after so many shares without a gain, and one more for so many cells.
/// From the effort of `smallest` on, it waits longer.
inline constexpr std::uint64_t kShortPatience = 2;
inline constexpr std::uint64_t kLongPatience = 6;
inline constexpr std::uint64_t kCellsPerPatience = 1500;
/// A row limit that IPOG misses gets at least this effort, since IPOG cannot stop early.
inline constexpr int kEffortUnderLimit = 2;
/// Combinations up to which a suite cut short is improved by search, and up to which spare rows
/// aim at a higher strength.
inline constexpr std::uint64_t kMostToImprove = std::uint64_t{1} << 20;
inline constexpr std::uint64_t kMostToPad = std::uint64_t{1} << 24;
/// Ordering may always read so many combinations of rows, which takes about 0.1 s. Beyond that it
/// may read this fraction of what the check of the suite does.
inline constexpr std::uint64_t kCheapOrder = 30'000'000;
inline constexpr std::uint64_t kChecksPerOrder = 16;

// Limits

/// Levels of all factors together. At either limit a bit for each combination stays under 2 GB.
inline constexpr std::size_t kMostItems = 60'000;
inline constexpr std::size_t kMostItemsInTriples = 4096;
inline constexpr std::uint64_t kMostSearchBytes = std::uint64_t{2} << 30;
/// The search is left out if it would take more than this and its budget just to start.
inline constexpr std::uint64_t kWorkToStartAnyway = 100'000'000;
/// A feature model has so many constrained factors, of so many levels on average. With more levels
/// IPOG starts from fewer rows, which is worth waiting longer for.
inline constexpr std::ptrdiff_t kLeastFeatures = 100;
inline constexpr std::size_t kMostLevelsOfFeatures = 3;
inline constexpr std::ptrdiff_t kLeastFeaturesWithMoreLevels = 1000;

// The search

/// Each rate is one step in so many.
struct Tactic {
  /// A hole that no move fills at a gain becomes heavier. 0 is never.
  std::uint64_t weigh_every;
  /// A move that makes things worse is made, unless it costs more than the worst.
  std::uint64_t slip_every;
  std::int64_t worst_slip;
  /// Rows that lack two cells of the hole are looked at too. All rows are, an eighth as often.
  std::uint64_t two_cells_every;
};
inline constexpr std::int64_t kAnySlip = std::numeric_limits<std::int64_t>::max();
/// Wait until a hole is heavy enough to be filled without loss. Moves are few, which pays where
/// they are costly.
inline constexpr Tactic kWeigh{1, 1000, kAnySlip, 4};
/// Above strength 3 a move is far more costly than a step, so weights rise more slowly.
inline constexpr Tactic kWeighSlowly{4, 1000, kAnySlip, 4};
/// Always make the best move. Up to strength 3 this goes first in a tall suite, whose cells each
/// hold little.
inline constexpr Tactic kWalk{50, 1, kAnySlip, 16};
inline constexpr std::size_t kRowsPerFactorToWalk = 4;
/// For a fixed number of rows, where every hole counts the same.
inline constexpr Tactic kDescend{0, 64, 2, 4};

/// A hole gains 1, and this fraction of what its best move would lose.
inline constexpr std::int64_t kExcessPerWeight = 16;
/// For so many steps a cell that has changed stays.
inline constexpr std::uint32_t kTabuSteps = 3;
/// A step works out the move for at most so many rows, the most promising first.
inline constexpr std::size_t kRowsRepaired = 48;
/// If each item of a hole implies more than so many, every row is looked at.
inline constexpr std::size_t kMostImpliedPerItem = 2;
/// A scan counts in tiles if a row has so many other items.
inline constexpr std::size_t kLeastItemsForTiles = 16;
/// Threads share the scans if each looks at so many sets. Most moves need only two scans.
inline constexpr std::uint64_t kLeastSetsForThreads = 20'000;
inline constexpr int kMostScanThreads = 4;
/// For each combination that a scan finds.
inline constexpr std::uint64_t kWorkToBook = 12;
inline constexpr std::uint64_t kWorkBetweenReports = 2'000'000;
inline constexpr std::uint64_t kWorkBeforeFirstBound = 4'000'000;

}  // namespace tway::generating::tuning
