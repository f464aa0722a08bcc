#pragma once

#include <cstddef>

#include "locate/causes/explain.hpp"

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

/// Fills in the causes, candidates, leads, `ambiguous` and `unexplained`. Each of `wider` becomes a
/// rival of the first cause that lies inside it.
void rank_causes(const Evidence& evidence, Explanation explanation, std::vector<Combination> wider,
                 Diagnosis& diagnosis, const Context& context);

}  // namespace tway::locating
