// A run's report as text, JSON and JUnit XML.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "locate/causes/diagnose.hpp"
#include "locate/evidence/checks.hpp"
#include "locate/wording/wording.hpp"
#include "run/results/failure_line.hpp"
#include "tway/run.hpp"

namespace tway {
namespace {

constexpr std::size_t kOtherRunsShown = 5;

void check_report(const RunReport& report) {
  locating::check_diagnosis(report.diagnosis, report.named);
  for (const auto* runs : {&report.runs, &report.not_run}) {
    for (const RowRun& each : *runs) locating::check_cells(each.row, report.named.parameters);
  }
}

/// The first few failures that hold no cause, under a heading that counts them.
std::string other_failures(const RunReport& report) {
  std::string lines;
  std::size_t count = 0;
  for (const RowRun& each : report.runs) {
    const auto is_held = [&](const Cause& cause) { return cause.is_held_by(each.row); };
    if (each.run.outcome != Outcome::kFail ||
        std::ranges::any_of(report.diagnosis.causes, is_held) || ++count > kOtherRunsShown) {
      continue;
    }
    lines += fmt::format("  {}\n    {}\n", running::label_of(each, report.named.parameters),
                         running::failure_line(each.run));
  }
  if (count == 0) return "";
  return fmt::format("Failed, with no cause found: {}{}\n{}\n", text::count_of(count, "run"),
                     count > kOtherRunsShown ? ", such as" : "", lines);
}

std::size_t count_time_outs(const RunReport& report) {
  return std::ranges::count_if(report.runs, [](const RowRun& each) { return each.run.timed_out; });
}

std::string remark_on_run(const RunReport& report, const RunOptions& options) {
  if (report.count(Outcome::kPass) == 0 && !report.runs.empty()) {
    return "No row passed, so no combination stands out. Check the test itself.\n";
  }
  if (locating::first_cause_often_passes(report.diagnosis, options.locate)) {
    return fmt::format(
        "Unreliable: even the first cause often passes. Failures may be masked (see {}), or be "
        "chance.\n",
        base::option("masking"));
  }
  const auto has_rivals = [](const Cause& cause) { return !cause.rivals.empty(); };
  if (std::ranges::none_of(report.diagnosis.causes, has_rivals)) return "";
  return "Ambiguous: each \"Or\" explains the same failures as its cause.\n";
}

std::string counts_line(const RunReport& report) {
  const std::size_t follow_ups = std::ranges::count_if(report.runs, &RowRun::is_follow_up);
  std::string line = text::count_of(report.runs.size() - follow_ups, "row");
  if (follow_ups > 0) line += " and " + text::count_of(follow_ups, "follow-up");
  line += fmt::format(": {} failed", text::with_commas(report.count(Outcome::kFail)));
  if (const std::size_t late = count_time_outs(report); late > 0) {
    line += fmt::format(" ({} timed out)", text::with_commas(late));
  }
  line += fmt::format(", {} passed", text::with_commas(report.count(Outcome::kPass)));
  if (const std::size_t open = report.count(Outcome::kNoVerdict); open > 0) {
    line += fmt::format(", {} gave no verdict", text::with_commas(open));
  }
  if (!report.not_run.empty())
    line += fmt::format("; {} more did not run", text::with_commas(report.not_run.size()));
  return line + ".\n";
}

TestCase test_case_of(const RowRun& each, const RunReport& report) {
  const std::vector<Parameter>& parameters = report.named.parameters;
  TestCase test{.classname = "tway",
                .name = running::label_of(each, parameters),
                .outcome = each.run.outcome,
                .seconds = each.run.seconds};
  for (const auto [column, value] : locating::set_cells(each.row)) {
    test.properties.emplace_back(parameters[column].name, parameters[column].values[value]);
  }
  if (test.outcome == Outcome::kPass) return test;
  test.message = running::failure_line(each.run);
  for (const Cause& cause : report.diagnosis.causes) {
    if (each.run.outcome == Outcome::kFail && cause.is_held_by(each.row)) {
      test.details += fmt::format("Cause: {}\n", describe_cause(cause, parameters));
    }
  }
  test.details += running::readable_output(each.run);
  return test;
}

}  // namespace

std::size_t RunReport::count(Outcome outcome) const {
  return std::ranges::count(runs, outcome, [](const RowRun& each) { return each.run.outcome; });
}

std::size_t RunReport::extra_runs() const {
  return std::ranges::count_if(
      runs, [](const RowRun& each) { return each.is_follow_up && !each.is_resumed; });
}

bool RunReport::succeeded() const {
  return count(Outcome::kFail) == 0 && not_run.empty() &&
         (runs.empty() || count(Outcome::kPass) > 0);
}

std::string run_text(const RunReport& report, const RunOptions& options, const Context& context) {
  check_report(report);
  std::string out = causes_text(report.diagnosis, report.named.parameters, options.locate.model,
                                locating::cause_details(report.diagnosis, report.named));
  out += other_failures(report);
  out += remark_on_run(report, options) + locating::flaky_lines(report.diagnosis, report.named);
  return base::spell_options(out + counts_line(report), context.spell_option);
}

std::string run_json(const RunReport& report, const RunOptions& options) {
  check_report(report);
  nlohmann::ordered_json object = locating::diagnosis_object(report.diagnosis, report.named,
                                                             options.locate, report.extra_runs());
  object["runs"] = report.runs.size();
  object["passed"] = report.count(Outcome::kPass);
  object["failed"] = report.count(Outcome::kFail);
  object["no_verdict"] = report.count(Outcome::kNoVerdict);
  object["timed_out"] = count_time_outs(report);
  object["resumed"] = std::ranges::count_if(report.runs, &RowRun::is_resumed);
  return locating::diagnosis_lines(object);
}

std::string run_junit(const RunReport& report) {
  check_report(report);
  std::vector<TestCase> tests;
  for (const RowRun& each : report.runs) {
    if (!each.is_follow_up) tests.push_back(test_case_of(each, report));
  }
  for (const RowRun& each : report.not_run) {
    tests.emplace_back(test_case_of(each, report)).message = "interrupted before it ended";
  }
  return format_junit(tests, report.named.sources.empty() ? "tway" : report.named.sources.front());
}

}  // namespace tway
