#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "api/jobs/method_option.hpp"
#include "api/jobs/order_input.hpp"
#include "tway/errors.hpp"
#include "tway/files.hpp"
#include "tway/limits.hpp"
#include "tway/run.hpp"
#include "tway/text.hpp"

namespace tway::jobs {
namespace {

class RunJob : public BasicJob {
  void declare(Options& options) override {
    options.argument("MODEL|SUITE", given_,
                     "After it, -- COMMAND ARG..., in which {Name} is a value");
    options.add(
        Option::Kind::kCommand, "--", "COMMAND ARG...",
        [this](const Argument& word) { command_.words.push_back(text_of(word)); }, "");
    options.whole("-t,--strength", strength_, 1, kMaxStrength,
                  "Of the suite to generate, and of the order (default: the model's, or 2)");
    declare_method(options, method_);
    options.whole("-j,--jobs", options_.jobs, 1, kMaxJobs, "Rows to run at once (default 1)");
    options.parsed("--timeout", "TIME", command_.timeout_seconds, parse_duration,
                   "End a run after this long");
    options.text("--save", "FILE", options_.save,
                 "Add each outcome to this file as it arrives, and go on from what it holds");
    options.text("--junit", "FILE", junit_path_, "Write the outcomes as JUnit XML");
    options.flag("--show-output", shows_output_, "Show what each row printed that did not pass");
    declare_text_or_json(options);
    options.heading("Follow-up rows");
    options.whole("--max-runs", options_.locate.max_runs, 0, kMaxRows,
                  "The most to run (default 1000)");
    options.flag("--untried", options_.untried, "Choose only among the suite's other rows");
    options.flag("--thorough", options_.locate.thorough,
                 "Spend more runs on whether a cause is too general");
    options.whole("--cause-size", cause_size_, 1, kMaxStrength,
                  "The largest combination sought (default 4, or -t if that is more)");
    options.parsed("--masking", "P", options_.locate.masking, parse_chance,
                   "The chance that a row with the culprit passes anyway (default 0)");
    options.heading("Order");
    order_.declare(options);
    tables_.declare(options);
    models_.declare(options);
    models_.declare_parameters(options);
  }

  JobEnd work() override {
    if (command_.words.empty())
      throw InputError("nothing to run: add -- COMMAND ARG... at the end");
    if (junit_path_ == "-" && output == "-") throw InputError("--junit needs a file of its own");
    claims.output("--save", options_.save);
    claims.output("--junit", junit_path_);
    for (const std::string& word : command_.words) claims.input_if_file(word);

    const LoadedSuite loaded = is_model() ? generate_suite() : read_suite();
    const std::vector<RowIndex> order = choose_rows(loaded);
    options_.locate.model = loaded.model_or_null();
    options_.locate.seed = seed.value_or(0);
    options_.locate.strength =
        cause_size_.value_or(std::max(options_.locate.strength, strength_.value_or(0)));
    const std::vector<Parameter> parameters =
        loaded.model ? loaded.model->suite_parameters() : loaded.suite.parameters;
    options_.on_run = [&](const RowRun& ended, std::size_t done, std::size_t total) {
      show(ended,
           ended.is_follow_up ? fmt::format("follow-up {}", ++follow_ups_)
                              : fmt::format("{}/{}", done, total),
           parameters);
    };
    command_.output = CommandOutput::kKeep;
    // From here on, the strength that notes speak of is that of the search.
    Context searching = context;
    searching.spell_option = [](OptionName name) {
      if (name.keyword == "strength") name.keyword = "cause_size";
      return spell_as_flag(name);
    };
    front_end().commands_start();
    const RunReport report =
        run_command(loaded.table, loaded.suite, order, command_, options_, searching);
    note_search_end(report.end, searching);

    const std::string result =
        wants_json() ? run_json(report, options_) : run_text(report, options_);
    JobEnd code = report.succeeded() ? JobEnd::kDone : JobEnd::kCheckFailed;
    if (report.end == SearchEnd::kInterrupted) {
      code = write_partial_result(result);
    } else {
      write_result(result);
    }
    if (!junit_path_.empty()) files::replace_file(junit_path_, run_junit(report));
    return code;
  }

  [[nodiscard]] bool is_model() const {
    if (was_given("--model") || was_given("--input-format")) return false;
    return was_given("--model-format") || was_given("--model-encoding") ||
           is_model_file(text_of(given_), encoding);
  }

  LoadedSuite generate_suite() {
    Model model = models_.read_main(*this, given_);
    SuiteToRun made = generate_to_run(model,
                                      {.strength = strength_,
                                       .method = method_,
                                       .effort = order_.effort(),
                                       .seed = seed.value_or(0)},
                                      context);
    LoadedSuite loaded{std::move(made.table)};
    if (!order_.set_aside(*this, loaded.table).empty()) {
      throw InputError(
          "a generated suite has no column of costs, priorities or names; give a suite");
    }
    if (made.fits_model) loaded.model = std::move(model);
    options_.untried = options_.untried || !made.fits_model;
    loaded.choice.unset.clear();
    loaded.parameters.resize(loaded.table.width());
    std::iota(loaded.parameters.begin(), loaded.parameters.end(), 0);
    loaded.suite = std::move(made.suite);
    return loaded;
  }

  LoadedSuite read_suite() {
    warn_unused({"--method"}, "with a suite");
    const auto set_aside = [&](const Table& table) {
      std::vector<Column> columns = order_.set_aside(*this, table);
      if (const auto id = find_id_column(table)) columns.push_back(*id);
      return columns;
    };
    LoadedSuite loaded = load_suite(*this, given_, tables_, models_, set_aside);
    if (loaded.model || was_given("--unset") ||
        std::ranges::count(loaded.suite.rows.cells, kUnset) == 0)
      return loaded;
    // An empty cell is what the command is to get, and no gap to fill with another row's value.
    std::erase(loaded.choice.unset, "");
    loaded.suite = make_suite(loaded.table, loaded.parameters, loaded.choice);
    return loaded;
  }

  std::vector<RowIndex> choose_rows(const LoadedSuite& loaded) {
    PrioritizeOptions request = order_.request(*this, loaded, tables_, strength_);
    Ordering ordering = prioritize(loaded.suite, request, context);
    if (!ordering.failure.empty()) throw ResourceError(ordering.failure);
    if (ordering.interrupted) throw Interrupted();
    if (is_heard()) say(order_.describe(loaded, request, ordering));
    if (ordering.order.empty() && request.shard.count == 1 && request.done.empty()) {
      throw InputError("no row was chosen, so nothing would be tested");
    }
    return std::move(ordering.order);
  }

  void show(const RowRun& ended, const std::string& count,
            const std::vector<Parameter>& parameters) const {
    if (!is_heard()) return;
    const TestRun& run = ended.run;
    const char* no_verdict = run.timed_out ? "timed out" : "skipped";
    const char* verdict = run.outcome == Outcome::kFail ? "FAILED" : no_verdict;
    say(fmt::format("[{}] {} in {:.2f} s: {}", count,
                    run.outcome == Outcome::kPass ? "passed" : verdict, run.seconds,
                    label_of(ended, parameters)));
    if (run.outcome == Outcome::kPass) return;
    const std::string output = shows_output_ ? readable_output(run) : "";
    say(output.empty() ? "    " + telling_line(run) : std::string(text::trim(output)));
  }

  Argument given_;
  std::string junit_path_;
  std::optional<int> strength_, cause_size_;
  Method method_ = Method::kAuto;
  bool shows_output_ = false;
  std::size_t follow_ups_ = 0;
  CommandOptions command_;
  RunOptions options_;
  OrderInput order_;
  TableInput tables_;
  ModelInput models_;
};

}  // namespace

std::unique_ptr<Job> make_run_job() { return BasicJob::make<RunJob>(); }

}  // namespace tway::jobs
