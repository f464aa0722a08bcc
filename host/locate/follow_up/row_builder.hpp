#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "base/random.hpp"
#include "locate/evidence/evidence.hpp"
#include "locate/evidence/validity.hpp"

namespace tway::locating {

/// What a follow-up row must hold, and what it must not.
struct Demand {
  Combination held{};
  std::vector<Combination> avoided{};
};

/// Tells which of many combinations a row holds, 64 at a time. They must outlive it.
class CombinationIndex {
 public:
  CombinationIndex(const Evidence& evidence, const std::vector<Combination>& combinations);

  /// A bit for each combination.
  [[nodiscard]] RowSet held_by(const Row& row) const;

 private:
  const std::vector<Combination>& combinations_;
  /// For each column and value, and last for an unset cell: the combinations that allow it.
  std::vector<std::vector<RowSet>> allowing_;
};

/// Makes valid rows that are worth running: new ones, or else ones that may run once more. Where
/// the evidence lists untried tests, it only picks among them.
class RowBuilder {
 public:
  /// A row that has run as often as `most_runs` says does not run again.
  RowBuilder(const Evidence& evidence, RunCount most_runs, const std::stop_token& stop);

  /// A row that meets the demand, and is like the whole row `preferred` where it may be.
  std::optional<Row> build(const Demand& demand, const Row& preferred);

  /// Hill climbing from a row that meets the demand. Values are tried from `preferred` onwards.
  Row improve(Row row, const Demand& demand, const Row& preferred,
              const std::function<std::int64_t(const Row&)>& merit);

  /// A row that meets the demand, and lies in as many of the regions as can be found. There is
  /// none only if no row lies in any. Each region must imply what the demand holds.
  std::optional<Row> cover(const std::vector<Combination>& regions, const Demand& demand,
                           const Row& preferred);

  /// For each column, one of the values that these failed rows hold least often.
  Row least_seen(const RowSet& failures);

  Validity& validity() { return validity_; }

  /// For a caller of `cover` that only asks whether there is a row.
  bool takes_any_row = false;

 private:
  struct Attempt;

  bool extend(Attempt& attempt);
  /// The untried tests that meet the demand or, of many, a sample.
  std::vector<Row> tests_meeting(const Demand& demand);
  [[nodiscard]] bool is_new(std::span<const Value> row) const;
  [[nodiscard]] bool may_run_again(const Row& row) const;
  /// The column's other choices, from `first` on and around, and not too many.
  [[nodiscard]] std::vector<Value> alternatives(Setting current, Value first) const;

  const Evidence& evidence_;
  RunCount most_runs_;
  std::stop_token stop_;
  Validity validity_;
  Random random_;
  /// One test of each configuration that has never run.
  IndexedRows untried_;
};

}  // namespace tway::locating
