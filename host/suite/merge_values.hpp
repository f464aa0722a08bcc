#pragma once

#include <span>
#include <string>
#include <vector>

#include "tway/suite.hpp"

namespace tway::suite {

/// The parameter's code for each value of another file. Those that it lacks are added to it.
std::vector<Value> merge_values(Parameter& parameter, std::span<const std::string> values);

}  // namespace tway::suite
