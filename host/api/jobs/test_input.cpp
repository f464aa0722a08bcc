#include "api/jobs/test_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "run/results/failure_line.hpp"
#include "run/test_command.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::jobs {
namespace {

double parse_limit(const std::string& typed) {
  double limit = 0;
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), limit);
  if (error == std::errc() && *end == '\0' && std::isfinite(limit)) return limit;
  throw InputError(
      fmt::format("{} is not a number such as 50, -0.5 or 1e-6, with no unit", text::quote(typed)));
}

running::Test function_test(const OwnTest& own, const Table& table,
                            const std::vector<Parameter>& parameters) {
  return {[=](std::span<const Value> row, std::optional<RowIndex> position, const auto& /*stop*/) {
    NamedRow named;
    for (const std::string& cell : position ? table.row(*position) : std::vector<std::string>()) {
      named.emplace_back(table.names()[named.size()], cell);
    }
    for (Column column = 0; column < row.size(); ++column) {
      if (row[column] == kUnset) continue;
      named.emplace_back(parameters[column].name, parameters[column].values[row[column]]);
    }
    const std::variant<Outcome, double> answer = own(std::move(named));
    if (const auto* outcome = std::get_if<Outcome>(&answer)) return TestRun{*outcome};
    return TestRun{.outcome = Outcome::kPass, .number = std::get<double>(answer)};
  }};
}

/// A star may be a value, as an origin or a pattern is, and a test that got another could pass.
void refuse_stars(const LoadedSuite& loaded, const running::Test& test) {
  const Suite& suite = loaded.suite;
  for (std::size_t at = 0; at < suite.rows.cells.size(); ++at) {
    if (suite.rows.cells[at] != kUnset) continue;
    const std::size_t row = at / suite.rows.width();
    const Column column = at % suite.rows.width();
    if (std::ranges::count(test.unused, column) > 0 ||
        loaded.table.row(row)[loaded.parameters[column]] != "*") {
      continue;
    }
    throw InputError(
        fmt::format("{}:{}: {} has a *; {}", loaded.table.source(), loaded.table.line(row),
                    text::quote(suite.parameters[column].name),
                    with_options("if the test is to get it, give --no-unset, and if any value will "
                                 "do, give --model, or * to --unset")));
  }
}

std::string verdict_of(const TestRun& run, const Threshold& threshold) {
  if (run.outcome == Outcome::kNoVerdict) return "skipped";
  if (run.timed_out) return "TIMED OUT";
  return (run.outcome == Outcome::kPass ? "passed" : "FAILED") +
         (run.number && threshold.is_set() ? fmt::format(" with {}", *run.number) : "");
}

}  // namespace

void TestInput::declare(Options& options) {
  const auto set_command = [this](const Argument& given) {
    if (const auto* own = std::get_if<OwnTest>(&given)) {
      own_test_ = *own;
    } else {
      command_.words.push_back(text_of(given));
    }
  };
  options.add(Option::Kind::kCommand, "--", "COMMAND ARG...", set_command, "");
  options.parsed(
      "--fail-above", "X", settings.threshold.fail_above, parse_limit,
      "The outcome is a number, such as the last that the command prints, and fails above X");
  options.parsed("--fail-below", "X", settings.threshold.fail_below, parse_limit,
                 "The same, for a number that fails below X");
  options.heading(
      "The COMMAND: {Name} is a value, and {Name?} drops its argument if that is empty");
  options.parsed("--timeout", "TIME", command_.timeout_seconds, parse_duration,
                 "End a run after this long, as a failure");
  options.text("--save", "FILE", settings.save,
               "Add each outcome to this file as it arrives, and go on from what it holds");
  options.flag("--show-output", shows_output_, "Show what each row printed that did not pass");
  options.heading("Follow-up rows");
  options.whole("--max-runs", settings.locate.max_runs, 0, kMaxRows,
                "At most so many (default 1000)");
  options.flag("--untried", settings.untried, "Invent none: choose among the suite's own rows");
  options.flag("--thorough", settings.locate.thorough, "Spend more runs on confirming each cause");
  options.parsed("--masking", "P", settings.locate.masking, parse_chance,
                 "The chance that a row with the culprit passes anyway (default 0)");
}

void TestInput::prepare(BasicJob& job) {
  if (own_test_ && command_.timeout_seconds) {
    throw InputError(with_options("--timeout cannot end a function; let it fail by itself"));
  }
  job.claims.output("--save", settings.save);
  for (const std::string& word : command_.words) job.claims.input_if_file(word);
  settings.locate.seed = job.seed.value_or(0);
}

running::Test TestInput::start(BasicJob& job, const Table& table,
                               std::vector<Parameter> parameters) {
  const Model* model = settings.locate.model;
  if (model != nullptr) parameters = model->suite_parameters();
  settings.on_run = [this, &job, parameters](const RowRun& ended, std::size_t done,
                                             std::size_t total) {
    if (!job.is_heard()) return;
    const TestRun& run = ended.run;
    const std::string count = ended.is_follow_up ? fmt::format("follow-up {}", ++follow_ups_)
                                                 : fmt::format("{}/{}", done, total);
    job.say(fmt::format("[{}] {} in {:.2f} s: {}", count, verdict_of(run, settings.threshold),
                        run.seconds, running::label_of(ended, parameters)));
    if (run.outcome == Outcome::kPass) return;
    if (shows_output_ && !run.output.empty()) {
      job.say(text::trim(running::readable_output(run)));
    } else if (!run.timed_out && !run.number) {
      job.say("    " + running::failure_line(run));
    }
  };
  job.front_end().commands_start();
  return own_test_ ? function_test(own_test_, table, parameters)
                   : running::command_test(command_, table, parameters, model, job.context);
}

RunReport TestInput::run(BasicJob& job, const LoadedSuite& loaded,
                         std::span<const RowIndex> order) {
  const running::Test test = start(job, loaded.table, loaded.suite.parameters);
  // A file that states its strength comes from a generator, whose stars are unset cells.
  if (settings.locate.model == nullptr && !job.was_given("--unset") && !loaded.suite.strength) {
    refuse_stars(loaded, test);
  }
  return running::run_rows(loaded.suite, order, test, settings, job.context);
}

RunReport TestInput::follow_up(BasicJob& job, NamedResults known, const Table& first) {
  const running::Test test = start(job, first, known.parameters);
  return running::run_and_follow_up(std::move(known), 0, test, settings, job.context);
}

}  // namespace tway::jobs
