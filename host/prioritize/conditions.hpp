#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/backend.hpp"
#include "measure/sampling.hpp"
#include "tway/prioritize.hpp"

namespace tway::ordering {

using engine::kNoBudget;

/// What all orders of a batch have in common.
struct Conditions {
  /// The base strength, from measure::choose_strength. Only ASPS, ICBP and inCTPri read it.
  int strength = 0;
  bool may_raise = false;
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  std::span<const engine::Cost> costs{};
  engine::Cost budget = kNoBudget;
  std::span<const RowIndex> done{};
  std::span<const RowIndex> first{};
  /// Empty, or one per row, from `whole_priorities`. Only ASPS, ICBP and inCTPri read them.
  std::span<const std::uint64_t> priorities{};
  /// With nothing in force. These need `costs`.
  engine::Switches switches{};
  /// Rows that are neither covered nor to be chosen.
  std::span<const RowIndex> excluded{};
  measure::Sampling sampling{};
};

/// What tells the orders of a batch apart.
struct Variant {
  Strategy strategy = Strategy::kAsps;
  Weights weights{};
  std::optional<std::uint64_t> seed{};
};

/// A named GPU never falls back, so its errors end a job as a stop does, with the rows so far.
inline bool keeps_rows_after_error(const Context& context) {
  return context.backend.starts_with("cuda");
}

/// Whether the strategy scores combinations, and so needs a strength.
inline bool is_greedy(Strategy strategy) {
  return strategy == Strategy::kAsps || strategy == Strategy::kIcbp ||
         strategy == Strategy::kInctpri;
}

struct Result {
  std::vector<RowIndex> order{};
  /// The positions from which the strength was one higher.
  std::vector<std::size_t> raises{};
  /// The position from which valid rows added nothing and follow by the tie rule, if any did.
  std::optional<std::size_t> idle_from{};
  bool interrupted = false;
  /// If not empty, it was no stop but this error that interrupted the order.
  std::string failure{};
  /// Whether some stage was scored on samples.
  bool sampled = false;

  /// Keeps so many leading rows.
  void cut(std::size_t rows) {
    order.resize(rows);
    std::erase_if(raises, [&](std::size_t position) { return position >= rows; });
    if (idle_from >= rows) idle_from.reset();
  }
};

}  // namespace tway::ordering
