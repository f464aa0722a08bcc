#include "prioritize/priorities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <string_view>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "prioritize/names.hpp"
#include "prioritize/sequence.hpp"
#include "suite/merge_values.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::ordering {
namespace {

/// Logarithms are to base 2, in fixed point.
constexpr int kLogBits = 32;
/// So many rows of average luck are assumed beside those that hold a value.
constexpr std::uint64_t kAssumedRows = 2;
constexpr double kLeastPriority = 1e-100;
constexpr double kMostPriority = 1e100;

/// Each squaring of the mantissa gives one more binary digit.
std::int64_t fixed_log(double number) {
  int exponent = 0;
  double mantissa = 2 * std::frexp(number, &exponent);
  std::int64_t log = exponent - 1;
  for (int bit = 0; bit < kLogBits; ++bit) {
    mantissa *= mantissa;
    log *= 2;
    if (mantissa < 2) continue;
    mantissa /= 2;
    ++log;
  }
  return log;
}

double fixed_power(std::int64_t log) {
  static const std::array<double, kLogBits> roots = [] {
    std::array<double, kLogBits> of_two{};
    double root = 2;
    for (int bit = kLogBits - 1; bit >= 0; --bit) of_two[bit] = root = std::sqrt(root);
    return of_two;
  }();
  double power = 1;
  for (int bit = 0; bit < kLogBits; ++bit) power *= (log >> bit & 1) != 0 ? roots[bit] : 1;
  return std::ldexp(power, static_cast<int>(log >> kLogBits));
}

/// The logarithm of the lift of each value of a column.
std::vector<std::int64_t> log_lifts(const Rows& past, Column column, std::size_t values,
                                    std::span<const std::uint32_t> failures, std::uint64_t all) {
  std::vector<std::uint64_t> holders(values), failed(values);
  for (std::size_t row = 0; row < failures.size(); ++row) {
    const Value value = past[row][column];
    if (value >= values) continue;
    ++holders[value];
    failed[value] += failures[row];
  }
  std::vector<std::int64_t> logs(values);
  for (std::size_t value = 0; value < values; ++value) {
    // (failed / mean + 2) / (holders + 2), with the mean all / rows multiplied out.
    const __uint128_t above = __uint128_t{failed[value]} * failures.size() + kAssumedRows * all;
    const __uint128_t below = __uint128_t{holders[value] + kAssumedRows} * all;
    logs[value] = fixed_log(static_cast<double>(above) / static_cast<double>(below));
  }
  return logs;
}

/// The runs that gave a verdict, in the suite's columns and codes. Further values get further
/// codes.
class PastRows {
 public:
  explicit PastRows(const Suite& suite) : suite_(suite), known_(suite.parameters) {
    runs_.value_counts = suite.rows.value_counts;
  }

  void add(const PastRuns& past) {
    check_suite(past.suite, "the history");
    const std::size_t count = past.suite.rows.size();
    if (past.outcomes.size() != count) {
      throw InputError(fmt::format("a history has {} for {}",
                                   text::count_of(past.outcomes.size(), "outcome"),
                                   text::count_of(count, "row")));
    }
    const std::vector<std::string> their_names = names_of(past.suite);
    const std::size_t start = failed_.size();
    for (const Outcome outcome : past.outcomes) {
      if (outcome != Outcome::kNoVerdict) failed_.push_back(outcome == Outcome::kFail);
    }
    runs_.cells.resize(failed_.size() * runs_.width());
    for (Column column = 0; column < known_.size(); ++column) {
      const Column theirs =
          find_name(their_names, suite_.parameters[column].name, "parameter of the history");
      const std::vector<Value> ours =
          suite::merge_values(known_[column], past.suite.parameters[theirs].values);
      for (std::size_t row = 0, at = start; row < count; ++row) {
        if (past.outcomes[row] == Outcome::kNoVerdict) continue;
        const Value cell = past.suite.rows[row][theirs];
        runs_[at++][column] = cell == kUnset ? kUnset : ours[cell];
      }
    }
  }

  /// All runs of one configuration are one row of the history.
  [[nodiscard]] std::vector<double> priorities() const {
    Rows rows{runs_.value_counts};
    std::vector<std::uint32_t> failures;
    std::vector<RowIndex> places = find_originals(runs_);
    for (RowIndex run = 0; run < places.size(); ++run) {
      const bool is_new = places[run] == run;
      places[run] = is_new ? failures.size() : places[places[run]];
      if (is_new) {
        rows.push_back(runs_[run]);
        failures.push_back(0);
      }
      failures[places[run]] += failed_[run] ? 1 : 0;
    }
    return history_priorities(suite_.rows, rows, failures);
  }

 private:
  const Suite& suite_;
  /// With the values that only the history has.
  std::vector<Parameter> known_;
  Rows runs_;
  std::vector<bool> failed_;
};

bool in_range(double priority) { return priority >= kLeastPriority && priority <= kMostPriority; }

void apply_favour(const Suite& suite, const Favour& favour, std::span<double> priorities) {
  const Column column = find_name(names_of(suite), favour.parameter, "parameter");
  const Parameter& parameter = suite.parameters[column];
  const std::size_t value =
      find_name(parameter.values, favour.value, "value of " + text::quote(parameter.name));
  if (!in_range(favour.factor)) {
    throw InputError(fmt::format("the factor of {} must be a number above 0, not {}",
                                 base::option("favour"), favour.factor));
  }
  for (std::size_t row = 0; row < priorities.size(); ++row) {
    if (suite.rows[row][column] == value) priorities[row] *= favour.factor;
  }
}

}  // namespace

std::vector<double> history_priorities(const Rows& rows, const Rows& past,
                                       std::span<const std::uint32_t> failures) {
  const std::uint64_t all = std::accumulate(failures.begin(), failures.end(), std::uint64_t{0});
  if (all == 0) return {};
  std::vector<std::vector<std::int64_t>> logs;
  logs.reserve(rows.width());
  for (Column column = 0; column < rows.width(); ++column) {
    logs.push_back(log_lifts(past, column, rows.value_counts[column], failures, all));
  }
  std::vector<double> priorities(rows.size());
  for (std::size_t row = 0; row < priorities.size(); ++row) {
    std::int64_t sum = 0;
    std::int64_t count = 0;
    for (Column column = 0; column < rows.width(); ++column) {
      if (rows[row][column] == kUnset) continue;
      sum += logs[column][rows[row][column]];
      ++count;
    }
    priorities[row] = fixed_power(count == 0 ? 0 : 2 * sum / count);
  }
  return priorities;
}

std::vector<std::uint64_t> whole_priorities(std::span<const double> priorities) {
  if (std::ranges::adjacent_find(priorities, std::not_equal_to{}) == priorities.end()) return {};
  // With a power of ten, numbers that were written as decimals keep their ratios exactly.
  const double highest = std::ranges::max(priorities);
  double scale = 1;
  while (highest * scale < 1e13) scale *= 10;
  double divisor = 1;
  while (highest * scale / divisor >= 1e14) divisor *= 10;
  std::vector<std::uint64_t> whole(priorities.size());
  std::ranges::transform(priorities, whole.begin(), [&](double priority) {
    return std::max<std::uint64_t>(1, std::llround(priority * scale / divisor));
  });
  return whole;
}

std::vector<std::uint64_t> combine_priorities(const Suite& suite, const PrioritizeOptions& options,
                                              const Context& context) {
  if (options.priorities.empty() && options.favours.empty() && options.history.empty()) return {};
  const std::size_t rows = suite.rows.size();
  std::vector<double> priorities = options.priorities;
  if (priorities.empty()) priorities.assign(rows, 1);
  if (priorities.size() != rows) {
    throw InputError(fmt::format("there are {} priorities for {} rows", priorities.size(), rows));
  }
  for (const Favour& favour : options.favours) apply_favour(suite, favour, priorities);
  if (const auto bad = std::ranges::find_if_not(priorities, in_range); bad != priorities.end()) {
    throw InputError(fmt::format("row {} has the priority {}, but it must be from {} to {}",
                                 bad - priorities.begin() + 1, *bad, kLeastPriority,
                                 kMostPriority));
  }
  if (!options.history.empty()) {
    PastRows past(suite);
    const auto is_empty = [](const PastRuns& runs) { return runs.outcomes.empty(); };
    for (const PastRuns& runs : options.history) {
      past.add(runs);
      if (runs.mismatch.empty()) continue;
      if (std::ranges::all_of(options.history, is_empty)) throw InputError(runs.mismatch);
      context.note(fmt::format("{} is left out: {}", runs.suite.source, runs.mismatch));
    }
    const std::vector<double> learned = past.priorities();
    if (learned.empty()) context.note("nothing failed in the history, so it changes nothing");
    for (std::size_t row = 0; row < learned.size(); ++row) priorities[row] *= learned[row];
  }
  return whole_priorities(priorities);
}

}  // namespace tway::ordering
