// In-parameter-order growth (Lei and others, IPOG): each factor in turn is added to the rows that
// exist, and what is then still uncovered goes into unset cells or new rows.
#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <vector>

#include "base/counting.hpp"
#include "base/team.hpp"
#include "generate/greedy/methods.hpp"
#include "generate/greedy/new_combinations.hpp"
#include "generate/greedy/open_rows.hpp"
#include "generate/greedy/orthogonal.hpp"
#include "generate/problem/row_rules.hpp"

namespace tway::generating {
namespace {

std::vector<NewCombinations> combinations_with(const CoverTask& task, Column factor) {
  std::vector<NewCombinations> by_block;
  for (const Block& block : task.problem.blocks) {
    const auto found = std::ranges::lower_bound(block.factors, factor);
    if (found == block.factors.end() || *found != factor) continue;
    std::vector<Column> earlier(block.factors.begin(), found);
    const std::size_t size = std::min<std::size_t>(earlier.size(), block.strength - 1);
    by_block.emplace_back(task.problem, factor, std::move(earlier), size, task.context);
  }
  return by_block;
}

/// The allowed level of highest gain, or kUnset if none gains. Ties go to the first from `start`
/// on or, where weights differ, are drawn by weight.
Value best_level(CoverTask& task, RowRules& rules, RowIndex row, Column factor,
                 std::span<std::uint64_t> gains, std::size_t start, bool weighted) {
  while (const std::uint64_t best = std::ranges::max(gains)) {
    auto level = static_cast<Value>(start);
    if (weighted) {
      std::vector<std::uint32_t> tied = task.problem.factors[factor].weights;
      for (std::size_t at = 0; at < tied.size(); ++at) tied[at] = gains[at] == best ? tied[at] : 0;
      level = draw_weighted(tied, task.random);
    }
    while (gains[level] != best) level = level + 1U == gains.size() ? 0 : level + 1;
    if (!task.problem.factors[factor].constrained || rules.admit(row, {&factor, 1}, {&level, 1})) {
      return level;
    }
    gains[level] = 0;
  }
  return kUnset;
}

bool is_weighted(const Factor& factor) {
  return std::ranges::min(factor.weights) != std::ranges::max(factor.weights);
}

void grow_horizontally(CoverTask& task, RowRules& rules, Rows& rows, Column factor,
                       std::span<NewCombinations> by_block, Ties ties, base::Team& team) {
  const std::size_t count = rows.size();
  for (std::size_t at = 0; at < count; ++at) {
    if (rows[at][factor] == kUnset) continue;
    task.check_stop();
    for (NewCombinations& combinations : by_block) {
      combinations.select(rows[at]);
      combinations.mark(rows[at][factor], team);
    }
  }
  const bool weighted = is_weighted(task.problem.factors[factor]);
  std::vector<std::uint64_t> gains(task.problem.levels[factor]);
  std::size_t start = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const std::span<Value> row = rows[at];
    if (row[factor] != kUnset) continue;
    task.check_stop();
    std::ranges::fill(gains, 0);
    for (NewCombinations& combinations : by_block) {
      combinations.select(row);
      combinations.add_gains(gains, team);
    }
    if (ties == Ties::kRandom) start = task.random.below(gains.size());
    row[factor] =
        best_level(task, rules, static_cast<RowIndex>(at), factor, gains, start, weighted);
    if (row[factor] == kUnset) continue;
    if (ties == Ties::kInTurn) start = (row[factor] + 1U) % gains.size();
    for (NewCombinations& combinations : by_block) combinations.mark(row[factor], team);
  }
}

/// Puts each uncovered combination into the row that needs the fewest further cells for it.
class VerticalGrowth {
 public:
  VerticalGrowth(CoverTask& task, RowRules& rules, Rows& rows, Column factor, bool sets_repeat)
      : task_(task),
        rules_(rules),
        rows_(rows),
        factor_(factor),
        sets_repeat_(sets_repeat),
        first_line_(OpenRows::lay_out(std::span(task.problem.levels).first(factor))) {
    by_level_.assign(task.problem.levels[factor] + 1, OpenRows(first_line_));
    for (std::size_t row = 0, count = rows.size(); row < count; ++row) {
      if (is_open(rows[row])) index(static_cast<RowIndex>(row));
    }
  }

  void place(std::span<const Column> factors, std::span<const Value> levels) {
    task_.check_stop();
    if (rules_.has_forbidden_pair(factors, levels)) return;
    const auto others = factors.first(factors.size() - 1);
    OpenRows& same = by_level_[levels.back()];
    fits_.clear();
    if (same.find(others, levels, true, fits_)) return;
    if (!rules_.allows(factors, levels)) return;
    if (const auto fit = choose(factors, levels)) {
      const std::span<Value> row = rows_[fit->row];
      for (std::size_t at = 0; at < others.size(); ++at) {
        if (row[others[at]] == kUnset) same.set(fit->slot, others[at], levels[at]);
      }
      return write_cells(row, factors, levels);
    }
    fits_.clear();
    by_level_.back().find(others, levels, false, fits_);
    if (const auto fit = choose(factors, levels)) {
      by_level_.back().remove(fit->slot);
      write_cells(rows_[fit->row], factors, levels);
      return index(fit->row);
    }
    const std::span<Value> row = add_row(rows_);
    write_cells(row, factors, levels);
    if (sets_repeat_ || is_open(row)) index(static_cast<RowIndex>(rows_.size() - 1));
  }

 private:
  [[nodiscard]] bool is_open(std::span<const Value> row) const {
    return std::ranges::count(row.first(factor_ + 1), kUnset) > 0;
  }

  void index(RowIndex row) {
    const Value level = rows_[row][factor_];
    (level == kUnset ? by_level_.back() : by_level_[level]).add(row, rows_[row]);
  }

  std::optional<OpenRows::Fit> choose(std::span<const Column> factors,
                                      std::span<const Value> levels) {
    for (std::uint32_t missing = 0; missing < factors.size(); ++missing) {
      for (const OpenRows::Fit& fit : fits_) {
        if (fit.missing == missing && rules_.admit(fit.row, factors, levels)) {
          return fit;
        }
      }
    }
    return std::nullopt;
  }

  CoverTask& task_;
  RowRules& rules_;
  Rows& rows_;
  Column factor_;
  /// Blocks overlap, so a combination may come twice and even a full new row must be found again.
  bool sets_repeat_;
  std::vector<std::size_t> first_line_;
  /// By the new factor's level; the last holds the rows where it is unset.
  std::vector<OpenRows> by_level_;
  std::vector<OpenRows::Fit> fits_;
};

/// Regular ties make the first factors sums of each other, which covers far more than chance does:
/// the lowest level gives sums without carry, and taking turns gives sums modulo the levels.
Ties likely_best_ties(const Problem& problem) {
  const Block& block = problem.blocks.front();
  const std::uint32_t levels = problem.levels[block.factors.front()];
  const std::size_t next = std::min<std::size_t>(block.strength, block.factors.size() - 1);
  const bool uniform = problem.levels[block.factors[next]] == levels;
  return uniform && !std::has_single_bit(levels) ? Ties::kInTurn : Ties::kLowest;
}

/// Renames at random the levels that nothing tells apart, so that the seed has its say even where
/// ties were regular.
void shuffle_levels(CoverTask& task, Rows& rows) {
  std::vector<std::vector<Value>> names(task.problem.active);
  for (Column factor = 0; factor < names.size(); ++factor) {
    const Factor& own = task.problem.factors[factor];
    names[factor].resize(own.weights.size());
    std::iota(names[factor].begin(), names[factor].end(), Value{0});
    if (!own.constrained && !is_weighted(own)) task.random.shuffle(std::span(names[factor]));
  }
  for (std::size_t at = 0, count = rows.size(); at < count; ++at) {
    for (Column factor = 0; factor < names.size(); ++factor) {
      Value& cell = rows[at][factor];
      if (cell != kUnset) cell = names[factor][cell];
    }
  }
}

}  // namespace

void grow_ipog_once(CoverTask& task, Rows& rows, Ties ties) {
  // Below this, the solver reads a whole row about as quickly as propagation adds to one.
  constexpr std::size_t kLeastConstrained = 64;
  RowRules rules(task, rows, kLeastConstrained);
  for (Column factor = 0; factor < task.problem.active; ++factor) {
    task.context.progress({"Adding parameters", factor, task.problem.active});
    std::vector<NewCombinations> by_block = combinations_with(task, factor);
    int threads = 1;
    for (const NewCombinations& combinations : by_block)
      threads = std::max(threads, combinations.threads());
    {
      base::Team team(threads);
      grow_horizontally(task, rules, rows, factor, by_block, ties, team);
    }
    std::optional<VerticalGrowth> growth;
    for (const NewCombinations& combinations : by_block) {
      combinations.for_each_uncovered(
          [&](std::span<const Column> factors, std::span<const Value> levels) {
            if (!growth) growth.emplace(task, rules, rows, factor, by_block.size() > 1);
            growth->place(factors, levels);
          });
    }
  }
}

void grow_ipog(CoverTask& task, Rows& rows) {
  // In probes, one for each row and set: a few milliseconds, and a fraction of one.
  constexpr std::uint64_t kMostForOtherTies = 2'000'000;
  constexpr std::uint64_t kMostForRandomTies = 100'000;
  constexpr std::uint64_t kMostRandomAttempts = 6;
  if (task.problem.blocks.empty()) return;
  const Rows start = rows;
  const auto attempt = [&](Rows other, Ties ties) {
    if (rows.size() == start.size()) return;
    grow_ipog_once(task, other, ties);
    if (other.size() < rows.size()) rows = std::move(other);
  };
  const Ties first = likely_best_ties(task.problem);
  grow_ipog_once(task, rows, first);
  const std::uint64_t probes = base::saturating_multiply(rows.size(), count_sets(task.problem));
  if (start.empty() && orthogonal_size(task.problem) < rows.size()) {
    attempt(orthogonal_start(task), first);
  }
  if (probes <= kMostForOtherTies) {
    attempt(start, first == Ties::kLowest ? Ties::kInTurn : Ties::kLowest);
    for (auto left = std::min(kMostRandomAttempts, kMostForRandomTies / probes); left > 0; --left) {
      attempt(start, Ties::kRandom);
    }
  }
  if (start.empty()) shuffle_levels(task, rows);
}

}  // namespace tway::generating
