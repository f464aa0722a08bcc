#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tway/junit.hpp"

namespace tway::running {

struct ReportedRow {
  /// Where the row stands for several tests, a run of it fails if any of them does.
  std::vector<TestCase> runs{};
  /// The mean time of the runs that passed or failed.
  std::optional<double> seconds{};
};

/// What the reports say of each row of the table. Rows are matched by the tests' names, or else by
/// properties that are named as columns, or else by the tests' files or classes. Throws InputError
/// if nothing matches, or if a match is ambiguous.
std::vector<ReportedRow> match_tests(const Table& table, std::span<const TestCase> tests,
                                     const Context& context = {});

}  // namespace tway::running
