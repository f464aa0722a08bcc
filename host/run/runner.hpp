#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tway/run.hpp"

/// The one loop that runs rows, saves their outcomes and follows failures up.
namespace tway::running {

/// What tests a row: a command, or a function of the caller's.
struct Test {
  RunRow run{};
  /// Empty, or one for each row of the table.
  std::vector<std::string> names{};
  /// The parameters whose values it never gets, so that their unset cells need none.
  std::vector<Column> unused{};
  /// It needs a column that is no parameter, which an invented row lacks.
  bool needs_real_rows = false;
  /// Changes when the test does, as far as that can be seen. Empty for a function.
  std::string fingerprint{};
  std::optional<double> timeout_seconds{};
};

/// As `run_suite`.
RunReport run_rows(const Suite& suite, std::span<const RowIndex> order, const Test& test,
                   const RunOptions& options, const Context& context);

/// The rows that a search among real tests may run: those that failed, and the untried ones.
std::vector<RowIndex> tests_to_choose_from(const NamedResults& named);

/// Runs the first `chosen` rows of `known`, which have no verdict yet, and then follow-up rows.
RunReport run_and_follow_up(NamedResults known, std::size_t chosen, const Test& test,
                            const RunOptions& options, const Context& context);

}  // namespace tway::running
