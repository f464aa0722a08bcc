#include "generate/arrays/families/search.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>

namespace tway::generating {
namespace {

constexpr std::int64_t kNoMove = std::numeric_limits<std::int64_t>::max();
/// A point that has moved rests for so many steps.
constexpr std::uint64_t kRestSteps = 2;
/// One worsening move in so many is made. In the place of the others, the gap gains weight.
constexpr std::uint64_t kSlipEvery = 50;
/// Only the latest gains of weight count, which also keeps a weight within a byte.
constexpr std::size_t kRemembered = 16;

}  // namespace

FamilySearch::FamilySearch(const VectorSpace& space, const Faces& faces, HashFamily family,
                           std::uint64_t seed, Budget& budget)
    : space_(space),
      faces_(faces),
      family_(std::move(family)),
      random_(seed),
      weights_(1 << 16, 1) {
  const Shape& shape = faces.shape();
  for (std::uint32_t block = 0; block < family_.size(); ++block) {
    spans_.emplace_back(space, faces, family_[block].points);
    budget.spend(8 * faces.size() + 2 * space.normals().size() * shape.width);
    if (family_[block].twin) {
      units_.back().twins = true;
    } else {
      units_.push_back({block, false});
    }
  }
  for (Column column = 0; column < shape.width; ++column) column_keys_.push_back(random_.next());
  face_keys_.resize(faces.size());
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    for (const Column column : faces[face]) face_keys_[face] += column_keys_[column];
    const Column end = faces[face].front();
    for (Column first = 0; first < end; first += 64) {
      std::uint64_t open = ~std::uint64_t{0} >> (64 - std::min(end - first, 64U));
      for (const Spans& spans : spans_) open &= spans.columns_on(spans.plane(face), first / 64);
      for (; open != 0; open &= open - 1) gaps_.push_back({face, first + std::countr_zero(open)});
    }
  }
  budget.spend(faces.size() * (shape.strength + family_.size()) + weights_.size() / 16);
  moved_at_.resize(units_.size() * shape.width);
  desks_.assign(shape.strength, {.costs = PointCosts(space),
                                 .risks = std::vector<std::vector<Risk>>(units_.size()),
                                 .covers = std::vector<std::uint64_t>(units_.size())});
  forget_best();
}

void FamilySearch::forget_best() {
  best_ = family_;
  best_gaps_ = gaps_;
}

std::vector<Column> FamilySearch::columns_of(Gap gap) const {
  std::vector<Column> columns(faces_[gap.face].begin(), faces_[gap.face].end());
  columns.insert(std::ranges::lower_bound(columns, gap.column), gap.column);
  return columns;
}

bool FamilySearch::covers(Unit unit, std::uint32_t face, Column column) const {
  const auto is_off = [&](const Spans& spans) {
    return (spans.columns_on(spans.plane(face), column / 64) >> column % 64 & 1) == 0;
  };
  return is_off(spans_[unit.block]) || (unit.twins && is_off(spans_[unit.block + 1]));
}

/// Looks at 64 sets at a time.
void FamilySearch::list_risks(Desk& desk) const {
  const Column column = desk.gap.column;
  const std::size_t count = units_.size();
  for (std::vector<Risk>& risks : desk.risks) risks.clear();
  std::uint64_t* covers = desk.covers.data();
  std::uint64_t words = 0;
  for (const Faces::Fan& fan : faces_.fans(column)) {
    for (Column first = 0; first < fan.end; first += 64, ++words) {
      std::uint64_t once = 0;
      std::uint64_t twice = 0;
      for (std::size_t at = 0; at < count; ++at) {
        const Spans* spans = &spans_[units_[at].block];
        std::uint64_t on = spans->columns_on(spans->plane(fan.face), first / 64);
        if (units_[at].twins) on &= spans[1].columns_on(spans[1].plane(fan.face), first / 64);
        covers[at] = ~on;
        twice |= once & ~on;
        once |= ~on;
      }
      std::uint64_t risky = ~twice & ~std::uint64_t{0} >> (64 - std::min(fan.end - first, 64U));
      if (column / 64 == first / 64) risky &= ~(std::uint64_t{1} << column % 64);
      for (; risky != 0; risky &= risky - 1) {
        const int bit = std::countr_zero(risky);
        const std::uint32_t face = fan.first_opposite + first + bit;
        const Risk risk{face, weights_[weight_place({face, column})]};
        if ((once >> bit & 1) == 0) {
          for (std::vector<Risk>& risks : desk.risks) risks.push_back(risk);
          continue;
        }
        std::size_t holder = 0;
        for (std::size_t at = 1; at < count; ++at) holder += at * (covers[at] >> bit & 1);
        desk.risks[holder].push_back(risk);
      }
    }
  }
  desk.work = words * (2 + family_.size());
  for (const std::vector<Risk>& risks : desk.risks) desk.work += 10 * risks.size();
}

/// The unit's best move among those that close the gap.
void FamilySearch::consider(Desk& desk, std::uint32_t unit, Random& random) const {
  const auto [block, twins] = units_[unit];
  const Column column = desk.gap.column;
  const std::uint32_t order = space_.order();
  const auto normal = space_.normals()[spans_[block].plane(desk.gap.face)];
  const auto twin_normal = space_.normals()[spans_[block + (twins ? 1 : 0)].plane(desk.gap.face)];
  if (space_.plane_of(normal) == 0 && space_.plane_of(twin_normal) == 0) return;
  const PointRange range = range_for(space_, family_, family_[block].frozen, column);
  std::uint32_t current = family_[block].points[column] - range.first;
  if (twins) {
    desk.work += desk.costs.score_twins(spans_[block], spans_[block + 1], desk.risks[unit], range);
    current = current * order + family_[block + 1].points[column] % order;
  } else {
    desk.work += desk.costs.score(spans_[block], desk.risks[unit], range);
  }
  const std::span<const std::uint32_t> costs = desk.costs.by_choice();
  const std::int64_t now = costs[current];
  std::int64_t most = desk.best.loss == kNoMove ? kNoMove : now + desk.best.loss;
  for (std::uint32_t choice = 0; choice < costs.size(); ++choice) {
    if (costs[choice] > most) continue;
    const std::uint32_t point = range.first + (twins ? choice / order : choice);
    if (space_.dot(normal, space_.split(point)) == 0 &&
        (!twins ||
         space_.dot(twin_normal, space_.split(point - point % order + choice % order)) == 0)) {
      continue;
    }
    const Move move{costs[choice] - now, random.next(), unit, choice};
    if (move.loss < desk.best.loss || move.lot < desk.best.lot) desk.best = move;
    most = costs[choice];
  }
  desk.work += 100 + costs.size();
}

void FamilySearch::find_move(Desk& desk) const {
  list_risks(desk);
  Random random(desk.seed);
  desk.best.loss = kNoMove;
  for (std::uint32_t unit = 0; unit < units_.size(); ++unit) {
    const std::uint64_t moved_at = moved_at_[desk.gap.column * units_.size() + unit];
    if (moved_at + kRestSteps < clock_) consider(desk, unit, random);
  }
}

std::uint64_t FamilySearch::make(const Desk& desk) {
  const Column column = desk.gap.column;
  const Unit unit = units_[desk.best.unit];
  const std::uint32_t order = space_.order();
  const std::uint32_t choice = desk.best.choice;
  const std::uint32_t point = range_for(space_, family_, family_[unit.block].frozen, column).first +
                              (unit.twins ? choice / order : choice);
  std::uint64_t work = 4 * (gaps_.size() + desk.risks[desk.best.unit].size());
  const auto move = [&](std::uint32_t block, std::uint32_t to) {
    family_[block].points[column] = to;
    work += spans_[block].move(column, to);
  };
  move(unit.block, point);
  if (unit.twins) move(unit.block + 1, point - point % order + choice % order);
  moved_at_[column * units_.size() + desk.best.unit] = clock_;

  std::erase_if(gaps_, [&](Gap gap) {
    return gap.column == column || std::ranges::count(faces_[gap.face], column) > 0;
  });
  for (const Risk risk : desk.risks[desk.best.unit]) {
    if (!covers(unit, risk.face, column)) gaps_.push_back({risk.face, column});
  }
  if (gaps_.size() < best_gaps_.size()) forget_best();
  return work;
}

std::uint64_t FamilySearch::step(base::Team& team) {
  ++clock_;
  const Gap gap = gaps_[random_.below(gaps_.size())];
  const std::vector<Column> columns = columns_of(gap);
  for (std::uint32_t own = 0; own < columns.size(); ++own) {
    std::uint32_t face = 0;
    for (std::uint32_t at = 0; at < columns.size(); ++at) {
      if (at != own) face += faces_.ranks().term(columns[at], at < own ? at : at - 1);
    }
    desks_[own].gap = {face, columns[own]};
    desks_[own].seed = random_.next();
  }
  team.share(static_cast<int>(desks_.size()), [&](int part, int) { find_move(desks_[part]); });

  std::uint64_t work = 200;
  for (const Desk& desk : desks_) work += desk.work;
  const Desk& chosen = *std::ranges::min_element(
      desks_, {}, [](const Desk& desk) { return std::pair(desk.best.loss, desk.best.lot); });
  const std::int64_t loss = chosen.best.loss;
  if (loss <= 0 || (loss != kNoMove && random_.below(kSlipEvery) == 0)) return work + make(chosen);
  add_weight(gap);
  return work;
}

void FamilySearch::add_weight(Gap gap) {
  const std::size_t place = weight_place(gap);
  ++weights_[place];
  raised_.push_back(place);
  if (raised_.size() < kRemembered) return;
  --weights_[raised_.front()];
  raised_.pop_front();
}

bool FamilySearch::run(Budget& budget, base::Team& team) {
  while (!gaps_.empty() && budget.left() > 0) budget.spend(step(team));
  return gaps_.empty();
}

}  // namespace tway::generating
