#include <algorithm>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "api/jobs/method_option.hpp"
#include "api/jobs/order_input.hpp"
#include "api/jobs/test_input.hpp"
#include "api/run.hpp"
#include "base/files.hpp"
#include "suite/columns.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/run.hpp"

namespace tway::jobs {
namespace {

/// Unset cells are empty.
Table table_of(const Suite& suite) {
  std::vector<std::string> names(suite.parameters.size());
  std::ranges::transform(suite.parameters, names.begin(), &Parameter::name);
  std::vector<std::vector<std::string>> rows(suite.rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (Column column = 0; column < names.size(); ++column) {
      const Value cell = suite.rows[row][column];
      rows[row].push_back(cell == kUnset ? "" : suite.parameters[column].values[cell]);
    }
  }
  return make_table(names, rows, suite.source);
}

class RunJob : public BasicJob {
  void declare(Options& options) override {
    options.argument("MODEL|SUITE", given_,
                     "After it, -- COMMAND ARG..., in which {Name} is a value");
    options.whole("-t,--strength", generating_.strength, 1, kMaxStrength,
                  "Of the suite to generate, and of the order (default: the model's, or 2)");
    declare_method(options, generating_.method);
    options.whole("-j,--jobs", test_.settings.jobs, 1, kMaxJobs, "Rows to run at once (default 1)");
    options.text("--junit", "FILE", junit_path_, "Write the outcomes as JUnit XML");
    declare_text_or_json(options);
    test_.declare(options);
    options.whole("--cause-size", cause_size_, 1, kMaxStrength,
                  "Try every combination of up to N values (default 4, or -t if that is more)");
    options.heading("Order");
    order_.declare(options);
    tables_.declare(options);
    models_.declare(options);
    models_.declare_parameters(options);
  }

  JobEnd work() override {
    if (!test_.has_test()) throw InputError("nothing to run: add -- COMMAND ARG... at the end");
    if (junit_path_ == "-" && output == "-") throw InputError("--junit needs a file of its own");
    claims.output("--junit", junit_path_);
    test_.prepare(*this);

    const LoadedSuite loaded = models_.is_model(*this, given_) ? generate_suite() : read_suite();
    const std::vector<RowIndex> order = choose_rows(loaded);
    LocateOptions& search = test_.settings.locate;
    search.model = loaded.model_or_null();
    search.strength =
        cause_size_.value_or(std::max(search.strength, generating_.strength.value_or(0)));
    // From here on, the strength that notes speak of is that of the search.
    context.spell_option = [](OptionName name) {
      if (name.keyword == "strength") name.keyword = "cause_size";
      return spell_as_flag(name);
    };
    const RunReport report = test_.run(*this, loaded, order);
    note_search_end(report.end, context);

    const std::string result =
        wants_json() ? run_json(report, test_.settings) : run_text(report, test_.settings);
    JobEnd code = report.succeeded() ? JobEnd::kDone : JobEnd::kCheckFailed;
    if (report.end == SearchEnd::kInterrupted) {
      code = write_partial_result(result);
    } else {
      write_result(result);
    }
    if (!junit_path_.empty()) files::replace_file(junit_path_, run_junit(report));
    return code;
  }

  LoadedSuite generate_suite() {
    Model model = models_.read_main(*this, given_);
    generating_.effort = order_.effort();
    generating_.seed = seed.value_or(0);
    const Suite suite = generate_to_run(model, generating_, context);
    LoadedSuite loaded{
        .table = table_of(suite), .choice = {.unset = {}, .case_sensitive = true}, .suite = suite};
    loaded.parameters = suite::all_columns(loaded.table);
    if (!order_.set_aside(*this, loaded.table).empty()) {
      throw InputError(
          "a generated suite has no column of costs, priorities or names; give a suite");
    }
    if (model.included_jobs.empty()) {
      loaded.model = std::move(model);
    } else {
      // Those jobs have values that the model lacks, and see a setting that they lack as empty.
      loaded.suite = make_suite(loaded.table, loaded.parameters, loaded.choice);
      loaded.suite.strength = suite.strength;
      test_.settings.untried = true;
    }
    return loaded;
  }

  LoadedSuite read_suite() {
    warn_unused({"--method"}, "with a suite");
    const auto set_aside = [&](const Table& table) { return order_.set_aside(*this, table); };
    tables_.keep_doubtful = true;
    return load_suite(*this, given_, tables_, models_, set_aside);
  }

  std::vector<RowIndex> choose_rows(const LoadedSuite& loaded) {
    PrioritizeOptions request = order_.request(*this, loaded, tables_, generating_.strength);
    Ordering ordering = prioritize(loaded.suite, request, context);
    if (!ordering.failure.empty()) throw ResourceError(ordering.failure);
    if (ordering.interrupted) throw Interrupted();
    if (is_heard()) say(order_.describe(loaded, request, ordering));
    if (ordering.order.empty() && request.shard.count == 1 && request.done.empty()) {
      throw InputError("no row was chosen, so nothing would be tested");
    }
    return std::move(ordering.order);
  }

  Argument given_;
  std::string junit_path_;
  std::optional<int> cause_size_;
  GenerateOptions generating_;
  TestInput test_;
  OrderInput order_;
  TableInput tables_;
  ModelInput models_;
};

}  // namespace

std::unique_ptr<Job> make_run_job() { return BasicJob::make<RunJob>(); }

}  // namespace tway::jobs
