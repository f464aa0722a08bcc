#include "generate/arrays/arrays.hpp"

#include "generate/arrays/algebra/constructions.hpp"
#include "generate/arrays/algebra/field.hpp"
#include "generate/arrays/families/hashed.hpp"
#include "generate/arrays/orbits/developed.hpp"

namespace tway::generating {
namespace {

/// An ingredient of a product, or no rows if none is found below this size.
Rows ingredient(const Shape& shape, std::uint64_t below, Budget budget, Random& random) {
  BestArray best(shape, below);
  if (shape.width > shape.strength) offer_all(best, budget, random);
  return best.rows();
}

void offer_doubled(BestArray& best, Budget& budget, Random& random) {
  const Shape& shape = best.shape();
  if (shape.strength != 3 || shape.width < 4 * shape.levels + 6) return;
  const std::uint32_t half = (shape.width + 1) / 2;
  const std::uint64_t copies = shape.levels - 1;
  const Rows pairs =
      ingredient({2, half, shape.levels}, (best.below() - shape.tuples()) / copies + 1,
                 budget.part(budget.left() / 4), random);
  if (pairs.empty()) return;
  const Rows triples = ingredient({3, half, shape.levels}, best.below() - copies * pairs.size(),
                                  budget.part(budget.left()), random);
  if (!triples.empty()) best.offer(double_columns(triples, pairs));
}

void offer_raised(BestArray& best, Budget& budget, Random& random) {
  const Shape& shape = best.shape();
  for (std::uint32_t exponent = 2; exponent <= 3 && shape.strength > 2; ++exponent) {
    const std::uint32_t copies = copies_to_raise(shape, exponent);
    std::uint32_t width = field_order_from(copies - 1);
    while (power_of(width, exponent) < shape.width) width = field_order_from(width + 1);
    if (2 * width > shape.width) continue;
    const Rows array =
        ingredient({shape.strength, width, shape.levels}, (best.below() - 2) / copies + 2,
                   budget.part(budget.left() / 2), random);
    if (!array.empty()) best.offer(raise_columns(array, shape, exponent));
  }
}

/// Sixteenths of the work that is left, for each in turn.
struct Shares {
  std::uint64_t families;
  std::uint64_t products;
};

/// Families lose to groups for two levels, and for levels that are no field's. They win from
/// strength 4 on.
Shares shares_for(const Shape& shape) {
  const std::uint64_t products = shape.strength == 3 ? 4 : 1;
  if (!can_develop(shape)) return {shape.strength == 3 ? 12U : 15U, 16};
  if (shape.levels == 2) return {shape.strength > 4 ? 2U : 0U, products};
  if (shape.strength <= 3 || prime_of(shape.levels) == 0) return {4, products};
  return {shape.levels == 3 ? 10U : 15U, products};
}

}  // namespace

void offer_all(BestArray& best, Budget& budget, Random& random) {
  const Shape& shape = best.shape();
  if (shape.strength == 2 && shape.levels == 2) return best.offer(two_level_pairs(shape.width));
  const auto give = [&](std::uint64_t sixteenths, const auto& offer) {
    Budget part = budget.part(budget.left() / 16 * sixteenths);
    if (part.left() > 0 && !best.is_optimal()) offer(part);
  };
  give(shape.levels == 2 ? 8 : 1, [&](Budget& part) {
    offer_nordstrom_robinson(best, part);
    offer_cyclotomic(best, part);
  });
  const Shares shares = shares_for(shape);
  if (can_hash(shape))
    give(shares.families, [&](Budget& part) { offer_hashed(best, part, random); });
  give(shares.products, [&](Budget& part) {
    offer_raised(best, part, random);
    offer_doubled(best, part, random);
  });
  if (can_develop(shape)) give(16, [&](Budget& part) { offer_developed(best, part, random); });
}

}  // namespace tway::generating
