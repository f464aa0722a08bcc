#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/counting.hpp"
#include "base/random.hpp"
#include "measure/curves.hpp"
#include "measure/gaps.hpp"
#include "measure/scored_suite.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::measure {
namespace {

constexpr int kLowestAutomatic = 2;
constexpr int kHighestAutomatic = 6;
constexpr std::uint64_t kMostProbes = std::uint64_t{1} << 33;
constexpr std::uint64_t kMostCombinations = std::uint64_t{1} << 31;
constexpr int kSampledSets = 32;

engine::Layer base_layer(const ScoredSuite& scored, int strength) {
  return engine::layer_within({&scored.columns(), 1}, strength);
}

/// The columns with the most values, and some other sets. A gap nearly always shows in these.
engine::Layer sample_layer(const ScoredSuite& scored, int strength) {
  std::vector<Column> columns = scored.columns();
  std::ranges::sort(columns, std::greater{}, [&](Column column) {
    return std::pair(scored.cells().value_counts[column], column);
  });
  std::set<std::set<Column>> sets;
  Random random(0);
  for (int sample = 0; sample < kSampledSets; ++sample) {
    sets.emplace(columns.begin(), columns.begin() + strength);
    random.shuffle(std::span(columns));
  }
  engine::Layer layer{strength, {}};
  for (const std::set<Column>& set : sets) {
    layer.families.push_back({{}, {set.begin(), set.end()}, strength});
  }
  return layer;
}

/// False without a pass over the rows if they are too few: each holds one combination of a set.
bool holds_all(const ScoredSuite& scored, const engine::Layer& layer, std::uint64_t total,
               const Context& context) {
  return total <= base::saturating_multiply(scored.size(), engine::count_sets(layer)) &&
         count_covered(scored, layer, original_order(scored.size()), context) == total;
}

/// Under rules, finding one gap is far quicker than counting what is valid.
bool has_gap(const ScoredSuite& scored, const engine::Layer& layer, const Context& context) {
  if (!scored.has_rules()) return !holds_all(scored, layer, scored.total(layer, context), context);
  bool found = false;
  const auto stop = [&](std::span<const Column>, std::span<const Value>) {
    found = true;
    return false;
  };
  for_each_gap(scored, layer, original_order(scored.size()), stop, context);
  return found;
}

/// Samples find how high the strength can be, so that usually one full pass or none is needed.
int highest_covered(const ScoredSuite& scored, const Context& context) {
  int strength = kLowestAutomatic;
  for (; may_choose(scored, strength + 1); ++strength) {
    if (has_gap(scored, sample_layer(scored, strength + 1), context)) break;
  }
  for (; strength > kLowestAutomatic; --strength) {
    const engine::Layer layer = base_layer(scored, strength);
    const std::uint64_t total = scored.total(layer, context);
    if (total > 0 && holds_all(scored, layer, total, context)) break;
  }
  return strength;
}

}  // namespace

bool may_choose(const ScoredSuite& scored, int strength) {
  if (strength > kHighestAutomatic || std::cmp_greater(strength, scored.columns().size())) {
    return false;
  }
  if (strength <= kLowestAutomatic) return true;
  const engine::Layer layer = base_layer(scored, strength);
  const engine::Space space = scored.space({&layer, 1});
  return base::saturating_multiply(scored.size(), engine::count_sets(layer)) <= kMostProbes &&
         engine::count_combinations(space.layers[0], space.value_counts) <= kMostCombinations;
}

bool is_full_matrix(const ScoredSuite& scored, int strength) {
  std::uint64_t possible = 1;
  int varied = 0;
  for (const Column column : scored.columns()) {
    possible = base::saturating_multiply(possible, std::max(scored.value_counts()[column], 1U));
    varied += scored.value_counts()[column] > 1 ? 1 : 0;
  }
  return strength >= std::min(varied, kHighestAutomatic) || scored.size() > possible / 2;
}

int choose_strength(const ScoredSuite& scored, std::optional<int> asked, const Context& context) {
  const int width = static_cast<int>(scored.columns().size());
  if (asked && *asked < 1) {
    throw InputError(fmt::format("the strength must be at least 1, not {}", *asked));
  }
  if (asked && *asked > width) {
    throw InputError(
        fmt::format("the strength {} is above the number of parameters, {}", *asked, width));
  }
  if (!asked && scored.stated_strength() > 0) asked = scored.stated_strength();
  const int strength = std::min(asked ? *asked : highest_covered(scored, context), width);
  if (strength > kMaxStrength) {
    throw ResourceError(
        fmt::format("the strength {} is above the limit of {}", strength, kMaxStrength));
  }
  return strength;
}

}  // namespace tway::measure
