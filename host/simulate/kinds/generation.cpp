#include "simulate/kinds/kind.hpp"

/// The experiment of the variable-strength paper: how small a suite each method makes.
namespace tway::simulating {
namespace {

constexpr Topic kSize{.title = "Suite size", .unit = "rows"};
constexpr Topic kTime{.title = "Generation time", .unit = "s", .timing = true};

std::vector<PlannedSubject> read_generation(Keys& keys, const Context& context) {
  const std::shared_ptr<const Model> model = read_model_keys(keys, context);
  const GenerateOptions common{
      .strength = read_strength(keys, model.get()),
      .effort = static_cast<int>(keys.whole("effort", 0, kMaxEffort).value_or(0)),
      .parameter_order = read_parameter_order(keys)};
  const Words methods =
      keys.choices("strategies", method_names()).value_or(Words{"ipog", "dda", "tsg"});

  const auto run = [=](std::uint64_t seed, const Context& within) {
    Values values;
    for (const std::string& method : methods) {
      GenerateOptions options = common;
      options.method = method_named(method);
      options.seed = seed;
      const Timed suite = generate_timed(*model, options, within);
      values.push_back(static_cast<double>(suite.rows.size()));
      values.push_back(suite.seconds);
    }
    return values;
  };
  const auto prepare = [=](Subject& subject, std::uint64_t, const Context& within) {
    require_room(*model, *common.strength, within);
    subject.metrics = {{"rows", &kSize}, {"seconds", &kTime}};
    subject.facts = {{"parameters", model->parameters.size()},
                     {"strength", static_cast<std::uint64_t>(*common.strength)},
                     {"groups", model->groups.size()}};
    subject.run_one = run;
  };
  return {{read_name(keys, "model"), methods, prepare}};
}

}  // namespace

Kind generation_kind() {
  return {
      "generation",
      "Each strategy generates a suite that covers the model. Fewer rows and less time are better.",
      {"model", "groups", "encoding", "strength", "strategies", "effort", "parameter_order"},
      read_generation};
}

}  // namespace tway::simulating
