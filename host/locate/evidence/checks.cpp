#include "locate/evidence/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "model/check.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::locating {

void check_options(const LocateOptions& options) {
  if (options.strength < 1 || options.strength > kMaxStrength) {
    throw InputError(fmt::format("the strength must be from 1 to {}", kMaxStrength));
  }
  if (options.score < Score::kExplain || options.score > Score::kOchiai) {
    throw InputError("the score is none of tway::Score");
  }
  if (std::isnan(options.masking) || options.masking < 0 || options.masking >= 1) {
    throw InputError("masking is a chance: at least 0 and below 1, such as 0.3");
  }
  if (options.min_support == 0) throw InputError("the minimum support must be at least 1 row");
  if (options.model != nullptr) model::check_model(*options.model);
}

void check_outcome(Outcome outcome) {
  if (outcome > Outcome::kNoVerdict) throw InputError("an outcome is none of tway::Outcome");
}

void check_results(const Results& results) {
  const Rows& rows = results.rows;
  if (rows.width() == 0) throw InputError("the results have no parameter");
  check_rows(rows, "the results");
  if (results.outcomes.size() != rows.size()) {
    throw InputError(fmt::format("{} rows have {} outcomes", rows.size(), results.outcomes.size()));
  }
  std::ranges::for_each(results.outcomes, check_outcome);
}

void check_cells(std::span<const Value> cells, const std::vector<Parameter>& parameters) {
  if (cells.size() != parameters.size()) {
    throw InputError(fmt::format("a row of {} does not fit {}",
                                 text::count_of(cells.size(), "cell"),
                                 text::count_of(parameters.size(), "parameter")));
  }
  for (Column column = 0; column < cells.size(); ++column) {
    if (cells[column] != kUnset && cells[column] >= parameters[column].values.size()) {
      throw InputError(
          fmt::format("a row has no valid value for {}", text::quote(parameters[column].name)));
    }
  }
}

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
