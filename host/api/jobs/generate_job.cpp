#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/json.hpp"
#include "api/jobs/method_option.hpp"
#include "api/jobs/model_input.hpp"
#include "api/jobs/table_input.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/limits.hpp"

namespace tway::jobs {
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

class GenerateJob : public BasicJob {
  void declare(Options& options) override {
    options.argument("MODEL", given_model_,
                     "A model file, or a shape such as 3^20 or \"2^3 3^3 5\"");
    const auto set_strength = [this](const std::string& typed) {
      options_.every_row = text::name_key(typed) == "max";
      if (!options_.every_row) options_.strength = parse_number(typed, 1, kMaxStrength);
    };
    options.option("-t,--strength", "N|max", set_strength,
                   "Default: what the model states, or 2. max: every valid row");
    model_input_.declare_parameters(options);
    declare_method(options, options_.method);
    options.choice<ParameterOrder>("--parameter-order", options_.parameter_order,
                                   {{"largest", ParameterOrder::kLargest},
                                    {"smallest", ParameterOrder::kSmallest},
                                    {"declared", ParameterOrder::kDeclared},
                                    {"random", ParameterOrder::kRandom}},
                                   "Which parameters medici takes first. Default: largest");
    options.whole("--effort", options_.effort, 0, kMaxEffort,
                  "0 to 9: how much search goes into removing rows. Default: 1 for auto; 5 for "
                  "smallest, cphf and --shrink; otherwise 0");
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
    options.input("--extend", "SUITE", extend_,
                  "Keep these rows, complete their unset cells, and add the rest");
    options.flag("--repair", options_.repair,
                 "Keep the valid cells of a given row that breaks a constraint");
    options.input("--require", "FILE", require_, "Partial rows that must each be held by some row");
    options.input("--shrink", "SUITE", shrink_,
                  "Start from this whole suite and remove rows, changing any cell");
    model_input_.declare_syntax(options);
    table_input_.declare(options);
  }

  JobEnd work() override {
    model_ = model_input_.read_main(*this, given_model_);
    read_extended();
    if (require_) {
      const Table table = read_table(*require_, {.encoding = encoding,
                                                 .header = true,
                                                 .expected_names = parameter_names(model_),
                                                 .short_rows = true});
      const ColumnChoice choice = TableInput().choice(*this, table, &model_);
      options_.require = bind_seed_table(model_, table, choice, false, context).suite;
    }
    if (shrink_) options_.shrink = read_seeds(*shrink_, false).suite;
    if (shrink_ && options_.shrink.rows.empty()) {
      throw InputError(options_.shrink.source + ": the suite has no row to start from");
    }
    // To the library, 0 is the usual effort of whatever always searches.
    if (was_given("--effort") && always_searches()) options_.effort = std::max(options_.effort, 1);
    options_.seed = seed.value_or(0);
    const OutputFormat format = choose_format();
    warn_of_idle_options();

    made_ = generate(model_, options_, context);
    const SeedTable* extended = extended_ ? &*extended_ : nullptr;
    const std::string text =
        output.empty() ? "" : format_generated(model_, made_.rows, format, extended);
    if (made_.interrupted) return write_partial_result(text);
    write_result(text);
    say(summary(model_, options_, made_));
    return JobEnd::kDone;
  }

  JobPart part(std::string_view name) override {
    if (name == "rows") return with_included_jobs(model_, made_.rows);
    if (name == "table" && extended_) return extended_->table;
    if (name != "result") return BasicJob::part(name);
    return dump({{"strength", made_.strength},
                 {"lower_bound", made_.lower_bound},
                 {"covered", made_.covered},
                 {"required", made_.required},
                 {"repaired", made_.repaired}});
  }

  /// A file that is extended in place keeps its format.
  [[nodiscard]] OutputFormat choose_format() const {
    if (!claims.is_replaced()) {
      return format_.value_or(format_named_by(output).value_or(OutputFormat::kTsv));
    }
    const std::optional<OutputFormat> own = output_format_of(extended_->table);
    if (!own || format_.value_or(*own) != own || was_given("--transpose")) {
      claims.forbid_replacing("its format");
    }
    return OutputFormat::kSame;
  }

  [[nodiscard]] bool always_searches() const {
    return options_.method == Method::kCphf || options_.method == Method::kSmallest || shrink_;
  }

  void warn_of_idle_options() {
    if (!extend_ && !shrink_ && (was_given("--columns") || was_given("--ignore"))) {
      throw InputError(
          with_options("--columns and --ignore describe a suite, and none is read; to cover only "
                       "some parameters, name them with --parameters"));
    }
    if (options_.every_row) {
      warn_unused({"--method", "--parameter-order", "--effort", "--incremental"}, "with -t max");
      return;
    }
    if (options_.method != Method::kMedici)
      warn_unused({"--parameter-order"}, "without --method medici");
    if (options_.strength.value_or(model_.strength.value_or(2)) < 3) {
      warn_unused({"--incremental"}, "below strength 3");
    } else if (options_.method == Method::kHybrid) {
      warn_unused({"--incremental"},
                  "with --method hybrid, which always raises the strength in steps");
    }
  }

  /// The rows of --extend lead, and the model's own test set follows.
  void read_extended() {
    if (!extend_) {
      if (options_.repair && model_.test_set.empty()) {
        throw InputError(with_options("--repair needs given rows; name them with --extend"));
      }
      options_.extend = {
          .rows = model_.test_set, .source = model_.source, .lines = model_.test_set_lines};
      return;
    }
    if (const auto* path = std::get_if<std::string>(&*extend_)) claims.allow_replacing(*path);
    table_input_.short_rows = true;
    extended_ = read_seeds(*extend_, options_.repair);
    options_.extend = extended_->suite;
    options_.extend.rows.push_back(model_.test_set.cells);
  }

  SeedTable read_seeds(const Argument& given, bool repair) {
    const Table table = table_input_.read(*this, given, &model_);
    return bind_seed_table(model_, table, table_input_.choice(*this, table, &model_), repair,
                           context);
  }

  Argument given_model_;
  std::optional<Argument> extend_, require_, shrink_;
  GenerateOptions options_;
  std::optional<OutputFormat> format_;
  ModelInput model_input_;
  TableInput table_input_;
  Model model_;
  std::optional<SeedTable> extended_;
  Generated made_;
};

}  // namespace

std::unique_ptr<Job> make_generate_job() { return BasicJob::make<GenerateJob>(); }

}  // namespace tway::jobs
