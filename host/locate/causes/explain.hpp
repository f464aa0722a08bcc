#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "locate/causes/costs.hpp"
#include "locate/evidence/evidence.hpp"
#include "locate/evidence/work_limit.hpp"

namespace tway::locating {

inline constexpr std::size_t kMaxCauses = 100;

/// A cause, and how it fits the rows.
struct Fit {
  Combination combination{};
  /// The failed rows that hold it, and those of them that hold no other cause: never none.
  RowSet failed{};
  RowSet own{};
  std::size_t passed = 0;
  Bits cost = 0;
  bool confirmed = false;
};

struct Explanation {
  std::vector<Fit> causes{};
  RowSet unexplained{};
  Bits cost = 0;

  [[nodiscard]] std::vector<Combination> combinations() const;
  [[nodiscard]] std::size_t passes() const;
};

/// A cheap set of causes that between them hold as many failed rows as can be explained.
Explanation explain(const Evidence& evidence, const Costs& costs, WorkLimit& work);

/// That of the options, if any. Else a flaky row inside a cause shows that the bug is intermittent,
/// and this is about the share of that cause's runs that passed.
double estimate_masking(const Evidence& evidence, WorkLimit& work);

/// Where passing rows hold a cause of `cheapest`, and nothing shows that they were masked:
/// the explanation that tolerates no pass.
std::optional<Explanation> explain_strictly(const Evidence& evidence, const Explanation& cheapest,
                                            WorkLimit& work);

}  // namespace tway::locating
