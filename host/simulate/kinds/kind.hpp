#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "simulate/plan/keys.hpp"
#include "simulate/plan/study.hpp"
#include "tway/generate.hpp"

namespace tway::simulating {

/// A subject that has been read and checked, but not yet worked on.
struct PlannedSubject {
  std::string name{};
  std::vector<std::string> strategies{};
  /// Called only if the whole plan is sound. It sets the metrics, the facts and the way to run.
  /// `seed` is for whatever all runs of the subject share.
  std::function<void(Subject& subject, std::uint64_t seed, const Context&)> prepare{};
};

/// One value of a plan's `kind`.
struct Kind {
  std::string name;
  std::string_view explanation;
  /// What a [[subject]] may hold besides its name. Above the first, these keys apply to all.
  Words keys;
  /// One table may stand for several subjects. Mistakes go to `keys`.
  std::vector<PlannedSubject> (*read)(Keys& keys, const Context& context);
};

Kind ordering_kind();
Kind detection_kind();
Kind completion_kind();
Kind localization_kind();
Kind generation_kind();

// What the kinds that start from a model have in common.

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
