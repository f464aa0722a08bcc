#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "engine/engine.hpp"
#include "generate/generate.hpp"
#include "generate/problem/problem.hpp"
#include "model/combinations.hpp"
#include "simulate/kinds/kind.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::simulating {
namespace {

void add_groups(Keys& keys, Model& model) {
  for (Keys& group : keys.tables("groups")) {
    group.allow_only({"parameters", "strength"});
    group.require("parameters", "lists the group's parameters by their positions, from 1");
    group.require("strength", "is the group's own strength");
    const auto positions = group.wholes("parameters", 1, static_cast<int>(model.parameters.size()));
    if (!positions) continue;
    const auto strength =
        group.whole("strength", 1, std::min(kMaxStrength, static_cast<int>(positions->size())));
    std::vector<Column> columns;
    for (const int position : *positions) columns.push_back(position - 1);
    std::ranges::sort(columns);
    model.groups.push_back({columns, static_cast<int>(strength.value_or(1))});
  }
}

}  // namespace

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

Words method_names() {
  return {"ipog", "dda", "tsg", "art", "hybrid", "medici", "cphf", "smallest", "auto"};
}

Method method_named(std::string_view name) {
  const Words names = method_names();
  return static_cast<Method>(std::ranges::find(names, name) - names.begin());
}

Method read_method(Keys& keys, std::string_view key, Method usual) {
  const std::optional<std::size_t> choice = keys.choice(key, method_names());
  return choice ? static_cast<Method>(*choice) : usual;
}

ParameterOrder read_parameter_order(Keys& keys) {
  return static_cast<ParameterOrder>(
      keys.choice("parameter_order", {"largest", "smallest", "declared", "random"}).value_or(0));
}

std::shared_ptr<const Model> read_model_keys(Keys& keys, const Context& context) {
  const std::optional<std::string> written = keys.text("model");
  const std::string encoding = keys.text("encoding").value_or("");
  keys.require("model", "is a model file or a shape such as \"3^15\"");
  if (!written) return nullptr;
  Model model;
  const bool sound = keys.attempt(
      "model", [&] { model = keys.input_model(*written, {.encoding = encoding}, context); });
  if (!sound) return nullptr;
  add_groups(keys, model);
  return std::make_shared<const Model>(std::move(model));
}

int highest_strength(const Model& model) {
  return std::min(kMaxStrength, generating::count_required(model));
}

int read_strength(Keys& keys, const Model* model) {
  const std::optional<std::int64_t> written = keys.whole("strength", 1, kMaxStrength);
  if (model == nullptr) return static_cast<int>(written.value_or(2));
  const int parameters = highest_strength(*model);
  const auto strength =
      static_cast<int>(written.value_or(model->strength.value_or(std::min(2, parameters))));
  if (strength > parameters) {
    keys.reject("strength", fmt::format("{} is more than the {} parameters of {}", strength,
                                        parameters, model->source));
  }
  return strength;
}

std::string read_name(Keys& keys, std::string_view fallback) {
  return keys.text("name").value_or(keys.text(fallback).value_or(""));
}

void require_room(const Model& model, int strength, const Context& context) {
  engine::require_fit(model::required_space(model, strength), 1, {}, context);
}

Rows generate_rows(const Model& model, const GenerateOptions& options, const Context& context) {
  Generated generated = generating::generate_suite(
      model, options, context, generating::Undecided::kAnyValue, /*with_bound=*/false);
  if (generated.interrupted) throw Interrupted();
  return std::move(generated.rows);
}

Timed generate_timed(const Model& model, const GenerateOptions& options, const Context& context) {
  const double start = thread_seconds();
  Rows rows = generate_rows(model, options, context);
  return {std::move(rows), thread_seconds() - start};
}

}  // namespace tway::simulating
