#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/context.hpp"
#include "tway/costs.hpp"
#include "tway/coverage.hpp"
#include "tway/results.hpp"
#include "tway/sample.hpp"
#include "tway/suite.hpp"

namespace tway {

struct Model;

enum class Strategy { kAsps, kIcbp, kInctpri, kArt, kRandom, kReverse, kOriginal };

/// How ASPS weighs the strengths.
struct Weights {
  enum class Kind { kEqual, kHalving, kRandom, kList };
  Kind kind = Kind::kEqual;
  /// For kList, one per strength from 1. Only their ratios matter.
  std::vector<std::uint64_t> list{};
};

/// Multiplies the priority of the rows that hold a value.
struct Favour {
  std::string parameter;
  std::string value;
  double factor = 2;
};

/// Added to a row's cost if the parameter's value differs from the one before. An unset cell keeps
/// the value in force.
struct SwitchCost {
  std::string parameter;
  std::uint64_t cost = 0;
};

/// One of the parts that the chosen rows are dealt into, from 1.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;
};

/// These read the command line's spellings, and throw InputError with the choices.
Strategy parse_strategy(std::string_view text);
Weights parse_weights(std::string_view text);
/// "300", or "10%" of `rows`: rounded down, and at least one.
std::size_t parse_limit(std::string_view text, std::size_t rows);
/// "NAME=VALUE" or "NAME=VALUE:FACTOR". The suite tells a factor from a colon in a value.
Favour parse_favour(std::string_view text, const Suite& suite);
/// Such as "2/5".
Shard parse_shard(std::string_view text);

/// A column of numbers above 0, in the same ratios.
std::vector<double> read_priorities(const Table& table, Column column,
                                    CostSpelling spelling = CostSpelling::kUnstated);
/// Each row's cost is the mean time of its test in JUnit reports. A test that did not run there
/// needs the default cost.
Costs read_durations(const Table& table, std::span<const TestCase> tests,
                     const CostOptions& options = {}, const Context& context = {});

struct PrioritizeOptions {
  /// Left out, it is chosen from the model, the suite or the weights, and raised whenever no row
  /// adds anything.
  std::optional<int> strength{};
  Strategy strategy = Strategy::kAsps;
  Weights weights{};
  /// With a seed ties are broken at random; without, the earliest row wins.
  std::optional<std::uint64_t> seed{};
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  const Model* model = nullptr;

  /// Empty, or one per row, in any fixed-point unit. The budget is in the same unit.
  std::vector<std::uint64_t> costs{};
  std::optional<std::uint64_t> budget{};
  /// Rows already run: they count as covered and are left out.
  std::vector<RowIndex> done{};
  /// Rows already run that the suite lacks. Parameters and values are matched by their text.
  Suite done_elsewhere{};
  /// Rows that must lead, in this order. They count toward the limit and the budget.
  std::vector<RowIndex> first{};

  /// Each of these fills the field of the same name in the result, and costs further passes.
  bool annotations = false;
  bool summary = false;
  bool report = false;
  bool cut = false;

  /// The product of these three multiplies a row's score under ASPS, ICBP and inCTPri, and breaks
  /// its ties. The first is empty, or has a number above 0 for each row.
  std::vector<double> priorities{};
  std::vector<Favour> favours{};
  /// Rows with values that failed often come sooner. The runs need the suite's parameters.
  std::vector<PastRuns> history{};

  /// In the unit of `costs`. Without those, each row costs 1 here and in the next field.
  std::vector<SwitchCost> switch_costs{};
  /// A budget as a share of what all rows cost, switches aside.
  std::optional<double> budget_percent{};
  /// Ends the order once it holds this percentage of the required combinations that the whole suite
  /// holds, at the starting strength.
  std::optional<double> until{};
  /// Up to 9. Above 0, searches for rows that hold more within the limit and the budget, or for
  /// fewer or cheaper ones that reach `until`, and orders those.
  int effort = 0;
  Shard shard{};

  /// Only for the report, which shows the rows' parameters and these further columns of the
  /// suite's file, such as the tests' names.
  const Table* table = nullptr;
  std::vector<Column> report_columns{};
  /// How to write a cost. Its rows are not read.
  Costs cost_unit{};

  /// Scores and measures the strengths that have too many column sets on samples from the seed.
  std::optional<Sample> sample{};
};

/// What the chosen rows, of all shards together, keep of the suite. Rows that are done count too.
struct Cut {
  /// Of the required combinations that the whole suite holds, at the starting strength. That takes
  /// a pass over the suite, so a large one has it only with a summary, a report or a goal.
  std::optional<Share> share{};
  /// What no choice of as many rows can exceed, if that is less than the whole suite holds.
  std::optional<std::uint64_t> bound{};
  /// The values that only rows left out hold, as "NAME=VALUE".
  std::vector<std::string> untested{};
  /// The same in a sentence or two.
  std::string text{};
};

/// The annotations with their intervals, laid out alike. The bounds of an exact figure are itself.
struct SampledAnnotations {
  /// Those that are estimated, rising.
  std::vector<int> strengths{};
  std::vector<Interval> uvcds{};
  std::vector<Interval> wasd{};
  /// Empty if what is required was counted exactly.
  std::vector<Interval> coverage{};
};

/// One entry per row of the order, each taken at the moment when the row was chosen.
struct Annotations {
  /// The highest strength scored.
  int strengths = 0;
  /// Row after row, strengths 1 to `strengths`.
  std::vector<std::uint64_t> uvcds{};
  std::vector<double> wasd{};
  /// The percentage of the required combinations that this row and those before it cover.
  std::vector<double> coverage{};
  /// Set if some of the figures above are estimates. A UVCD there stops at 2^64 - 1.
  std::optional<SampledAnnotations> sampled{};
};

/// The order that the shards were dealt from, as in Ordering.
struct AllShards {
  std::vector<RowIndex> order{};
  std::vector<std::size_t> raises{};
};

struct Ordering {
  std::vector<RowIndex> order{};
  /// The strength at the start; 0 if the strategy and the figures asked for needed none.
  int strength = 0;
  /// The positions in `order` from which the automatic strength was one higher.
  std::vector<std::size_t> raises{};
  /// Rows that break the model's constraints.
  std::vector<RowIndex> invalid_rows{};
  /// A stop was requested: `order` holds the rows chosen so far, and the fields below are empty.
  bool interrupted = false;

  Annotations annotations{};
  /// Lines of text that set this order beside the given one. Empty if the suite is too large for
  /// it.
  std::string summary{};
  /// A whole HTML page.
  std::string report{};
  /// Set only if some rows were left out. The summary and the report cover all shards too.
  std::optional<Cut> cut{};

  /// What `order` costs, its switches included.
  std::uint64_t cost = 0;
  std::size_t switches = 0;
  /// If not empty, it was no stop but this error, such as a lost rank, that interrupted the job.
  std::string failure{};
  /// Whether some strength was scored on samples.
  bool sampled = false;
  /// Set if `order` is one shard of several.
  std::optional<AllShards> all_shards{};
};

/// Orders the rows so that those that add the most come first.
Ordering prioritize(const Suite& suite, const PrioritizeOptions& options = {},
                    const Context& context = {});

/// Fills whichever of the annotations, summary, report and cut the options ask for, and leaves the
/// others as they are. Apart from those four flags, the suite and the options must be the ones that
/// made the order. Throws Interrupted on a stop.
void describe(Ordering& ordering, const Suite& suite, const PrioritizeOptions& options,
              const Context& context = {});

/// Deals items into `count` shards that cost about the same: the dearest first, each to the shard
/// that has cost least so far. Gives each item's shard, from 1.
std::vector<std::size_t> deal_shards(std::span<const std::uint64_t> costs, std::size_t count);

}  // namespace tway
