#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "simulate/plan/keys.hpp"
#include "simulate/plan/study.hpp"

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

}  // namespace tway::simulating
