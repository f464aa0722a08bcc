#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "simulate/output/statistics.hpp"
#include "simulate/plan/study.hpp"

namespace tway::simulating {

struct PValue {
  double plain = kNoValue;
  /// Corrected over all pairs of strategies, for one metric of one subject.
  double holm = kNoValue;
};

/// Two strategies, on the runs in which both have a value.
struct Comparison {
  std::size_t first = 0;
  std::size_t second = 0;
  std::size_t pairs = 0;
  /// The first's mean less the second's.
  double difference = 0;
  /// Half the width of its 95% interval.
  double reach = 0;
  double a12 = 0;
  /// One of them is a fixed order, so the runs are no samples of its method.
  bool fixed = false;
  /// NaN where there was no test.
  PValue wilcoxon{};
  PValue mann_whitney{};
  /// One-sided, for the first being lower and being higher.
  double wilcoxon_less = kNoValue;
  double wilcoxon_greater = kNoValue;
};

struct MetricFindings {
  Metric metric{};
  /// By strategy.
  std::vector<Description> descriptions{};
  std::vector<Comparison> comparisons{};
};

struct Findings {
  std::string subject{};
  std::vector<std::string> strategies{};
  std::vector<std::string> fixed{};
  std::vector<MetricFindings> metrics{};

  [[nodiscard]] bool is_fixed(std::size_t strategy) const;
};

struct Analysis {
  std::vector<Findings> subjects{};
  /// With each subject's means in the place of a run. It has no metrics if there is one subject.
  Findings overall{};
};

using Observations = std::vector<double>;

/// There is a sample for each strategy of `findings`. They are equally long, with kNoValue in the
/// gaps.
MetricFindings examine(const Findings& findings, const Metric& metric,
                       std::span<const Observations> samples, const Context& context);

/// Every run must be finished. Throws Interrupted on a stop.
Analysis analyse(const Study& study, const Results& results, const Context& context);

}  // namespace tway::simulating
