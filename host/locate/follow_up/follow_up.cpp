#include "locate/follow_up/follow_up.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tway::locating {
namespace {

// With this many failures for each pass, the passes of a cause may well have been masked.
constexpr std::size_t kFailuresToDoubtAPass = 3;
// A cancelled job deserves a second try; a row that cannot be built does not deserve a third.
constexpr std::size_t kMostRunsWithoutVerdict = 2;

/// Those of the rows that may run again, and have had fewer than `most_runs` verdicts.
std::vector<Row> repeats(const Planning& planning, const IndexedRows& index, const RowSet& rows,
                         std::size_t most_runs, std::size_t limit) {
  const Evidence& evidence = planning.evidence;
  std::vector<Row> found;
  for_each_bit(rows, [&](std::size_t bit) {
    if (found.size() >= limit) return;
    const auto cells = evidence.results.rows[index.member(bit)];
    Row row(cells.begin(), cells.end());
    const RunCount runs = evidence.runs_of(row);
    if (runs.with_verdict < most_runs && runs.without_verdict < kMostRunsWithoutVerdict &&
        (runs.is_real_test || !evidence.tests) && std::ranges::count(row, kUnset) == 0 &&
        planning.builder.validity().can_complete(row)) {
      found.push_back(std::move(row));
    }
  });
  return found;
}

/// A passing row inside the cause, to see if it passes again, unless one has already done so.
std::vector<Row> repeat_a_pass(const Planning& planning, const Fit& cause) {
  const Evidence& evidence = planning.evidence;
  if (evidence.masking > 0 || cause.passed * kFailuresToDoubtAPass > count(cause.own)) return {};
  std::vector<Row> rows =
      repeats(planning, evidence.passed, evidence.passed.holding(cause.combination), 2, kNoLimit);
  rows.resize(!rows.empty() && rows.size() == cause.passed ? 1 : 0);
  return rows;
}

}  // namespace

std::vector<Combination> Planning::causes_other_than(const Fit& cause) const {
  std::vector<Combination> others = explanation.combinations();
  std::erase(others, cause.combination);
  return others;
}

std::vector<Row> plan_follow_up(const Evidence& evidence, std::size_t limit,
                                const Context& context) {
  WorkLimit explaining(context.stop);
  WorkLimit work(context.stop);
  const Costs costs(evidence);
  const Explanation cheapest = explain(evidence, costs, explaining);
  const Explanation explanation =
      explain_strictly(evidence, cheapest, explaining).value_or(cheapest);
  RowBuilder builder(evidence, {costs.convincing_passes(), kMostRunsWithoutVerdict}, context.stop);
  const Planning planning{evidence, costs, explanation, builder, work};

  std::vector<Row> plan;
  std::set<Row> planned;
  const auto room = [&] { return limit - plan.size(); };
  const auto add = [&](const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      if (room() > 0 && planned.insert(row).second) plan.push_back(row);
    }
    return !rows.empty();
  };
  add(repeats(planning, evidence.failed, explanation.unexplained, evidence.runs_to_believe(),
              room()));
  for (const Fit& cause : cheapest.causes) add(repeat_a_pass(planning, cause));
  std::vector<const Fit*> unrivalled;
  for (const Fit& cause : explanation.causes) {
    if (!evidence.is_repeated(cause.own))
      add(repeats(planning, evidence.failed, cause.own, evidence.runs_to_believe(), 1));
    if (room() > 0 && !add(separate_suspects(planning, cause, room())))
      unrivalled.push_back(&cause);
  }
  for (const Fit* cause : unrivalled) {
    if (room() > 0) add(test_border(planning, *cause, room()));
  }
  // These rows are chosen to avoid the causes, so they wait until the causes are known.
  if (room() > 0 && unrivalled.size() == explanation.causes.size())
    add(uncover_hidden(planning, room()));
  // These come last, since a row inside a cause tells nothing if it also holds an unknown one.
  for (const Fit* cause : unrivalled) {
    if (room() > 0) add(test_inside(planning, *cause, room()));
  }
  return plan;
}

bool confirm_causes(const Evidence& evidence, Explanation& explanation, const Context& context) {
  WorkLimit work(context.stop);
  const Costs costs(evidence);
  // A row that gave no verdict has tested nothing.
  RowBuilder builder(evidence, {costs.convincing_passes(), kNoLimit}, context.stop);
  builder.takes_any_row = true;
  const Planning planning{evidence, costs, explanation, builder, work};
  bool all_tested = true;
  for (Fit& cause : explanation.causes) {
    const bool is_repeated = evidence.is_repeated(cause.own);
    const bool is_tested = (is_repeated || all_tested) && test_border(planning, cause, 1).empty() &&
                           test_inside(planning, cause, 1).empty();
    cause.confirmed = is_repeated && is_tested;
    all_tested = all_tested && is_tested;
  }
  return all_tested;
}

}  // namespace tway::locating
