#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "measure/curves.hpp"
#include "report/page.hpp"

namespace tway::report {

inline constexpr const char* kGivenOrder = "Given order";
inline constexpr const char* kRandomOrder = "Random order";

/// Orders of one suite, measured side by side. The first is the one of interest.
struct Comparison {
  std::vector<std::string> names{};
  std::vector<std::vector<RowIndex>> orders{};
  /// Whether the orders hold every row that is not done. If not, they are cut to one limit.
  bool whole = true;
  int strength = 0;
  measure::Measurement measured{};
  std::span<const RowIndex> done{};
  std::span<const std::uint64_t> costs{};
  const FaultMatrix* faults = nullptr;

  void add(std::string name, std::vector<RowIndex> order) {
    names.push_back(std::move(name));
    orders.push_back(std::move(order));
  }
};

/// Such as "89.1%". Only full coverage shows as 100%.
std::string format_percent(const Share& share);

/// A row per strength and order: APCC and the rows needed or, if cut, what the rows cover.
Table comparison_table(const Comparison& comparison);

/// The first two orders for a terminal, a line per strength.
std::string comparison_text(const Comparison& comparison);

}  // namespace tway::report
