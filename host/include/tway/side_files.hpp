#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/coverage.hpp"
#include "tway/table.hpp"

// Files that stand beside a suite and speak of its rows.
namespace tway {

/// Reads what OutputFormat::kIndex gives: row numbers from 1 to `rows`, one a line, none twice.
std::vector<RowIndex> parse_order(std::string_view text, std::string_view source, std::size_t rows);
/// The path "-" is standard input.
std::vector<RowIndex> read_order(const std::string& path, std::size_t rows);

/// Reads a matrix of 0 and 1 with a column for each fault. Its rows are matched with the suite's
/// by the columns that both have, or else by position.
FaultMatrix read_faults(const Table& matrix, const Table& suite, const Context& context = {});

struct DoneRows {
  std::vector<RowIndex> rows{};
  /// Whole rows that the suite lacks.
  Suite elsewhere{};
};

/// Finds the rows that the lines of other tables stand for. Such a table has some of the suite's
/// columns, and each line takes the earliest row that matches it and is not taken yet.
class RowMatcher {
 public:
  /// `suite` was made from the columns `parameters` of `table`, and must outlive this.
  RowMatcher(Table table, std::span<const Column> parameters, const Suite& suite,
             ColumnChoice choice = {}, Context context = {});

  /// A line that matches no row, as for a deleted test, gets a note instead of an error.
  bool skip_unknown = false;

  /// A line whose outcome is such as "skipped" or "not run" is not done.
  DoneRows take_done(const Table& lines);
  std::vector<RowIndex> take_first(const Table& lines);

 private:
  struct Match;
  [[nodiscard]] Match match(const Table& lines) const;
  /// The next free row of those that a line matches, if any is left.
  std::optional<RowIndex> take(Match& found, const Table& lines, std::size_t line);
  [[nodiscard]] Suite whole_rows(const Table& lines, std::span<const std::size_t> strangers,
                                 std::span<const Column> columns) const;
  void skip(const Table& lines, std::span<const std::size_t> strangers, const Match& found,
            std::string_view advice) const;

  Table table_;
  std::vector<Column> parameters_;
  const Suite& suite_;
  ColumnChoice choice_;
  Context context_;
  std::vector<bool> taken_;
};

}  // namespace tway
