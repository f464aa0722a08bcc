#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/limits.hpp"
#include "tway/text.hpp"

namespace tway::cli {
namespace {

std::string summary(const Model& model, const GenerateOptions& options, const Generated& made) {
  std::string rows = text::count_of(made.rows.size(), "row");
  if (!options.extend.rows.empty()) {
    rows += fmt::format(" ({} given)", text::with_commas(options.extend.rows.size()));
  }
  if (!model.included_jobs.empty()) {
    const std::size_t more = with_included_jobs(model, made.rows).rows.size() - made.rows.size();
    if (more > 0) rows += fmt::format(" and {} from the matrix's include", text::with_commas(more));
  }
  if (options.every_row) {
    return fmt::format("{}; every valid row is there, {} in all", rows,
                       text::with_commas(made.required));
  }
  const std::string combinations = text::count_of(made.required, "required combination");
  const std::string bound = text::with_commas(made.lower_bound);
  if (made.covered == made.required) {
    return fmt::format("{}, lower bound {}; strength {}: {} of {} covered", rows, bound,
                       made.strength, text::with_commas(made.covered), combinations);
  }
  // Rounded down, so that a suite which lacks something never reads 100%.
  const auto tenths = static_cast<std::uint64_t>(__uint128_t{made.covered} * 1000 / made.required);
  return fmt::format(
      "{}, lower bound {} for whole coverage; strength {}: {} of {} covered ({}.{}%)", rows, bound,
      made.strength, text::with_commas(made.covered), combinations, tenths / 10, tenths % 10);
}

class GenerateCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_path_,
                     "A model file, or a shape such as 3^20 or \"2^3 3^3 5\"");
    const auto set_strength = [this](const std::string& typed) {
      options_.every_row = text::name_key(typed) == "max";
      if (!options_.every_row) options_.strength = parse_number(typed, 1, kMaxStrength);
    };
    options.option("-t,--strength", "N|max", set_strength,
                   "Default: what the model states, or 2. max: every valid row");
    model_input_.declare_parameters(options);
    options.choice<Method>("--method", options_.method,
                           {{"ipog", Method::kIpog},
                            {"dda", Method::kDda},
                            {"tsg", Method::kTsg},
                            {"art", Method::kArt},
                            {"hybrid", Method::kHybrid},
                            {"medici", Method::kMedici},
                            {"cphf", Method::kCphf},
                            {"smallest", Method::kSmallest}},
                           "Default: ipog");
    options.choice<ParameterOrder>("--parameter-order", options_.parameter_order,
                                   {{"largest", ParameterOrder::kLargest},
                                    {"smallest", ParameterOrder::kSmallest},
                                    {"declared", ParameterOrder::kDeclared},
                                    {"random", ParameterOrder::kRandom}},
                                   "Which parameters medici takes first. Default: largest");
    options.whole("--effort", options_.effort, 0, kMaxEffort,
                  "0 to 9: how much search goes into removing rows. Default: 0, or 5 for cphf, "
                  "smallest and --shrink");
    options.flag("--incremental", options_.incremental,
                 "Cover strength 2 first, then 3, and so on");
    options.whole("--rows", options_.rows, 1, kMaxRows,
                  "Exactly N rows, covering as much as it can");
    options.flag("--keep-unset", options_.keep_unset, "Print * where any value would do");
    options.choice<OutputFormat>("--format", format_,
                                 {{"tsv", OutputFormat::kTsv},
                                  {"csv", OutputFormat::kCsv},
                                  {"json", OutputFormat::kJson},
                                  {"matrix", OutputFormat::kMatrix}},
                                 "Default: tsv");
    options.heading("Given rows");
    options.text("--extend", "SUITE", extend_path_,
                 "Keep these rows, complete their unset cells, and add the rest");
    options.flag("--repair", options_.repair,
                 "Keep the valid cells of a given row that breaks a constraint");
    options.text("--require", "FILE", require_path_,
                 "Partial rows that must each be held by some row");
    options.text("--shrink", "SUITE", shrink_path_,
                 "Start from this whole suite and remove rows, changing any cell");
    model_input_.declare_syntax(options);
    table_input_.declare(options);
  }

  int run(Job& job) override {
    const Model model = model_input_.read_main(job, model_path_);
    const std::optional<SeedTable> extended = read_extended(job, model);
    if (!require_path_.empty()) {
      const Table table = read_side_table(job, require_path_, parameter_names(model), true);
      const ColumnChoice choice = TableInput().choice(table, &model);
      options_.require = bind_seed_table(model, table, choice, false, job.context).suite;
    }
    if (!shrink_path_.empty()) options_.shrink = read_shrunk(job, model);
    // To the library, 0 is the usual effort of whatever always searches.
    if (job.was_typed("--effort") && always_searches()) {
      options_.effort = std::max(options_.effort, 1);
    }
    options_.seed = job.seed.value_or(0);
    if (!format_) job.note_misnamed_output(TableFormat::kTsv, "tab-separated");

    warn_of_idle_options(job, model);
    const Generated made = generate(model, options_, job.context);
    const std::string text = format_generated(
        model, made.rows, format_.value_or(OutputFormat::kTsv), extended ? &*extended : nullptr);
    if (made.interrupted) return job.write_partial_result(text);
    job.write_result(text);
    job.console.say(summary(model, options_, made));
    if (!made.advice.empty()) job.console.note(made.advice);
    return kExitDone;
  }

 private:
  [[nodiscard]] bool always_searches() const {
    return options_.method == Method::kCphf || options_.method == Method::kSmallest ||
           !shrink_path_.empty();
  }

  void warn_of_idle_options(Job& job, const Model& model) const {
    if (extend_path_.empty() && shrink_path_.empty() &&
        (job.was_typed("--columns") || job.was_typed("--ignore"))) {
      job.console.note("to cover only some parameters, name them with --parameters");
    }
    if (options_.every_row) {
      job.warn_unused({"--method", "--parameter-order", "--effort", "--incremental"},
                      "with -t max");
      return;
    }
    if (options_.method != Method::kMedici)
      job.warn_unused({"--parameter-order"}, "without --method medici");
    if (options_.strength.value_or(model.strength.value_or(2)) < 3) {
      job.warn_unused({"--incremental"}, "below strength 3");
    } else if (options_.method == Method::kHybrid) {
      job.warn_unused({"--incremental"},
                      "with --method hybrid, which always raises the strength in steps");
    }
  }

  /// The rows of --extend lead, and the model's own test set follows.
  std::optional<SeedTable> read_extended(Job& job, const Model& model) {
    if (extend_path_.empty()) {
      if (options_.repair && model.test_set.empty()) {
        throw InputError("--repair needs given rows; name them with --extend");
      }
      options_.extend = {
          .rows = model.test_set, .source = model.source, .lines = model.test_set_lines};
      return std::nullopt;
    }
    if (format_ != OutputFormat::kMatrix) job.allow_replacing(extend_path_);
    table_input_.short_rows = true;
    const Table table = table_input_.read(job, extend_path_, &model);
    SeedTable seeds = bind_seed_table(model, table, table_input_.choice(table, &model),
                                      options_.repair, job.context);
    options_.extend = seeds.suite;
    options_.extend.rows.push_back(model.test_set.cells);
    return seeds;
  }

  Suite read_shrunk(Job& job, const Model& model) {
    const Table table = table_input_.read(job, shrink_path_, &model);
    Suite suite =
        bind_seed_table(model, table, table_input_.choice(table, &model), false, job.context).suite;
    if (suite.rows.empty()) throw InputError(shrink_path_ + ": the suite has no row to start from");
    return suite;
  }

  std::string model_path_, extend_path_, require_path_, shrink_path_;
  GenerateOptions options_;
  std::optional<OutputFormat> format_;
  ModelInput model_input_;
  TableInput table_input_;
};

}  // namespace

std::unique_ptr<Command> make_generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace tway::cli
