#include "generate/arrays/families/completion.hpp"

#include <algorithm>

#include "generate/arrays/orbits/groups.hpp"
#include "generate/arrays/orbits/starters.hpp"

namespace tway::generating {
namespace {

constexpr std::uint64_t kMostGapTuples = 1 << 24;

/// The flags of the tuples whose levels the shape has.
std::vector<bool> within_levels(const std::vector<bool>& flags, std::uint32_t order,
                                const Shape& shape) {
  if (shape.levels == order) return flags;
  std::vector<bool> kept;
  for (std::uint32_t tuple = 0; tuple < flags.size(); ++tuple) {
    std::uint32_t rest = tuple;
    while (rest > 0 && rest % order < shape.levels) rest /= order;
    if (rest == 0) kept.push_back(flags[tuple]);
  }
  return kept;
}

}  // namespace

// What a family lacks has the family's symmetry: its levels may be scaled and, if every first
// coordinate is 1, shifted.
bool offer_completed(const VectorSpace& space, const FamilySearch& search, BestArray& best,
                     Budget& budget, Random& random) {
  const Shape& shape = best.shape();
  const HashFamily& family = search.best();
  const std::uint64_t base = count_rows(space, family);
  const std::uint64_t gap_tuples = search.best_gaps().size() * space.sharing(0);
  const std::uint64_t listing = gap_tuples * family.size() * shape.strength * 2;
  if (base >= best.below() || gap_tuples > kMostGapTuples || listing > budget.left()) return false;
  const Symmetry symmetry{{identity_on(shape.width)},
                          shape.levels == space.order()
                              ? affine_group(shape.levels, family.front().frozen > 0)
                              : std::vector<Permutation>{identity_on(shape.levels)}};
  const std::uint64_t most = (best.below() - 1 - base) / symmetry.order();
  std::uint64_t least = 1;
  Orbits orbits(shape);
  for (const FamilySearch::Gap gap : search.best_gaps()) {
    const std::vector<Column> set = search.columns_of(gap);
    const std::size_t before = orbits.size();
    orbits.add_kind(set, symmetry,
                    within_levels(covered_tuples(space, family, set), space.order(), shape));
    least = std::max<std::uint64_t>(least, orbits.size() - before);
    budget.spend(listing / search.best_gaps().size());
    if (least > most) return false;
  }
  const std::uint64_t count = std::min<std::uint64_t>(most, 3 * shape.tuples() / symmetry.order());
  StarterSearch starters(std::move(orbits), count, random.next());
  Rows solved;
  const auto offer = [&] {
    if (solved.empty()) return false;
    Rows rows = expand(space, family);
    symmetry.develop(solved, rows);
    best.offer(rows);
    return true;
  };
  try {
    for (; starters.run(budget); starters.drop_weakest()) {
      solved = starters.starters();
      if (solved.size() <= least) break;
    }
  } catch (const Interrupted&) {
    offer();
    throw;
  }
  return offer();
}

}  // namespace tway::generating
