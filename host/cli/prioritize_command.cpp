#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/command.hpp"
#include "cli/loaded_suite.hpp"
#include "cli/order_input.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/prioritize.hpp"
#include "tway/text.hpp"

namespace tway::cli {
namespace {

std::string six_digits(double figure) { return fmt::format("{:.6g}", figure); }
std::string four_places(double percent) { return text::percent(percent, 4); }

/// All cells are plain numbers, so none can start a formula. They are made as they are written.
std::vector<AddedColumn> annotation_columns(const Ordering& ordering) {
  std::vector<AddedColumn> columns;
  const auto add = [&](std::string_view name, const auto& cell_at) {
    columns.push_back({fmt::format("{}{}", kAnnotationPrefix, name), {}, cell_at});
  };
  const Annotations& figures = ordering.annotations;
  add("rank", [](std::size_t at) { return std::to_string(at + 1); });
  add("row", [&](std::size_t at) { return std::to_string(ordering.order[at] + 1); });
  if (ordering.interrupted) return columns;
  // An estimate is marked by the columns of its interval, which follow it.
  const auto add_estimate = [&](std::string_view name, std::span<const Interval> intervals,
                                std::size_t stride, std::string (*write)(double)) {
    for (const auto& [suffix, part] :
         {std::pair("", &Interval::value), std::pair("_low", &Interval::low),
          std::pair("_high", &Interval::high)}) {
      add(fmt::format("{}{}", name, suffix),
          [intervals, stride, write, bound = part](std::size_t at) {
            return write(intervals[at * stride].*bound);
          });
    }
  };
  const auto& sampled = figures.sampled;
  for (int strength = 1; strength <= figures.strengths; ++strength) {
    if (sampled && std::ranges::count(sampled->strengths, strength) > 0) {
      add_estimate(fmt::format("uvcd_{}", strength),
                   std::span(sampled->uvcds).subspan(sampled->uvcds.empty() ? 0 : strength - 1),
                   figures.strengths, six_digits);
      continue;
    }
    add(fmt::format("uvcd_{}", strength), [&, strength](std::size_t at) {
      return std::to_string(figures.uvcds[at * figures.strengths + strength - 1]);
    });
  }
  if (sampled) {
    add_estimate("wasd", sampled->wasd, 1, six_digits);
  } else {
    add("wasd", [&](std::size_t at) { return six_digits(figures.wasd[at]); });
  }
  if (sampled && !sampled->coverage.empty()) {
    add_estimate("coverage", sampled->coverage, 1, four_places);
  } else {
    add("coverage", [&](std::size_t at) { return four_places(figures.coverage[at]); });
  }
  return columns;
}

/// From a sample of the rows. An amount as a budget, or a goal, may leave very few, so then it is
/// 0.
std::uint64_t estimate_result_bytes(const Table& table, const PrioritizeOptions& request,
                                    OutputFormat format) {
  constexpr std::size_t kSampledRows = 200;
  constexpr int kUsualStrengths = 4;
  if (table.size() < kSampledRows || request.budget || request.until) return 0;
  Ordering sample;
  for (std::size_t at = 0; at < kSampledRows; ++at)
    sample.order.push_back(at * table.size() / kSampledRows);
  const int strengths = request.strength.value_or(kUsualStrengths);
  sample.annotations = {strengths, std::vector<std::uint64_t>(kSampledRows * strengths, 10),
                        std::vector(kSampledRows, 0.125), std::vector(kSampledRows, 100.0)};
  if (request.sample) {
    const Interval typical{1234.56, 1234.56, 1234.56};
    sample.annotations.sampled = {{strengths},
                                  std::vector(kSampledRows * strengths, typical),
                                  std::vector(kSampledRows, typical),
                                  std::vector(kSampledRows, Interval{10, 10, 10})};
  }
  const std::size_t figure = sizeof(double) + (request.sample ? sizeof(Interval) : 0);
  const std::size_t text =
      format_table(table, sample.order, format,
                   request.annotations ? annotation_columns(sample) : std::vector<AddedColumn>())
          .size();
  // Text in another format is copied as it grows.
  const std::size_t copies = format == OutputFormat::kSame ? 1 : 2;
  const std::uint64_t per_row = sizeof(RowIndex) + copies * text / kSampledRows +
                                (request.annotations ? figure * (strengths + 2) : 0);
  const std::size_t open = table.size() - request.done.size();
  const auto affordable =
      static_cast<std::size_t>(open * request.budget_percent.value_or(100) / 100);
  return per_row * (std::min(request.limit, affordable) / request.shard.count);
}

class PrioritizeCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SUITE", path_, "A table of tests, or - for standard input");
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
    options.text("--report", "FILE", report_, "An HTML page with the coverage curves");
    tables_.declare(options);
    models_.declare(options);
    models_.declare_parameters(options);
  }

  int run(Job& job) override {
    if (annotate_ && format_ == OutputFormat::kIndex) {
      throw InputError("--format index has no place for the columns of --annotate");
    }
    job.claim_report(report_);
    if (format_ != OutputFormat::kIndex && format_ != OutputFormat::kMatrix)
      job.allow_replacing(path_);
    const auto set_aside = [&](const Table& table) { return order_.set_aside(job, table); };
    const LoadedSuite loaded = load_suite(job, path_, tables_, models_, "", set_aside);
    PrioritizeOptions request = order_.request(job, loaded, tables_);
    request.strength = strength_;
    request.annotations = annotate_;
    request.summary = job.console.is_watched();
    request.report = !report_.empty();
    if (format_ == OutputFormat::kSame) {
      job.note_misnamed_output(loaded.table.format(), "in the input's format");
    }

    if (job.context.max_memory > 0)
      job.memory.charge_inputs(estimate_result_bytes(loaded.table, request, format_));
    const Ordering ordering = prioritize(loaded.suite, request, job.context);
    const std::string result =
        format_table(loaded.table, ordering.order, format_,
                     annotate_ ? annotation_columns(ordering) : std::vector<AddedColumn>());
    if (ordering.interrupted) {
      const int code = job.write_partial_result(result);
      if (!ordering.failure.empty()) throw ResourceError(ordering.failure);
      return code;
    }
    job.write_result(result, ordering.report);
    if (job.console.quiet) return kExitDone;
    job.console.say(order_.describe(loaded, request, ordering));
    const std::string& summary = ordering.summary;
    if (!summary.empty()) job.console.say(summary.substr(0, summary.find_last_not_of('\n') + 1));
    return kExitDone;
  }

 private:
  std::string path_, report_;
  std::optional<int> strength_;
  bool annotate_ = false;
  OutputFormat format_ = OutputFormat::kSame;
  OrderInput order_;
  TableInput tables_;
  ModelInput models_;
};

}  // namespace

std::unique_ptr<Command> make_prioritize_command() { return std::make_unique<PrioritizeCommand>(); }

}  // namespace tway::cli
