#include "locate/causes/diagnose.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include "locate/causes/suspects.hpp"
#include "locate/evidence/validity.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kMostRivals = 10;
constexpr std::size_t kMostSuspectsSolved = 500;

/// The cause, then what the evidence cannot tell from it: suspects that are over half as likely,
/// and larger ones that only lose because the model's constraints bring the cause along with them.
std::vector<Combination> with_rivals(const std::vector<Suspect>& suspects, Validity& validity) {
  const Suspect& cause = suspects.front();
  std::vector<Combination> listed{cause.combination};
  for (std::size_t at = 1; at < std::min(suspects.size(), kMostSuspectsSolved); ++at) {
    const Suspect& suspect = suspects[at];
    const auto is_part = [&](const Combination& part) {
      return implies(suspect.combination, part);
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

Cause as_cause(const Evidence& evidence, const Combination& combination) {
  const Candidate counted = evidence.candidate(combination);
  Cause cause{std::vector<std::vector<Value>>(evidence.width()), counted.failed, counted.passed};
  for (const auto [column, value] : combination) cause.values[column].push_back(value);
  return cause;
}

/// The combinations of single values inside it that have failed, most failures first.
std::vector<Candidate> as_candidates(const Evidence& evidence, const Combination& combination) {
  std::set<Combination> singles;
  for_each_bit(evidence.failed.holding(combination), [&](std::size_t bit) {
    Combination held = combination;
    std::erase_if(held, [&](Setting s) { return evidence.failed_row(bit)[s.column] != s.value; });
    singles.insert(std::move(held));
  });
  std::vector<Candidate> candidates;
  candidates.reserve(singles.size());
  for (const Combination& single : singles) candidates.push_back(evidence.candidate(single));
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::failed);
  return candidates;
}

/// They are at most two standard deviations above the expected number, so none without masking.
bool masking_explains_passes(const Cause& cause, double masking) {
  const double expected = static_cast<double>(cause.failed + cause.passed) * masking;
  return static_cast<double>(cause.passed) <= expected + 2 * std::sqrt(expected * (1 - masking));
}

bool passes_often(const Fit& cause) { return is_unreliable(count(cause.failed), cause.passed); }

/// Where most failures have a reliable cause, the system is not one that masks often, and what
/// passes often is only a lead. Inside a lead, some large combination never passes by chance.
void set_leads_apart(const Evidence& evidence, const Costs& costs, Explanation& explanation,
                     Diagnosis& diagnosis) {
  if (evidence.options.masking > 0 || std::ranges::none_of(explanation.causes, passes_often))
    return;
  const auto is_no_cause = [&](const Fit& fit) {
    return passes_often(fit) ||
           (terms_of(fit.combination).size() > costs.largest() && !fit.confirmed &&
            static_cast<Bits>(count(fit.own)) * kBit < fit.cost);
  };
  RowSet left = evidence.failed.all();
  for (const Fit& cause : explanation.causes) {
    if (!is_no_cause(cause)) subtract(left, cause.failed);
  }
  if (2 * count(left) >= evidence.failed.size()) return;
  for (const Fit& cause : explanation.causes) {
    if (passes_often(cause))
      std::ranges::move(as_candidates(evidence, cause.combination),
                        std::back_inserter(diagnosis.leads));
  }
  std::ranges::stable_sort(diagnosis.leads, std::greater{}, &Candidate::score);
  std::erase_if(explanation.causes, is_no_cause);
  explanation.unexplained = std::move(left);
}

}  // namespace

void rank_causes(const Evidence& evidence, Explanation explanation, std::vector<Combination> wider,
                 Diagnosis& diagnosis, const Context& context) {
  const Costs costs(evidence);
  set_leads_apart(evidence, costs, explanation, diagnosis);
  diagnosis.unexplained = count(explanation.unexplained);
  std::ranges::stable_sort(explanation.causes, std::greater{},
                           [](const Fit& fit) { return count(fit.failed); });
  WorkLimit work(context.stop);
  Validity validity(evidence, context.stop);
  for (const Fit& fit : explanation.causes) {
    auto listed = with_rivals(find_suspects(evidence, costs, fit, work), validity);
    put_forcing_first(listed, validity);
    listed.resize(std::min(listed.size(), kMostRivals + 1));
    const auto is_wider = [&](const Combination& other) { return implies(listed[0], other); };
    std::ranges::copy_if(wider, std::back_inserter(listed), [&](const Combination& other) {
      return is_wider(other) && std::ranges::count(listed, other) == 0;
    });
    std::erase_if(wider, is_wider);
    Cause& cause = diagnosis.causes.emplace_back(as_cause(evidence, listed[0]));
    cause.confirmed = fit.confirmed && masking_explains_passes(cause, evidence.options.masking);
    const std::size_t first = diagnosis.candidates.size();
    std::ranges::move(as_candidates(evidence, listed[0]), std::back_inserter(diagnosis.candidates));
    for (const Combination& other : std::span(listed).subspan(1)) {
      Cause& rival = cause.rivals.emplace_back(as_cause(evidence, other));
      rival.inseparable = validity.forces(other, listed[0]) && validity.forces(listed[0], other);
      for (Candidate& candidate : as_candidates(evidence, other)) {
        candidate.rival_of = first;
        candidate.inseparable = rival.inseparable;
        diagnosis.candidates.push_back(std::move(candidate));
      }
    }
  }
  diagnosis.ambiguous = !diagnosis.causes.empty() && !diagnosis.causes[0].rivals.empty();
}

}  // namespace tway::locating
