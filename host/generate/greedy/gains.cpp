#include "generate/greedy/gains.hpp"

#include <array>
#include <limits>
#include <ranges>
#include <utility>

namespace tway::generating {

Gains::Gains(CoverTask& task, Uncovered& uncovered)
    : held(uncovered.sets().size()), task_(task), uncovered_(uncovered) {
  list_open_sets();
}

void Gains::list_open_sets() {
  members_.assign(task_.problem.active, {});
  ending_at_.assign(task_.problem.active, {});
  for (const std::uint32_t set : uncovered_.open_sets()) {
    const std::span<const Column> factors = uncovered_.sets()[set];
    ending_at_[factors.back()].push_back(set);
    std::uint64_t stride = 1;
    for (const Column factor : std::views::reverse(factors)) {
      if (stride > std::numeric_limits<std::uint32_t>::max()) {
        throw ResourceError("a set of parameters has too many combinations; lower the strength");
      }
      members_[factor].push_back({set, static_cast<std::uint32_t>(stride)});
      stride *= task_.problem.levels[factor];
    }
  }
  listed_ = uncovered_.open_sets().size();
}

template <class Members>
void Gains::count(const Members& members, Column factor, std::int64_t held_level) {
  constexpr std::size_t kAhead = 24;
  gains_.clear();
  // A few levels at a time, whose counts then stay in registers.
  const auto count_levels = [&]<std::size_t kLevels>(std::array<std::uint32_t, kLevels> counts) {
    const std::int64_t distance = std::ssize(gains_) - held_level;
    for (std::size_t at = 0; at < members.size(); ++at) {
      if (kLevels > 2 && at + kAhead < members.size()) {
        const auto [set, stride] = Member{members[at + kAhead]};
        uncovered_.prefetch(held[set] + distance * stride);
        uncovered_.prefetch(held[set] + (distance + kLevels - 1) * stride);
      }
      const auto [set, stride] = Member{members[at]};
      std::uint64_t combination = held[set] + distance * stride;
      for (std::uint32_t& count : counts) {
        count += uncovered_.has(combination) ? 1 : 0;
        combination += stride;
      }
    }
    for (const std::uint32_t count : counts) gains_.push_back(count);
  };
  const std::uint32_t levels = task_.problem.levels[factor];
  while (gains_.size() + 6 <= levels) count_levels(std::array<std::uint32_t, 6>{});
  if (gains_.size() + 3 <= levels) count_levels(std::array<std::uint32_t, 3>{});
  if (gains_.size() + 2 <= levels) count_levels(std::array<std::uint32_t, 2>{});
  if (gains_.size() < levels) count_levels(std::array<std::uint32_t, 1>{});
}

std::span<const std::uint32_t> Gains::of_last(Column factor) {
  count(ending_at_[factor], factor, 0);
  return gains_;
}

std::span<const std::uint32_t> Gains::of(std::span<const Value> row, Column factor) {
  count(members_[factor], factor, row[factor]);
  return gains_;
}

bool Gains::improve(std::span<Value> row, Column factor, std::span<const std::uint64_t> urgency) {
  const auto merit = [&](Value level) {
    return std::pair(gains_[level], urgency.empty() ? 0 : urgency[level]);
  };
  const Value before = row[factor];
  of(row, factor);
  for (std::size_t at = 0; at < gains_.size(); ++at) {
    const auto level = static_cast<Value>(at);
    if (merit(level) > merit(row[factor]) && task_.rules.can_set(row, factor, level)) {
      row[factor] = level;
    }
  }
  const std::int64_t distance = row[factor] - before;
  if (distance == 0) return false;
  for (const auto [set, stride] : members_[factor]) held[set] += distance * stride;
  return true;
}

}  // namespace tway::generating
