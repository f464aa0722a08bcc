#pragma once

#include <cstddef>
#include <optional>

#include "locate/evidence/evidence.hpp"

namespace tway::locating {

/// More than a few of a combination's rows pass, and more than one in twenty.
inline bool is_unreliable(std::size_t failed, std::size_t passed) {
  return passed > 3 && passed * 20 > passed + failed;
}

inline bool first_cause_often_passes(const Diagnosis& diagnosis, const LocateOptions& options) {
  return options.score == Score::kExplain && options.masking == 0 &&
         !diagnosis.candidates.empty() &&
         is_unreliable(diagnosis.candidates.front().failed, diagnosis.candidates.front().passed);
}

/// The default ranking: fills in the candidates, leads, `ambiguous` and `unexplained`. Some row
/// must have failed, and some passed.
void rank_causes(const Evidence& evidence, Diagnosis& diagnosis, const Context& context);

/// The candidates, with those made one that differ in one value only.
std::vector<Cause> merge_causes(const Diagnosis& diagnosis, const Results& results,
                                const LocateOptions& options);

/// If one combination larger than those sought fits many failures perfectly, and no smaller one
/// does: the number of values that all failed rows share.
std::optional<std::size_t> larger_culprit(const Evidence& evidence, const Context& context);

}  // namespace tway::locating
