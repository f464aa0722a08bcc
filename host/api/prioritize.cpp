#include "tway/prioritize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "api/backends.hpp"
#include "api/figures.hpp"
#include "base/messages.hpp"
#include "measure/curves.hpp"
#include "measure/scored_suite.hpp"
#include "model/solver.hpp"
#include "prioritize/batch.hpp"
#include "prioritize/goal.hpp"
#include "prioritize/memory.hpp"
#include "prioritize/request.hpp"
#include "prioritize/shards.hpp"
#include "prioritize/weights.hpp"
#include "tway/errors.hpp"
#include "tway/text.hpp"

namespace tway {
namespace {

constexpr std::size_t kExplainedRows = 5;

/// A list of weights fixes the highest strength. That is the base, unless a group reaches it.
int starting_strength(const measure::ScoredSuite& scored, const PrioritizeOptions& options,
                      const Context& context) {
  if (options.weights.kind != Weights::Kind::kList) {
    return measure::choose_strength(scored, options.strength, context);
  }
  const std::size_t listed = options.weights.list.size();
  int strength = static_cast<int>(std::clamp<std::size_t>(listed, 1, scored.columns().size()));
  if (!options.strength && scored.layers(1).size() >= listed) {
    strength = std::min(strength, measure::choose_strength(scored, {}, context));
  }
  strength = measure::choose_strength(scored, options.strength.value_or(strength), context);
  ordering::whole_weights(options.weights, scored.layers(strength).size(), 0);
  return strength;
}

void note_invalid_rows(const Suite& suite, const measure::ScoredSuite& scored,
                       const PrioritizeOptions& options, const Context& context) {
  const std::vector<RowIndex>& rows = scored.invalid_rows();
  if (rows.empty() || !context.on_note) return;
  model::Solver solver(*scored.model(), context.stop);
  for (const RowIndex row : std::span(rows).first(std::min(rows.size(), kExplainedRows))) {
    const std::string line = suite.lines.empty() ? "" : fmt::format(" (line {})", suite.lines[row]);
    const bool placed =
        std::ranges::count(options.done, row) + std::ranges::count(options.first, row) > 0;
    context.note(fmt::format("row {}{} {}, so it covers nothing{}", row + 1, line,
                             solver.why_invalid(scored.cells()[row]),
                             placed ? "" : " and goes last"));
  }
  if (rows.size() > kExplainedRows) {
    context.note(
        fmt::format("{} rows in all are invalid; measuring the coverage lists them", rows.size()));
  }
}

std::string_view rule_for_the_rest(const ordering::Request& request) {
  if (!request.conditions.switches.empty()) return "with few switches";
  if (!request.conditions.priorities.empty()) return "by priority";
  return request.variant.seed ? "at random" : "in the given order";
}

void note_stages(const ordering::Result& result, const ordering::Request& request,
                 const Context& context) {
  int strength = request.conditions.strength;
  const std::string_view where = result.sampled ? " to the samples" : "";
  for (const std::size_t position : result.raises) {
    context.note(
        fmt::format("from position {} on, no row adds anything{} at strength {}, so {} is used",
                    position + 1, where, strength, strength + 1));
    ++strength;
  }
  if (!result.idle_from) return;
  context.note(fmt::format(
      "from position {} on, no row adds anything{} at strength {}, so the rest follow {}",
      *result.idle_from + 1, where, strength, rule_for_the_rest(request)));
}

/// `share` is set if the order has a goal.
ordering::Result choose_rows(const measure::ScoredSuite& scored, const ordering::Request& request,
                             std::optional<double> until,
                             std::optional<ordering::SuiteShare>& share, const Context& context) {
  const ordering::Conditions& conditions = request.conditions;
  if (!until && request.effort == 0) {
    return ordering::order_one(scored, conditions, request.variant, context);
  }
  if (measure::is_estimated(scored, scored.required_layers(conditions.strength),
                            conditions.sampling)) {
    throw InputError(fmt::format(
        "{} needs exact counts, and strength {} is sampled: lower the strength, or leave out {}",
        base::option(until ? "until" : "effort"), conditions.strength, base::option("sample")));
  }
  share.emplace(scored, conditions.strength, conditions.done, context);
  ordering::Goal goal{.effort = request.effort};
  if (until) goal.target = ordering::at_least_percent(*until, share->total());
  ordering::Result result =
      ordering::order_to_goal(scored, conditions, request.variant, goal, *share, context);
  if (until && !result.interrupted && share->of(result.order).covered < goal.target) {
    context.note(fmt::format("the limit or the budget ends the order short of {}",
                             base::option("until", fmt::format("{}%", *until))));
  }
  return result;
}

template <class Item>
void keep_positions(std::vector<Item>& items, std::span<const std::size_t> positions,
                    std::size_t per_row = 1) {
  if (items.empty()) return;
  std::size_t kept = 0;
  for (const std::size_t position : positions) {
    for (std::size_t at = 0; at < per_row; ++at) items[kept++] = items[position * per_row + at];
  }
  items.resize(kept);
}

void keep_shard(Ordering& ordering, const PrioritizeOptions& options,
                const ordering::Request& request, const Context& context) {
  const Shard& shard = options.shard;
  const auto [positions, cost_of_all] =
      ordering::deal_shard(ordering.order, shard, request.meter());
  if (const auto in_one = request.meter().after(ordering.order).spent(); cost_of_all > in_one) {
    context.note(fmt::format(
        "{}each shard pays for its own switches, so together they cost {}, and not {}",
        cost_of_all > request.conditions.budget ? "warning: over the budget: " : "",
        format_cost(options.cost_unit, cost_of_all), format_cost(options.cost_unit, in_one)));
  }
  if (positions.empty()) {
    context.note(fmt::format("shard {} of {} is empty, with only {} to deal", shard.number,
                             shard.count, text::count_of(ordering.order.size(), "row")));
  }
  keep_positions(ordering.order, positions);
  Annotations& figures = ordering.annotations;
  keep_positions(figures.uvcds, positions, figures.strengths);
  keep_positions(figures.wasd, positions);
  keep_positions(figures.coverage, positions);
  if (auto& sampled = figures.sampled) {
    keep_positions(sampled->uvcds, positions, figures.strengths);
    keep_positions(sampled->wasd, positions);
    keep_positions(sampled->coverage, positions);
  }
  for (std::size_t& raise : ordering.raises) {
    raise = std::ranges::lower_bound(positions, raise) - positions.begin();
  }
  std::erase(ordering.raises, positions.size());
}

void fill(Ordering& ordering, const Suite& suite, const measure::ScoredSuite& scored,
          ordering::Request& request, const PrioritizeOptions& options, const Context& context) {
  const bool fixed = options.strength || options.weights.kind == Weights::Kind::kList;
  const bool asked_for = options.annotations || options.report;
  if (fixed || asked_for || options.until || request.effort > 0 ||
      ordering::is_greedy(options.strategy)) {
    ordering.strength = starting_strength(scored, options, context);
  }
  // Figures need every strength, which may be more than the strategy does.
  if (asked_for) {
    // A budget or a goal may leave few rows to measure.
    const bool open_ended = request.conditions.budget != ordering::kNoBudget || options.until;
    const std::size_t rows =
        open_ended ? 0 : std::min(options.limit, scored.size() - options.done.size());
    measure::require_measurable(
        scored, ordering.strength, request.conditions.sampling,
        ordering::context_to_measure(scored, options, ordering.strength, rows, 0, context));
  }
  request.conditions.strength = ordering.strength;
  request.conditions.may_raise = !fixed;

  const Context choosing = ordering::context_to_order(scored, request.conditions, context);
  std::optional<ordering::SuiteShare> share;
  ordering::Result result = choose_rows(scored, request, options.until, share, choosing);
  if (!result.failure.empty() && result.order.empty()) throw ResourceError(result.failure);
  note_stages(result, request, context);
  ordering.order = std::move(result.order);
  ordering.raises = std::move(result.raises);
  ordering.interrupted = result.interrupted;
  ordering.sampled = result.sampled;
  ordering.failure = base::spell_options(result.failure, context.spell_option);

  if (ordering.interrupted) return;
  try {
    if (ordering.strength == 0 && options.summary) {
      ordering.strength = starting_strength(scored, options, context);
    }
    const Context measuring = ordering::context_to_measure(
        scored, options, ordering.strength, ordering.order.size(), ordering.raises.size(), context);
    ordering::add_figures({suite, scored, options, request, share, measuring}, ordering);
  } catch (const ResourceError& error) {
    // An order is not thrown away for the sake of its summary.
    if (!asked_for) return context.note(fmt::format("no summary: {}", base::unspelled(error)));
    if (!ordering::keeps_rows_after_error(context)) throw;
    ordering.interrupted = true;
    ordering.failure = base::spell_options(base::unspelled(error), context.spell_option);
  }
}

}  // namespace

Ordering prioritize(const Suite& suite, const PrioritizeOptions& options, const Context& caller) {
  const Context context = api::with_backends(caller);
  Ordering ordering;
  std::optional<measure::ScoredSuite> scored;
  std::optional<ordering::Request> request;
  try {
    check_suite(suite);
    scored.emplace(suite, options.model, context, options.done_elsewhere);
    request.emplace(suite, *scored, options, context);
    ordering.invalid_rows = scored->invalid_rows();
    note_invalid_rows(suite, *scored, options, context);
    fill(ordering, suite, *scored, *request, options, context);
  } catch (const Interrupted&) {
    ordering.interrupted = true;
  }
  if (!request) return ordering;
  if (ordering.order.empty() && !ordering.interrupted && options.limit > 0 &&
      request->conditions.budget != ordering::kNoBudget &&
      options.done.size() < suite.rows.size()) {
    context.note("warning: no row fits the budget");
  }
  if (options.shard.count > 1) keep_shard(ordering, options, *request, context);
  const ordering::CostMeter paid = request->meter().after(ordering.order);
  ordering.cost = paid.spent();
  ordering.switches = paid.switches_made();
  return ordering;
}

}  // namespace tway
