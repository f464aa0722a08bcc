#include "locate/causes/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "locate/causes/cheapest.hpp"
#include "locate/causes/suspects.hpp"
#include "locate/evidence/validity.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kMostRivals = 10;
constexpr std::size_t kMostSuspectsSolved = 500;
constexpr std::size_t kFailuresToTrustSharedValues = 8;

/// The cause, then what the evidence cannot tell from it: suspects that are over half as likely,
/// and larger ones that only lose because the model's constraints bring the cause along with them.
std::vector<Combination> with_rivals(const std::vector<Suspect>& suspects, Validity& validity) {
  const Suspect& cause = suspects.front();
  std::vector<Combination> listed{cause.combination};
  for (std::size_t at = 1; at < std::min(suspects.size(), kMostSuspectsSolved); ++at) {
    const Suspect& suspect = suspects[at];
    const auto is_part = [&](const Combination& part) {
      return contains(suspect.combination, part);
    };
    if (std::ranges::any_of(listed, is_part)) continue;
    if (suspect.cost < cause.cost + kBit ||
        (suspect.passed <= cause.passed &&
         validity.forces(suspect.combination, cause.combination))) {
      listed.push_back(suspect.combination);
    }
  }
  return listed;
}

/// What only comes along with another suspect must not be named before it.
void put_forcing_first(std::vector<Combination>& listed, Validity& validity) {
  for (std::size_t at = 1; at < listed.size(); ++at) {
    if (validity.forces(listed[at], listed[0]) && !validity.forces(listed[0], listed[at])) {
      std::rotate(listed.begin(), listed.begin() + at, listed.begin() + at + 1);
    }
  }
}

bool passes_often(const Fit& cause) { return is_unreliable(count(cause.failed), cause.passed); }

/// Where most failures have a reliable cause, the system is not one that masks often, and what
/// passes often is only a lead.
void set_leads_apart(const Evidence& evidence, Explanation& explanation, Diagnosis& diagnosis) {
  RowSet left = evidence.failed.all();
  for (const Fit& cause : explanation.causes) {
    if (!passes_often(cause)) subtract(left, cause.failed);
  }
  if (evidence.options.masking > 0 || 2 * count(left) >= evidence.failed.size()) return;
  for (const Fit& cause : explanation.causes) {
    if (passes_often(cause)) diagnosis.leads.push_back(evidence.candidate(cause.combination));
  }
  std::ranges::stable_sort(diagnosis.leads, std::greater{}, &Candidate::score);
  std::erase_if(explanation.causes, passes_often);
  explanation.unexplained = std::move(left);
}

}  // namespace

std::optional<std::size_t> larger_culprit(const Evidence& evidence, const Context& context) {
  if (evidence.failed.size() < kFailuresToTrustSharedValues) return std::nullopt;
  const RowSet all = evidence.failed.all();
  const Combination shared = evidence.common_settings(all);
  const Costs strict(evidence, Costs::Passes::kRefute);
  Effort effort(context.stop);
  if (shared.size() <= strict.largest() || evidence.passed.count_holding(shared, 0) > 0 ||
      cheapest_cause(evidence, strict, all, evidence.failed.size(), effort)) {
    return std::nullopt;
  }
  return shared.size();
}

void rank_causes(const Evidence& evidence, Diagnosis& diagnosis, const Context& context) {
  Effort explaining(context.stop);
  const Costs costs(evidence);
  Explanation explanation = explain(evidence, costs, explaining);
  set_leads_apart(evidence, explanation, diagnosis);
  diagnosis.unexplained = count(explanation.unexplained);
  if (explaining.exhausted()) {
    context.note(
        fmt::format("there are too many combinations of up to {} values to try them all, "
                    "so a better explanation may exist; a lower strength is searched in full",
                    costs.largest()));
  }

  if (const auto size = larger_culprit(evidence, context)) {
    context.note(
        fmt::format("the culprit seems larger than {0}: the failed rows share {1} values that "
                    "no passing row holds together; try the strength {1}",
                    costs.largest(), *size));
  }

  Effort comparing(context.stop);
  Validity validity(evidence, context.stop);
  std::vector<std::vector<Candidate>> groups;
  for (const Fit& cause : explanation.causes) {
    auto listed = with_rivals(find_suspects(evidence, costs, cause, comparing), validity);
    put_forcing_first(listed, validity);
    listed.resize(std::min(listed.size(), kMostRivals + 1));
    auto& group = groups.emplace_back();
    for (const Combination& combination : listed) {
      Candidate candidate = evidence.candidate(combination);
      candidate.inseparable = !group.empty() && validity.forces(combination, listed[0]) &&
                              validity.forces(listed[0], combination);
      group.push_back(std::move(candidate));
    }
  }
  std::ranges::stable_sort(groups, std::greater{},
                           [](const auto& group) { return group[0].score; });

  diagnosis.ambiguous = !groups.empty() && groups.front().size() > 1;
  for (auto& group : groups) {
    const std::size_t cause = diagnosis.candidates.size();
    for (Candidate& candidate : group) {
      if (diagnosis.candidates.size() > cause) candidate.rival_of = cause;
      diagnosis.candidates.push_back(std::move(candidate));
    }
  }
}

}  // namespace tway::locating
