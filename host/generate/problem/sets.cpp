#include "generate/problem/sets.hpp"

#include <algorithm>

#include "base/counting.hpp"
#include "base/subsets.hpp"

namespace tway::generating {

std::uint64_t Sets::bytes_needed(const Problem& problem) {
  const std::uint64_t strength = problem.blocks.empty() ? 0 : problem.blocks.front().strength;
  return base::saturating_multiply(count_sets(problem), 16 + strength * sizeof(Column));
}

Sets::Sets(const CoverTask& task) : levels_(task.problem.levels) {
  const std::span<const Block> blocks = task.problem.blocks;
  std::vector<Column> set;
  for (std::size_t at = 0; at < blocks.size(); ++at) {
    const Block& block = blocks[at];
    base::for_each_subset(block.factors.size(), block.strength, [&](auto subset) {
      task.check_stop();
      set.clear();
      std::uint64_t combinations = 1;
      // Counted from the far end, so that sets with a common prefix follow each other.
      for (auto member = subset.rbegin(); member != subset.rend(); ++member) {
        set.push_back(block.factors[block.factors.size() - 1 - *member]);
        combinations *= levels_[set.back()];
      }
      // Earlier blocks are at least as strong, so covering theirs covers this one.
      const auto holds = [&](const Block& other) {
        return std::ranges::includes(other.factors, set);
      };
      if (std::ranges::any_of(blocks.first(at), holds)) return;
      factors_.insert(factors_.end(), set.begin(), set.end());
      starts_.push_back(factors_.size());
      first_.push_back(first_.back() + combinations);
    });
  }
}

void Sets::levels_of(std::size_t set, std::uint64_t combination, std::span<Value> levels) const {
  const std::span<const Column> factors = (*this)[set];
  std::uint64_t offset = combination - first_[set];
  for (std::size_t at = factors.size(); at-- > 0;) {
    levels[at] = static_cast<Value>(offset % levels_[factors[at]]);
    offset /= levels_[factors[at]];
  }
}

}  // namespace tway::generating
