// Measures how often and how cheaply `tway locate` finds a culprit, and writes results/locate.md.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <numeric>
#include <string>

#include "base/files.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "bench/locate/planted_causes.hpp"
#include "bench/locate/real_system.hpp"
#include "simulate/localization/trial.hpp"
#include "tway/causes.hpp"
#include "tway/results.hpp"

namespace tway::benchmarks {
namespace {

constexpr std::size_t kTrials = 100;

struct Tally {
  std::size_t exact = 0;
  std::size_t runs = 0;
  std::size_t most_runs = 0;

  void add(bool is_exact, std::size_t extra_runs) {
    exact += is_exact ? 1 : 0;
    runs += extra_runs;
    most_runs = std::max(most_runs, extra_runs);
  }
  [[nodiscard]] std::string cells() const {
    return fmt::format("{} | {:.1f} | {}", exact, static_cast<double>(runs) / kTrials, most_runs);
  }
};

Tally run_trials(const Rows& suite, int size, LocateOptions options) {
  Tally tally;
  for (std::size_t shown = 0; shown < kTrials; ++options.seed) {
    const locating::Trial trial = locating::run_trial(suite, size, options);
    if (!trial.detected) continue;
    tally.add(trial.exact, trial.extra_runs);
    ++shown;
  }
  return tally;
}

std::string planted_table(double masking) {
  std::string table =
      "| Parameters | Size | First suite | Default: right | Mean runs | Most runs | Paper: right | "
      "Mean runs | Most runs |\n| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n";
  for (const int width : {8, 10, 12}) {
    for (const int size : {2, 3, 4}) {
      const Rows suite = unconstrained_suite(read_model(fmt::format("3^{}", width)), size);
      table += fmt::format(
          "| {} | {} | {} | {} | {} |\n", width, size, suite.size(),
          run_trials(suite, size, {.masking = masking}).cells(),
          run_trials(suite, size, {.score = Score::kTarantula, .masking = masking}).cells());
    }
  }
  return table;
}

std::string systems_table(const std::filesystem::path& folder) {
  std::string table =
      "| System | Parameters | Failing combinations | First suite | Exactly right | Mean runs | "
      "Most "
      "runs |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n";
  for (const char* name : {"gcc", "hsqldb", "jflex", "tomcat"}) {
    const Model passing = read_model(folder / fmt::format("{}.ctw", name));
    const auto failing = failing_combinations(passing, 4);
    const Rows suite = unconstrained_suite(passing, 3);
    Tally tally;
    for (std::uint64_t seed = 0; seed < kTrials; ++seed) {
      const SystemTrial trial = run_system_trial(passing, suite, seed);
      tally.add(trial.found == failing, trial.extra_runs);
    }
    table += fmt::format("| {} | {} | {} | {} | {} |\n", name, suite.width(), failing.size(),
                         suite.size(), tally.cells());
  }
  return table;
}

/// Three culprits of two or three values, of which the first is the same in all.
std::vector<locating::Combination> overlapping_culprits(
    const std::vector<std::uint32_t>& value_counts, Random& random) {
  std::vector<Column> columns(value_counts.size());
  std::iota(columns.begin(), columns.end(), 0);
  const auto any_value = [&](Column column) {
    return locating::Setting{column, static_cast<Value>(random.below(value_counts[column]))};
  };
  std::vector<locating::Combination> culprits(3, {any_value(0)});
  for (locating::Combination& culprit : culprits) {
    random.shuffle(std::span(columns).subspan(1));
    for (std::size_t size = 1 + random.below(2); size > 0; --size)
      culprit.push_back(any_value(columns[size]));
  }
  return culprits;
}

/// Whether some row that holds the cells passes.
bool is_too_general(std::vector<Value> cells, const std::vector<std::uint32_t>& value_counts,
                    const RunTest& run_test) {
  const auto open = std::ranges::find(cells, kUnset);
  if (open == cells.end()) return run_test(cells) == Outcome::kPass;
  for (*open = 0; *open < value_counts[open - cells.begin()]; ++*open) {
    if (is_too_general(cells, value_counts, run_test)) return true;
  }
  return false;
}

std::string overlap_line(bool thorough) {
  constexpr std::uint64_t kSystems = 300;
  std::size_t wrong = 0;
  std::size_t runs = 0;
  for (std::uint64_t seed = 0; seed < kSystems; ++seed) {
    Random random(seed);
    std::string shape;
    for (std::size_t width = 4 + random.below(5); width > 0; --width)
      shape += fmt::format("{} ", 2 + random.below(3));
    Results first{unconstrained_suite(read_model(shape), 2)};
    const auto culprits = overlapping_culprits(first.rows.value_counts, random);
    const RunTest run_test = [&](std::span<const Value> row) {
      const auto is_held = [&](const auto& culprit) { return locating::holds(row, culprit); };
      return std::ranges::any_of(culprits, is_held) ? Outcome::kFail : Outcome::kPass;
    };
    for (std::size_t row = 0; row < first.rows.size(); ++row)
      first.outcomes.push_back(run_test(first.rows[row]));
    const Search search = search_culprits(first, run_test, {.thorough = thorough});
    const auto is_wrong = [&](const Candidate& cause) {
      return !cause.rival_of && is_too_general(cause.values, first.rows.value_counts, run_test);
    };
    if (std::ranges::any_of(search.diagnosis.candidates, is_wrong)) ++wrong;
    runs += search.extra.outcomes.size();
  }
  return fmt::format("| {} | {} of {} | {:.1f} |\n", thorough ? "`--thorough`" : "Default", wrong,
                     kSystems, static_cast<double>(runs) / kSystems);
}

std::string sets_line(std::size_t causes, std::size_t rules, double masking) {
  Tally tally;
  for (std::uint64_t seed = 0, shown = 0; shown < kTrials; ++seed) {
    Random random(derive_seed(seed, causes));
    const PlantedTrial trial =
        search_planted(plant_causes(causes, rules, random), 3, {.masking = masking, .seed = seed});
    if (trial.search.diagnosis.failed == 0) continue;
    tally.add(trial.exact, trial.search.extra.outcomes.size());
    ++shown;
  }
  return fmt::format("| {} | {} | {} | {} |\n", causes, rules, masking, tally.cells());
}

std::string sets_table() {
  std::string table =
      "| Causes | Constraints | Masking | Exactly right | Mean runs | Most runs |\n"
      "| ---: | ---: | ---: | ---: | ---: | ---: |\n";
  for (const auto& [rules, masking] : {std::pair{0, 0.0}, {2, 0.0}, {0, 0.3}}) {
    for (const std::size_t causes : {1, 2, 3}) table += sets_line(causes, rules, masking);
  }
  return table;
}

std::string jhipster_section(const std::filesystem::path& file) {
  const Table table = read_table(file);
  const NamedResults named = read_results({&table, 1});
  const Diagnosis diagnosis = locate(named.results);
  std::string section = fmt::format(
      "{} builds, of which {} failed. No follow-up row is run.\n\n"
      "| Cause | Failed | Passed | Failed builds explained so far |\n| --- | ---: | ---: | "
      "---: |\n",
      text::with_commas(table.size()), text::with_commas(diagnosis.failed));
  std::vector<Cause> so_far;
  for (const Cause& cause : diagnosis.causes) {
    so_far.push_back(cause);
    std::size_t explained = 0;
    for (std::size_t row = 0; row < table.size(); ++row) {
      if (named.results.outcomes[row] == Outcome::kFail &&
          holds_any(so_far, named.results.rows[row]))
        ++explained;
    }
    section += fmt::format("| {} | {} | {} | {:.1f}% |\n", describe_cause(cause, named.parameters),
                           cause.failed, cause.passed, 100.0 * explained / diagnosis.failed);
  }
  return section + fmt::format("\nIt also reports {}. {} hold no cause.\n",
                               text::count_of(diagnosis.leads.size(), "lead"),
                               text::count_of(diagnosis.unexplained, "failed build"));
}

std::string report(const std::filesystem::path& data) {
  return fmt::format(
      R"(# Locating culprits

Written by `build/locate_study DATA results/locate.md`, where `DATA` is the folder of public data
sets. Every figure is the same on any machine. [The manual](../docs/locate.md) describes both
methods. Each line has 100 seeded trials unless it says otherwise, and "runs" are follow-up runs.

## Causes that are sets of values

Each model has five to eight parameters of two to four values, and each constraint forbids a pair of
values. A planted cause names two or three parameters, with some of the values of each. The first
suite has strength 3. A trial is right if the causes found hold every valid row that fails, and no
other valid row.

{}
## One planted combination

Parameters have three values. The first suite comes from `tway generate`, at a strength equal to the
size of the planted combination. The search is not told that size. A trial is right if its first
candidate is exactly the planted combination. The default's runs include those that confirm the cause
and look for further ones. The paper leaves the stop to the tester; here its method, with
Tarantula, stops once a failed row that holds its first candidate has had all its base-choice rows.

{}
## With 30% of the failures masked

Each run that holds the combination passes with a chance of 0.3, and the search has `--masking 0.3`.
The trials are the first 100 whose first suite shows a failure.

{}
## Three culprits with a value in common

Each system has four to eight parameters of two to four values, and three culprits of two or three
values. The first suite is pairwise. A result is wrong if some row that holds one of its causes would
pass.

| Search | Wrong | Mean runs |
| --- | ---: | ---: |
{}
## Four real systems

The systems come from Arcaini, Gargantini and Radavelli, as constraints that describe the passing
rows. Those serve as the test oracle only. Each of 100 seeds renames the values of a suite of
strength 3, and searches from there with default options. A trial is right if the candidates are
all of the system's minimal failing combinations and nothing else.

{}
## JHipster

The builds were run and published by Halin, Nuttinck, Acher, Devroey, Perrouin and Baudry. There are
{})",
      sets_table(), planted_table(0), planted_table(0.3), overlap_line(false) + overlap_line(true),
      systems_table(data / "locate"), jhipster_section(data / "suites/jhipster.csv"));
}

}  // namespace
}  // namespace tway::benchmarks

int main(int count, char** arguments) {
  if (count != 3) {
    std::fputs("usage: locate_study DATA_FOLDER OUTPUT.md\n", stderr);
    return 2;
  }
  try {
    tway::files::replace_file(arguments[2], tway::benchmarks::report(arguments[1]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "locate_study: %s\n", error.what());
    return 1;
  }
}
