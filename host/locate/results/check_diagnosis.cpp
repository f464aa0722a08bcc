#include "locate/results/check_diagnosis.hpp"

#include <algorithm>

#include "locate/evidence/checks.hpp"
#include "tway/errors.hpp"

namespace tway::locating {

void check_diagnosis(const Diagnosis& diagnosis, const NamedResults& named) {
  const Rows& rows = named.results.rows;
  check_results(named.results);
  const auto value_count = [](const Parameter& parameter) { return parameter.values.size(); };
  if (!std::ranges::equal(named.parameters, rows.value_counts, {}, value_count)) {
    throw InputError("the results are not encoded with their parameters and values");
  }
  for (const NamedResults::Origin& origin : named.origins) {
    if (origin.source >= named.sources.size()) throw InputError("a row comes from no source");
  }
  const auto require = [](bool fits) {
    if (!fits) throw InputError("the diagnosis is not one of these results");
  };
  require(named.details.size() <= rows.size());
  for (const auto* list : {&diagnosis.candidates, &diagnosis.leads}) {
    for (const Candidate& candidate : *list) {
      check_cells(candidate.values, named.parameters);
      require(!candidate.rival_of || *candidate.rival_of < diagnosis.candidates.size());
    }
  }
  for (const auto& runs : diagnosis.flaky) {
    require(!runs.empty() && std::ranges::max(runs) < rows.size());
  }
}

}  // namespace tway::locating
