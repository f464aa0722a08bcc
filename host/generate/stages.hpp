#pragma once

#include "generate/growing_suite.hpp"

namespace tway::generating {

/// Whether the method takes whatever suits the model.
inline bool chooses_freely(Method method) {
  return method == Method::kSmallest || method == Method::kAuto;
}

/// Takes the suite from its given rows to a suite of this strength, by the method, effort and row
/// limit of its options. Cells that coverage does not need may be left unset.
void build_suite(GrowingSuite& suite, int strength);

}  // namespace tway::generating
