#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tway/context.hpp"
#include "tway/rows.hpp"
#include "tway/suite.hpp"
#include "tway/table.hpp"

namespace tway {

struct Model;

enum class Method {
  /// In-parameter-order growth: the quickest.
  kIpog,
  /// One row at a time, each cell by the density of what is uncovered.
  kDda,
  /// One row at a time, the best of a pool of greedy candidates.
  kTsg,
  /// Adaptive random testing: of ten random rows, the farthest from its nearest earlier row.
  kArt,
  /// ART up to the size of a pairwise suite, then DDA at rising strength.
  kHybrid,
  /// One combination at a time, into the first partial row that can take it.
  kMedici,
  /// Covering perfect hash families, for parameters without constraints.
  kCphf,
  /// Whatever methods, constructions and searches suit the model, within the effort.
  kSmallest,
  /// The same with a brief search, and with the rows that cover most first.
  kAuto,
};

/// The order in which kMedici takes the parameters: by their numbers of values, or as declared.
enum class ParameterOrder { kLargest, kSmallest, kDeclared, kRandom };

inline constexpr int kMaxEffort = 9;
inline constexpr int kUsualEffort = 5;

struct GenerateOptions {
  /// Default: what the model states, or 2.
  std::optional<int> strength{};
  Method method = Method::kAuto;
  /// Cover strength 2 first, then 3, and so on, so that each suite is a prefix of the next.
  bool incremental = false;
  /// 0 to kMaxEffort: how much search goes into removing rows. kCphf, kSmallest and `shrink`
  /// always search, and take 0 as kUsualEffort. kAuto takes 0 as 1.
  int effort = 0;
  std::uint64_t seed = 0;
  /// Rows that lead the result, in order, with their unset cells completed. They are encoded as
  /// the model is; `source` and `lines` serve messages, and `parameters` is not read.
  Suite extend{};
  /// Keep the valid cells of a row of `extend` that breaks a constraint, instead of refusing it.
  bool repair = false;
  /// Partial rows that must each be held by some row. Encoded as `extend` is.
  Suite require{};
  /// Exactly so many rows, given ones included, covering as much as can be.
  std::optional<std::size_t> rows{};
  /// Leave a cell unset where any value would do.
  bool keep_unset = false;
  ParameterOrder parameter_order = ParameterOrder::kLargest;
  /// In the place of a strength: every valid row, by the values of its required parameters. It
  /// needs no method or effort, and cannot be had with `rows`.
  bool every_row = false;
  /// A whole suite to start from and remove rows of, changing any cell. Encoded as `extend` is.
  Suite shrink{};
};

struct Generated {
  /// Columns and values are the model's. Every row is valid. A result parameter is unset where the
  /// rest of its row leaves it open.
  Rows rows{};
  int strength = 0;
  /// No suite with the given rows and whole coverage is smaller.
  std::uint64_t lower_bound = 0;
  /// Of the combinations that the model requires, as counted by the coverage code. They are equal
  /// unless `GenerateOptions::rows` asked for less or `interrupted` is set.
  std::uint64_t covered = 0;
  std::uint64_t required = 0;
  /// The rows of `extend` that lost a cell to `repair`. Each also gets a note.
  std::vector<RowIndex> repaired{};
  /// A stop was requested: the rows are the best so far, and the counts may be 0.
  bool interrupted = false;
};

/// Builds a covering array. The same model, options and seed give the same rows everywhere.
Generated generate(const Model& model, const GenerateOptions& options, const Context& context = {});

/// A table of rows to extend or to require, matched with a model.
struct SeedTable {
  Table table;
  /// In the model's columns and codes, as GenerateOptions takes it.
  Suite suite{};
  /// For each parameter, its column in the table.
  std::vector<std::optional<Column>> columns{};
};

/// With `repair`, a value that the model lacks is unset, with a note; otherwise it is an error. So
/// is a column whose name looks like a slip for that of a parameter which has no column.
SeedTable bind_seed_table(const Model& model, const Table& table, const ColumnChoice& choice = {},
                          bool repair = false, const Context& context = {});

/// Generated rows under a header, and then the model's included jobs. A value's names take turns,
/// and an open result is `?`. The rows of `extended`, if any, keep the names that they used and
/// bring their other columns.
std::string format_generated(const Model& model, const Rows& rows,
                             OutputFormat format = OutputFormat::kTsv,
                             const SeedTable* extended = nullptr);

}  // namespace tway
