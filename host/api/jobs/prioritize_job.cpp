#include <algorithm>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/json.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "api/jobs/order_input.hpp"
#include "api/jobs/steps.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/prioritize.hpp"
#include "tway/ranks.hpp"

namespace tway::jobs {
namespace {

class PrioritizeJob : public BasicJob {
  void declare(Options& options) override {
    options.argument("SUITE", suite_, "A table of tests, or - for standard input");
    options.whole("-t,--strength", strength_, 1, kMaxStrength,
                  "The highest strength scored (default: chosen, and raised as needed)");
    order_.declare(options);
    options.heading("Output");
    options.choice<OutputFormat>("--format", format_,
                                 {{"same", OutputFormat::kSame},
                                  {"csv", OutputFormat::kCsv},
                                  {"tsv", OutputFormat::kTsv},
                                  {"json", OutputFormat::kJson},
                                  {"index", OutputFormat::kIndex},
                                  {"matrix", OutputFormat::kMatrix}},
                                 "Default: the same file with its rows moved");
    options.flag("--annotate", annotate_,
                 "Add columns: rank, original row, UVCDs, WASD and coverage so far");
    declare_report(options);
    tables_.declare(options);
    models_.declare(options);
    models_.declare_parameters(options);
  }

  JobEnd work() override {
    if (annotate_ && format_ == OutputFormat::kIndex) {
      throw InputError("a list of row numbers has no place for " + with_options("--annotate"));
    }
    if (ranks != nullptr) context = ranks->spread(context);
    if (const auto* path = std::get_if<std::string>(&suite_)) claims.allow_replacing(*path);
    const auto set_aside = [&](const Table& table) { return order_.set_aside(*this, table); };
    tables_.keep_doubtful = true;
    loaded_ = load_suite(*this, suite_, tables_, models_, set_aside);
    const OutputFormat format = choose_format(loaded_->table);
    request_ = order_.request(*this, *loaded_, tables_, strength_);
    request_.annotations = annotate_;
    request_.summary = front_end().reader() == FrontEnd::Reader::kPerson;
    request_.report = !report_.empty();
    front_end().inputs_loaded();

    ordering_ = prioritize(loaded_->suite, request_, context);
    const std::string result = output.empty() ? "" : format_rows(format);
    if (ordering_.interrupted) {
      write_partial_result(result);
      if (!ordering_.failure.empty()) throw ResourceError(ordering_.failure);
      return JobEnd::kInterrupted;
    }
    if (ordering_.order.size() < loaded_->table.size()) claims.forbid_replacing("some rows");
    write_result(result, ordering_.report);
    if (!is_heard()) return JobEnd::kDone;
    say(order_.describe(*loaded_, request_, ordering_));
    const std::string& summary = ordering_.summary;
    if (!summary.empty()) say(summary.substr(0, summary.find_last_not_of('\n') + 1));
    return JobEnd::kDone;
  }

  JobPart part(std::string_view name) override {
    if (name == "table") return loaded_->table;
    if (name == "result") {
      return dump({{"order", ordering_.order},
                   {"strength", ordering_.strength},
                   {"raises", ordering_.raises},
                   {"invalid_rows", ordering_.invalid_rows},
                   {"cost", double(ordering_.cost) / double(request_.cost_unit.scale)},
                   {"switches", ordering_.switches},
                   {"sampled", ordering_.sampled}});
    }
    request_.annotations = name == "steps" && ordering_.annotations.strengths == 0;
    request_.report = name == "report" && ordering_.report.empty();
    request_.summary = request_.cut = name == "summary";
    describe(ordering_, loaded_->suite, request_, context);
    if (name == "steps") return steps_json(ordering_);
    if (name == "report") return dump(ordering_.report);
    if (name == "summary") return dump(ordering_.summary + ordering_.cut.value_or(Cut{}).text);
    return BasicJob::part(name);
  }

  /// Refuses a result that would replace the suite with less than all of it.
  OutputFormat choose_format(const Table& table) {
    const std::optional<OutputFormat> own = output_format_of(table);
    OutputFormat format = format_.value_or(OutputFormat::kSame);
    if (!format_ && !claims.is_replaced() && format_named_by(output) != own) {
      format = format_named_by(output).value_or(format);
    }
    if (claims.is_replaced() && format == own) format = OutputFormat::kSame;
    if (OrderInput::leaves_rows_out(*this)) claims.forbid_replacing("the rows that are left out");
    if (format != OutputFormat::kSame || (annotate_ && !own)) claims.forbid_replacing("its format");
    return format;
  }

  /// A CI system starts every job of a matrix, so that holds no row which the model forbids.
  [[nodiscard]] std::string format_rows(OutputFormat format) const {
    std::vector<bool> is_dropped(loaded_->table.size());
    for (const RowIndex row : ordering_.invalid_rows) {
      is_dropped[row] = format == OutputFormat::kMatrix;
    }
    std::vector<RowIndex> rows, places;
    for (RowIndex place = 0; place < ordering_.order.size(); ++place) {
      if (is_dropped[ordering_.order[place]]) continue;
      rows.push_back(ordering_.order[place]);
      if (annotate_) places.push_back(place);
    }
    return format_table(loaded_->table, rows, format,
                        annotate_ ? step_columns(ordering_, places) : std::vector<AddedColumn>());
  }

  Argument suite_;
  std::optional<int> strength_;
  bool annotate_ = false;
  std::optional<OutputFormat> format_;
  OrderInput order_;
  TableInput tables_;
  ModelInput models_;
  std::optional<LoadedSuite> loaded_;
  PrioritizeOptions request_;
  Ordering ordering_;
};

}  // namespace

std::unique_ptr<Job> make_prioritize_job() { return BasicJob::make<PrioritizeJob>(); }

}  // namespace tway::jobs
