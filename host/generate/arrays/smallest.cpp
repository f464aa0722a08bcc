// Fits arrays, which know one strength and one number of levels, to a problem.
#include "generate/arrays/smallest.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "generate/arrays/algebra/field.hpp"
#include "generate/arrays/arrays.hpp"
#include "generate/arrays/families/hashed.hpp"
#include "generate/arrays/orbits/orbits.hpp"
#include "generate/greedy/methods.hpp"
#include "tway/limits.hpp"

namespace tway::generating {
namespace {

/// An array gets up to so many times the work of the search that removes rows: one more for every
/// so many combinations.
constexpr std::uint64_t kMostTimes = 12;
constexpr std::uint64_t kCombinationsPerTime = 2000;
/// IPOG's time grows with the square of a set's combinations.
constexpr std::uint64_t kLeastSlowTuples = 10'000;
constexpr std::uint64_t kLeastSlowCombinations = 10'000'000;

/// The factors that an array is made for. IPOG adds the others.
struct Core {
  std::vector<Column> factors;
  Shape shape;
};

std::size_t count_constrained(const Problem& problem, std::span<const Column> factors) {
  return std::ranges::count_if(factors,
                               [&](Column factor) { return problem.factors[factor].constrained; });
}

/// Of the strongest block: the factors with the most levels, then those with nearly as many too.
/// If a few factors have far more levels than the rest, no array helps.
std::vector<Core> list_cores(const Problem& problem) {
  const Block& block = problem.blocks.front();
  std::vector<Column> factors = block.factors;
  std::ranges::stable_sort(factors, std::greater{},
                           [&](Column factor) { return problem.levels[factor]; });
  const std::uint32_t most = problem.levels[factors.front()];
  std::vector<Core> cores;
  for (const std::uint32_t least : {most, most - (most + 1) / 4, most - most / 2}) {
    const auto end = std::ranges::partition_point(
        factors, [&](Column factor) { return problem.levels[factor] >= least; });
    const Shape shape{static_cast<std::uint32_t>(block.strength),
                      static_cast<std::uint32_t>(end - factors.begin()), most};
    const bool is_new = cores.empty() || cores.back().shape.width < shape.width;
    const std::vector<Column> own(factors.begin(), end);
    if (is_new && shape.strength > 1 && shape.width > shape.strength &&
        3 * count_constrained(problem, own) <= 2 * own.size()) {
      cores.push_back({own, shape});
    }
  }
  return cores;
}

/// Whether the core's array leaves nothing to add.
bool is_whole(const Problem& problem, const Core& core) {
  return problem.blocks.size() == 1 && core.factors.size() == problem.active &&
         count_constrained(problem, core.factors) == 0;
}

/// Appends the array's rows, in random order and with their levels renamed at random. Cells are
/// unset where a factor lacks the level or a constraint forbids it.
void append_array(CoverTask& task, const Core& core, const Rows& array, Rows& rows) {
  std::vector<Permutation> names;
  for (const Column factor : core.factors) {
    names.push_back(identity_on(task.problem.levels[factor]));
    task.random.shuffle(std::span(names.back()));
  }
  std::vector<RowIndex> order(array.size());
  for (std::size_t at = 0; at < order.size(); ++at) order[at] = at;
  task.random.shuffle(std::span(order));
  for (const RowIndex source : order) {
    const std::span<Value> row = add_row(rows);
    std::size_t set = 0;
    for (std::size_t at = 0; at < core.factors.size(); ++at) {
      const Value level = array[source][at];
      if (level >= names[at].size()) continue;
      if (!task.rules.can_set(row, core.factors[at], names[at][level])) continue;
      row[core.factors[at]] = names[at][level];
      ++set;
    }
    if (set < core.shape.strength) rows.cells.resize(rows.cells.size() - rows.width());
  }
}

void adopt(CoverTask& task, const Core& core, const Rows& array, Rows grown, Rows& rows) {
  if (array.empty()) return;
  append_array(task, core, array, grown);
  if (!is_whole(task.problem, core)) grow_ipog_once(task, grown, Ties::kRandom);
  if (rows.empty() || grown.size() < rows.size()) rows = std::move(grown);
}

/// `rows` has whole coverage, or is empty.
void try_core(CoverTask& task, const Core& core, const Rows& start, Rows& rows, Method method,
              std::uint64_t work) {
  const std::uint64_t times =
      std::min(1 + core.shape.combinations() / kCombinationsPerTime, kMostTimes);
  Budget budget(task.context, work * times);
  BestArray best(core.shape, rows.empty() ? kMaxRows : rows.size() - start.size());
  try {
    if (method != Method::kCphf) {
      offer_all(best, budget, task.random);
    } else if (can_hash(core.shape)) {
      offer_hashed(best, budget, task.random);
    }
  } catch (const Interrupted&) {
    if (is_whole(task.problem, core)) adopt(task, core, best.rows(), start, rows);
    throw;
  }
  adopt(task, core, best.rows(), start, rows);
}

/// Whether IPOG would take long over the problem, only to lose to a hash family.
bool arrays_outrun_ipog(const Problem& problem) {
  if (problem.blocks.empty()) return false;
  const std::vector<Core> cores = list_cores(problem);
  if (cores.empty() || !is_whole(problem, cores.front())) return false;
  const Shape& shape = cores.front().shape;
  if (problem.levels[cores.front().factors.back()] < shape.levels) return false;
  // On fewer factors, IPOG does well from an orthogonal array.
  return shape.levels > 2 && prime_of(shape.levels) != 0 && shape.tuples() >= kLeastSlowTuples &&
         shape.combinations() >= kLeastSlowCombinations &&
         shape.width > std::max(shape.strength, shape.levels) + 3 && can_hash(shape);
}

}  // namespace

bool grow_by_array(CoverTask& task, Rows& rows, Method method, std::uint64_t work) {
  if (!rows.empty() || !arrays_outrun_ipog(task.problem)) return false;
  try_core(task, list_cores(task.problem).front(), task.problem.no_rows(), rows, method, work);
  return !rows.empty();
}

void improve_by_arrays(CoverTask& task, const Rows& start, Rows& rows, Method method,
                       std::uint64_t work) {
  const std::vector<Core> cores = list_cores(task.problem);
  const std::size_t before = rows.size();
  for (const Core& core : cores) try_core(task, core, start, rows, method, work / cores.size());
  if (method == Method::kCphf && rows.size() == before) {
    task.context.note("no hash family gave fewer rows than ipog, so the search starts from those");
  }
}

}  // namespace tway::generating
