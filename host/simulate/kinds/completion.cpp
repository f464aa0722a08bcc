#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "simulate/kinds/kind.hpp"
#include "simulate/kinds/partial_suites.hpp"
#include "simulate/plan/study.hpp"

/// Bombarda and Gargantini's experiment: is it better to complete a partial suite or to start anew?
namespace tway::simulating {
namespace {

constexpr Topic kSuiteSize{"Completing a suite: size", "rows", Better::kLower,
                           "Percent of rows removed", true};
constexpr Topic kTestsSize{"Completing tests: size", "rows", Better::kLower,
                           "Percent of cells removed", true};
constexpr Topic kRaiseSize{"Raising the strength: size", "rows"};
constexpr Topic kSuiteTime{
    "Completing a suite: time", "s", Better::kLower, kSuiteSize.axis, true, false, true};
constexpr Topic kTestsTime{
    "Completing tests: time", "s", Better::kLower, kTestsSize.axis, true, false, true};
constexpr Topic kRaiseTime{
    "Raising the strength: time", "s", Better::kLower, "", false, false, true};

struct Scenario {
  std::string_view name;
  const Topic* size;
  const Topic* time;
  /// Null where the old suite stays whole and the strength rises by one.
  Rows (*thin)(const Rows& rows, int percent, std::uint64_t seed);
};

constexpr std::array kScenarios = {Scenario{"tscp", &kSuiteSize, &kSuiteTime, without_rows},
                                   Scenario{"sinc", &kRaiseSize, &kRaiseTime, nullptr},
                                   Scenario{"tccp", &kTestsSize, &kTestsTime, without_cells}};

/// One scenario at one percentage. It has two metrics: size, then time.
struct Case {
  const Scenario* scenario = nullptr;
  int percent = 0;

  [[nodiscard]] std::string metric(std::string_view what) const {
    const std::string name = fmt::format("{}_{}", scenario->name, what);
    return scenario->thin == nullptr ? name : fmt::format("{}_{}", name, percent);
  }
};

struct CompletionDesign {
  std::shared_ptr<const Model> model;
  int strength = 2;
  int effort = 0;
  Method old_method = Method::kDda;
  ParameterOrder parameter_order = ParameterOrder::kLargest;
  /// Each is a method, a hyphen, and what it does with the old rows.
  Words strategies{};
  std::vector<Case> cases{};
};

Values run_completion(const CompletionDesign& design, std::uint64_t seed, const Context& context) {
  const Model& model = *design.model;
  const Rows whole = generate_rows(
      model,
      {.strength = design.strength, .method = design.old_method, .seed = digest("old", seed)},
      context);
  Values values;
  for (const std::string& strategy : design.strategies) {
    std::map<int, Timed> fresh_by_strength;
    for (const Case& each : design.cases) {
      const auto thin = each.scenario->thin;
      const Rows old =
          thin == nullptr ? whole : thin(whole, each.percent, digest(each.metric(""), seed));
      GenerateOptions options{.strength = design.strength + (thin == nullptr ? 1 : 0),
                              .method = method_named(strategy.substr(0, strategy.find('-'))),
                              .effort = design.effort,
                              .seed = seed,
                              .parameter_order = design.parameter_order};
      if (strategy.ends_with("-scratch")) {
        Timed& fresh = fresh_by_strength[*options.strength];
        if (fresh.rows.empty()) fresh = generate_timed(model, options, context);
        // A suite of a lower strength is thrown away; other old rows are tests that must be kept.
        const std::size_t appended = thin == nullptr ? 0 : count_unheld(old, fresh.rows);
        values.push_back(static_cast<double>(fresh.rows.size() + appended));
        values.push_back(fresh.seconds);
      } else {
        (strategy.ends_with("-extend") ? options.extend : options.require).rows = old;
        const Timed completed = generate_timed(model, options, context);
        values.push_back(static_cast<double>(completed.rows.size()));
        values.push_back(completed.seconds);
      }
    }
  }
  return values;
}

Words strategy_names() {
  Words names;
  for (const std::string& method : method_names()) {
    for (const char* use : {"-scratch", "-extend", "-require"}) names.push_back(method + use);
  }
  return names;
}

std::vector<Case> read_cases(Keys& keys, const CompletionDesign& design) {
  Words names;
  for (const Scenario& scenario : kScenarios) names.emplace_back(scenario.name);
  const std::vector<int> percentages =
      keys.wholes("percentages", 0, 100)
          .value_or(std::vector{0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100});
  std::vector<Case> cases;
  for (const std::string& name : keys.choices("scenarios", names).value_or(names)) {
    const Scenario* scenario = &*std::ranges::find(kScenarios, name, &Scenario::name);
    if (scenario->thin != nullptr) {
      for (const int percent : percentages) cases.push_back({scenario, percent});
      continue;
    }
    cases.push_back({scenario});
    if (design.model && design.strength == highest_strength(*design.model)) {
      keys.reject("strength", fmt::format("the scenario sinc cannot raise {} any further for {}",
                                          design.strength, design.model->source));
    }
  }
  return cases;
}

std::vector<PlannedSubject> read_completion(Keys& keys, const Context& context) {
  CompletionDesign design{.model = read_model_keys(keys, context)};
  design.strength = read_strength(keys, design.model.get());
  design.effort = static_cast<int>(keys.whole("effort", 0, kMaxEffort).value_or(0));
  design.old_method = read_method(keys, "old_method", Method::kDda);
  design.parameter_order = read_parameter_order(keys);
  design.strategies =
      keys.choices("strategies", strategy_names()).value_or(Words{"ipog-scratch", "ipog-extend"});
  design.cases = read_cases(keys, design);

  const auto prepare = [design](Subject& subject, std::uint64_t, const Context& within) {
    require_room(*design.model, design.strength, within);
    for (const Case& each : design.cases) {
      if (each.scenario->thin == nullptr) require_room(*design.model, design.strength + 1, within);
      const auto position = static_cast<double>(each.percent);
      subject.metrics.push_back({each.metric("rows"), each.scenario->size, position});
      subject.metrics.push_back({each.metric("seconds"), each.scenario->time, position});
    }
    subject.facts = {{"parameters", design.model->parameters.size()},
                     {"strength", static_cast<std::uint64_t>(design.strength)}};
    subject.run_one = std::bind_front(run_completion, design);
  };
  return {{read_name(keys, "model"), design.strategies, prepare}};
}

}  // namespace

Kind completion_kind() {
  return {"completion",
          "An old suite has lost rows, has lost cells, or must reach a higher strength. A strategy "
          "completes it, or generates from scratch and appends the old tests that the new suite "
          "lacks. Fewer rows and less time are better.",
          {"model", "groups", "encoding", "strength", "strategies", "effort", "scenarios",
           "percentages", "old_method", "parameter_order"},
          read_completion};
}

}  // namespace tway::simulating
