#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "measure/curves.hpp"
#include "prioritize/cost_meter.hpp"
#include "report/page.hpp"
#include "tway/prioritize.hpp"

namespace tway::report {

inline constexpr const char* kGivenOrder = "Given order";
inline constexpr const char* kRandomOrder = "Random order";

/// The least percentage of what is required that a user asked for.
struct Gate {
  double minimum = 0;
  bool passed = false;
};

struct Pricing {
  /// On which nothing is spent yet.
  ordering::CostMeter meter;
  std::uint64_t whole_suite = 0;
  /// How to write a cost.
  const Costs* unit = nullptr;
  bool has_switches = false;
};

/// Orders of one suite, measured side by side. The first is the one of interest.
struct Comparison {
  std::vector<std::string> names{};
  std::vector<std::vector<RowIndex>> orders{};
  /// Whether the orders hold every row that is not done. If not, they are cut to one limit.
  bool whole = true;
  int strength = 0;
  measure::Measurement measured{};
  std::span<const RowIndex> done{};
  const FaultMatrix* faults = nullptr;
  std::optional<Gate> gate{};
  /// Set if rows have costs.
  std::optional<Pricing> pricing{};
  /// Per strength from 1, what the whole suite holds. If it is given, shares are of this and not of
  /// all that there is to cover.
  std::vector<std::uint64_t> in_suite{};
  std::optional<Cut> cut{};
  /// The suite's file, if there is one, and which of its columns to show before the parameters.
  const tway::Table* table = nullptr;
  std::span<const Column> labels{};
  std::size_t shards = 1;

  void add(std::string name, std::vector<RowIndex> order) {
    names.push_back(std::move(name));
    orders.push_back(std::move(order));
  }
  /// What the shares of a strength are of.
  [[nodiscard]] std::uint64_t total(std::size_t layer) const {
    return in_suite.empty() ? measured.totals[layer] : in_suite[layer];
  }
  /// An order has the same colour in every chart and table of every report.
  [[nodiscard]] std::size_t colour(std::size_t order) const {
    return names[order] == kGivenOrder ? 1 : names[order] == kRandomOrder ? 2 : 0;
  }
};

/// A row per strength and order: APCC and the rows needed or, if cut, what the rows cover.
Table comparison_table(const Comparison& comparison);

/// The first two orders for a terminal, a line per strength.
std::string comparison_text(const Comparison& comparison);

}  // namespace tway::report
