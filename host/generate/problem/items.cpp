#include "generate/problem/items.hpp"

#include <algorithm>

namespace tway::generating {

Items::Items(const Formula& formula, const Rows& rows)
    : first_(formula.leader.size()), implied_(formula.levels_of.size(), kNoItem) {
  for (const Column factor : formula.distinct) {
    first_[factor] = cells_.size();
    for (std::uint32_t level = 0; level < formula.problem.levels[factor]; ++level) {
      cells_.push_back({factor, static_cast<Value>(level)});
    }
  }
  std::vector<std::size_t> holders(size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const Column factor : formula.distinct) ++holders[first_[factor] + rows[row][factor]];
  }
  std::ranges::stable_sort(cells_, {},
                           [&](Cell one) { return holders[first_[one.column] + one.value]; });
  numbers_.resize(size());
  for (std::size_t item = 0; item < size(); ++item) {
    numbers_[first_[cells_[item].column] + cells_[item].value] = static_cast<Item>(item);
    literals_.push_back(formula.literal_of(cells_[item]));
    if (formula.levels_of[literals_.back()].count == 1) {
      implied_[literals_.back()] = static_cast<Item>(item);
    }
  }
}

}  // namespace tway::generating
