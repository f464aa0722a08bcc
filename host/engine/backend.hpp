#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/choice.hpp"
#include "engine/space.hpp"
#include "tway/context.hpp"
#include "tway/errors.hpp"
#include "tway/rows.hpp"

namespace tway::engine {

/// One UVCD (uncovered value combinations distance) per row and layer, row after row.
using Uvcds = std::vector<std::uint64_t>;

/// One greedy run. It covers `chosen` in order, then picks the best candidate again and again,
/// until `limit` picks are made or no candidate that fits the budget has a score above zero.
/// With no candidates it only measures `chosen`.
///
/// The rule of a step, which every back end follows exactly:
///
/// 1. A candidate costs its own cost plus `switches.cost_of` it, and fits if that is at most the
///    budget.
/// 2. Among those that fit, the best has the highest score times priority per cost, as `gains_more`
///    compares them. Ties go to the earliest in `candidates`.
/// 3. The pick's cost comes off the budget, unless that is kNoBudget, and `switches.run` puts its
///    values in force. The chosen rows do neither.
struct Phase {
  /// The worth of one uncovered combination of each layer. A layer of weight 0 is only measured.
  /// May be empty if there are no candidates.
  std::vector<Score> weights{};
  std::vector<RowIndex> chosen{};
  std::vector<RowIndex> candidates{};
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  /// Each is empty, or has one per row of the suite. Left empty, costs are 0 and priorities 1.
  std::span<const Cost> costs{};
  std::span<const std::uint64_t> priorities{};
  /// As they stand before the first pick.
  Switches switches{};
  /// What the picks may cost together.
  Cost budget = kNoBudget;
  /// A hint that the loop will call Scorer::scores at every step.
  bool reads_all_scores = false;

  [[nodiscard]] bool only_measures() const { return candidates.empty() || limit == 0; }
  /// The row's own cost, and its cost with the switches as they stand now.
  [[nodiscard]] Cost cost_of(RowIndex row) const { return costs.empty() ? 0 : costs[row]; }
  [[nodiscard]] Cost cost_of(RowIndex row, const Switches& now) const {
    return base::saturating_add(cost_of(row), now.cost_of(row));
  }
  [[nodiscard]] Offer offer(RowIndex row, Score score, const Switches& now) const {
    return {score, cost_of(row, now), priorities.empty() ? 1 : priorities[row]};
  }
};

struct PhaseResult {
  std::vector<RowIndex> picks{};
  /// Of the chosen rows and then of the picks, each at the moment when it was covered.
  Uvcds uvcds{};
  /// A stop was requested. The picks are a prefix of the full answer; the UVCDs may be cut short.
  bool interrupted = false;
  /// If not empty, it was no stop but this error that interrupted the phase.
  std::string failure{};

  bool operator==(const PhaseResult&) const = default;
};

/// For a job that has no use for part of a result.
inline void require_whole(const PhaseResult& result) {
  if (!result.failure.empty()) throw ResourceError(result.failure);
  if (result.interrupted) throw Interrupted();
}

struct Bid {
  RowIndex row = 0;
  /// 0 if no candidate that fits the budget adds anything.
  Score score = 0;

  bool operator==(const Bid&) const = default;
};

/// A phase's candidates with their scores kept current, for a loop on the host to drive. A
/// candidate is out once it is covered, or its own cost is more than the phase's budget or one
/// given to `best`. After a stop every call may throw Interrupted.
class Scorer {
 public:
  virtual ~Scorer() = default;
  /// By the phase's rule. The budget never rises from one call to the next.
  virtual Bid best(Cost budget) = 0;
  /// One for each of the phase's candidates, in their order: 0 for those that are out.
  virtual std::vector<Score> scores() = 0;
  /// Marks any row of the suite, puts its switched values in force, and gives its UVCDs, which last
  /// until the next call. Unless it is a candidate that is still in, they may read 0 in a layer to
  /// which no such candidate can add.
  virtual std::span<const std::uint64_t> cover(RowIndex row) = 0;
};

/// Bitmaps that outlive a call, for jobs that make their rows as they go.
class Tracker {
 public:
  virtual ~Tracker() = default;
  /// Marks the rows in order, and says what each added.
  virtual Uvcds cover(const Rows& rows) = 0;
  /// What each row would add on its own. Marks nothing.
  virtual Uvcds score(const Rows& rows) = 0;
};

/// Back ends see integers only, and all give the same answers. One is used by one thread at a time.
class Backend {
 public:
  virtual ~Backend() = default;
  /// As `--backend` spells it.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Bytes that one phase over so many rows needs. Quick for any size; saturates at base::kTooMany.
  [[nodiscard]] virtual std::uint64_t memory_needed(const Space& space, std::size_t rows) const = 0;
  /// Where `memory_needed` is too much: the bytes with which `run` can still do phases that only
  /// measure.
  [[nodiscard]] virtual std::uint64_t memory_to_measure(const Space& space,
                                                        std::size_t rows) const {
    return memory_needed(space, rows);
  }
  [[nodiscard]] virtual std::uint64_t memory_available() const = 0;
  /// The fused path: runs independent phases, as many at once as threads and memory allow.
  virtual std::vector<PhaseResult> run(const Space& space, const Rows& rows,
                                       std::span<const Phase> phases) = 0;
  /// Covers the phase's chosen rows, appends their UVCDs to `of_chosen`, and scores its candidates.
  /// The limit is only a hint. The back end, space, rows and phase must outlive the scorer.
  virtual std::unique_ptr<Scorer> open_scorer(const Space& space, const Rows& rows,
                                              const Phase& phase, Uvcds& of_chosen) = 0;
  virtual std::unique_ptr<Tracker> track(const Space& space) = 0;
};

/// What a back end is wanted for.
struct Workload {
  const Space& space;
  std::size_t rows = 0;
  /// How often a row will be marked; 0 to size a job only.
  double visits = 0;
};

/// The back ends of a build. host/api puts them into the context.
class Backends {
 public:
  virtual ~Backends() = default;
  /// The one that the context names, or that suits the workload. Throws InputError for an unknown
  /// name and ResourceError for one that cannot run here. The context must outlive it.
  [[nodiscard]] virtual std::unique_ptr<Backend> open(const Workload& workload,
                                                      const Context& context) const = 0;
};

}  // namespace tway::engine
