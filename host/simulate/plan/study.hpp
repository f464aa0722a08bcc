#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "tway/context.hpp"
#include "tway/rows.hpp"

/// A study has subjects. A run of a subject tries all its strategies from one seed, so their
/// figures are pairs. The kinds of study differ only in how they make subjects.
namespace tway::simulating {

/// Folds text into a 64-bit digest (FNV-1a, then mixed with the length). It tells names and files
/// apart, and is no defence against forgery. Seeds and journals depend on its exact values.
inline std::uint64_t digest(std::string_view text, std::uint64_t so_far = 0) {
  std::uint64_t hash = 0xCBF29CE484222325 ^ so_far;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return derive_seed(hash, text.size());
}

/// Which way a strategy leads, if the report is to name a leader.
enum class Better { kNeither, kHigher, kLower };

/// Metrics that share a table and a chart.
struct Topic {
  std::string_view title;
  std::string_view unit;
  Better better = Better::kLower;
  /// What tells the metrics apart, such as "Strength"; empty if there is just one.
  std::string_view axis{};
  /// Drawn as lines, where there are points enough.
  bool continuous = false;
  /// The strategies lie close together, so their distance from the baseline is drawn.
  bool against_baseline = false;
  /// The one kind of figure that differs from one time to the next.
  bool timing = false;
};

struct Metric {
  std::string name;
  const Topic* topic = nullptr;
  /// On the topic's axis.
  double position = 0;
};

/// Something true of a subject whatever the strategy, such as its number of rows.
struct Fact {
  std::string name;
  std::uint64_t value = 0;
};

/// What one run measured: strategy after strategy, a value for each metric.
using Values = std::vector<double>;
/// The value of a metric that has no meaning in some run.
inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct RunSeed {
  /// From 0.
  std::uint32_t run = 0;
  std::uint64_t seed = 0;
};

/// One order of one run, in full.
struct Trace {
  std::size_t strategy = 0;
  /// The faults that its history lacked, where a strategy has several orders.
  std::string left_out{};
  std::vector<RowIndex> order{};
  /// By strength from 1: the combinations that the first i rows hold, from i = 0.
  std::vector<std::vector<std::uint64_t>> curves{};
  /// Each fault that it detects, with the position from 1 of the first row to do so.
  std::vector<std::pair<std::string, std::size_t>> detections{};
};

struct Subject {
  std::string name{};
  /// Of all that its runs depend on, apart from their numbers.
  std::uint64_t fingerprint = 0;
  std::vector<std::string> strategies{};
  std::vector<Metric> metrics{};
  std::vector<Fact> facts{};
  /// One of these two is set. The first spreads its work over the back end itself; the second is
  /// called from many threads at once.
  std::function<std::vector<Values>(std::span<const RunSeed>, const Context&)> run_many{};
  std::function<Values(std::uint64_t seed, const Context&)> run_one{};
  /// A guess, if runs are known to be quick. It lets the first batch be a large one.
  double runs_per_second = 0;
  /// The strategies that give one order however many runs there are.
  std::vector<std::string> fixed{};
  /// Makes a run again for its raw results. Empty for the kinds that have none.
  std::function<std::vector<Trace>(RunSeed, const Context&)> trace{};
  std::uint64_t lines_per_trace = 0;

  [[nodiscard]] std::size_t values_per_run() const { return strategies.size() * metrics.size(); }
  /// Of a position in a run's values.
  [[nodiscard]] bool is_timing(std::size_t at) const {
    return metrics[at % metrics.size()].topic->timing;
  }
};

struct Study {
  std::string title{};
  /// Says what the metrics of this kind of study mean.
  std::string_view explanation{};
  std::uint64_t seed = 0;
  /// Of each subject.
  std::uint32_t runs = 0;
  /// The strategy that the report and the LaTeX tables set the others against.
  std::string baseline{};
  std::vector<Subject> subjects{};
  bool raw = false;
};

/// Both count from 0.
struct RunId {
  std::uint32_t subject = 0;
  std::uint32_t run = 0;

  auto operator<=>(const RunId&) const = default;
};

/// From the plan's seed, the subject's name and the run's number alone.
inline std::uint64_t run_seed(const Study& study, RunId id) {
  return derive_seed(digest(study.subjects[id.subject].name, study.seed), id.run);
}

/// By subject and run; empty for a run that is not finished.
using Results = std::vector<std::vector<Values>>;

/// The name under which the subjects' means are compared.
inline constexpr std::string_view kAllSubjects = "(all)";

}  // namespace tway::simulating
