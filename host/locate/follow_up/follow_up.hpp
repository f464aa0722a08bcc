#pragma once

#include <cstddef>
#include <vector>

#include "locate/causes/explain.hpp"
#include "locate/follow_up/row_builder.hpp"

/// The default method's follow-up rows. Each function puts one kind of doubt to the test with at
/// most `limit` rows, and returns none if no such doubt is left that a row could settle.
namespace tway::locating {

/// All kinds, the most pressing first.
std::vector<Row> plan_follow_up(const Evidence& evidence, std::size_t limit,
                                const Context& context);

/// For a ranking by the default method: where a cause has passed, and no row is left to tell
/// masking from narrower culprits, lists those as its rivals.
void add_narrower_rivals(const Evidence& evidence, Diagnosis& diagnosis, const Context& context);

/// What the functions below work with.
struct Inquiry {
  const Evidence& evidence;
  const Costs& costs;
  const Explanation& explanation;
  RowBuilder& builder;
  Effort& effort;

  /// A row that holds one of these would fail whatever is true of that cause.
  [[nodiscard]] std::vector<Combination> causes_other_than(const Fit& cause) const;
};

/// Might another combination be the culprit? Rows that halve the weight of the suspects.
std::vector<Row> separate_suspects(const Inquiry& inquiry, const Fit& cause, std::size_t limit);

/// Might the cause be part of a larger culprit, or of two? Rows that hold it without the one or two
/// further values that would account for its failures.
std::vector<Row> probe_splits(const Inquiry& inquiry, const Fit& cause, std::size_t limit);

/// The same for three further values, as far as LocateOptions::thorough says.
std::vector<Row> probe_wider_splits(const Inquiry& inquiry, const Fit& cause, std::size_t limit);

/// Might another culprit hide in rows that failed anyway? Rows that hold no cause and that restore
/// the suite's strength, by holding what only failed rows have held.
std::vector<Row> uncover_hidden(const Inquiry& inquiry, std::size_t limit);

}  // namespace tway::locating
