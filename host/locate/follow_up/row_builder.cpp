#include "locate/follow_up/row_builder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/contract.hpp"
#include "tway/errors.hpp"

namespace tway::locating {
namespace {

constexpr int kBacktrackingSteps = 2000;
constexpr int kClimbingPasses = 4;
constexpr std::size_t kMostAlternatives = 64;
constexpr std::size_t kPackings = 3;
// With more columns, it is quicker to look at each combination in turn.
constexpr std::size_t kWidestIndexed = 256;
constexpr std::size_t kMostRegionsPacked = 16;
constexpr std::size_t kMostTestsCompared = 128;

const Combination* first_held(const Row& row, const std::vector<Combination>& combinations) {
  const auto found =
      std::ranges::find_if(combinations, [&](const auto& c) { return holds(row, c); });
  return found == combinations.end() ? nullptr : &*found;
}

}  // namespace

CombinationIndex::CombinationIndex(const Evidence& evidence,
                                   const std::vector<Combination>& combinations)
    : combinations_(combinations) {
  if (evidence.width() > kWidestIndexed) return;
  std::vector<RowSet> silent(evidence.width(), all_rows(combinations.size()));
  for (std::size_t at = 0; at < combinations.size(); ++at) {
    for (const Setting setting : combinations[at]) erase(silent[setting.column], at);
  }
  for (Column column = 0; column < silent.size(); ++column)
    allowing_.emplace_back(evidence.results.rows.value_counts[column] + 1, silent[column]);
  for (std::size_t at = 0; at < combinations.size(); ++at) {
    for (const auto [column, value] : combinations[at]) insert(allowing_[column][value], at);
  }
}

RowSet CombinationIndex::held_by(const Row& row) const {
  RowSet held = all_rows(combinations_.size());
  for (std::size_t at = 0; allowing_.empty() && at < combinations_.size(); ++at) {
    if (!holds(row, combinations_[at])) erase(held, at);
  }
  for (Column column = 0; column < allowing_.size(); ++column) {
    intersect(held,
              row[column] == kUnset ? allowing_[column].back() : allowing_[column][row[column]],
              held);
  }
  return held;
}

struct RowBuilder::Attempt {
  const Demand& demand;
  const Row& preferred;
  Row partial;
  Row whole{};
  /// The first row met that would do, but has run before.
  std::optional<Row> repeat{};
  int steps_left = kBacktrackingSteps;
};

RowBuilder::RowBuilder(const Evidence& evidence, RunCount most_runs, const std::stop_token& stop)
    : evidence_(evidence),
      most_runs_(most_runs),
      stop_(stop),
      validity_(evidence, stop),
      // The results alone decide the next row, so a search that is resumed goes the same way.
      random_(derive_seed(evidence.options.seed, evidence.results.rows.size())) {
  if (!evidence.tests) return;
  const Rows& rows = evidence.results.rows;
  std::vector<RowIndex> tests;
  for (const RowIndex row : evidence.sorted) {
    if (evidence.is_untried(row) && is_new(rows[row]) &&
        (tests.empty() || !std::ranges::equal(rows[row], rows[tests.back()]))) {
      tests.push_back(row);
    }
  }
  untried_ = IndexedRows(rows, std::move(tests));
}

std::vector<Row> RowBuilder::tests_meeting(const Demand& demand) {
  RowSet fitting = untried_.holding(demand.held);
  for (const Combination& avoided : demand.avoided) subtract(fitting, untried_.holding(avoided));
  // One from each stretch: a fixed step would keep meeting the same values in a sorted suite.
  const std::size_t stretch = count(fitting) / kMostTestsCompared + 1;
  std::vector<Row> found;
  std::size_t seen = 0;
  std::size_t wanted = 0;
  for_each_bit(fitting, [&](std::size_t bit) {
    if (seen % stretch == 0) wanted = seen + random_.below(stretch);
    if (seen++ != wanted) return;
    const auto cells = evidence_.results.rows[untried_.member(bit)];
    found.emplace_back(cells.begin(), cells.end());
  });
  return found;
}

bool RowBuilder::is_new(std::span<const Value> row) const {
  const RunCount runs = evidence_.runs_of(row);
  return runs.with_verdict + runs.without_verdict == 0;
}

bool RowBuilder::may_run_again(const Row& row) const {
  const RunCount runs = evidence_.runs_of(row);
  return runs.with_verdict < most_runs_.with_verdict &&
         runs.without_verdict < most_runs_.without_verdict;
}

std::vector<Value> RowBuilder::alternatives(Setting current, Value first) const {
  Combination choices = evidence_.choices(current.column);
  std::ranges::rotate(choices, std::ranges::lower_bound(choices, first, {}, &Setting::value));
  std::vector<Value> values;
  for (const Setting choice : choices) {
    if (choice != current && values.size() < kMostAlternatives) values.push_back(choice.value);
  }
  return values;
}

// Completes the row, and branches only on what is wrong with the outcome: one cell of it must
// differ.
bool RowBuilder::extend(Attempt& attempt) {
  if (stop_.stop_requested()) throw Interrupted();
  attempt.whole = attempt.partial;
  if (attempt.steps_left-- <= 0 ||
      !validity_.complete(attempt.whole, attempt.demand.held, attempt.preferred)) {
    return false;
  }
  Combination obstacle;
  if (const Combination* held = first_held(attempt.whole, attempt.demand.avoided)) {
    if (implies(attempt.demand.held, *held)) return false;
    obstacle = *held;
  } else {
    if (is_new(attempt.whole)) return true;
    if (!attempt.repeat && may_run_again(attempt.whole)) attempt.repeat = attempt.whole;
    obstacle = set_cells(attempt.whole);
  }
  std::erase_if(obstacle, [&](Setting s) {
    return attempt.partial[s.column] != kUnset || attempt.whole[s.column] != s.value;
  });
  random_.shuffle(std::span(obstacle));
  for (const Setting setting : obstacle) {
    for (const Value value : alternatives(setting, attempt.preferred[setting.column])) {
      attempt.partial[setting.column] = value;
      if (extend(attempt)) return true;
    }
    attempt.partial[setting.column] = setting.value;
  }
  for (const Setting setting : obstacle) attempt.partial[setting.column] = kUnset;
  return false;
}

std::optional<Row> RowBuilder::build(const Demand& demand, const Row& preferred) {
  if (evidence_.tests) {
    const std::vector<Row> tests = tests_meeting(demand);
    if (tests.empty()) return std::nullopt;
    return std::ranges::max(tests, {}, [&](const Row& test) {
      return std::inner_product(test.begin(), test.end(), preferred.begin(), 0, std::plus{},
                                std::equal_to{});
    });
  }
  Attempt attempt{demand, preferred, Row(evidence_.width(), kUnset)};
  for (const Term term : terms_of(demand.held)) {
    if (term.size() == 1) attempt.partial[term[0].column] = term[0].value;
  }
  if (!extend(attempt)) return std::move(attempt.repeat);
  TWAY_ASSERT(holds(attempt.whole, demand.held) && !first_held(attempt.whole, demand.avoided));
  return std::move(attempt.whole);
}

Row RowBuilder::improve(Row row, const Demand& demand, const Row& preferred,
                        const std::function<std::int64_t(const Row&)>& merit) {
  if (evidence_.tests) {
    std::vector<Row> tests = tests_meeting(demand);
    tests.insert(tests.begin(), std::move(row));
    std::vector<std::int64_t> merits(tests.size());
    std::ranges::transform(tests, merits.begin(), merit);
    return tests[std::ranges::max_element(merits) - merits.begin()];
  }
  std::vector<Column> columns;
  for (Column column = 0; column < row.size(); ++column) {
    if (evidence_.offers_choice(column)) columns.push_back(column);
  }
  std::int64_t best = merit(row);
  const auto try_change = [&](Column column, Value value) {
    const Value before = std::exchange(row[column], value);
    const bool promises = holds(row, demand.held) && merit(row) > best;
    row[column] = before;
    if (!promises) return;
    // Constraints may ask for further changes, which can spoil the gain.
    auto changed =
        build({intersection(demand.held, {{column, value}}).value(), demand.avoided}, row);
    if (!changed || !is_new(*changed)) return;
    if (const std::int64_t reached = merit(*changed); reached > best) {
      best = reached;
      row = std::move(*changed);
    }
  };
  for (int pass = 0; pass < kClimbingPasses; ++pass) {
    const std::int64_t before = best;
    random_.shuffle(std::span(columns));
    for (const Column column : columns) {
      if (stop_.stop_requested()) throw Interrupted();
      for (const Value value : alternatives({column, row[column]}, preferred[column])) {
        try_change(column, value);
      }
    }
    if (best == before) break;
  }
  return row;
}

std::optional<Row> RowBuilder::cover(const std::vector<Combination>& regions, const Demand& demand,
                                     const Row& preferred) {
  if (regions.empty()) return std::nullopt;
  const CombinationIndex index(evidence_, regions);
  const auto merit = [&](const Row& row) { return count(index.held_by(row)); };
  std::vector<std::size_t> order(regions.size());
  std::iota(order.begin(), order.end(), 0);
  std::optional<Row> best;
  for (std::size_t tries = 0; tries < kPackings; ++tries) {
    // First fit, in a random order.
    random_.shuffle(std::span(order));
    Combination packed;
    std::optional<Row> row;
    for (std::size_t at = 0; at < order.size() && (!row || at < kMostRegionsPacked); ++at) {
      const Combination& region = regions[order[at]];
      auto both = intersection(packed, region);
      if (!both) continue;
      auto built = row && holds(*row, region) ? row : build({*both, demand.avoided}, preferred);
      if (!built) continue;
      row = std::move(built);
      packed = std::move(*both);
    }
    if (!row || takes_any_row) return row;
    row = improve(*row, demand, preferred, merit);
    if (!best || merit(*row) > merit(*best)) best = std::move(row);
  }
  return best;
}

Row RowBuilder::least_seen(const RowSet& failures) {
  Row row(evidence_.width(), kUnset);
  for (Column column = 0; column < row.size(); ++column) {
    std::size_t fewest = kNoLimit;
    std::uint64_t ties = 0;
    for (const Setting choice : evidence_.choices(column)) {
      const std::size_t seen = count_common(failures, evidence_.failed.holding(choice));
      if (seen > fewest) continue;
      ties = seen < fewest ? 1 : ties + 1;
      fewest = seen;
      if (random_.below(ties) == 0) row[column] = choice.value;
    }
  }
  return row;
}

}  // namespace tway::locating
