#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tway/table.hpp"

/// Files that name some of a suite's rows.
namespace tway::suite {

/// Reads what `--format index` writes: row numbers from 1, one a line, none twice.
std::vector<RowIndex> parse_order(std::string_view text, std::string_view source, std::size_t rows);

struct DoneRows {
  std::vector<RowIndex> rows{};
  /// Whole rows that the suite lacks.
  Suite elsewhere{};
};

/// Finds the rows that the lines of other tables stand for. Such a table has some of the suite's
/// columns, and each line takes the earliest row that matches it and is not taken yet.
class RowMatcher {
 public:
  /// `suite` was made from the columns `parameters` of `table`. All arguments must outlive this.
  RowMatcher(const Table& table, std::span<const Column> parameters, const Suite& suite,
             const ColumnChoice& choice, const Context& context);

  DoneRows take_done(const Table& lines);
  std::vector<RowIndex> take_first(const Table& lines);

 private:
  struct Match;
  [[nodiscard]] Match match(const Table& lines) const;
  /// The next free row of those that a line matches, if any is left.
  std::optional<RowIndex> take(Match& found, const Table& lines, std::size_t line);
  [[nodiscard]] Suite whole_rows(const Table& lines, std::span<const std::size_t> strangers,
                                 const Match& found) const;

  const Table& table_;
  std::span<const Column> parameters_;
  const Suite& suite_;
  const ColumnChoice& choice_;
  const Context& context_;
  std::vector<bool> taken_;
};

}  // namespace tway::suite
