#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tway/context.hpp"
#include "tway/rows.hpp"
#include "tway/suite.hpp"

namespace tway {

struct Model;

enum class Method {
  /// In-parameter-order growth: the quickest, and as a rule the smallest.
  kIpog,
  /// One row at a time, each cell by the density of what is uncovered.
  kDda,
  /// One row at a time, the best of a pool of greedy candidates.
  kTsg,
  /// Adaptive random testing: of ten random rows, the farthest from its nearest earlier row.
  kArt,
  /// ART up to the size of a pairwise suite, then DDA at rising strength.
  kHybrid,
};

inline constexpr int kMaxEffort = 9;

struct GenerateOptions {
  /// Default: what the model states, or 2.
  std::optional<int> strength{};
  Method method = Method::kIpog;
  /// Cover strength 2 first, then 3, and so on, so that each suite is a prefix of the next.
  bool incremental = false;
  /// 0 to kMaxEffort: how much search goes into removing rows.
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
};

struct Generated {
  /// Columns and values are the model's. Every row is valid.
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

}  // namespace tway
