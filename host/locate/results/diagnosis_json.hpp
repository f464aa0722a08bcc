#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "tway/results.hpp"

namespace tway::locating {

/// What diagnosis_json writes, for a caller that adds to it.
nlohmann::ordered_json diagnosis_object(const Diagnosis& diagnosis, const NamedResults& named,
                                        const LocateOptions& options, std::size_t extra_runs);

/// Indented, with a line end.
std::string diagnosis_lines(const nlohmann::ordered_json& object);

}  // namespace tway::locating
