#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "simulate/ordering/ordering.hpp"

namespace tway::simulating {
namespace {

std::size_t draw_size(std::span<const std::uint64_t> weights, Random& random) {
  std::uint64_t lot = random.below(std::reduce(weights.begin(), weights.end()));
  std::size_t at = 0;
  for (; lot >= weights[at]; ++at) lot -= weights[at];
  return at + 1;
}

}  // namespace

FaultMatrix plant_faults(const Planting& planting, const Rows& rows,
                         std::span<const Column> columns, std::span<const RowIndex> invalid,
                         std::uint64_t seed) {
  Random random(seed);
  FaultMatrix matrix{std::vector<std::string>(planting.faults),
                     std::vector<std::uint8_t>(rows.size() * planting.faults)};
  std::vector<Column> pool(columns.begin(), columns.end());
  for (std::size_t fault = 0; fault < planting.faults; ++fault) {
    std::vector<Value> values(draw_size(planting.size_weights, random));
    for (std::size_t at = 0; at < values.size(); ++at) {
      std::swap(pool[at], pool[at + random.below(pool.size() - at)]);
      values[at] = static_cast<Value>(random.below(std::max(1U, rows.value_counts[pool[at]])));
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::size_t held = 0;
      while (held < values.size() && rows[row][pool[held]] == values[held]) ++held;
      matrix.detects[row * planting.faults + fault] = held == values.size() ? 1 : 0;
    }
  }
  for (const RowIndex row : invalid) {
    std::fill_n(matrix.detects.begin() + row * planting.faults, planting.faults, 0);
  }
  return matrix;
}

void drop_easy_faults(FaultMatrix& faults, double percent) {
  const std::size_t count = faults.names.size();
  if (count == 0) return;
  const std::size_t rows = faults.detects.size() / count;
  std::vector<double> detections(count);
  for (std::size_t at = 0; at < faults.detects.size(); ++at)
    detections[at % count] += faults.detects[at];
  for (std::size_t at = 0; at < faults.detects.size(); ++at) {
    if (100 * detections[at % count] > percent * static_cast<double>(rows)) faults.detects[at] = 0;
  }
}

}  // namespace tway::simulating
