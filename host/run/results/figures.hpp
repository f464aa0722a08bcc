#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tway/outcome.hpp"
#include "tway/table.hpp"

/// Numbers as outcomes. A unit may follow a number, and is not converted.
namespace tway::running {

/// Throws InputError if no number could pass.
void check_threshold(const Threshold& threshold);

/// What passes, such as "at most 50". Empty if no threshold is set.
std::string limit_text(const Threshold& threshold);
Threshold read_limit(std::string_view text);

/// The last number in a command's output, unless that has no clear reading, as 1.2.3 has none.
std::optional<double> last_number(std::string_view output);

/// For each cell, its number if it starts with one. Throws InputError if the cells differ in their
/// unit or their decimal mark, or leave that mark in doubt.
std::vector<std::optional<double>> read_numbers(const Table& table, Column column);

}  // namespace tway::running
