#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "cli/command.hpp"
#include "cli/coverage_output.hpp"
#include "cli/interrupt.hpp"
#include "cli/loaded_suite.hpp"
#include "tway/costs.hpp"
#include "tway/coverage.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/machine.hpp"
#include "tway/prioritize.hpp"
#include "tway/side_files.hpp"
#include "tway/text.hpp"

namespace tway::cli {
namespace {

class CoverageCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SUITE", path_, "A table of tests, or - for standard input");
    options.whole("-t,--strength", request_.strength, 1, kMaxStrength,
                  "The highest strength measured (default: stated, or the highest covered)");
    options.text("--order", "FILE", order_,
                 "Measure in this order, from prioritize --format index");
    options.text("--limit", "N|P%", limit_, "Measure only that many leading rows");
    options.text("--faults", "FILE", faults_, "A matrix of which row detects which fault");
    options.option(
        "--min", "PERCENT",
        [this](const std::string& typed) {
          request_.minimum = static_cast<double>(parse_percent(typed)) / kOnePercent;
        },
        "Exit with 1 if less of what is required is covered");
    options.option(
        "--sample", "auto|N",
        [this](const std::string& typed) { request_.sample = parse_sample(typed); },
        "Estimate from about N column sets of each strength, for a suite of any size");
    models_.declare_parameters(options);
    options.heading("Output");
    options.choice<bool>("--format", json_, {{"text", false}, {"json", true}}, "Default: text");
    options.flag("--missing", missing_, "List the required combinations that are not covered");
    options.text("--report", "FILE", report_, "An HTML page with the coverage curves");
    tables_.declare(options);
    models_.declare(options);
  }

  int run(Job& job) override {
    job.claim_report(report_);
    const LoadedSuite loaded = load_suite(job, path_, tables_, models_);
    complete_request(job, loaded);
    job.memory.charge_inputs();

    const Coverage coverage = measure_coverage(loaded.suite, request_, job.context);
    if (request_.sample && !is_sampled(coverage)) {
      job.console.note("every strength is within the sample, so the figures are exact");
    }
    const ListMissing missing = missing_ ? list_missing(job, loaded.suite, coverage) : nullptr;
    job.write_result(
        json_ ? coverage_as_json(coverage, missing) : coverage_as_text(coverage, loaded, missing),
        coverage.report);
    if (coverage.meets_minimum) return kExitDone;
    job.console.say(fmt::format("{} the minimum of {}%: {} are covered.",
                                coverage.required_estimate ? "The interval reaches below" : "Below",
                                request_.minimum.value_or(0), describe_required(coverage)));
    return kExitCheckFailed;
  }

 private:
  void complete_request(Job& job, const LoadedSuite& loaded) {
    if (request_.minimum && !request_.strength && !loaded.suite.strength &&
        !(loaded.model && loaded.model->strength)) {
      throw InputError(
          "--min needs -t, or a file that states its strength: a suite that lost rows would "
          "otherwise pass at a lower one");
    }
    if (!request_.sample) job.warn_unused({"--seed"}, "without --sample");
    request_.seed = job.seed.value_or(0);
    request_.model = loaded.model_or_null();
    request_.report = !report_.empty();
    if (!limit_.empty()) request_.limit = parse_limit(limit_, loaded.table.size());
    if (!order_.empty()) {
      job.claim_input(order_);
      const NothingToSave reading;
      request_.order = read_order(order_, loaded.table.size());
    }
    if (!faults_.empty()) {
      matrix_ = read_faults(read_side_table(job, faults_), loaded.table, job.context);
      request_.faults = &matrix_;
    }
  }

  ListMissing list_missing(Job& job, const Suite& suite, const Coverage& coverage) {
    const std::uint64_t count = coverage.required.total - coverage.required.covered;
    // The list is held whole, in a buffer that grows by doubling.
    constexpr std::uint64_t kBytesPerSetting = 48;
    const auto bytes = static_cast<std::uint64_t>(
        std::min<__uint128_t>(__uint128_t{count} * kBytesPerSetting * coverage.strength,
                              std::numeric_limits<std::uint64_t>::max()));
    if (!coverage.required_estimate && bytes > host_memory(job.context)) {
      throw ResourceError(fmt::format(
          "listing {} needs about {} of memory; lower the strength, or leave out --missing",
          text::count_of(count, "missing combination"), text::format_bytes(bytes)));
    }
    request_.strength = coverage.strength;
    if (count == 0 && !coverage.required_estimate) return [](const auto& /*visit*/) {};
    // The notes would be those of the measurement again.
    Context silent = job.context;
    silent.on_note = nullptr;
    return [this, &suite, silent](const auto& visit) {
      for_each_missing(suite, request_, visit, silent);
    };
  }

  std::string path_, order_, limit_, faults_, report_;
  bool json_ = false;
  bool missing_ = false;
  TableInput tables_;
  ModelInput models_;
  CoverageOptions request_;
  FaultMatrix matrix_;
};

}  // namespace

std::unique_ptr<Command> make_coverage_command() { return std::make_unique<CoverageCommand>(); }

}  // namespace tway::cli
