#pragma once

#include <cstdint>

#include "generate/arrays/algebra/array.hpp"
#include "generate/arrays/algebra/budget.hpp"

/// Covering arrays that are computed, not searched for.
namespace tway::generating {

/// Arrays from the logarithms of differences in a finite field; for two levels, Paley's matrices.
void offer_cyclotomic(BestArray& best, Budget& budget);

/// The Nordstrom-Robinson code and its shortenings, for up to 16 columns of two levels.
void offer_nordstrom_robinson(BestArray& best, Budget& budget);

/// The smallest array of strength 2 and two levels (Kleitman and Spencer; Katona).
Rows two_level_pairs(std::uint32_t width);

/// Strength 3 on twice the columns, from arrays of strength 3 and 2 (Roux; Chateauneuf and Kreher).
Rows double_columns(const Rows& triples, const Rows& pairs);

/// How many copies of an array `raise_columns` takes.
std::uint32_t copies_to_raise(const Shape& shape, std::uint32_t exponent);

/// The same strength on the columns of `shape`, which are at most those of `array` to the power of
/// the exponent. The columns of `array` are a prime power, and at least the copies less one.
Rows raise_columns(const Rows& array, const Shape& shape, std::uint32_t exponent);

}  // namespace tway::generating
