#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/jobs/basic_job.hpp"
#include "tway/model.hpp"
#include "tway/table.hpp"

namespace tway::jobs {

/// The options that describe a suite: --columns, --ignore, --unset, --header and so on.
class TableInput {
 public:
  void declare(Options& options);

  /// Lets the main table's rows end early.
  bool short_rows = false;
  /// For a job in which no figure or cause depends on whether a column is a parameter.
  bool keep_doubtful = false;

  /// The job's main table, which --input-format, --separator and --no-header describe.
  [[nodiscard]] Table read(BasicJob& job, const Argument& given,
                           const Model* model = nullptr) const;
  /// What that is read with, for a job that looks at the bytes first.
  [[nodiscard]] ReadOptions read_options(BasicJob& job, const Model* model = nullptr) const;
  /// Some of the main table's rows or columns, to which --separator and --no-header apply too.
  [[nodiscard]] Table read_excerpt(BasicJob& job, const Argument& given, const Table& main) const;
  /// The choice that the options make, and the model if there is one.
  [[nodiscard]] ColumnChoice choice(const BasicJob& job, const Table& table,
                                    const Model* model = nullptr) const;

 private:
  std::vector<Argument> columns_, ignore_;
  std::vector<std::string> unset_;
  bool no_unset_ = false;
  bool transpose_ = false;
  std::optional<bool> header_;
};

/// The column that an option names, or gives the position of.
Column column_of(const Table& table, const Argument& given);

/// What the library finds that column by, among those `known`.
std::string name_of(const Argument& given, std::span<const std::string> known);

/// The names in lists such as "A,B". A list that is one of `known` as a whole is not split.
std::vector<std::string> names_in(std::span<const Argument> lists,
                                  std::span<const std::string> known);

/// Positions of rows, if that is what was given. Throws InputError for one past the last row.
std::optional<std::vector<RowIndex>> positions_in(const Argument& given, std::string_view option,
                                                  std::size_t rows);

}  // namespace tway::jobs
