#include "generate/stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "generate/arrays/smallest.hpp"
#include "generate/feature_models/first_sample.hpp"
#include "generate/greedy/methods.hpp"
#include "generate/greedy/uncovered.hpp"
#include "generate/problem/bound.hpp"
#include "generate/problem/formula.hpp"
#include "generate/problem/tuning.hpp"
#include "generate/shrink/shrink.hpp"
#include "generate/submodels.hpp"

namespace tway::generating {
namespace {

std::uint64_t work_for(int effort) {
  std::uint64_t work = effort > 0 ? tuning::kWorkAtEffortOne : 0;
  for (int step = 1; step < effort; ++step) work = work * 5 / 2;
  return work;
}

/// These start from IPOG's rows, and so cannot stop early either.
bool builds_on_arrays(Method method) {
  return method == Method::kCphf || method == Method::kSmallest;
}

bool is_uniform(const Problem& problem) {
  return !problem.constrained() && problem.levels.front() == problem.levels[problem.active - 1];
}

/// IPOG's time grows as a high power of the factors, so it is spared those that follow from others.
void grow_without_twins(CoverTask& task, Rows& rows) {
  Problem distinct = task.problem;
  distinct.blocks = Formula(task, Formula::Twins::kMerge).blocks;
  CoverTask smaller{distinct, task.rules, task.pinned, task.random, task.context};
  grow_ipog(smaller, rows);
}

void refuse_if_too_long(const CoverTask& task) {
  const Problem& problem = task.problem;
  if (task.context.max_memory == 0 && count_combinations(problem) < 1'000'000) return;
  const std::uint64_t least = lower_bound(problem, problem.no_rows(), problem.no_rows());
  if (least > kMaxRows) {
    throw ResourceError(
        fmt::format("the suite needs at least {} rows, and the limit is {}; lower the strength",
                    least, kMaxRows));
  }
  // The rows exist as levels, as values and in the final check.
  base::require_memory(3 * least * problem.levels.size() * sizeof(Value),
                       fmt::format("a suite of at least {} rows", least), "lower the strength",
                       task.context);
}

void grow(Method method, CoverTask& task, Rows& rows, std::size_t limit) {
  if (limit == kNoLimit) refuse_if_too_long(task);
  if (method == Method::kSmallest && task.problem.constrained() &&
      task.problem.blocks.size() == 1) {
    if (is_feature_model(task.problem) && grow_sample(task, rows, limit)) return;
    if (limit == kNoLimit && task.problem.blocks.front().strength > 3)
      return grow_without_twins(task, rows);
  }
  switch (method) {
    case Method::kIpog:
    case Method::kCphf:
    case Method::kSmallest:
    case Method::kAuto:
      return limit == kNoLimit ? grow_ipog(task, rows) : grow_dda(task, rows, limit);
    case Method::kTsg:
      return grow_tsg(task, rows, limit);
    case Method::kArt:
      return grow_art(task, rows, limit);
    case Method::kMedici:
      return grow_medici(task, rows, limit);
    case Method::kDda:
    case Method::kHybrid:
      return grow_dda(task, rows, limit);
  }
}

/// One strength, from the suite's fixed rows on.
class Stage {
 public:
  Stage(GrowingSuite& suite, int strength)
      : suite_(suite),
        strength_(strength),
        shrinks_(!suite.options.shrink.rows.empty()),
        method_(chooses_freely(suite.options.method) ? Method::kSmallest : suite.options.method),
        is_brief_(suite.options.method == Method::kAuto && suite.options.effort == 1),
        limit_(suite.options.rows.value_or(kNoLimit)),
        effort_(suite.options.effort) {
    if (limit_ != kNoLimit && (method_ == Method::kIpog || suite.options.method == Method::kAuto)) {
      effort_ = std::max(effort_, tuning::kEffortUnderLimit);
    }
  }

  void run() {
    const Rows start = suite_.fixed;
    if (!suite_.model.submodels.empty() && !suite_.parts.front() && !shrinks_) {
      cover_with_submodels();
      suite_.fixed = start;
      if (suite_.rows.size() <= limit_) return;
      suite_.context.note("too few rows to combine the sub-models' rows; they count as groups");
      suite_.rows = start;
      suite_.submodel_bound = 0;
    }
    if (limit_ != kNoLimit && suite_.parts.size() == 1) {
      return work_on(suite_, problem(0),
                     [&](CoverTask& task, Rows& rows) { fit_alone(task, rows); });
    }
    cover_parts();
    if (suite_.rows.size() > limit_) share_limit();
  }

 private:
  Problem problem(std::size_t part) { return plain_problem(suite_, suite_.parts[part], strength_); }

  /// A small job under a row limit may be run many times, with its required rows packed otherwise.
  [[nodiscard]] bool is_brief_under_limit() const {
    return limit_ != kNoLimit && suite_.options.effort <= 1;
  }

  /// One share of the effort. By default, a small job gets less.
  [[nodiscard]] std::uint64_t share(const Problem& problem) const {
    const std::uint64_t work = work_for(effort_);
    if (!is_brief_ && !is_brief_under_limit()) return work;
    return work / tuning::kCombinationsForFullShare *
           std::min(count_combinations(problem), tuning::kCombinationsForFullShare);
  }

  [[nodiscard]] SearchBudget budget(const Problem& problem, std::size_t rows) const {
    const int strength = problem.blocks.front().strength;
    std::uint64_t shares = strength > 4 ? tuning::kSharesAboveFour : tuning::kSharesAtFour;
    if (strength < 4 || is_brief_) shares = tuning::kShares;
    if (is_brief_under_limit()) {
      shares =
          std::min(shares, 1 + count_combinations(problem) / tuning::kCombinationsForFullShare);
    }
    const std::uint64_t held = base::saturating_multiply(rows, count_sets(problem));
    return {share(problem), shares * share(problem) + held / tuning::kHeldPerWork,
            effort_ < kUsualEffort ? tuning::kShortPatience : tuning::kLongPatience};
  }

  void cover(CoverTask& task, Rows& rows, std::size_t enough = 0) {
    const Problem& problem = task.problem;
    const bool tries_arrays = builds_on_arrays(method_) && !shrinks_ && !is_feature_model(problem);
    if (tries_arrays && grow_by_array(task, rows, method_, share(problem))) return;
    const Rows start = builds_on_arrays(method_) ? rows : Rows{};
    grow(method_, task, rows, kNoLimit);
    if (shrinks_ && rows.size() > start.size()) {
      task.context.note(fmt::format("the suite to shrink lacks combinations; rows added first: {}",
                                    rows.size() - start.size()));
    }
    if (effort_ == 0 || rows.size() <= enough || problem.blocks.empty()) return;
    const std::uint64_t least = lower_bound(problem, task.pinned, rows);
    if (rows.size() <= least || (enough > 0 && enough < least)) return;
    const std::size_t grown = rows.size();
    if (tries_arrays) improve_by_arrays(task, start, rows, method_, share(problem));
    SearchBudget allowed = budget(problem, rows.size());
    // An array that needed no fitting is tight already, and seldom loses a row.
    if (rows.size() < grown && is_uniform(problem)) {
      if (count_combinations(problem) > allowed.share / tuning::kWorkToThin) return;
      allowed.total = tuning::kSharesToThin * allowed.share;
    }
    const auto bound = shrink(task, rows, std::max<std::uint64_t>(least, enough), allowed);
    std::uint64_t& known = suite_.exclusion_bound(problem.part);
    known = std::max<std::uint64_t>(known, bound.value_or(0));
    if (!bound && (shrinks_ || (suite_.options.effort > 0 && !is_brief_))) {
      task.context.note("the search for fewer rows was left out: the job is too large for this " +
                        base::option("effort") + ", or its rules are too hard");
    }
  }

  void cover_parts() {
    for (std::size_t part = 0; part < suite_.parts.size(); ++part) {
      work_on(suite_, problem(part), [&](CoverTask& task, Rows& rows) { cover(task, rows); });
    }
  }

  void cover_with_submodels() {
    combine_submodels(suite_, strength_, [&](CoverTask& task, Rows& rows) { cover(task, rows); });
    suite_.fixed = suite_.rows;
    cover_parts();
  }

  [[nodiscard]] bool will_improve(const Problem& problem) const {
    return effort_ > 0 && !problem.blocks.empty() &&
           count_combinations(problem) <= tuning::kMostToImprove;
  }

  /// Replaces a suite of whole coverage by so many rows that cover as much as they can.
  void cut(CoverTask& task, Rows& rows, std::size_t limit) {
    const Rows whole = std::exchange(rows, task.pinned);
    grow(method_, task, rows, limit);
    if (will_improve(task.problem)) cover_more(task, rows, whole, budget(task.problem, limit));
  }

  void fit_alone(CoverTask& task, Rows& rows) {
    const Rows none = task.problem.no_rows();
    const bool may_suffice = (method_ == Method::kIpog || builds_on_arrays(method_)) &&
                             lower_bound(task.problem, task.pinned, none) <= limit_;
    if (!may_suffice && !will_improve(task.problem)) return grow(method_, task, rows, limit_);
    cover(task, rows, limit_);
    if (rows.size() > limit_) cut(task, rows, limit_);
  }

  /// Each part gets as many rows as it has among those that add most.
  void share_limit() {
    std::vector<std::pair<std::uint64_t, std::size_t>> gains;
    for (std::size_t part = 0; part < suite_.parts.size(); ++part) {
      work_on(suite_, problem(part), [&](CoverTask& task, Rows& rows) {
        const std::size_t first = gains.size();
        gains.resize(first + rows.size(), {0, part});
        Uncovered(task, Uncovered::Start::kAll).cover_all(rows, [&](auto /*set*/, auto holders) {
          for (const RowIndex row : holders) ++gains[first + row].first;
        });
        std::fill_n(gains.begin() + first, task.pinned.size(), std::pair(base::kTooMany, part));
      });
    }
    std::ranges::stable_sort(gains, std::greater{}, [](const auto& each) { return each.first; });
    std::vector<std::size_t> quotas(suite_.parts.size());
    for (const auto& each : std::span(gains).first(limit_)) ++quotas[each.second];
    for (std::size_t part = 0; part < suite_.parts.size(); ++part) {
      work_on(suite_, problem(part), [&](CoverTask& task, Rows& rows) {
        if (rows.size() > quotas[part]) cut(task, rows, quotas[part]);
      });
    }
  }

  GrowingSuite& suite_;
  int strength_;
  bool shrinks_;
  Method method_;
  /// The default method at its default effort.
  bool is_brief_;
  std::size_t limit_;
  int effort_;
};

/// The hybrid's start: as many ART rows as a pairwise suite has.
void spread_first(GrowingSuite& suite, int strength) {
  const std::size_t limit = suite.options.rows.value_or(kNoLimit);
  work_on(
      suite, plain_problem(suite, suite.parts.front(), strength), [&](CoverTask& task, Rows& rows) {
        Rows pairwise = rows;
        grow(Method::kIpog, task, pairwise, kNoLimit);
        grow_art(task, rows, std::min(pairwise.size(), limit - (suite.rows.size() - rows.size())));
      });
}

/// Rows beyond whole coverage go to higher strengths while those are small, and then to chance.
void pad(GrowingSuite& suite, int strength, std::size_t limit) {
  const int width = count_required(suite.model);
  const bool art = suite.options.method == Method::kArt;
  while (suite.rows.size() < limit && strength < std::min(width, kMaxStrength)) {
    ++strength;
    for (const Part part : suite.parts) {
      const Problem problem = plain_problem(suite, part, strength);
      if (!art && count_combinations(problem) > tuning::kMostToPad) {
        strength = kMaxStrength + 1;
        break;
      }
      const std::size_t spare = limit - suite.rows.size();
      if (spare == 0) return;
      work_on(suite, problem, [&](CoverTask& task, Rows& rows) {
        grow(art ? Method::kArt : Method::kDda, task, rows, rows.size() + spare);
      });
    }
  }
  if (suite.rows.size() < limit && strength == width) {
    suite.context.note(fmt::format("the model has too few distinct rows; the last {} repeat others",
                                   limit - suite.rows.size()));
  }
  while (suite.rows.size() < limit) {
    const std::span<Value> row = add_row(suite.rows);
    if (const Part part = suite.parts.front()) row[part->column] = part->value;
  }
}

void fix_all_rows(GrowingSuite& suite) {
  for (std::size_t at = 0; at < suite.rows.size(); ++at) {
    complete_row(suite.model, suite.rows[at], suite.solver, suite.random);
  }
  suite.fixed = suite.rows;
}

}  // namespace

void build_suite(GrowingSuite& suite, int strength) {
  const GenerateOptions& options = suite.options;
  const bool rising = options.incremental || options.method == Method::kHybrid;
  const int first = rising ? std::min(strength, 2) : strength;
  const Rows pinned = suite.fixed;
  if (options.method == Method::kHybrid) {
    spread_first(suite, first);
    fix_all_rows(suite);
  }
  for (int now = first; now <= strength; ++now) {
    if (now > first) {
      if (suite.rows.size() == options.rows) break;
      fix_all_rows(suite);
    }
    Stage(suite, now).run();
  }
  suite.fixed = pinned;
  if (options.rows) pad(suite, strength, *options.rows);
}

}  // namespace tway::generating
