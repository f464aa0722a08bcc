#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "tway/model.hpp"
#include "tway/rows.hpp"

namespace tway::model {

/// Answers questions about rows in a model's codes. A valid row has every cell set, breaks no rule
/// and holds at most one negative value. No answer depends on earlier calls or on the SAT solver's
/// choices. A solver is cheap to make and serves one thread. The model must outlive it.
class Solver {
 public:
  /// A call that needs a long search, or is about very many linked columns, throws Interrupted once
  /// `stop` is requested.
  explicit Solver(const Model& model, std::stop_token stop = {});
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// No rules and no negative values: every question below has the answer yes.
  [[nodiscard]] bool all_rows_valid() const;
  /// Whether some rule mentions the column. Negative values do not count.
  [[nodiscard]] bool is_constrained(Column column) const;
  /// The columns that rules tie to this one, itself included, in rising order; empty if it is not
  /// constrained. Apart from negative values, no other cell bears on what this one may be.
  [[nodiscard]] std::span<const Column> linked_columns(Column column) const;
  /// The column of the row's first negative value.
  [[nodiscard]] std::optional<Column> negative_column(std::span<const Value> row) const;

  /// Whether some valid row agrees with every set cell. For a full row: whether it is valid.
  bool can_complete(std::span<const Value> row);

  /// The same with no further negative value, so that the completed row earns what these cells
  /// hold. This is the question that a generator asks.
  bool can_cover(std::span<const Value> row);
  /// Whether this combination is one of those that totals count. Its cost ignores the width.
  bool can_cover(std::span<const Column> columns, std::span<const Value> values);

  /// Given that can_cover(row) holds: whether it would after setting, or overwriting, these cells.
  /// Only the linked columns are looked at, so prefer these in a loop.
  bool can_set(std::span<const Value> row, Column column, Value value);
  bool can_set(std::span<const Value> row, std::span<const Column> columns,
               std::span<const Value> values);

  /// Sets the unset cells from left to right, each to the first value that keeps the row
  /// completable, trying from `preferred[column]` (0 if that is unset or `preferred` is empty)
  /// upwards and around. Adds a negative value only where nothing else is valid. Returns false,
  /// and leaves the row alone, unless can_complete(row).
  bool complete(std::span<Value> row, std::span<const Value> preferred = {});

  /// The line of the first rule that the set cells break outright, by plain evaluation.
  [[nodiscard]] std::optional<std::size_t> broken_line(std::span<const Value> row) const;
  /// For a message about a row that cannot be completed, such as "breaks the rule on line 6 of
  /// m.pict" or "holds two negative values, Age=~-1 and Seats=~0". May be slow for a partial row.
  std::string why_invalid(std::span<const Value> row);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tway::model
