// A run's report as text, JSON and JUnit XML.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/messages.hpp"
#include "locate/causes/diagnose.hpp"
#include "locate/evidence/checks.hpp"
#include "locate/results/check_diagnosis.hpp"
#include "locate/results/describe.hpp"
#include "locate/results/diagnosis_json.hpp"
#include "tway/errors.hpp"
#include "tway/run.hpp"
#include "tway/text.hpp"

namespace tway {
namespace {

constexpr std::size_t kOtherRunsShown = 5;

void check_report(const RunReport& report) {
  locating::check_diagnosis(report.diagnosis, report.named);
  for (const auto* runs : {&report.runs, &report.not_run}) {
    for (const RowRun& each : *runs) locating::check_cells(each.row, report.named.parameters);
  }
}

std::size_t causes_held(const RunReport& report, const RowRun& run) {
  return std::ranges::count_if(report.diagnosis.causes,
                               [&](const Cause& cause) { return cause.is_held_by(run.row); });
}

/// From the first failure that holds no other cause, or as few as any does.
std::string line_of(const Cause& cause, const RunReport& report) {
  const RowRun* best = nullptr;
  for (const RowRun& each : report.runs) {
    if (each.run.outcome != Outcome::kFail || !cause.is_held_by(each.row)) continue;
    if (best == nullptr || causes_held(report, each) < causes_held(report, *best)) best = &each;
    if (causes_held(report, *best) == 1) break;
  }
  return best == nullptr ? "" : telling_line(best->run);
}

/// The first few runs that are `wanted`, under a heading that counts them.
template <class Wanted>
std::string other_runs(std::string_view heading, const RunReport& report, const Wanted& wanted) {
  std::string lines;
  std::size_t count = 0;
  for (const RowRun& each : report.runs) {
    if (!wanted(each) || ++count > kOtherRunsShown) continue;
    lines += fmt::format("  {}\n    {}\n", label_of(each, report.named.parameters),
                         telling_line(each.run));
  }
  if (count == 0) return "";
  return fmt::format("{}: {}{}\n{}\n", heading, text::count_of(count, "run"),
                     count > kOtherRunsShown ? ", such as" : "", lines);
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
  line += fmt::format(": {} failed, {} passed", text::with_commas(report.count(Outcome::kFail)),
                      text::with_commas(report.count(Outcome::kPass)));
  if (const std::size_t open = report.count(Outcome::kNoVerdict); open > 0) {
    line += fmt::format(", {} gave no verdict", text::with_commas(open));
  }
  if (!report.not_run.empty())
    line += fmt::format("; {} more did not run", text::with_commas(report.not_run.size()));
  return line + ".\n";
}

TestCase test_case_of(const RowRun& each, const RunReport& report) {
  const std::vector<Parameter>& parameters = report.named.parameters;
  // A time-out is no evidence for a cause, but a CI must show it as a failure.
  TestCase test{.classname = "tway",
                .name = label_of(each, parameters),
                .outcome = each.run.timed_out ? Outcome::kFail : each.run.outcome,
                .seconds = each.run.seconds};
  for (const auto [column, value] : locating::set_cells(each.row)) {
    test.properties.emplace_back(parameters[column].name, parameters[column].values[value]);
  }
  if (test.outcome == Outcome::kPass) return test;
  test.message = each.run.timed_out ? each.run.reason : telling_line(each.run);
  for (const Cause& cause : report.diagnosis.causes) {
    if (each.run.outcome == Outcome::kFail && cause.is_held_by(each.row)) {
      test.details += fmt::format("Cause: {}\n", describe_cause(cause, parameters));
    }
  }
  test.details += readable_output(each.run);
  return test;
}

}  // namespace

std::string label_of(const RowRun& run, const std::vector<Parameter>& parameters) {
  return run.name.empty() ? describe_cells(run.row, parameters) : run.name;
}

std::string run_text(const RunReport& report, const RunOptions& options, const Context& context) {
  check_report(report);
  const auto details = [&](const Cause& cause) {
    return std::vector<CauseDetail>{{"Output", line_of(cause, report)}};
  };
  std::string out =
      causes_text(report.diagnosis, report.named.parameters, options.locate.model, details);
  out += other_runs("Failed, with no cause found", report, [&](const RowRun& each) {
    return each.run.outcome == Outcome::kFail && causes_held(report, each) == 0;
  });
  out += other_runs("Timed out", report, [](const RowRun& each) { return each.run.timed_out; });
  out += remark_on_run(report, options) + locating::flaky_lines(report.diagnosis, report.named);
  return base::spell_options(out + counts_line(report), context.spell_option);
}

std::string run_json(const RunReport& report, const RunOptions& options) {
  check_report(report);
  const auto is_extra = [](const RowRun& each) { return each.is_follow_up && !each.is_resumed; };
  nlohmann::ordered_json object = locating::diagnosis_object(
      report.diagnosis, report.named, options.locate, std::ranges::count_if(report.runs, is_extra));
  for (std::size_t at = 0; at < report.diagnosis.causes.size(); ++at) {
    object["causes"][at]["output"] = line_of(report.diagnosis.causes[at], report);
  }
  object["runs"] = report.runs.size();
  object["passed"] = report.count(Outcome::kPass);
  object["failed"] = report.count(Outcome::kFail);
  object["no_verdict"] = report.count(Outcome::kNoVerdict);
  object["timed_out"] =
      std::ranges::count_if(report.runs, [](const RowRun& each) { return each.run.timed_out; });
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
