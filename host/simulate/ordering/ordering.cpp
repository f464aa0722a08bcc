#include "simulate/ordering/ordering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/random.hpp"
#include "base/text.hpp"
#include "measure/metrics.hpp"
#include "simulate/kinds/kind.hpp"
#include "tway/limits.hpp"

/// Huang and co-authors' experiment: how early does each order cover combinations and find faults?
namespace tway::simulating {
namespace {

void gather_supplied_orders(OrderingJob& job, Subject& subject, std::uint64_t seed,
                            const Context& context) {
  OrderingInputs& inputs = job.inputs;
  const OrderRequest request{subject.name, &*inputs.suite, inputs.model.get(), job.strength, 0,
                             seed};
  for (SuppliedOrder& supplied : inputs.orders) {
    if (supplied.strategy != nullptr) {
      // Nothing else shows whether the function has changed since the runs were saved.
      subject.fingerprint =
          derive_seed(subject.fingerprint, collect_orders(supplied, request, job.runs, context));
    }
    const std::size_t listed = std::ranges::min_element(supplied.by_run, {}, &Order::size)->size();
    if (listed == inputs.suite->rows.size() || supplied.strategy != nullptr) continue;
    context.note(fmt::format("{}: {} lists {} of the suite's {}; the others follow at random",
                             subject.name, supplied.name, listed,
                             text::count_of(inputs.suite->rows.size(), "row")));
  }
}

void count_faults(OrderingInputs& inputs, Subject& subject, const Context& context) {
  FaultMatrix& faults = *inputs.faults;
  subject.facts.push_back({"faults", faults.names.size()});
  subject.facts.push_back({"detectable", measure::detect_faults(faults, {}).detectable});
  if (!inputs.max_detection) return;
  drop_easy_faults(faults, *inputs.max_detection);
  subject.facts.push_back({"used", measure::detect_faults(faults, {}).detectable});
  if (subject.facts.back().value == 0) {
    context.note(
        fmt::format("{}: max_detection leaves no fault, so there is no NAPFD", subject.name));
  }
}

void prepare_ordering(const std::shared_ptr<OrderingJob>& shared, Subject& subject,
                      std::uint64_t seed, const Context& context) {
  OrderingJob& job = *shared;
  OrderingInputs& inputs = job.inputs;
  if (!job.scored) {
    const Model& model = *inputs.model;
    const GenerateOptions options{.strength = job.strength, .method = job.method, .seed = seed};
    inputs.suite = {model.suite_parameters(), generate_rows(model, options, context)};
    job.scored.emplace(model, inputs.suite->rows, context);
  }
  if (job.strength == 0) {
    job.strength = measure::choose_strength(*job.scored, std::nullopt, context);
  }
  subject.facts = {{"rows", job.scored->size()},
                   {"parameters", job.scored->columns().size()},
                   {"strength", static_cast<std::uint64_t>(job.strength)}};
  gather_supplied_orders(job, subject, seed, context);
  prepare_strategies(job, context);
  // Only now, since easy faults are part of a history too.
  if (inputs.faults) count_faults(inputs, subject, context);
  for (const OrderingStrategy& strategy : job.strategies) {
    if (is_fixed(job, strategy)) subject.fixed.push_back(strategy.name);
  }
  add_metrics_and_runs(shared, subject, context);
}

/// Leaves the strength at 0 where choosing it takes work.
void settle_strength(Keys& keys, OrderingJob& job, const Context& context) {
  const OrderingInputs& inputs = job.inputs;
  if (!keys.has("suite")) {
    job.strength = read_strength(keys, inputs.model.get());
    return;
  }
  const auto asked = keys.whole("strength", 1, kMaxStrength);
  if (!inputs.suite) return;
  keys.attempt("suite", [&] { job.scored.emplace(*inputs.suite, inputs.model.get(), context); });
  if (!asked || !job.scored) return;
  keys.attempt("strength", [&] {
    job.strength = measure::choose_strength(*job.scored, static_cast<int>(*asked), context);
  });
}

void check_fault_sizes(Keys& keys, const OrderingJob& job) {
  const OrderingInputs& inputs = job.inputs;
  if (!inputs.planting || (!job.scored && !inputs.model)) return;
  const std::size_t largest = inputs.planting->size_weights.size();
  const std::size_t most =
      job.scored ? job.scored->columns().size() : highest_strength(*inputs.model);
  if (largest > most) {
    keys.reject("fault_sizes", fmt::format("a fault of {} values needs more than {}", largest,
                                           text::count_of(most, "parameter")));
  }
}

std::vector<PlannedSubject> read_ordering(Keys& keys, const Context& context) {
  const auto job = std::make_shared<OrderingJob>();
  job->inputs = read_ordering_inputs(keys, context);
  job->strategies = read_strategies(keys, job->inputs);
  job->timed = keys.flag("times").value_or(false);
  job->budgets = keys.numbers("budgets", 0.001, 100).value_or(Values{5, 10, 25, 50, 75, 100});
  if (const auto [least, most] = std::ranges::minmax(job->budgets); least < 1 && most <= 1) {
    keys.reject("budgets", fmt::format("these are in percent; for a share of {0} write {1:g}, or "
                                       "if {0}% is meant, add 100 to the list",
                                       least, least * 100));
  }
  job->method = read_method(keys, "method", Method::kIpog);
  job->runs = keys.plan().runs;
  settle_strength(keys, *job, context);
  check_fault_sizes(keys, *job);
  PlannedSubject planned{read_name(keys, keys.has("suite") ? "suite" : "model"),
                         {},
                         std::bind_front(prepare_ordering, job)};
  for (const OrderingStrategy& strategy : job->strategies)
    planned.strategies.push_back(strategy.name);
  return {planned};
}

}  // namespace

Kind ordering_kind() {
  return {"ordering",
          "Each strategy orders the same suite. Unless it is a fixed order, each run breaks its "
          "ties at random. APCC says how early an order covers the combinations of a strength, and "
          "NAPFD how early a leading share of it detects faults. Higher is better.",
          {"suite",     "model",   "groups",    "method",         "strength",    "strategies",
           "orders",    "budgets", "faults",    "planted_faults", "fault_sizes", "columns",
           "ignore",    "format",  "separator", "header",         "encoding",    "max_detection",
           "leave_out", "cost",    "sample",    "times"},
          read_ordering};
}

}  // namespace tway::simulating
