// Finds a whole family of few blocks. It is then made smaller in two ways: its blocks come to share
// coordinates, and so rows; or it loses blocks, and single rows cover what is then missing.
#include "generate/arrays/families/hashed.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/machine.hpp"
#include "generate/arrays/families/completion.hpp"

namespace tway::generating {
namespace {

constexpr std::uint64_t kMostFaces = 1 << 21;
constexpr std::uint64_t kMostSetsToHash = 1 << 28;
constexpr std::uint64_t kMostCells = 1 << 26;
/// A search with no more gaps than this may well succeed with more work.
constexpr std::size_t kFewGaps = 12;
constexpr std::uint64_t kCompletions = 8;
/// Scoring is shared among threads from so many sets or points a column.
constexpr std::uint64_t kLeastForThreads = 1500;

/// So many random blocks leave few enough gaps to be closed at once.
std::size_t blocks_to_start(const Shape& shape) {
  const std::uint32_t order = field_order_from(shape.levels);
  double independent = 1;
  for (std::uint32_t at = 1; at < shape.strength; ++at) {
    independent *= 1 - 1 / static_cast<double>(power_of(order, at));
  }
  std::size_t blocks = 0;
  for (auto gaps = static_cast<double>(shape.sets()); blocks == 0 || gaps > shape.width; ++blocks) {
    gaps *= 1 - independent;
  }
  return blocks;
}

int threads_to_score(const Shape& shape, const Context& context) {
  const std::uint64_t size =
      std::max(shape.sets() * shape.strength / shape.width, shape.tuples() / shape.levels);
  if (size < kLeastForThreads) return 1;
  return std::min(thread_count(context), static_cast<int>(shape.strength));
}

class HashPlan {
 public:
  HashPlan(BestArray& best, Budget& budget, Random& random)
      : best_(best),
        budget_(budget),
        random_(random),
        space_(field_order_from(best.shape().levels), best.shape().strength),
        faces_(best.shape()),
        brief_(budget.left() / 60) {}

  void run() {
    find_whole();
    if (whole_.empty() || best_.is_optimal()) return;
    Search fewer = drop_blocks(brief_);
    share_coordinates(brief_ / 2);
    if (!fewer) return;
    const std::size_t gaps = fewer->best_gaps().size();
    const bool completes = complete_ever_fewer(fewer);
    if (gaps <= kFewGaps && drop_without_sharing()) return;
    if (completes) return complete_several(*fewer, budget_.left());
    if (gaps <= 2 * kFewGaps) complete_several(*fewer, budget_.left() / 2);
    share_coordinates(budget_.left() / 8);
  }

 private:
  using Search = std::unique_ptr<FamilySearch>;

  Search start(HashFamily family) {
    return std::make_unique<FamilySearch>(space_, faces_, std::move(family), random_.next(),
                                          budget_);
  }

  bool search(FamilySearch& own, std::uint64_t work) {
    base::Team team(threads_to_score(best_.shape(), budget_.context()));
    Budget part = budget_.part(work);
    return own.run(part, team);
  }

  /// A search that comes close goes on for longer. A whole family is taken.
  bool attempt(FamilySearch& own, std::uint64_t work) {
    if (!search(own, work) && (own.best_gaps().size() > kFewGaps || !search(own, 3 * work))) {
      return false;
    }
    take(own.best());
    return true;
  }

  void take(const HashFamily& family) {
    whole_ = family;
    if (count_rows(space_, whole_) >= best_.below()) return;
    const Rows rows = expand(space_, whole_);
    best_.offer(rows);
    budget_.spend(10 * rows.cells.size());
  }

  void find_whole() {
    const Shape& shape = best_.shape();
    const bool on_two_planes = shape.strength == 3 && shape.width > space_.order() + 2 &&
                               shape.width <= space_.sharing(1) + space_.order() + 1;
    if (on_two_planes) return take(two_planes(space_, shape.width));
    HashFamily family;
    for (std::size_t blocks = blocks_to_start(shape); budget_.left() > 0; ++blocks) {
      while (family.size() < blocks)
        family.push_back(random_block(space_, shape.width, 1, random_));
      const Search own = start(family);
      if (attempt(*own, 4 * brief_)) return;
      family = own->best();
    }
  }

  /// Returns the search that failed.
  Search drop_blocks(std::uint64_t work) {
    while (whole_.size() > 1) {
      Search own = start({whole_.begin(), whole_.end() - 1});
      if (!attempt(*own, work)) {
        one_short_ = own->best();
        return own;
      }
    }
    return nullptr;
  }

  /// Without the first coordinate in common there are more points to choose from.
  bool drop_without_sharing() {
    HashFamily family = one_short_;
    for (HashBlock& block : family) block.frozen = 0;
    return count_rows(space_, family) < best_.below() && attempt(*start(family), 3 * brief_);
  }

  /// Goes down block by block for as long as completing gives a smaller array, and leaves the last
  /// search for which it did. Returns false if it never did.
  bool complete_ever_fewer(Search& own) {
    const auto completes = [&](const FamilySearch& partial) {
      Budget part = budget_.part(4 * brief_);
      return offer_completed(space_, partial, best_, part, random_);
    };
    if (!completes(*own)) return false;
    while (own->best().size() > 1) {
      Search fewer = start({own->best().begin(), own->best().end() - 1});
      search(*fewer, 2 * brief_);
      if (!completes(*fewer)) break;
      own = std::move(fewer);
    }
    return true;
  }

  /// How many rows complete a family depends on how its gaps lie.
  void complete_several(FamilySearch& partial, std::uint64_t work) {
    for (std::uint64_t round = 0; round < kCompletions; ++round) {
      if (search(partial, work / kCompletions / 2)) {
        take(partial.best());
        return share_coordinates(budget_.left() / 8);
      }
      Budget part = budget_.part(work / kCompletions / 2);
      offer_completed(space_, partial, best_, part, random_);
      partial.forget_best();
    }
  }

  /// Gives the block so many first coordinates of the first block, and those before it as many.
  [[nodiscard]] HashFamily with_frozen(std::size_t last, std::uint32_t frozen) const {
    HashFamily family = whole_;
    for (std::size_t at = 0; at < family.size(); ++at) {
      HashBlock& block = family[at];
      if (at > last && !block.twin) break;
      block.frozen = std::max(block.frozen, frozen);
      for (Column column = 0; column < block.points.size(); ++column) {
        const PointRange range = range_for(space_, family, frozen, column);
        std::uint32_t& point = block.points[column];
        if (point - range.first >= range.count) point = range.first + point % range.count;
      }
    }
    return family;
  }

  [[nodiscard]] HashFamily with_twin(std::size_t at) const {
    HashFamily family = whole_;
    family[at].twin = true;
    family[at].frozen = family[at - 1].frozen;
    for (Column column = 0; column < family[at].points.size(); ++column) {
      std::uint32_t& point = family[at].points[column];
      point =
          family[at - 1].points[column] / space_.order() * space_.order() + point % space_.order();
    }
    return family;
  }

  /// The largest savings first. Each kind is tried on one block after another, until one fails.
  void share_coordinates(std::uint64_t work) {
    const auto holds = [&](HashFamily family) {
      if (count_rows(space_, family) >= count_rows(space_, whole_)) return true;
      return budget_.left() > 0 && attempt(*start(std::move(family)), work);
    };
    if (!holds(with_frozen(whole_.size(), 1)) || space_.dimension() == 2) return;
    for (HashBlock& block : whole_) block.frozen = 1;
    std::size_t at = 1;
    while (at < whole_.size() && holds(with_twin(at))) at += 2;
    for (std::uint32_t frozen = space_.dimension() - 1; frozen >= 2; --frozen) {
      for (at = 1; at < whole_.size() && holds(with_frozen(at, frozen));) ++at;
    }
  }

  BestArray& best_;
  Budget& budget_;
  Random& random_;
  VectorSpace space_;
  Faces faces_;
  std::uint64_t brief_;
  HashFamily whole_;
  HashFamily one_short_;
};

/// A size that the search reaches as a rule.
std::uint64_t hashed_size_estimate(const Shape& shape) {
  const std::size_t blocks = blocks_to_start(shape);
  return (blocks > 2 ? blocks - 1 : blocks) *
         power_of(field_order_from(shape.levels), shape.strength);
}

}  // namespace

bool can_hash(const Shape& shape) {
  const std::uint32_t order = field_order_from(shape.levels);
  return shape.strength >= 2 && VectorSpace::fits(order, shape.strength) &&
         base::binomial(shape.width, shape.strength - 1) <= kMostFaces &&
         shape.sets() <= kMostSetsToHash && hashed_size_estimate(shape) * shape.width <= kMostCells;
}

void offer_hashed(BestArray& best, Budget& budget, Random& random) {
  // A search does not save half of the estimate.
  if (best.is_optimal() || hashed_size_estimate(best.shape()) / 2 >= best.below()) return;
  const Shape& shape = best.shape();
  const std::uint64_t face_bytes = 16 * std::uint64_t{shape.strength} + 6 * blocks_to_start(shape);
  require_search_memory(base::binomial(shape.width, shape.strength - 1) * face_bytes +
                            4 * sizeof(Value) * hashed_size_estimate(shape) * shape.width,
                        budget);
  HashPlan(best, budget, random).run();
}

}  // namespace tway::generating
