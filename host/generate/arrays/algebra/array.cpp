#include "generate/arrays/algebra/array.hpp"

#include <numeric>
#include <utility>

namespace tway::generating {

void BestArray::offer(const Rows& array) {
  Rows cut = shape_.no_rows();
  std::vector<Value> row(shape_.width);
  for (std::size_t at = 0, count = array.size(); at < count; ++at) {
    std::ranges::transform(array[at].first(shape_.width), row.begin(),
                           [&](Value level) { return level < shape_.levels ? level : kUnset; });
    if (row.size() - std::ranges::count(row, kUnset) >= shape_.strength) cut.push_back(row);
  }
  std::vector<RowIndex> order(cut.size());
  std::iota(order.begin(), order.end(), RowIndex{0});
  std::ranges::sort(order, [&](RowIndex a, RowIndex b) {
    return std::ranges::lexicographical_compare(cut[a], cut[b]);
  });
  const auto same = [&](RowIndex a, RowIndex b) { return std::ranges::equal(cut[a], cut[b]); };
  order.erase(std::unique(order.begin(), order.end(), same), order.end());
  if (order.size() >= below_) return;
  below_ = order.size();
  rows_.cells.clear();
  for (const RowIndex at : order) rows_.push_back(cut[at]);
}

}  // namespace tway::generating
