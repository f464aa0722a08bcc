#pragma once

#include <cstddef>
#include <vector>

#include "locate/causes/explain.hpp"
#include "locate/follow_up/row_builder.hpp"

/// The default method's follow-up rows.
namespace tway::locating {

/// At most `limit` rows, the most pressing first.
std::vector<Row> plan_follow_up(const Evidence& evidence, std::size_t limit,
                                const Context& context);

/// Marks the causes that are confirmed. Returns whether all of them have been tested, whether or
/// not their failures were repeated.
bool confirm_causes(const Evidence& evidence, Explanation& explanation, const Context& context);

/// What the functions below work with. Each gives at most `limit` rows, and none if no row is left
/// that could tell more.
struct Planning {
  const Evidence& evidence;
  const Costs& costs;
  const Explanation& explanation;
  RowBuilder& builder;
  WorkLimit& work;

  /// A row that holds one of these would fail whatever is true of that cause.
  [[nodiscard]] std::vector<Combination> causes_other_than(const Fit& cause) const;
};

/// Might another combination be the culprit? Rows that halve the weight of the suspects.
std::vector<Row> separate_suspects(const Planning& planning, const Fit& cause, std::size_t limit);

/// Is the cause too narrow? Rows with a value that it leaves out, which should pass.
std::vector<Row> test_border(const Planning& planning, const Fit& cause, std::size_t limit);

/// Is it too wide? Rows inside it that differ in the other parameters, which should fail.
std::vector<Row> test_inside(const Planning& planning, const Fit& cause, std::size_t limit);

/// Might another culprit hide in rows that failed anyway? Rows that hold no cause and that restore
/// the suite's strength, by holding what only failed rows have held.
std::vector<Row> uncover_hidden(const Planning& planning, std::size_t limit);

}  // namespace tway::locating
