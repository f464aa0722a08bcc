// pMEDICI+ (Bombarda and Gargantini), on one thread: each combination in turn goes into the first
// partial row that can take it, or else into a new one. Where the paper gives each row a decision
// diagram, here it has its own unit propagation, and the cells which that decides count as set.
#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <vector>

#include "base/contract.hpp"
#include "generate/greedy/methods.hpp"
#include "generate/greedy/open_rows.hpp"
#include "generate/problem/row_rules.hpp"
#include "tway/limits.hpp"

namespace tway::generating {
namespace {

class FirstFit {
 public:
  FirstFit(CoverTask& task, Rows& rows, std::size_t limit)
      : task_(task),
        rows_(rows),
        limit_(limit),
        rules_(task, rows, 1),
        first_line_(OpenRows::lay_out(std::span(task.problem.levels).first(task.problem.active))),
        index_(first_line_) {
    for (RowIndex row = 0; row < rows.size(); ++row) {
      task.check_stop();
      index_.add(row, rows[row]);
      if (std::ranges::count(rows[row].first(task.problem.active), kUnset) > 0) put(row, {}, {});
    }
  }

  void place(std::span<const Column> factors, std::span<const Value> levels) {
    fits_.clear();
    if (index_.find(factors, levels, true, fits_)) return;
    task_.check_stop();
    // Nearly always the first row will do, and that spares asking whether any can.
    if (!fits_.empty() && put(fits_[0].row, factors, levels)) return;
    if (!task_.rules.allows(factors, levels)) return;
    for (std::size_t at = 1; at < fits_.size(); ++at) {
      if (put(fits_[at].row, factors, levels)) return;
    }
    if (rows_.size() >= limit_) return;
    const auto row = static_cast<RowIndex>(rows_.size());
    index_.add(row, add_row(rows_));
    const bool placed = put(row, factors, levels);
    TWAY_ASSERT(placed);
  }

 private:
  bool put(RowIndex row, std::span<const Column> factors, std::span<const Value> levels) {
    if (!rules_.admit(row, factors, levels)) return false;
    for (std::size_t at = 0; at < factors.size(); ++at) set(row, {factors[at], levels[at]});
    for (const Cell cell : rules_.forced()) set(row, cell);
    return true;
  }

  void set(RowIndex row, Cell cell) {
    Value& level = rows_[row][cell.column];
    TWAY_ASSERT(level == kUnset || level == cell.value);
    if (level == kUnset) index_.set(row, cell.column, cell.value);
    level = cell.value;
  }

  CoverTask& task_;
  Rows& rows_;
  std::size_t limit_;
  RowRules rules_;
  std::vector<std::size_t> first_line_;
  /// Has every row, so a row's slot is its number.
  OpenRows index_;
  std::vector<OpenRows::Fit> fits_;
};

std::vector<Column> in_parameter_order(CoverTask& task, std::vector<Column> factors) {
  const Problem& problem = task.problem;
  const auto levels = [&](Column factor) { return problem.levels[factor]; };
  std::ranges::stable_sort(factors, {},
                           [&](Column factor) { return problem.factors[factor].columns[0]; });
  switch (task.parameter_order) {
    case ParameterOrder::kLargest:
      std::ranges::stable_sort(factors, std::greater{}, levels);
      break;
    case ParameterOrder::kSmallest:
      std::ranges::stable_sort(factors, {}, levels);
      break;
    case ParameterOrder::kRandom:
      task.random.shuffle(std::span(factors));
      break;
    case ParameterOrder::kDeclared:
      break;
  }
  return factors;
}

/// Visits every `size` of `others` after those in `set`, in lexicographic order.
template <class Visit>
void for_each_factor_set(std::span<const Column> others, std::size_t size, std::vector<Column>& set,
                         const Visit& visit) {
  if (size == 0) return visit();
  for (std::size_t at = 0; at + size <= others.size(); ++at) {
    set.push_back(others[at]);
    for_each_factor_set(others.subspan(at + 1), size - 1, set, visit);
    set.pop_back();
  }
}

/// In a regular order, first fit would copy one column into the next. The paper's threads take the
/// combinations in no fixed order, and here the seed shuffles them, so many at a time.
void place_all(CoverTask& task, std::span<const Column> factors, FirstFit& first_fit,
               std::vector<std::uint64_t>& numbers) {
  constexpr std::uint64_t kMostShuffled = 1 << 20;
  std::uint64_t total = 1;
  for (const Column factor : factors) total *= task.problem.levels[factor];
  std::array<Value, kMaxStrength> levels{};
  for (std::uint64_t first = 0; first < total; first += kMostShuffled) {
    task.check_stop();
    numbers.resize(std::min(kMostShuffled, total - first));
    std::iota(numbers.begin(), numbers.end(), first);
    task.random.shuffle(std::span(numbers));
    for (std::uint64_t number : numbers) {
      for (std::size_t at = 0; at < factors.size(); ++at) {
        levels[at] = static_cast<Value>(number % task.problem.levels[factors[at]]);
        number /= task.problem.levels[factors[at]];
      }
      first_fit.place(factors, std::span(levels).first(factors.size()));
    }
  }
}

}  // namespace

void grow_medici(CoverTask& task, Rows& rows, std::size_t limit) {
  constexpr std::uint64_t kSetsBetweenReports = 256;
  FirstFit first_fit(task, rows, limit);
  const std::uint64_t total = count_sets(task.problem);
  std::uint64_t done = 0;
  std::vector<Column> set;
  std::vector<std::uint64_t> numbers;
  for (const Block& block : task.problem.blocks) {
    for_each_factor_set(in_parameter_order(task, block.factors), block.strength, set, [&] {
      if (done % kSetsBetweenReports == 0)
        task.context.progress({"Placing combinations", done, total});
      place_all(task, set, first_fit, numbers);
      ++done;
    });
  }
}

}  // namespace tway::generating
