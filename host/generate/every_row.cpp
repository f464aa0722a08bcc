#include "generate/every_row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "tway/limits.hpp"

namespace tway::generating {
namespace {

/// Sets the row's unset factors in every valid way, the last fastest, while `visit` returns true.
template <class Visit>
void for_each_completion(CoverTask& task, std::vector<Column> open, std::span<Value> row,
                         const Visit& visit) {
  std::erase_if(open, [&](Column factor) { return row[factor] != kUnset; });
  for (std::size_t depth = 0;;) {
    if (depth < open.size()) {
      const Column factor = open[depth];
      Value level = row[factor] == kUnset ? 0 : row[factor] + 1;
      row[factor] = kUnset;
      const std::uint32_t count = task.problem.levels[factor];
      while (level < count && !task.rules.can_set(row, factor, level)) ++level;
      if (level < count) {
        row[factor] = level;
        ++depth;
        continue;
      }
    } else if (task.check_stop(); !visit()) {
      return;
    }
    if (depth-- == 0) return;
  }
}

/// The product of the choices met on the way to a random row. Its mean is the number of rows
/// (Knuth), and without constraints it is exactly that.
std::uint64_t probe_row_count(CoverTask& task, std::span<const Column> factors) {
  std::vector<Value> row(task.problem.levels.size(), kUnset);
  std::vector<Value> choices;
  std::uint64_t product = 1;
  for (const Column factor : factors) {
    choices.clear();
    for (std::uint32_t level = 0; level < task.problem.levels[factor]; ++level) {
      if (task.rules.can_set(row, factor, level)) choices.push_back(level);
    }
    row[factor] = choices[task.random.below(choices.size())];
    product = base::saturating_multiply(product, choices.size());
    if (product == base::kTooMany) break;
  }
  return product;
}

void require_room_for_rows(const CoverTask& task, std::uint64_t rows) {
  // A cell is held as a level, as a value and as text.
  constexpr std::uint64_t kBytesPerCell = 16;
  const std::string advice = fmt::format("give {} a number, or name fewer with {}",
                                         base::option("strength"), base::option("parameters"));
  if (rows > kMaxRows) {
    throw ResourceError(fmt::format("the model has more than {} valid rows; {}",
                                    text::with_commas(kMaxRows), advice));
  }
  base::require_memory(rows * task.problem.levels.size() * kBytesPerCell, "listing every valid row",
                       advice, task.context);
}

/// Counting could take as long as listing. By Markov's inequality, a job that fits is refused here
/// less than once in 16^8 times.
void refuse_if_far_too_many(CoverTask& task, std::span<const Column> factors) {
  constexpr int kProbes = 8;
  constexpr std::uint64_t kMargin = 16;
  std::uint64_t least = base::kTooMany;
  for (int probe = 0; probe < kProbes; ++probe) {
    least = std::min(least, probe_row_count(task, factors));
  }
  require_room_for_rows(task, task.problem.constrained() ? least / kMargin : least);
}

std::uint64_t list_rows(CoverTask& task, Rows& rows) {
  const Problem& problem = task.problem;
  std::vector<Column> factors(problem.active);
  std::iota(factors.begin(), factors.end(), Column{0});
  std::ranges::sort(factors, {}, [&](Column factor) { return problem.factors[factor].columns[0]; });
  refuse_if_far_too_many(task, factors);

  std::vector<Value> row;
  const auto key = [&] { return std::vector(row.begin(), row.begin() + std::ssize(factors)); };
  std::set<std::vector<Value>> held;
  // Rows that have a choice go second, and take one that is still free if they can.
  for (const bool whole : {true, false}) {
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if ((std::ranges::count(rows[at].first(problem.active), kUnset) == 0) != whole) continue;
      row.assign(rows[at].begin(), rows[at].end());
      for_each_completion(task, factors, row, [&] {
        std::ranges::copy(row, rows[at].begin());
        return !held.insert(key()).second;
      });
    }
  }
  std::uint64_t count = 0;
  row.assign(rows.width(), kUnset);
  for_each_completion(task, factors, row, [&] {
    if (std::has_single_bit(++count)) require_room_for_rows(task, count);
    if (!held.contains(key())) std::ranges::copy(row, add_row(rows).begin());
    return true;
  });
  return count;
}

}  // namespace

std::uint64_t add_every_row(GrowingSuite& suite) {
  std::uint64_t count = 0;
  for (const Part part : suite.parts) {
    const Problem problem = plain_problem(suite, part, count_required(suite.model));
    if (problem.blocks.empty()) continue;
    work_on(suite, problem, [&](CoverTask& task, Rows& rows) { count += list_rows(task, rows); });
  }
  return count;
}

}  // namespace tway::generating
