#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "tway/context.hpp"
#include "tway/junit.hpp"
#include "tway/locate.hpp"
#include "tway/suite.hpp"
#include "tway/table.hpp"

/// Outcomes from files, and a diagnosis in words.
namespace tway {

/// A table, or the tests of a JUnit report.
using ResultsFile = std::variant<Table, std::vector<TestCase>>;

/// Tells the two apart by the text. `options` describe a table.
ResultsFile read_results_file(const std::string& path, const ReadOptions& options = {},
                              const Context& context = {});

struct OutcomeChoice {
  /// If empty, the only column with outcome words.
  std::string column{};
  /// The user's own words in that column, which go before the usual ones.
  std::vector<std::string> pass_words{};
  std::vector<std::string> fail_words{};
  /// Judges the numbers in that column or in a saved file, or the times in a JUnit report.
  Threshold threshold{};
};

struct ResultsOptions {
  OutcomeChoice outcome{};
  /// Picks the parameters in the first table. The others must have them by name.
  ColumnChoice columns{};
  /// May be null. A row that it forbids gets a note and no verdict.
  const Model* model = nullptr;
};

/// Results, with what it takes to speak of them.
struct NamedResults {
  struct Origin {
    /// A position in `sources`, and a line of that file.
    std::size_t source = 0;
    std::size_t line = 0;
    /// The row of its table.
    RowIndex row = 0;
  };

  /// What is known of a run beyond its outcome.
  struct Detail {
    bool timed_out = false;
    /// What a threshold judges.
    std::optional<double> number{};
    /// One line that says what went wrong.
    std::string message{};
  };

  std::vector<Parameter> parameters{};
  Results results{};
  std::vector<std::string> sources{};
  /// Of the leading rows. Any further ones are follow-up runs.
  std::vector<Origin> origins{};
  /// Of the leading rows; further ones have none.
  std::vector<Detail> details{};
  /// So many leading rows come from the first table.
  std::size_t real_tests = 0;
  /// The rows from the first table that have not run: their outcome is empty or such as "pending",
  /// or the reports lack them.
  std::vector<RowIndex> untried{};
  /// Numbers decided the outcomes.
  bool has_threshold = false;
};

/// The rows of all tables, in order. If there are `tests`, the first table is a suite that takes
/// its outcomes from them, and a row counts once for each of its runs.
NamedResults read_results(std::span<const Table> tables, std::span<const TestCase> tests = {},
                          const ResultsOptions& options = {}, const Context& context = {});

struct PastRunsOptions {
  ReadOptions read{};
  OutcomeChoice outcome{};
  /// Says which cells are unset.
  ColumnChoice columns{};
};

/// A row for each run, so that rows may repeat. Values are numbered on their own.
struct PastRuns {
  Suite suite{};
  std::vector<Outcome> outcomes{};
  /// Why a report gave no run, if it is of other tests. That is an error unless other runs count.
  std::string mismatch{};
};

/// Earlier outcomes, over the parameters of `suite`, which has a row for each row of `table`. The
/// file is a results table with those parameters, or a JUnit report.
PastRuns read_past_runs(const std::string& path, const Table& table, const Suite& suite,
                        const PastRunsOptions& options = {}, const Context& context = {});

/// The same from a results table.
PastRuns read_past_runs(const Table& past, const Suite& suite, const PastRunsOptions& options = {},
                        const Context& context = {});

/// Such as `Alloc=pool, Libc=musl`. Unset cells are left out.
std::string describe_cells(std::span<const Value> cells, const std::vector<Parameter>& parameters);

/// Why there is no candidate, as a sentence.
std::string why_no_candidate(const Diagnosis& diagnosis, const LocateOptions& options = {},
                             const Context& context = {});

/// Says why a search ended, unless it was settled or interrupted.
void note_search_end(SearchEnd end, const Context& context);

/// The ranking as a table, and what is in doubt.
std::string diagnosis_text(const Diagnosis& diagnosis, const NamedResults& named,
                           const LocateOptions& options = {}, const Context& context = {});

std::string diagnosis_json(const Diagnosis& diagnosis, const NamedResults& results,
                           const LocateOptions& options = {}, std::size_t extra_runs = 0);

}  // namespace tway
