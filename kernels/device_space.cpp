#include "kernels/device_space.hpp"

#include <algorithm>
#include <utility>

#include "kernels/thrust_calls.hpp"

namespace tway::cuda {

DeviceSpace::DeviceSpace(Layout layout, int multiprocessors, const Tuning& tuning)
    : layout_(std::move(layout)),
      tuning_(tuning),
      geometry_(choose_geometry(layout_.most_places, multiprocessors, tuning)),
      families_(layout_.families),
      terms_(layout_.terms),
      tails_(layout_.tails),
      heads_(layout_.head_cells),
      binomials_(binomial_table(layout_)),
      combinations_(layout_.combinations),
      view_{.families = families_.data(),
            .terms = terms_.data(),
            .tails = tails_.data(),
            .heads = heads_.data(),
            .binomials = binomials_.data(),
            .combinations = combinations_.data(),
            .family_count = static_cast<std::uint32_t>(layout_.families.size()),
            .layers = static_cast<std::uint32_t>(layout_.combinations.size()),
            .tiles = static_cast<std::uint32_t>(layout_.tiles),
            .most_places = layout_.most_places} {
  for (unsigned size = 1; size < layout_.head_tables.size(); ++size) {
    const HeadTable& table = layout_.head_tables[size];
    if (table.heads > 0) fill_head_table(view_, size, table.heads, heads_.data() + table.first);
  }
}

std::uint64_t DeviceSpace::work_of(std::uint64_t rows) const {
  return std::max<std::uint64_t>(1, rows * layout_.tiles);
}

}  // namespace tway::cuda
