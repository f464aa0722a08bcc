#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/rows_by_value.hpp"
#include "locate/evidence/combination.hpp"
#include "tway/locate.hpp"

namespace tway::locating {

using namespace row_sets;

/// A list of rows, indexed by the settings that they hold.
class IndexedRows {
 public:
  IndexedRows() = default;
  IndexedRows(const Rows& rows, std::vector<RowIndex> members);

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] std::size_t words() const { return (size() + 63) / 64; }
  [[nodiscard]] RowSet all() const { return all_rows(size()); }
  /// The position in the results of the row that a bit stands for.
  [[nodiscard]] RowIndex member(std::size_t bit) const { return members_[bit]; }
  [[nodiscard]] const RowSet& holding(Setting setting) const {
    return by_value_.holding(setting.column, setting.value);
  }
  [[nodiscard]] RowSet holding(std::span<const Setting> combination) const;
  /// Stops counting once past `limit`.
  [[nodiscard]] std::size_t count_holding(const Combination& combination,
                                          std::size_t limit = kNoLimit) const;

 private:
  [[nodiscard]] std::uint64_t word_holding(std::span<const Setting> combination,
                                           std::size_t word) const;

  std::vector<RowIndex> members_;
  RowsByValue by_value_;
};

struct RunCount {
  std::size_t with_verdict = 0;
  /// A real test that is yet to run does not count.
  std::size_t without_verdict = 0;
  bool is_real_test = false;
};

/// What the outcomes say. It refers to its arguments, which must outlive it.
struct Evidence {
  /// Throws InputError if the options or the results make no sense.
  Evidence(const Results& all_results, const LocateOptions& chosen, const Context& context);

  const Results& results;
  const LocateOptions& options;
  /// That of the options, or else an estimate from flaky rows.
  double masking = options.masking;
  /// Flaky configurations are in these lists only if the options expect masking.
  IndexedRows failed;
  IndexedRows passed;
  std::vector<std::vector<RowIndex>> flaky;
  /// What may be blamed: the settings of failed rows, less those of parameters that offer no
  /// choice.
  std::vector<Setting> settings;
  /// Every row, with equal ones side by side.
  std::vector<RowIndex> sorted;
  /// If follow-up rows must be real tests: the rows that may be chosen.
  std::optional<RowSet> tests;

  [[nodiscard]] bool is_test(RowIndex row) const {
    return tests && row / 64 < tests->size() && has_bit(*tests, row);
  }
  [[nodiscard]] bool is_untried(RowIndex row) const {
    return is_test(row) && results.outcomes[row] == Outcome::kNoVerdict;
  }
  [[nodiscard]] std::size_t width() const { return results.rows.width(); }
  [[nodiscard]] bool offers_choice(Column column) const;
  /// The values that a follow-up row may give the column: all but the negative ones.
  [[nodiscard]] Combination choices(Column column) const;
  [[nodiscard]] std::span<const Value> failed_row(std::size_t bit) const {
    return results.rows[failed.member(bit)];
  }
  /// The settings that all of these failed rows hold. There must be a row.
  [[nodiscard]] Combination common_settings(const RowSet& failures) const;
  /// The narrowest combination, with any number of values a column, that all of them hold.
  [[nodiscard]] Combination shared_values(const RowSet& failures) const;
  [[nodiscard]] RunCount runs_of(std::span<const Value> row) const;
  /// How often a failed row must run. Where the test is flaky, two failures may be chance.
  [[nodiscard]] std::size_t runs_to_believe() const { return flaky.empty() || masking > 0 ? 2 : 3; }
  /// Whether one of these failed rows has run that often.
  [[nodiscard]] bool is_repeated(const RowSet& failures) const;
  /// With its counts, which take in flaky rows too, and its score.
  [[nodiscard]] Candidate candidate(const Combination& combination) const;
};

}  // namespace tway::locating
