#pragma once

#include <functional>
#include <span>
#include <string>

#include "api/jobs/loaded_suite.hpp"
#include "tway/coverage.hpp"

/// What `tway coverage` prints.
namespace tway::jobs {

/// Visits the missing combinations. Empty if they are not wanted.
using ListMissing = std::function<void(const std::function<void(std::span<const Setting>)>&)>;

std::string coverage_as_text(const Coverage& coverage, const LoadedSuite& loaded,
                             const ListMissing& missing);
std::string coverage_as_json(const Coverage& coverage, const ListMissing& missing);

/// A list of objects.
std::string missing_as_json(const ListMissing& missing);
/// For a caller in another language: every figure, with rows from 0.
std::string coverage_in_full(const Coverage& coverage, const FaultMatrix& matrix);

/// Such as "20 of 27 combinations (74.07%)".
std::string describe_required(const Coverage& coverage);

}  // namespace tway::jobs
