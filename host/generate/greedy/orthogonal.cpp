#include "generate/greedy/orthogonal.hpp"

#include <algorithm>
#include <vector>

#include "base/counting.hpp"
#include "generate/arrays/algebra/field.hpp"

namespace tway::generating {
namespace {

std::uint32_t order_for(const Problem& problem) {
  std::uint32_t order = 2;
  for (const Column factor : problem.blocks.front().factors) {
    order = std::max(order, problem.levels[factor]);
  }
  return field_order_from(order);
}

}  // namespace

std::uint64_t orthogonal_size(const Problem& problem) {
  const Block& block = problem.blocks.front();
  const std::uint32_t order = order_for(problem);
  const auto strength = static_cast<std::uint32_t>(block.strength);
  if (order > kLargestField || strength < 2 || strength > order ||
      strength == block.factors.size()) {
    return base::kTooMany;
  }
  std::uint64_t size = 1;
  for (std::uint32_t at = 0; at < strength; ++at) size = base::saturating_multiply(size, order);
  return size;
}

Rows orthogonal_start(CoverTask& task) {
  const Block& block = task.problem.blocks.front();
  const std::uint32_t order = order_for(task.problem);
  const Field field(order);
  // At strength 3, a field of even order has room for one more factor.
  const std::size_t most = order + (block.strength == 3 && order % 2 == 0 ? 2 : 1);
  const auto factors = std::span(block.factors).first(std::min(block.factors.size(), most));

  // A row is a polynomial. A factor takes its value at one element, or one of its coefficients.
  Rows rows = task.problem.no_rows();
  std::vector<Value> coefficients(block.strength);
  for (std::uint64_t left = orthogonal_size(task.problem); left > 0; --left) {
    task.check_stop();
    const std::span<Value> row = add_row(rows);
    for (std::uint32_t at = 0; at < factors.size(); ++at) {
      Value level = 0;
      if (at >= order) {
        level = coefficients[at - order];
      } else {
        for (const Value next : coefficients) level = field.add(field.multiply(level, at), next);
      }
      const Column factor = factors[at];
      if (level < task.problem.levels[factor] && task.rules.can_set(row, factor, level)) {
        row[factor] = level;
      }
    }
    for (Value& coefficient : coefficients) {
      if (++coefficient < order) break;
      coefficient = 0;
    }
  }
  return rows;
}

}  // namespace tway::generating
