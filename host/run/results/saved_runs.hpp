#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tway/table.hpp"

/// The columns that SavedRuns adds to the parameters. Their names carry the format's version, so
/// that the file stays plain CSV for any other reader.
namespace tway::running {

inline constexpr std::string_view kSavedOutcome = "result (tway v1)";
inline constexpr std::string_view kSavedTest = "test (tway v1)";
inline constexpr std::string_view kSavedSeconds = "seconds (tway v1)";
inline constexpr std::string_view kSavedLine = "output (tway v1)";
inline constexpr std::string_view kSavedNumber = "tway_number";

/// If the table is such a file. Throws InputError for a version that is not ours.
std::optional<Column> saved_outcome_column(const Table& table);

/// Those of the other three that the table has.
std::vector<Column> saved_detail_columns(const Table& table);

/// For each row, the line of output that was saved, if any.
std::vector<std::string> saved_messages(const Table& table);

}  // namespace tway::running
