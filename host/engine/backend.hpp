#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/space.hpp"
#include "tway/context.hpp"
#include "tway/rows.hpp"

namespace tway::engine {

/// The sum over the layers of weight times UVCD. Callers keep every possible score below 2^63.
using Score = std::uint64_t;
/// Fixed point, in whatever unit the caller chose.
using Cost = std::uint64_t;

/// One UVCD per row and layer, row after row.
using Uvcds = std::vector<std::uint64_t>;

/// One greedy run. It covers `chosen` in order, then picks the best candidate again and again,
/// until `limit` picks are made or no candidate that fits the budget has a score above zero.
/// With no candidates it only measures `chosen`.
struct Phase {
  /// The worth of one uncovered combination of each layer. A layer of weight 0 is only measured.
  /// May be empty if there are no candidates.
  std::vector<Score> weights{};
  std::vector<RowIndex> chosen{};
  /// Ties go to the earliest in this list.
  std::vector<RowIndex> candidates{};
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  /// Empty, or one per row of the suite. The best candidate then has the highest score per cost.
  /// Those of cost 0 come before all others, the highest score first.
  std::span<const Cost> costs{};
  /// What the picks may cost together; `chosen` is free.
  Cost budget = std::numeric_limits<Cost>::max();
};

struct PhaseResult {
  std::vector<RowIndex> picks{};
  /// Of the chosen rows and then of the picks, each at the moment when it was covered.
  Uvcds uvcds{};
  /// A stop was requested. The picks are a prefix of the full answer; the UVCDs may be cut short.
  bool interrupted = false;

  bool operator==(const PhaseResult&) const = default;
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
  /// Bytes that one phase over so many rows needs. Quick for any size; saturates at kTooMany.
  [[nodiscard]] virtual std::uint64_t memory_needed(const Space& space, std::size_t rows) const = 0;
  [[nodiscard]] virtual std::uint64_t memory_available() const = 0;
  /// Runs independent phases, as many at once as threads and memory allow.
  virtual std::vector<PhaseResult> run(const Space& space, const Rows& rows,
                                       std::span<const Phase> phases) = 0;
  virtual std::unique_ptr<Tracker> track(const Space& space) = 0;
};

}  // namespace tway::engine
