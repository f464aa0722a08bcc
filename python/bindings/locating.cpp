#include "bindings.hpp"
#include "tway/causes.hpp"
#include "tway/model.hpp"
#include "tway/results.hpp"
#include "tway/run.hpp"

namespace tway::python {
namespace {

/// Takes a row and, if it is a real test, its position in the first table.
using TestRow = std::function<Outcome(std::vector<Value>, std::optional<RowIndex>)>;

/// Adds the follow-up runs to `named`, and to the file that `options.save` names.
Diagnosis search_on(NamedResults& named, const TestRow& test, const RunOptions& options,
                    const Context& context) {
  std::optional<SavedRuns> saved;
  if (!options.save.empty()) saved.emplace(options.save, named.parameters);
  const auto run = [&](std::span<const Value> row, std::optional<RowIndex> position) {
    const Outcome outcome = test({row.begin(), row.end()}, position);
    if (saved) saved->add(row, {outcome});
    return outcome;
  };
  const auto run_real = [&](RowIndex row) {
    return run(named.results.rows[row], named.origins[row].row);
  };
  const auto run_invented = [&](std::span<const Value> row) { return run(row, std::nullopt); };
  const Search search =
      options.untried
          ? search_among_tests(named.results, named.untried, run_real, options.locate, context)
          : search_culprits(named.results, run_invented, options.locate, context);
  named.append(search.extra);
  note_search_end(search.end, context);
  return search.diagnosis;
}

/// Runs every row of the suite, and then follow-up rows.
std::pair<NamedResults, Diagnosis> run_every_row(const Suite& suite, const TestRow& test,
                                                 const RunOptions& options,
                                                 const Context& context) {
  std::vector<RowIndex> order(suite.rows.size());
  for (RowIndex row = 0; row < order.size(); ++row) order[row] = row;
  const auto run = [&](std::span<const Value> row, std::optional<RowIndex> position,
                       const std::stop_token& /*stop*/) {
    return TestRun{test({row.begin(), row.end()}, position)};
  };
  RunReport report = run_suite(suite, order, run, options, context);
  note_search_end(report.end, context);
  return {std::move(report.named), std::move(report.diagnosis)};
}

std::vector<RowIndex> suggest_real_tests(const NamedResults& named, const LocateOptions& options,
                                         const Context& context) {
  std::vector<RowIndex> rows = suggest_tests(named.results, named.untried, options, context);
  for (RowIndex& row : rows) row = named.origins[row].row;
  return rows;
}

void bind_results(nb::module_& core) {
  nb::enum_<Outcome>(core, "Outcome")
      .value("PASS", Outcome::kPass)
      .value("FAIL", Outcome::kFail)
      .value("NO_VERDICT", Outcome::kNoVerdict);
  nb::class_<Results>(core, "Results")
      .def_ro("rows", &Results::rows)
      .def_ro("outcomes", &Results::outcomes);
  nb::class_<NamedResults>(core, "NamedResults")
      .def_ro("parameters", &NamedResults::parameters, nb::rv_policy::copy)
      .def_ro("results", &NamedResults::results)
      .def("count_given", [](const NamedResults& named) { return named.origins.size(); });
  nb::class_<OutcomeChoice>(core, "OutcomeChoice")
      .def_rw("column", &OutcomeChoice::column)
      .def_rw("pass_words", &OutcomeChoice::pass_words)
      .def_rw("fail_words", &OutcomeChoice::fail_words);
  bind_struct<ResultsOptions>(core, "ResultsOptions")
      .def_rw("outcome", &ResultsOptions::outcome)
      .def_rw("columns", &ResultsOptions::columns)
      .def_rw("model", &ResultsOptions::model, keeps_it());
  bind_struct<PastRunsOptions>(core, "PastRunsOptions")
      .def_rw("read", &PastRunsOptions::read)
      .def_rw("columns", &PastRunsOptions::columns);
  nb::class_<PastRuns>(core, "PastRuns").def(nb::init<Suite, std::vector<Outcome>>());
  core.def("read_past_runs", &read_past_runs, WithoutGil());
  core.def("read_saved_runs", &read_saved_runs, WithoutGil());
  core.def(
      "read_results",
      [](const std::vector<Table>& tables, const std::vector<TestCase>& tests,
         const ResultsOptions& options,
         const Context& context) { return read_results(tables, tests, options, context); },
      WithoutGil());
}

void bind_diagnoses(nb::module_& core) {
  nb::class_<Candidate>(core, "Candidate")
      .def_ro("values", &Candidate::values)
      .def_ro("failed", &Candidate::failed)
      .def_ro("passed", &Candidate::passed)
      .def_ro("score", &Candidate::score)
      .def_ro("rival_of", &Candidate::rival_of)
      .def_ro("inseparable", &Candidate::inseparable)
      .def_ro("narrower", &Candidate::narrower);
  nb::class_<Diagnosis>(core, "Diagnosis")
      .def_ro("causes", &Diagnosis::causes)
      .def_ro("candidates", &Diagnosis::candidates)
      .def_ro("leads", &Diagnosis::leads)
      .def_ro("ambiguous", &Diagnosis::ambiguous)
      .def_ro("failed", &Diagnosis::failed)
      .def_ro("passed", &Diagnosis::passed)
      .def_ro("unexplained", &Diagnosis::unexplained)
      .def_ro("flaky", &Diagnosis::flaky)
      .def_ro("effects", &Diagnosis::effects);
  nb::class_<Cause>(core, "Cause")
      .def_ro("values", &Cause::values)
      .def_ro("failed", &Cause::failed)
      .def_ro("passed", &Cause::passed)
      .def_ro("confirmed", &Cause::confirmed)
      .def_ro("rivals", &Cause::rivals);
  core.def("describe_cause", &describe_cause);
  core.def("look_past_effects", &look_past_effects, WithoutGil());
  core.def("diagnosis_text", &diagnosis_text, WithoutGil());
}

}  // namespace

void bind_locating(nb::module_& core) {
  bind_results(core);
  nb::enum_<Score>(core, "Score")
      .value("EXPLAIN", Score::kExplain)
      .value("TARANTULA", Score::kTarantula)
      .value("GROWTH", Score::kGrowth)
      .value("OCHIAI", Score::kOchiai);
  nb::class_<LocateOptions>(core, "LocateOptions")
      .def_rw("strength", &LocateOptions::strength)
      .def_rw("score", &LocateOptions::score)
      .def_rw("min_support", &LocateOptions::min_support)
      .def_rw("masking", &LocateOptions::masking)
      .def_rw("max_runs", &LocateOptions::max_runs)
      .def_rw("seed", &LocateOptions::seed)
      .def_rw("model", &LocateOptions::model, keeps_it())
      .def_rw("thorough", &LocateOptions::thorough);
  bind_struct<RunOptions>(core, "RunOptions")
      .def_rw("locate", &RunOptions::locate)
      .def_rw("save", &RunOptions::save)
      .def_rw("untried", &RunOptions::untried);
  bind_diagnoses(core);
  core.def("locate", &locate, WithoutGil());
  core.def("suggest_rows", &suggest_rows, WithoutGil());
  core.def("suggest_tests", &suggest_real_tests, WithoutGil());
  core.def("search", &search_on, WithoutGil());
  core.def("run_suite", &run_every_row, WithoutGil());
}

}  // namespace tway::python
