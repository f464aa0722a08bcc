#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tway/context.hpp"
#include "tway/outcome.hpp"
#include "tway/rows.hpp"

namespace tway {

struct Model;

/// Rows that were run, each with its outcome. With a model, columns and values are the model's.
struct Results {
  Rows rows{};
  std::vector<Outcome> outcomes{};
};

enum class Score {
  /// The default: a few minimal combinations that together explain the failures.
  kExplain,
  /// The paper's method: closed frequent sets of the failed rows, ranked by one of these contrasts.
  kTarantula,
  kGrowth,
  kOchiai,
};

struct LocateOptions {
  /// Every combination of up to this many values is tried. The default score also grows larger
  /// causes from failures that these leave unexplained.
  int strength = 4;
  Score score = Score::kExplain;
  /// The fewest failed rows that a candidate must hold.
  std::size_t min_support = 1;
  /// The chance that a row which holds a culprit passes all the same; at least 0 and below 1.
  double masking = 0;
  /// The most follow-up rows to run or suggest.
  std::size_t max_runs = 1000;
  std::uint64_t seed = 0;
  /// May be null. Follow-up rows are valid under it.
  const Model* model = nullptr;
  /// Test each cause further, such as with every pair of values of the other parameters.
  bool thorough = false;
};

/// One bug: a row fails if each of a few parameters has one of certain values.
struct Cause {
  /// For each column, those values in rising order. None means any.
  std::vector<std::vector<Value>> values{};
  /// The rows that hold it.
  std::size_t failed = 0;
  std::size_t passed = 0;
  /// Rows have shown that its failure repeats, that each value in it fails, that each value left
  /// out passes, and that the other parameters make no difference.
  bool confirmed = false;
  /// What explains its failures as well.
  std::vector<Cause> rivals{};
  /// For a rival: the model allows no row that would tell it from its cause.
  bool inseparable = false;

  [[nodiscard]] bool is_held_by(std::span<const Value> row) const;
  bool operator==(const Cause&) const = default;
};

/// A combination with one value for each of its parameters.
struct Candidate {
  /// A cell for each column: kUnset outside the combination.
  std::vector<Value> values{};
  /// The rows that hold the combination.
  std::size_t failed = 0;
  std::size_t passed = 0;
  /// By default Ochiai's. A growth rate may be infinite.
  double score = 0;
  /// For a rival: the position of the cause whose failures it explains as well.
  std::optional<std::size_t> rival_of{};
  /// For a rival: the model allows no row that would tell it from that cause.
  bool inseparable = false;

  bool operator==(const Candidate&) const = default;
};

struct Diagnosis {
  /// Most failures first. The paper's scores give none.
  std::vector<Cause> causes{};
  /// Best first. By default: the failed combinations of each cause, followed by its rivals.
  std::vector<Candidate> candidates{};
  /// By default: what accounts for further failures, but passes too often to be called a cause.
  std::vector<Candidate> leads{};
  /// The evidence cannot tell the first cause or candidate from another.
  bool ambiguous = false;
  /// Rows that count as evidence, and the failed ones among them that hold no cause.
  std::size_t failed = 0;
  std::size_t passed = 0;
  std::size_t unexplained = 0;
  /// The rows of each configuration that both passed and failed.
  std::vector<std::vector<RowIndex>> flaky{};

  bool operator==(const Diagnosis&) const = default;
};

/// Ranks the combinations that may cause the failures. There is none unless some row failed
/// and some passed.
Diagnosis locate(const Results& results, const LocateOptions& options = {},
                 const Context& context = {});

/// Whole rows whose outcomes would best separate the suspects: none once nothing is in doubt.
Rows suggest_rows(const Results& results, const LocateOptions& options = {},
                  const Context& context = {});

/// Runs the system under test on one whole row.
using RunTest = std::function<Outcome(std::span<const Value> row)>;

enum class SearchEnd {
  kSettled,
  kMaxRuns,
  /// Twenty runs in a row gave no verdict.
  kNoVerdicts,
  /// By the context's stop token, or because the test threw Interrupted.
  kInterrupted,
};

struct Search {
  Diagnosis diagnosis{};
  /// The follow-up rows, in the order run. Row numbers in `diagnosis` count on through them.
  Results extra{};
  SearchEnd end = SearchEnd::kSettled;
};

/// Runs follow-up rows, each chosen from all outcomes so far, until nothing is in doubt. To go on
/// with a search that was cut short, append its `extra` to `results` and call again.
Search search_culprits(const Results& results, const RunTest& run_test,
                       const LocateOptions& options = {}, const Context& context = {});

// The same two among real tests. `tests` are rows of `results`, and no other row is chosen. One
// that has a verdict is chosen only to see if that repeats. They need the default score.

std::vector<RowIndex> suggest_tests(const Results& results, std::span<const RowIndex> tests,
                                    const LocateOptions& options = {}, const Context& context = {});

/// `run_test` is given one of `tests`. A copy of that row joins `extra`.
Search search_among_tests(const Results& results, std::span<const RowIndex> tests,
                          const std::function<Outcome(RowIndex)>& run_test,
                          const LocateOptions& options = {}, const Context& context = {});

}  // namespace tway
