#include "generate/best_first.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "base/counting.hpp"
#include "generate/problem/tuning.hpp"
#include "prioritize/batch.hpp"
#include "tway/errors.hpp"

namespace tway::generating {
namespace {

/// The highest strength that is cheap, or 0 if pairs are not.
int cheap_strength(const measure::ScoredSuite& scored, int strength) {
  const std::uint64_t rows = scored.size();
  const std::uint64_t width = scored.columns().size();
  // The engine handles the columns of a wide suite many at a time.
  const auto sets = [&](int size) {
    return base::binomial(width, size) / std::min<std::uint64_t>(1 + width / 32, 32);
  };
  std::vector<std::uint32_t> counts = scored.value_counts();
  std::ranges::sort(counts, std::greater{});
  const std::uint64_t per_row =
      std::max(tuning::kCheapOrder / rows, sets(strength) / tuning::kChecksPerOrder);
  // Each pick updates every row, until the picks cover the strength.
  std::uint64_t picks = 4;
  int cheap = 0;
  while (cheap < strength) {
    picks = std::min(rows, picks * counts[cheap]);
    if (sets(cheap + 1) + picks / 8 > per_row) break;
    ++cheap;
  }
  return cheap >= std::min(strength, 2) ? cheap : 0;
}

}  // namespace

Rows best_rows_first(const measure::ScoredSuite& scored, int strength, std::size_t leading,
                     std::uint64_t seed, const Context& context) {
  const int cheap = cheap_strength(scored, strength);
  if (cheap == 0) return scored.cells();
  const std::vector<RowIndex> first = measure::original_order(leading);
  // With a seed, the rows that add nothing at that strength follow at random, which covers higher
  // strengths sooner than the regular order of a method does.
  const ordering::Result result =
      ordering::order_one(scored, {.strength = cheap, .first = first}, {.seed = seed}, context);
  if (!result.failure.empty()) throw ResourceError(result.failure);
  if (result.interrupted) throw Interrupted();
  Rows rows{.value_counts = scored.value_counts()};
  rows.cells.reserve(scored.cells().cells.size());
  for (const RowIndex row : result.order) rows.push_back(scored.cells()[row]);
  return rows;
}

}  // namespace tway::generating
