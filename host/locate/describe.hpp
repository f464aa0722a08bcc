#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "locate/history.hpp"

/// A diagnosis in words and in JSON.
namespace tway::locating {

/// Such as `Alloc=pool, Libc=musl`. Unset cells are left out.
std::string describe_cells(std::span<const Value> cells, const std::vector<Parameter>& parameters);

/// Why there is no candidate, as a sentence.
std::string why_no_candidate(const Diagnosis& diagnosis, const LocateOptions& options);

std::string diagnosis_text(const Diagnosis& diagnosis, const History& history,
                           const LocateOptions& options);

std::string diagnosis_json(const Diagnosis& diagnosis, const History& history,
                           const LocateOptions& options, std::size_t extra_runs);

}  // namespace tway::locating
