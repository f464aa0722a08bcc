#include "generate/arrays/orbits/starters.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

namespace tway::generating {
namespace {

/// A changed cell rests for so many steps and a random few more.
constexpr std::uint64_t kLeastRest = 2;
constexpr std::uint64_t kMoreRest = 3;
/// Where no change of one cell fills a hole, one time in so many several cells change.
constexpr std::uint64_t kForceEvery = 16;
constexpr std::uint64_t kStepsPerWeight = 100;

}  // namespace

StarterSearch::StarterSearch(Orbits orbits, std::size_t starters, std::uint64_t seed)
    : orbits_(std::move(orbits)),
      random_(seed),
      rows_(orbits_.shape().no_rows()),
      members_(rows_.width()),
      tallies_(orbits_.size()),
      place_in_holes_(orbits_.size()),
      changed_at_(starters * rows_.width()) {
  const Shape& shape = orbits_.shape();
  for (std::uint32_t set = 0; set < orbits_.set_count(); ++set) {
    std::uint32_t worth = 1;
    for (const Column column : orbits_.set(set)) {
      members_[column].push_back({set, std::exchange(worth, worth * shape.levels)});
    }
  }
  rows_.cells.resize(changed_at_.size());
  for (Value& cell : rows_.cells) cell = static_cast<Value>(random_.below(shape.levels));
  tallies_[Orbits::kCovered] = {.count = 1, .weight = 0};
  const std::uint64_t tuples = shape.tuples();
  places_.reserve(starters * orbits_.set_count());
  for (std::size_t row = 0; row < starters; ++row) {
    for (std::size_t kind = 0; kind < orbits_.kind_count(); ++kind) {
      places_.insert(places_.end(), orbits_.first_set(kind + 1) - orbits_.first_set(kind),
                     kind * tuples);
    }
    for (Column column = 0; column < shape.width; ++column) {
      const Value level = rows_[row][column];
      for (const Member& member : members_[column]) {
        places_of(row)[member.set] += level * member.worth;
      }
    }
  }
  for (const std::uint32_t place : places_) ++tallies_[orbits_.orbit_at()[place]].count;
  for (std::uint32_t orbit = 0; orbit < tallies_.size(); ++orbit) {
    if (tallies_[orbit].count++ == 0) {
      leave(orbit);
    } else {
      --tallies_[orbit].count;
    }
  }
  fewest_holes_ = holes_.size();
  work_ = places_.size() * (shape.strength + 2) + 10 * orbits_.orbit_at().size();
}

inline void StarterSearch::enter(std::uint32_t orbit) {
  if (tallies_[orbit].count++ != 0) return;
  place_in_holes_[holes_.back()] = place_in_holes_[orbit];
  holes_[place_in_holes_[orbit]] = holes_.back();
  holes_.pop_back();
}

inline void StarterSearch::leave(std::uint32_t orbit) {
  if (--tallies_[orbit].count != 0) return;
  place_in_holes_[orbit] = holes_.size();
  holes_.push_back(orbit);
}

/// The changes of one cell that fill the hole.
void StarterSearch::list_changes(std::uint32_t hole) {
  const Shape& shape = orbits_.shape();
  const std::uint32_t kind = orbits_.example(hole) / shape.tuples();
  const std::uint32_t* orbit_at = orbits_.orbit_at().data();
  const std::size_t count = rows_.size();
  changes_.clear();
  for (std::uint32_t set = orbits_.first_set(kind); set < orbits_.first_set(kind + 1); ++set) {
    const std::span<const Column> columns = orbits_.set(set);
    for (std::uint32_t row = 0; row < count; ++row) {
      const Value* cells = rows_[row].data();
      const std::uint32_t held = places_of(row)[set];
      std::uint32_t worth = 1;
      for (const Column column : columns) {
        const std::uint32_t* line = orbit_at + (held - cells[column] * worth);
        for (std::uint32_t level = 0; level < shape.levels; ++level) {
          if (line[level * worth] == hole) {
            changes_.push_back({row, column, static_cast<Value>(level)});
          }
        }
        worth *= shape.levels;
      }
    }
    work_ += count * shape.strength * (shape.levels + 1);
  }
}

std::int64_t StarterSearch::gain_of(const Change& change) {
  const std::uint32_t* orbit_at = orbits_.orbit_at().data();
  const std::uint32_t* places = places_of(change.row);
  const std::vector<Member>& members = members_[change.column];
  const std::uint32_t shift = change.level - rows_[change.row][change.column];
  Tally* tallies = tallies_.data();
  std::int64_t gain = 0;
  if (orbits_.kind_count() == orbits_.set_count()) {
    for (const Member& member : members) {
      const Tally& old = tallies[orbit_at[places[member.set]]];
      const Tally& fresh = tallies[orbit_at[places[member.set] + shift * member.worth]];
      gain += std::int64_t{fresh.weight} * (fresh.count == 0 ? 1 : 0);
      gain -= std::int64_t{old.weight} * (old.count == 1 ? 1 : 0);
    }
    work_ += 10 + 3 * members.size();
    return gain;
  }
  // Several sets may share an orbit, so the change is made and taken back.
  for (const Member& member : members) {
    Tally& fresh = tallies[orbit_at[places[member.set] + shift * member.worth]];
    gain += std::int64_t{fresh.weight} * (fresh.count++ == 0 ? 1 : 0);
    Tally& old = tallies[orbit_at[places[member.set]]];
    gain -= std::int64_t{old.weight} * (--old.count == 0 ? 1 : 0);
  }
  for (const Member& member : members) {
    ++tallies[orbit_at[places[member.set]]].count;
    --tallies[orbit_at[places[member.set] + shift * member.worth]].count;
  }
  work_ += 10 + 4 * members.size();
  return gain;
}

void StarterSearch::make(const Change& change) {
  const std::uint32_t* orbit_at = orbits_.orbit_at().data();
  std::uint32_t* places = places_of(change.row);
  Value& cell = rows_[change.row][change.column];
  const std::uint32_t shift = change.level - std::exchange(cell, change.level);
  for (const Member& member : members_[change.column]) {
    const std::uint32_t old = places[member.set];
    places[member.set] += shift * member.worth;
    enter(orbit_at[places[member.set]]);
    leave(orbit_at[old]);
  }
  changed_at_[change.row * rows_.width() + change.column] = clock_;
  work_ += 5 * members_[change.column].size();
}

/// Writes a combination of the hole into any row.
void StarterSearch::force(std::uint32_t hole) {
  const Shape& shape = orbits_.shape();
  const auto row = static_cast<std::uint32_t>(random_.below(rows_.size()));
  std::uint32_t rest = orbits_.example(hole);
  for (const Column column : orbits_.set(orbits_.first_set(rest / shape.tuples()))) {
    make({row, column, static_cast<Value>(rest % shape.levels)});
    rest /= shape.levels;
  }
}

void StarterSearch::step() {
  const std::uint32_t hole = holes_[random_.below(holes_.size())];
  list_changes(hole);
  const std::uint64_t rested = ++clock_ - kLeastRest - random_.below(kMoreRest);
  std::optional<Change> best;
  std::pair<std::int64_t, std::uint64_t> best_merit{std::numeric_limits<std::int64_t>::min(), 0};
  for (const Change& change : changes_) {
    const std::uint64_t changed_at = changed_at_[change.row * rows_.width() + change.column];
    if (changed_at > rested) continue;
    const std::pair merit{gain_of(change), clock_ - changed_at};
    if (merit <= best_merit) continue;
    best_merit = merit;
    best = change;
  }
  if (best) {
    make(*best);
  } else if (changes_.empty() && random_.below(kForceEvery) == 0) {
    force(hole);
  }
  if (!holes_.empty() && random_.below(kStepsPerWeight) == 0) {
    ++tallies_[holes_[random_.below(holes_.size())]].weight;
  }
  fewest_holes_ = std::min(fewest_holes_, holes_.size());
  work_ += 60;
}

bool StarterSearch::run(Budget& budget) {
  budget.spend(std::exchange(work_, 0));
  while (!holes_.empty() && !rows_.empty() && budget.left() > 0) {
    step();
    budget.spend(std::exchange(work_, 0));
  }
  return holes_.empty();
}

void StarterSearch::drop_weakest() {
  const std::vector<std::uint32_t>& orbit_at = orbits_.orbit_at();
  const std::size_t sets = orbits_.set_count();
  std::pair<std::uint64_t, std::size_t> weakest{std::numeric_limits<std::uint64_t>::max(), 0};
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    std::uint64_t loss = 0;
    for (const std::uint32_t place : std::span(places_of(row), sets)) {
      const Tally& tally = tallies_[orbit_at[place]];
      loss += tally.count == 1 ? tally.weight : 0;
    }
    weakest = std::min(weakest, {loss, row});
  }
  const std::size_t last = rows_.size() - 1;
  for (const std::uint32_t place : std::span(places_of(weakest.second), sets)) {
    leave(orbit_at[place]);
  }
  if (weakest.second != last) {
    std::copy_n(places_of(last), sets, places_of(weakest.second));
    std::ranges::copy(rows_[last], rows_[weakest.second].begin());
  }
  work_ += 2 * places_.size();
  places_.resize(last * sets);
  rows_.cells.resize(last * rows_.width());
  fewest_holes_ = holes_.size();
}

}  // namespace tway::generating
