#pragma once

#include <span>
#include <vector>

#include "tway/locate.hpp"
#include "tway/results.hpp"

/// What the public functions ask of their arguments. Each throws InputError.
namespace tway::locating {

void check_options(const LocateOptions& options);
void check_outcome(Outcome outcome);
void check_results(const Results& results);
/// A cell for each parameter: one of its values, or unset.
void check_cells(std::span<const Value> cells, const std::vector<Parameter>& parameters);
/// Sound results, and a diagnosis that could be theirs.
void check_diagnosis(const Diagnosis& diagnosis, const NamedResults& named);

}  // namespace tway::locating
