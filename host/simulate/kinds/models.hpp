#pragma once

#include <memory>
#include <optional>
#include <string>

#include "simulate/plan/keys.hpp"
#include "tway/generate.hpp"
#include "tway/model.hpp"

/// What the kinds of study that start from a model have in common.
namespace tway::simulating {

/// In the order of tway::Method.
Words method_names();
Method method_named(std::string_view name);
Method read_method(Keys& keys, std::string_view key, Method usual);
ParameterOrder read_parameter_order(Keys& keys);

/// From the keys `model` (a file or a shape), `groups` and `encoding`. Null if there is no model or
/// it has a mistake.
std::shared_ptr<const Model> read_model_keys(Keys& keys, const Context& context);

int highest_strength(const Model& model);

/// The key `strength`, else what the model states, else 2. The model may be null.
int read_strength(Keys& keys, const Model* model);

/// The key `name`, else the value of `fallback`.
std::string read_name(Keys& keys, std::string_view fallback);

/// Throws ResourceError if the combinations of that strength cannot be tracked.
void require_room(const Model& model, int strength, const Context& context);

/// Throws Interrupted on a stop, since a partial suite is no result.
Rows generate_rows(const Model& model, const GenerateOptions& options, const Context& context);

/// Processor time of the calling thread, which runs beside it do not disturb.
double thread_seconds();

struct Timed {
  Rows rows{};
  double seconds = 0;
};

Timed generate_timed(const Model& model, const GenerateOptions& options, const Context& context);

}  // namespace tway::simulating
