#include "tway/prioritize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "api/backends.hpp"
#include "api/figures.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "measure/curves.hpp"
#include "measure/scored_suite.hpp"
#include "model/solver.hpp"
#include "prioritize/batch.hpp"
#include "prioritize/goal.hpp"
#include "prioritize/request.hpp"
#include "prioritize/shards.hpp"
#include "prioritize/weights.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

constexpr std::size_t kExplainedRows = 5;

/// Every row of a full matrix adds much at its own strength. A goal would need nearly all of them,
/// and a budget would go to the cheapest, so these are for pairs.
bool is_for_pairs(const ordering::Inputs& inputs) {
  const ordering::Conditions& conditions = inputs.request.conditions;
  const bool costs_differ =
      std::ranges::adjacent_find(conditions.costs, std::not_equal_to{}) != conditions.costs.end();
  return inputs.options.until || inputs.request.effort > 0 || !conditions.switches.empty() ||
         (costs_differ && conditions.budget != ordering::kNoBudget);
}

/// A list of weights fixes the highest strength. That is the base, unless a group reaches it.
int starting_strength(const ordering::Inputs& inputs) {
  const auto& [suite, options, context, scored, request, share] = inputs;
  if (options.weights.kind != Weights::Kind::kList) {
    const int strength = measure::choose_strength(scored, options.strength, context);
    const bool chosen = !options.strength && scored.stated_strength().value_or(0) <= 0;
    return chosen && is_for_pairs(inputs) && measure::is_full_matrix(scored, strength)
               ? std::min(strength, 2)
               : strength;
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

void note_invalid_rows(const ordering::Inputs& inputs) {
  const auto& [suite, options, context, scored, request, share] = inputs;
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

ordering::Result choose_rows(ordering::Inputs& inputs) {
  auto& [suite, options, context, scored, request, share] = inputs;
  const ordering::Conditions& conditions = request.conditions;
  const std::optional<double> until = options.until;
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

void make_order(ordering::Inputs& inputs, Ordering& ordering) {
  auto& [suite, options, context, scored, request, share] = inputs;
  const bool fixed = options.strength || options.weights.kind == Weights::Kind::kList;
  const bool measured = options.annotations || options.report;
  if (fixed || measured || options.until || request.effort > 0 ||
      ordering::is_greedy(options.strategy)) {
    ordering.strength = starting_strength(inputs);
  }
  // Figures need every strength, which may be more than the strategy does.
  if (measured) {
    measure::require_measurable(scored, ordering.strength, request.conditions.sampling, context);
  }
  request.conditions.strength = ordering.strength;
  request.conditions.may_raise = !fixed;

  ordering::Result result = choose_rows(inputs);
  if (!result.failure.empty() && result.order.empty()) throw ResourceError(result.failure);
  if (result.idle_from) {
    context.note(fmt::format(
        "from position {} on, no row adds anything{} at strength {}, so the rest follow {}",
        *result.idle_from + 1, result.sampled ? " to the samples" : "",
        ordering.strength + result.raises.size(), rule_for_the_rest(request)));
  }
  ordering.order = std::move(result.order);
  ordering.raises = std::move(result.raises);
  ordering.interrupted = result.interrupted;
  ordering.sampled = result.sampled;
  ordering.failure = base::spell_options(result.failure, context.spell_option);
}

void keep_shard(const ordering::Inputs& inputs, Ordering& ordering) {
  const Shard& shard = inputs.options.shard;
  const AllShards& all = ordering.all_shards.emplace(
      AllShards{std::exchange(ordering.order, {}), std::exchange(ordering.raises, {})});
  const std::vector<std::size_t> shards = ordering::deal_order(
      all.order, shard.count, inputs.request.meter(), inputs.request.conditions.budget);
  for (std::size_t at = 0; at < shards.size(); ++at) {
    if (shards[at] != shard.number) continue;
    const auto raised = std::ranges::upper_bound(all.raises, at) - all.raises.begin();
    ordering.raises.resize(raised, ordering.order.size());
    ordering.order.push_back(all.order[at]);
  }
  if (!ordering.order.empty()) return;
  inputs.context.note(fmt::format("shard {} of {} is empty, with only {} to deal", shard.number,
                                  shard.count, text::count_of(all.order.size(), "row")));
}

void describe_with(const ordering::Inputs& inputs, Ordering& ordering) {
  const PrioritizeOptions& options = inputs.options;
  const bool measured = options.annotations || options.report;
  try {
    if (ordering.strength == 0 && (measured || options.summary)) {
      ordering.strength = starting_strength(inputs);
    }
    ordering::add_figures(inputs, ordering);
  } catch (const ResourceError& error) {
    if (measured) throw;
    // An order is not thrown away for the sake of its summary.
    inputs.context.note(fmt::format("no summary: {}", base::unspelled(error)));
  }
}

void fill(ordering::Inputs& inputs, Ordering& ordering) {
  ordering.invalid_rows = inputs.scored.invalid_rows();
  note_invalid_rows(inputs);
  make_order(inputs, ordering);
  if (inputs.options.shard.count > 1) keep_shard(inputs, ordering);
  const ordering::CostMeter paid = inputs.request.meter().after(ordering.order);
  ordering.cost = paid.spent();
  ordering.switches = paid.switches_made();
  if (ordering.interrupted) return;
  try {
    describe_with(inputs, ordering);
  } catch (const ResourceError& error) {
    if (!ordering::keeps_rows_after_error(inputs.context)) throw;
    ordering.interrupted = true;
    ordering.failure = base::spell_options(base::unspelled(error), inputs.context.spell_option);
  }
}

}  // namespace

Ordering prioritize(const Suite& suite, const PrioritizeOptions& options, const Context& caller) {
  const Context context = api::with_backends(caller);
  Ordering ordering;
  try {
    ordering::Inputs inputs{suite, options, context};
    fill(inputs, ordering);
  } catch (const Interrupted&) {
    ordering.interrupted = true;
  }
  return ordering;
}

void describe(Ordering& ordering, const Suite& suite, const PrioritizeOptions& options,
              const Context& caller) {
  // The notes on the inputs were made with the order.
  Context context = api::with_backends(caller);
  context.on_note = nullptr;
  const ordering::Inputs inputs{suite, options, context};
  context.on_note = caller.on_note;

  const AllShards all = ordering.all_shards.value_or(AllShards{ordering.order, ordering.raises});
  std::vector<RowIndex> rows = all.order;
  rows.insert(rows.end(), options.done.begin(), options.done.end());
  measure::require_distinct_rows(rows, inputs.scored.size(), "the order and the done rows");
  if (!std::ranges::is_sorted(all.raises) ||
      (!all.raises.empty() && all.raises.back() > all.order.size())) {
    throw InputError("the raises of the strength are not rising positions in the order");
  }
  if (ordering.strength != 0) {
    const int last = ordering.strength + static_cast<int>(all.raises.size());
    measure::choose_strength(inputs.scored, ordering.strength < 0 ? 0 : last, context);
  }
  describe_with(inputs, ordering);
}

}  // namespace tway
