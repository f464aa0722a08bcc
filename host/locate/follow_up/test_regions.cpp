// A cause makes claims about regions of rows: those inside it fail, and those next to it pass. Each
// claim is a region that needs a run, and one row lies in as many of them as it can.
#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>

#include "base/counting.hpp"
#include "locate/follow_up/follow_up.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kMostRegions = 4096;
// Regions are listed anew for each run, so that must stay well under a second.
constexpr std::uint64_t kListingWords = std::uint64_t{1} << 28;
// A value is left out of a cause once that is 128 times as likely as its being inside.
constexpr Bits kBorderMargin = 7 * kBit;
// Parameters of three or more values give very many ways to split a cause into three bugs. The last
// few take a run each, so one in 128 may stay open.
constexpr std::uint64_t kSplitsPerOpenOne = 128;

using Regions = std::vector<Combination>;

/// Visits the combinations of single values that none of some rows holds, as partial rows.
struct UnheldWalk {
  const IndexedRows& index;
  WorkLimit work;
  Row partial;
  /// Returns whether to go on.
  std::function<bool(const Row&)> visit;

  /// Returns whether all were visited.
  bool run(std::span<const Setting> settings, const RowSet& rows, std::size_t size) {
    RowSet narrowed;
    for (std::size_t at = 0; at < settings.size(); ++at) {
      const auto [column, value] = settings[at];
      if (partial[column] != kUnset) continue;
      if (!work.spend(rows.size())) return false;
      if (size == 1 && overlap(rows, index.holding(settings[at]))) continue;
      intersect(rows, index.holding(settings[at]), narrowed);
      partial[column] = value;
      const bool goes_on = size == 1 ? work.spend(partial.size()) && visit(partial)
                                     : run(settings.subspan(at + 1), narrowed, size - 1);
      partial[column] = kUnset;
      if (!goes_on) return false;
    }
    return true;
  }
};

UnheldWalk walk_over(const IndexedRows& index, const Planning& planning,
                     std::function<bool(const Row&)> visit) {
  return {index, planning.work.part(kListingWords), Row(planning.evidence.width(), kUnset),
          std::move(visit)};
}

Combination with(Combination combination, Setting setting) {
  combination.insert(std::ranges::lower_bound(combination, setting), setting);
  return combination;
}

std::vector<RowIndex> every_row(const Rows& rows) {
  std::vector<RowIndex> all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Combination all_choices(const Evidence& evidence) {
  Combination all;
  for (Column column = 0; column < evidence.width(); ++column) {
    if (evidence.offers_choice(column))
      std::ranges::copy(evidence.choices(column), std::back_inserter(all));
  }
  return all;
}

/// Lists the regions inside a cause in which none of the witnesses lies.
struct InsideRegions {
  const Planning& planning;
  const Combination& cause;
  const Rows& witnesses;
  /// The most values that a region avoids.
  std::size_t depth;
  IndexedRows index{witnesses, every_row(witnesses)};
  WorkLimit work = planning.work.part(kListingWords);
  std::vector<Setting> avoided{};
  std::set<Combination> regions{};
  /// The regions that avoid `depth` values, all of parameters with three or more.
  std::set<Combination> deepest{};

  Regions run() {
    const LocateOptions& options = planning.evidence.options;
    UnheldWalk walk = walk_over(index, planning, [&](const Row& partial) {
      if (auto region = intersection(cause, set_cells(partial))) regions.insert(*region);
      return !is_full();
    });
    const Combination choices = all_choices(planning.evidence);
    walk.run(choices, index.all(), 1);
    walk.run(options.thorough ? choices : cause, index.all(), 2);
    add_escapes(index.all());
    const auto is_free = [&](Setting choice) {
      return has_many_values(choice) &&
             std::ranges::count(cause, choice.column, &Setting::column) == 0;
    };
    const std::uint64_t splits = base::binomial(std::ranges::count_if(choices, is_free), depth);
    if (options.thorough || cause.size() == 1 || is_full() ||
        deepest.size() > splits / kSplitsPerOpenOne)
      regions.merge(deepest);
    return {regions.begin(), regions.end()};
  }

  [[nodiscard]] bool has_many_values(Setting setting) const {
    return witnesses.value_counts[setting.column] > 2;
  }
  [[nodiscard]] bool is_full() const { return regions.size() + deepest.size() >= kMostRegions; }

  /// If every witness holds one of a few further values, the cause may be only the common part of
  /// that many bugs. A row without those values tells. `rest` hold none of the values so far.
  void add_escapes(const RowSet& rest) {
    const auto row = witnesses[first_row(rest)];
    RowSet others;
    for (const Setting setting : set_cells(row)) {
      if (is_full() || !work.spend(rest.size())) return;
      if (!planning.evidence.offers_choice(setting.column)) continue;
      avoided.push_back(setting);
      others = rest;
      subtract(others, index.holding(setting));
      if (is_empty(others)) {
        add_region_without_avoided();
      } else if (avoided.size() < depth) {
        add_escapes(others);
      }
      avoided.pop_back();
    }
  }

  /// Adds none if a value is needless, since the region without it is listed too.
  void add_region_without_avoided() {
    work.spend(avoided.size() * (index.words() + 64));
    std::optional<Combination> region = cause;
    for (const Setting setting : avoided) {
      RowSet only_here = index.holding(setting);
      for (const Setting other : avoided) {
        if (other != setting) subtract(only_here, index.holding(other));
      }
      Combination choices = planning.evidence.choices(setting.column);
      std::erase(choices, setting);
      if (!region || is_empty(only_here) || choices.empty()) return;
      region = intersection(*region, choices);
    }
    const bool may_stay_open =
        avoided.size() == depth &&
        std::ranges::all_of(avoided, [&](Setting each) { return has_many_values(each); });
    if (region) (may_stay_open ? deepest : regions).insert(std::move(*region));
  }
};

/// The highest strength sought at which the rows that ran are a covering array, and at least pairs.
std::size_t suite_strength(const Planning& planning) {
  const Evidence& evidence = planning.evidence;
  std::vector<RowIndex> tried = evidence.sorted;
  std::erase_if(tried, [&](RowIndex row) { return evidence.is_untried(row); });
  const IndexedRows index(evidence.results.rows, std::move(tried));
  UnheldWalk walk = walk_over(index, planning, [&](const Row& partial) {
    return !planning.builder.validity().can_cover(partial);
  });
  std::size_t strength = std::min<std::size_t>(2, planning.costs.largest());
  while (strength < planning.costs.largest() &&
         walk.run(all_choices(evidence), index.all(), strength + 1)) {
    ++strength;
  }
  return strength;
}

/// Rows outside all causes, until each region has one.
std::vector<Row> rows_in(Regions regions, const Planning& planning, const RowSet& failures,
                         std::size_t limit) {
  const Demand outside{{}, planning.explanation.combinations()};
  std::vector<Row> rows;
  while (rows.size() < limit) {
    auto row = planning.builder.cover(regions, outside, planning.builder.least_seen(failures));
    if (!row) break;
    std::erase_if(regions, [&](const Combination& region) { return holds(*row, region); });
    rows.push_back(std::move(*row));
  }
  return rows;
}

}  // namespace

std::vector<Row> test_border(const Planning& planning, const Fit& cause, std::size_t limit) {
  const Evidence& evidence = planning.evidence;
  const Bits margin = (evidence.options.thorough ? 2 : 1) * kBorderMargin;
  Regions regions;
  for (const Term term : terms_of(cause.combination)) {
    Combination rest = cause.combination;
    std::erase_if(rest, [&](Setting setting) { return setting.column == term[0].column; });
    const Combination choices = evidence.choices(term[0].column);
    for (const Setting choice : choices) {
      if (std::ranges::binary_search(term, choice)) continue;
      Combination wider =
          term.size() + 1 == choices.size() ? rest : with(cause.combination, choice);
      const std::size_t needed = planning.costs.passes_to_refute(wider, cause.combination, margin);
      if (evidence.passed.count_holding(with(rest, choice), needed) < needed)
        regions.push_back(with(rest, choice));
    }
  }
  return rows_in(std::move(regions), planning, cause.own, limit);
}

std::vector<Row> test_inside(const Planning& planning, const Fit& cause, std::size_t limit) {
  const Evidence& evidence = planning.evidence;
  std::vector<Row> rows;
  // A failure that another cause explains says nothing of this one. Planned rows are taken to fail.
  Rows witnesses{evidence.results.rows.value_counts};
  for_each_bit(cause.own, [&](std::size_t bit) { witnesses.push_back(evidence.failed_row(bit)); });
  // Under masking each region takes several runs, so fewer are tried unless too many rows pass.
  const double masking = evidence.masking;
  const bool passes_as_expected =
      masking > 0 && static_cast<double>(cause.passed) * (1 - masking) <=
                         static_cast<double>(witnesses.size()) * masking + 2;
  const std::size_t depth = (passes_as_expected ? 2 : 3) + (evidence.options.thorough ? 1 : 0);
  const Demand inside{cause.combination, planning.causes_other_than(cause)};
  while (rows.size() < limit) {
    Regions regions = InsideRegions{planning, cause.combination, witnesses, depth}.run();
    auto row = planning.builder.cover(regions, inside, planning.builder.least_seen(cause.own));
    if (!row) break;
    witnesses.push_back(*row);
    rows.push_back(std::move(*row));
  }
  return rows;
}

// A row that fails for one reason has not tested its other combinations. Testing those again is the
// idea of feedback-driven testing (Dumlu, Yilmaz, Cohen and co-authors).
std::vector<Row> uncover_hidden(const Planning& planning, std::size_t limit) {
  const Evidence& evidence = planning.evidence;
  if (planning.explanation.causes.empty() || planning.costs.largest() == 0) return {};
  Regions regions;
  UnheldWalk walk = walk_over(evidence.passed, planning, [&](const Row& partial) {
    const auto is_held = [&](const Fit& cause) { return holds(partial, cause.combination); };
    if (std::ranges::any_of(planning.explanation.causes, is_held)) return true;
    Combination region = set_cells(partial);
    if (evidence.failed.count_holding(region, 0) > 0) regions.push_back(std::move(region));
    return regions.size() < kMostRegions;
  });
  walk.run(evidence.settings, evidence.passed.all(), suite_strength(planning));
  return rows_in(std::move(regions), planning, evidence.failed.all(), limit);
}

}  // namespace tway::locating
