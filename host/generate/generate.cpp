#include "generate/generate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "engine/engine.hpp"
#include "generate/best_first.hpp"
#include "generate/every_row.hpp"
#include "generate/feature_models/first_sample.hpp"
#include "generate/greedy/methods.hpp"
#include "generate/growing_suite.hpp"
#include "generate/problem/bound.hpp"
#include "generate/seed_rows.hpp"
#include "generate/stages.hpp"
#include "measure/curves.hpp"
#include "model/combinations.hpp"
#include "tway/limits.hpp"

namespace tway {
namespace {

using generating::GrowingSuite;
using generating::Part;
using generating::SeedRows;

int choose_strength(const Model& model, const GenerateOptions& options) {
  const int width = generating::count_required(model);
  if (width == 0) throw InputError("the model has no parameter to combine");
  if (options.every_row && options.strength) {
    throw InputError("ask for every row or for a strength, not both");
  }
  if (options.every_row) return width;
  const int strength = options.strength.value_or(model.strength.value_or(std::min(width, 2)));
  if (strength < 1) throw InputError("the strength must be at least 1");
  if (strength > width) {
    throw InputError(fmt::format("strength {} is more than the model's {} parameter{}", strength,
                                 width, width == 1 ? "" : "s"));
  }
  if (strength > kMaxStrength) {
    throw ResourceError(
        fmt::format("strength {} is above the limit of {}", strength, kMaxStrength));
  }
  return strength;
}

int choose_effort(const GenerateOptions& options) {
  const bool searches = options.method == Method::kCphf || options.method == Method::kSmallest ||
                        !options.shrink.rows.empty();
  if (options.effort != 0) return options.effort;
  if (searches) return kUsualEffort;
  return options.method == Method::kAuto ? 1 : 0;
}

void check_shrink_options(const GenerateOptions& options) {
  const auto refuse = [](const std::string& other) {
    throw InputError(fmt::format("give {} or {}, not both", base::option("shrink"), other));
  };
  if (options.every_row) refuse(base::option("strength", "max"));
  if (options.rows) refuse(base::option("rows"));
  if (options.incremental) refuse(base::option("incremental"));
  if (options.method != Method::kAuto && options.method != Method::kSmallest) {
    refuse(base::option("method"));
  }
}

void check_options(const Model& model, const GenerateOptions& options, const Context& context) {
  if (options.effort < 0 || options.effort > kMaxEffort) {
    throw InputError(fmt::format("the effort must be from 0 to {}", kMaxEffort));
  }
  if (options.method < Method::kIpog || options.method > Method::kAuto) {
    throw InputError(base::option("method") + " is none of the methods");
  }
  if (options.parameter_order < ParameterOrder::kLargest ||
      options.parameter_order > ParameterOrder::kRandom) {
    throw InputError(base::option("parameter_order") + " is none of the orders");
  }
  const std::string rows = base::option("rows");
  if (options.every_row && options.rows) {
    throw InputError(fmt::format("give {} or {}, not both", base::option("strength", "max"), rows));
  }
  if (!options.shrink.rows.empty()) check_shrink_options(options);
  if (options.every_row) return;
  if (options.rows == 0U) throw InputError(rows + " must be at least 1");
  if (options.rows > kMaxRows) {
    throw ResourceError(fmt::format("{} is above the limit of {}", rows, kMaxRows));
  }
  base::require_memory(3 * options.rows.value_or(0) * model.parameters.size() * sizeof(Value),
                       "a suite of so many rows", "lower " + rows, context);
  std::vector<std::string> names;
  names.reserve(model.parameters.size());
  for (const ModelParameter& parameter : model.parameters) names.push_back(parameter.name);
  engine::require_fit(model::required_space(model, *options.strength), 1, names, context);
}

bool has_weights(const Model& model) {
  return std::ranges::any_of(model.parameters, [](const ModelParameter& parameter) {
    return std::ranges::any_of(parameter.values,
                               [](const auto& value) { return value.weight > 1; });
  });
}

void finish_rows(GrowingSuite& suite, int strength) {
  const GenerateOptions& options = suite.options;
  // The search knows no weights, so the cells that it left idle are drawn again. With sub-models a
  // cell may serve a combination of their rows, which is not seen here.
  const bool release = options.keep_unset || (options.effort > 0 && has_weights(suite.model));
  if (release && !options.every_row && suite.model.submodels.empty()) {
    for (const Part part : suite.parts) {
      work_on(suite, plain_problem(suite, part, strength), generating::release_idle_cells);
    }
  }
  const auto complete =
      options.keep_unset ? generating::complete_where_needed : generating::complete_row;
  for (std::size_t at = 0; at < suite.rows.size(); ++at) {
    if (suite.context.stop.stop_requested()) throw Interrupted();
    complete(suite.model, suite.rows[at], suite.solver, suite.random);
  }
}

/// After a stop there is only a moment to complete rows in. Those that it does not reach are left
/// out or, if they were given, left as they are.
void finish_after_stop(GrowingSuite& suite, std::size_t seeds) {
  // One row of a large feature model can take seconds, so the solver has to be stopped too.
  const std::stop_source deadline;
  const std::jthread timer([source = deadline](const std::stop_token& finished) mutable {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, finished, std::chrono::milliseconds(300),
                                           [] { return false; });
    source.request_stop();
  });
  model::Solver solver(suite.model, deadline.get_token());
  std::size_t done = 0;
  try {
    for (; done < suite.rows.size(); ++done) {
      if (std::ranges::count(suite.rows[done], kUnset) == 0) continue;
      if (deadline.stop_requested()) break;
      generating::complete_row(suite.model, suite.rows[done], solver, suite.random);
    }
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the row in hand is left out.
  }
  const std::size_t kept = std::min(std::max(done, seeds), suite.options.rows.value_or(kMaxRows));
  suite.rows.cells.resize(kept * suite.rows.width());
}

std::uint64_t bound_of(GrowingSuite& suite, const Rows& extended, int strength, Share share) {
  std::uint64_t sum = 0;
  for (const Part part : suite.parts) {
    const generating::Problem problem = plain_problem(suite, part, strength);
    Rows seen = problem.no_rows();
    const bool sampled =
        generating::chooses_freely(suite.options.method) && is_feature_model(problem);
    if (problem.constrained() && (share.covered == share.total || sampled)) {
      seen = rows_of(problem, suite.rows, suite.solver);
    } else if (problem.constrained()) {
      // Only a whole suite shows all that the constraints allow.
      generating::CoverTask task{
          problem, {problem, suite.solver}, seen, suite.random, suite.context};
      grow_ipog_once(task, seen, generating::Ties::kLowest);
    }
    const std::uint64_t own =
        std::max(lower_bound(problem, rows_of(problem, extended, suite.solver), seen),
                 suite.exclusion_bound(part));
    sum += part ? own : std::max(own, suite.submodel_bound);
  }
  return sum;
}

[[noreturn]] void fail_check(std::string_view fault) {
  throw Error(fmt::format("internal error: the generated suite {}; please report this", fault));
}

void check_rows_kept(const GrowingSuite& suite, const SeedRows& seeds) {
  const std::span<const Value> cells = suite.rows.cells;
  if (suite.rows.size() < seeds.rows.size() ||
      !generating::holds(cells.first(seeds.rows.cells.size()), seeds.rows.cells)) {
    fail_check("changed a given row");
  }
  for (std::size_t at = 0; at < seeds.wanted.size(); ++at) {
    if (!generating::holds(suite.rows[seeds.holders[at]], seeds.wanted[at])) {
      fail_check("lacks a required row");
    }
  }
}

/// Most parameters of a feature model may have only one possible value. They would multiply the
/// work of the check, and tell it nothing, so this model leaves them out of its combinations.
Model without_constants(GrowingSuite& suite, int strength) {
  Model model = suite.model;
  if (suite.parts != std::vector<Part>(1) || !model.groups.empty() || !model.submodels.empty())
    return model;
  const std::vector<generating::Factor> factors =
      generating::plain_factors(suite.model, {}, suite.solver);
  for (Column column = 0; column < factors.size(); ++column) {
    if (factors[column].cells.size() == 1) model.parameters[column].required = false;
  }
  return generating::count_required(model) < strength ? suite.model : model;
}

/// The coverage code shares nothing with the methods.
Share check_coverage(const GrowingSuite& suite, const measure::ScoredSuite& scored, int strength,
                     const Context& silent) {
  const std::vector<RowIndex> order = measure::original_order(suite.rows.size());
  Share required;
  const auto add = [&](int size, std::uint64_t times) {
    for (const engine::Layer& layer : scored.required_layers(size)) {
      required.covered += times * measure::count_covered(scored, layer, order, silent);
      required.total += times * scored.total(layer, silent);
    }
  };
  // A combination with constants is covered just if the rest of it is.
  const std::size_t constants = generating::count_required(suite.model) - scored.columns().size();
  required.covered = required.total = base::binomial(constants, strength);
  for (int size = 1; size <= strength; ++size) {
    if (const std::uint64_t ways = base::binomial(constants, strength - size)) add(size, ways);
  }
  if (!scored.invalid_rows().empty()) fail_check("has an invalid row");
  if (required.covered != required.total && !suite.options.rows) fail_check("lacks a combination");
  return required;
}

/// One whole run, from the rows that must lead.
Generated build(const Model& model, const GenerateOptions& options, const Context& context,
                const SeedRows& seeds, bool with_bound = true) {
  Generated result{.strength = *options.strength, .repaired = seeds.repaired};
  GrowingSuite suite{model, options, context, model::Solver(model, context.stop),
                     Random(options.seed)};
  suite.rows = suite.fixed = seeds.rows;
  suite.rows.push_back(seeds.shrunk.cells);
  try {
    suite.parts = generating::list_parts(model, suite.solver);
    if (suite.parts.empty()) throw InputError("the model has no valid row");
    if (options.every_row) {
      result.covered = result.required = add_every_row(suite);
      result.lower_bound = std::max<std::uint64_t>(result.required, seeds.extended.size());
      finish_rows(suite, result.strength);
    } else {
      build_suite(suite, result.strength);
      finish_rows(suite, result.strength);
      Context silent = context;
      silent.on_note = {};
      const Model varying = without_constants(suite, result.strength);
      const measure::ScoredSuite scored(varying, suite.rows, silent);
      const Share share = check_coverage(suite, scored, result.strength, silent);
      if (with_bound) result.lower_bound = bound_of(suite, seeds.extended, result.strength, share);
      result.covered = share.covered;
      result.required = share.total;
      // An incremental suite is in the order of its strengths already.
      if (options.method == Method::kAuto && !options.incremental) {
        suite.rows = generating::best_rows_first(scored, result.strength, seeds.rows.size(),
                                                 options.seed, silent);
      }
    }
    check_rows_kept(suite, seeds);
  } catch (const Interrupted&) {
    finish_after_stop(suite, seeds.rows.size());
    result.interrupted = true;
  }
  result.rows = std::move(suite.rows);
  return result;
}

/// Which required rows share a row limits what a few rows can cover, and the search cannot change
/// that. So a small job tries other ways briefly, and gives the best one its full effort.
void try_other_packings(const Model& model, const GenerateOptions& options, const Context& context,
                        SeedRows& seeds, Generated& best) {
  constexpr int kPackings = 16;
  constexpr std::uint64_t kMostCombinations = 10'000;
  if (seeds.wanted.empty() || best.required > kMostCombinations) return;
  if (options.method != Method::kIpog && options.effort == 0) return;
  Context silent = context;
  silent.on_note = {};
  GenerateOptions brief = options;
  brief.effort = 1;
  model::Solver solver(model);
  Random random(derive_seed(options.seed, 1));
  std::optional<SeedRows> winner;
  const auto wins = [&](const GenerateOptions& how, const SeedRows& packed) {
    Generated other = build(model, how, silent, packed);
    best.interrupted = other.interrupted;
    if (other.covered <= best.covered) return false;
    best = std::move(other);
    return true;
  };
  const auto is_over = [&] { return best.interrupted || best.covered == best.required; };
  for (int tried = 0; tried < kPackings && !is_over(); ++tried) {
    std::optional<SeedRows> packed =
        scatter_required(seeds, *options.rows, solver, random, context);
    if (packed && wins(brief, *packed)) winner = std::move(packed);
  }
  if (!winner) return;
  seeds = std::move(*winner);
  if (options.effort > brief.effort && !is_over()) wins(options, seeds);
}

}  // namespace

Generated generating::generate_suite(const Model& model, const GenerateOptions& options,
                                     const Context& context, Undecided undecided, bool with_bound) {
  GenerateOptions settled = options;
  settled.strength = choose_strength(model, options);
  settled.effort = choose_effort(options);
  check_options(model, settled, context);
  model::Solver solver(model, context.stop);
  SeedRows seeds = generating::prepare_seed_rows(model, settled, solver, context);
  Generated result = build(model, settled, context, seeds, with_bound);
  if (options.rows) try_other_packings(model, settled, context, seeds, result);
  if (undecided == Undecided::kUnset) unset_undecided_results(model, result.rows, seeds.rows);
  return result;
}

}  // namespace tway
