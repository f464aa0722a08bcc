#pragma once

#include <string>
#include <vector>

#include "tway/results.hpp"

namespace tway::running {

struct OutcomeColumn {
  Column column = 0;
  /// One for each row of the table.
  std::vector<Outcome> outcomes{};
  std::vector<NamedResults::Detail> details{};
  /// The rows that have not run yet, unlike those that were skipped or cancelled.
  std::vector<RowIndex> untried{};
  bool has_threshold = false;
};

/// The column that `choice` names, and otherwise the one with outcome words, which is none of
/// `not_outcomes`. Only the first of several tables must have the named one.
OutcomeColumn read_outcome_column(const Table& table, const OutcomeChoice& choice, bool is_first,
                                  const std::vector<std::string>& not_outcomes);

/// The columns that the options or the model make parameters, or ignore.
std::vector<std::string> names_with_another_use(const ResultsOptions& options);

/// Whether the table holds results, rather than a suite that is yet to run.
bool has_outcomes(const Table& table, const ResultsOptions& options);

/// The column of each parameter. Throws InputError if the table lacks one.
std::vector<Column> columns_of(const std::vector<Parameter>& parameters, const Table& table);

}  // namespace tway::running
