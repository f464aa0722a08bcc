// One cause with a masked row is a shorter story than three larger ones. Follow-up rows put it to
// the test; where no row is left that could, both stories are told.
#include <algorithm>
#include <utility>

#include "locate/follow_up/follow_up.hpp"

namespace tway::locating {
namespace {

// With more, the passes outweigh several causes, or else the ranking is called unreliable.
constexpr std::size_t kMostPasses = 6;

std::vector<Candidate> parts_of(const Combination& cause, const Explanation& strict,
                                const Diagnosis& diagnosis, RowBuilder& builder) {
  const Evidence& evidence = builder.evidence();
  const RowSet failures = evidence.failed.holding(cause);
  if (overlap(failures, strict.unexplained)) return {};
  std::vector<Candidate> parts;
  for (const Fit& narrower : strict.causes) {
    Candidate part = evidence.candidate(narrower.combination);
    if (overlap(narrower.own, failures) &&
        std::ranges::count(diagnosis.candidates, part.values, &Candidate::values) == 0) {
      part.narrower = true;
      parts.push_back(std::move(part));
    }
  }
  if (builder.build({cause, strict.combinations()}, builder.least_seen(failures))) return {};
  return parts;
}

}  // namespace

void add_narrower_rivals(const Evidence& evidence, Diagnosis& diagnosis, const Context& context) {
  const auto seems_masked = [&](const Candidate& candidate) {
    const std::size_t passes = evidence.passed.count_holding(set_cells(candidate.values));
    return !candidate.rival_of && passes > 0 && passes <= kMostPasses;
  };
  if (evidence.options.masking > 0 || std::ranges::none_of(diagnosis.candidates, seems_masked) ||
      std::ranges::count(evidence.results.rows.value_counts, 0U) > 0) {
    return;
  }
  Effort effort(context.stop);
  const Explanation strict = explain(evidence, Costs(evidence, Costs::Passes::kRefute), effort);
  RowBuilder builder(evidence, /*most_runs=*/1, context.stop);
  std::vector<Candidate>& listed = diagnosis.candidates;
  for (std::size_t at = 0; at < listed.size(); ++at) {
    if (!seems_masked(listed[at])) continue;
    std::vector<Candidate> parts =
        parts_of(set_cells(listed[at].values), strict, diagnosis, builder);
    for (Candidate& part : parts) part.rival_of = at;
    std::size_t next = at + 1;
    while (next < listed.size() && listed[next].rival_of) ++next;
    for (Candidate& later : std::span(listed).subspan(next)) {
      if (later.rival_of) *later.rival_of += parts.size();
    }
    listed.insert(listed.begin() + next, parts.begin(), parts.end());
    diagnosis.ambiguous = diagnosis.ambiguous || !parts.empty();
  }
}

}  // namespace tway::locating
