#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tway/outcome.hpp"
#include "tway/table.hpp"

namespace tway::suite {

/// What a word such as "Passed", "KO" or "cancelled" says, whatever its letter case and
/// surrounding spaces. An empty cell is no verdict; an unknown word gives nothing.
std::optional<Outcome> parse_verdict(std::string_view word);

/// Whether the word is such as "timed out", which is a failure.
bool is_time_out(std::string_view word);

/// The columns that hold only such words, with at least one pass or failure among them.
std::vector<Column> outcome_columns(const Table& table);

/// Whether a column's name is such as "Result" or "Test status".
bool names_an_outcome(std::string_view name);

}  // namespace tway::suite
