#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tway/model.hpp"

namespace tway::testing {

/// A small model as text, with its meaning kept beside it in code that shares nothing with the
/// readers or the solver.
struct RandomModel {
  struct Rule {
    std::size_t line = 0;
    std::function<bool(std::span<const Value>)> holds;
  };

  std::string text;
  std::vector<std::uint32_t> value_counts;
  std::vector<std::vector<bool>> negative;
  std::vector<Rule> rules;

  [[nodiscard]] int negatives_in(std::span<const Value> row) const;
  /// In lexicographic order.
  [[nodiscard]] std::vector<std::vector<Value>> valid_rows() const;
};

/// Rules have only the parentheses that the format's precedence needs, and a few more.
RandomModel random_model(ModelFormat format, std::uint64_t seed);

}  // namespace tway::testing
