#include "locate/follow_up/follow_up.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tway::locating {
namespace {

// About three more causes: past that, a few masked rows are the better story.
constexpr Bits kStrictMargin = 48 * kBit;

/// Were passing rows really masked? A row that holds the cause, but nothing of the best explanation
/// that tolerates no pass, tells.
std::vector<Row> challenge_passes(const Inquiry& inquiry) {
  const auto& [evidence, costs, explanation, builder, effort] = inquiry;
  const auto has_passes = [](const Fit& cause) { return cause.passed > 0; };
  if (evidence.options.masking > 0 || std::ranges::none_of(explanation.causes, has_passes))
    return {};
  const Explanation strict = explain(evidence, Costs(evidence, Costs::Passes::kRefute), effort);
  if (strict.cost > explanation.cost + kStrictMargin) return {};
  std::vector<Row> rows;
  for (const Fit& cause : explanation.causes) {
    if (!has_passes(cause) || overlap(cause.own, strict.unexplained)) continue;
    auto row =
        builder.build({cause.combination, strict.combinations()}, builder.least_seen(cause.own));
    if (row) rows.push_back(std::move(*row));
  }
  return rows;
}

/// A failure may be a fluke, which a second run would show, if nothing explains it or only a cause
/// that has passed and never failed elsewhere.
std::vector<Row> repeat_lone_failures(const Inquiry& inquiry, std::size_t limit) {
  RowSet lone = inquiry.explanation.unexplained;
  for (const Fit& cause : inquiry.explanation.causes) {
    if (inquiry.evidence.options.masking == 0 && cause.passed > 0 && count(cause.own) == 1) {
      insert(lone, first_row(cause.own));
    }
  }
  std::vector<Row> rows;
  for_each_row(lone, [&](std::size_t bit) {
    if (rows.size() >= limit) return;
    const auto cells = inquiry.evidence.failed_row(bit);
    Row row(cells.begin(), cells.end());
    const RunCount runs = inquiry.evidence.runs_of(row);
    if (runs.with_verdict + runs.without_verdict == 1 && set_cells(row).size() == row.size() &&
        inquiry.builder.validity().can_complete(row)) {
      rows.push_back(std::move(row));
    }
  });
  return rows;
}

}  // namespace

std::vector<Combination> Inquiry::causes_other_than(const Fit& cause) const {
  std::vector<Combination> others = explanation.combinations();
  std::erase(others, cause.combination);
  return others;
}

std::vector<Row> plan_follow_up(const Evidence& evidence, std::size_t limit,
                                const Context& context) {
  Effort explaining(context.stop);
  Effort planning(context.stop);
  const Costs costs(evidence);
  const Explanation explanation = explain(evidence, costs, explaining);
  RowBuilder builder(evidence, costs.convincing_passes(), context.stop);
  const Inquiry inquiry{evidence, costs, explanation, builder, planning};

  std::vector<Row> plan;
  std::set<Row> planned;
  const auto room = [&] { return limit - plan.size(); };
  const auto add = [&](const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      if (room() > 0 && planned.insert(row).second) plan.push_back(row);
    }
    return !rows.empty();
  };
  if (!evidence.untried) add(repeat_lone_failures(inquiry, room()));
  std::vector<const Fit*> unrivalled;
  for (const Fit& cause : explanation.causes) {
    if (room() > 0 && !add(separate_suspects(inquiry, cause, room()))) unrivalled.push_back(&cause);
  }
  if (room() > 0) add(challenge_passes(inquiry));
  for (const Fit* cause : unrivalled) {
    if (room() > 0) add(probe_splits(inquiry, *cause, room()));
  }
  // These rows are chosen to avoid the causes, so they wait until the causes are known.
  if (plan.empty() && room() > 0) add(uncover_hidden(inquiry, room()));
  // The least likely doubt, and the dearest to settle.
  if (!plan.empty()) return plan;
  for (const Fit& cause : explanation.causes) {
    if (room() > 0) add(probe_wider_splits(inquiry, cause, room()));
  }
  return plan;
}

}  // namespace tway::locating
