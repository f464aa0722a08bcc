#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tway/context.hpp"
#include "tway/outcome.hpp"
#include "tway/table.hpp"

namespace tway {

/// One run of a test in a JUnit XML report. A test that ran several times has several.
struct TestCase {
  std::string classname{};
  std::string name{};
  /// An error counts as a failure, and a skipped or disabled test has no verdict.
  Outcome outcome = Outcome::kNoVerdict;
  std::optional<double> seconds{};
  /// Why it failed or was skipped, in one line and in full.
  std::string message{};
  std::string details{};
  /// Names with their values.
  std::vector<std::pair<std::string, std::string>> properties{};
  /// Where it ran, as far as the report says: its file, and the name and host of its suite.
  std::string file{};
  std::string suite{};
  std::string host{};
  /// For messages.
  std::string source{};
  std::size_t line = 0;
};

/// Whether the text starts as a report does.
bool is_junit(std::string_view bytes);
/// The same for a regular file. It leaves a pipe unread, and says no.
bool is_junit_file(const std::string& path);

/// These throw InputError, with the line, for anything but a whole report.
std::vector<TestCase> parse_junit(std::string bytes, const std::string& source);
std::vector<TestCase> read_junit(const std::string& path, const Context& context = {});

/// A report with one test suite of that name.
std::string format_junit(std::span<const TestCase> tests, const std::string& name);

/// The column that names a test, or a file or class of tests, for each row, and so is no parameter.
/// A cell may hold a test's name alone or after the end of its class, as pytest's node IDs do.
std::optional<Column> find_name_column(const Table& table, std::span<const TestCase> tests);

/// For each row, the mean seconds of its runs that passed or failed, if there are any. Throws
/// InputError if no row has a test, or if a match is ambiguous.
std::vector<std::optional<double>> test_durations(const Table& table,
                                                  std::span<const TestCase> tests,
                                                  const Context& context = {});

}  // namespace tway
