#include "generate/arrays/orbits/orbits.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace tway::generating {

void Symmetry::develop(const Rows& starters, Rows& rows) const {
  for (std::size_t at = 0; at < starters.size(); ++at) {
    for (const Permutation& sources : columns) {
      for (const Permutation& names : levels) {
        for (const Value source : sources) rows.cells.push_back(names[starters[at][source]]);
      }
    }
  }
}

Permutation identity_on(std::uint32_t size) {
  Permutation same(size);
  std::iota(same.begin(), same.end(), Value{0});
  return same;
}

std::vector<Permutation> group_of(const std::vector<Permutation>& generators) {
  std::vector<Permutation> group{identity_on(generators.front().size())};
  std::set<Permutation> known{group.front()};
  for (std::size_t at = 0; at < group.size(); ++at) {
    for (const Permutation& generator : generators) {
      Permutation product = group[at];
      for (Value& image : product) image = generator[image];
      if (known.insert(product).second) group.push_back(std::move(product));
    }
  }
  return group;
}

std::span<const Column> Orbits::add_kind(std::span<const Column> set, const Symmetry& symmetry,
                                         const std::vector<bool>& covered) {
  const std::size_t start = columns_.size();
  // For each permutation that keeps the set, the worth of the digit that each position goes to.
  std::vector<std::vector<std::uint32_t>> turns;
  std::set<std::vector<Column>> images;
  std::vector<Column> image(set.size());
  for (const Permutation& permutation : symmetry.columns) {
    std::ranges::transform(set, image.begin(), [&](Column column) { return permutation[column]; });
    std::vector<Column> sorted = image;
    std::ranges::sort(sorted);
    if (std::ranges::equal(sorted, set)) {
      std::vector<std::uint32_t>& worths = turns.emplace_back();
      for (const Column column : image) {
        worths.push_back(power_of(shape_.levels, std::ranges::find(set, column) - set.begin()));
      }
    }
    if (images.insert(std::move(sorted)).second) {
      columns_.insert(columns_.end(), image.begin(), image.end());
    }
  }
  first_set_.push_back(first_set_.back() + images.size());

  const std::size_t first = orbit_at_.size();
  orbit_at_.resize(first + covered.size(), kCovered);
  std::vector<Value> digits(set.size());
  for (std::uint32_t tuple = 0; tuple < covered.size(); ++tuple) {
    if (covered[tuple] || orbit_at_[first + tuple] != kCovered) continue;
    std::uint32_t rest = tuple;
    for (Value& digit : digits) {
      digit = static_cast<Value>(rest % shape_.levels);
      rest /= shape_.levels;
    }
    for (const std::vector<std::uint32_t>& worths : turns) {
      for (const Permutation& names : symmetry.levels) {
        std::size_t place = first;
        for (std::size_t at = 0; at < digits.size(); ++at) place += names[digits[at]] * worths[at];
        orbit_at_[place] = examples_.size();
      }
    }
    examples_.push_back(first + tuple);
  }
  return std::span(columns_).subspan(start);
}

}  // namespace tway::generating
