#include <fmt/format.h>

#include <algorithm>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/coverage_output.hpp"
#include "api/jobs/json.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "api/jobs/steps.hpp"
#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "tway/costs.hpp"
#include "tway/coverage.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/prioritize.hpp"
#include "tway/ranks.hpp"
#include "tway/side_files.hpp"

namespace tway::jobs {
namespace {

class CoverageJob : public BasicJob {
  void declare(Options& options) override {
    options.argument("SUITE", suite_, "A table of tests, or - for standard input");
    options.whole("-t,--strength", request_.strength, 1, kMaxStrength,
                  "The highest strength measured (default: stated, or the highest covered)");
    options.input("--order", "FILE", order_,
                  "Measure in this order, from prioritize --format index");
    options.text("--limit", "N|P%", limit_, "Measure only that many leading rows");
    options.input("--faults", "FILE", faults_, "A matrix of which row detects which fault");
    options.parsed("--min", "PERCENT", request_.minimum, parse_share,
                   "Exit with 1 if less of what is required is covered");
    options.parsed("--sample", "auto|N", request_.sample, parse_sample,
                   "Estimate from about N column sets of each strength, for a suite of any size");
    models_.declare_parameters(options);
    options.heading("Output");
    declare_text_or_json(options);
    options.flag("--missing", missing_, "List the required combinations that are not covered");
    declare_report(options);
    tables_.declare(options);
    models_.declare(options);
  }

  JobEnd work() override {
    if (ranks != nullptr) context = ranks->spread(context);
    loaded_ = load_suite(*this, suite_, tables_, models_);
    complete_request();
    front_end().inputs_loaded();

    coverage_ = measure_coverage(loaded_->suite, request_, context);
    request_.strength = coverage_.strength;
    std::string result;
    if (!output.empty()) {
      const ListMissing missing = missing_ ? list_missing() : nullptr;
      result = wants_json() ? coverage_as_json(coverage_, missing)
                            : coverage_as_text(coverage_, *loaded_, missing);
    }
    write_result(result, coverage_.report);
    if (coverage_.meets_minimum) return JobEnd::kDone;
    say(fmt::format("{} the minimum of {}%: {} are covered.",
                    coverage_.required_estimate ? "The interval reaches below" : "Below",
                    request_.minimum.value_or(0), describe_required(coverage_)));
    return JobEnd::kCheckFailed;
  }

  JobPart part(std::string_view name) override {
    if (name == "result") return coverage_in_full(coverage_, matrix_);
    if (name == "missing") return missing_as_json(list_missing());
    if (name == "steps") return steps();
    if (name != "report") return BasicJob::part(name);
    request_.report = true;
    return dump(report_.empty() ? measure_coverage(loaded_->suite, request_, context).report
                                : coverage_.report);
  }

  void complete_request() {
    const LoadedSuite& loaded = *loaded_;
    if (request_.minimum && !request_.strength && !loaded.suite.strength &&
        !(loaded.model && loaded.model->strength)) {
      throw InputError(
          with_options("--min needs --strength, or a file that states its strength: a suite that "
                       "lost rows would otherwise pass at a lower one"));
    }
    request_.seed = seed.value_or(0);
    request_.model = loaded.model_or_null();
    request_.report = !report_.empty();
    const std::size_t rows = loaded.table.size();
    if (!limit_.empty()) request_.limit = parse_limit(limit_, rows);
    if (order_) request_.order = positions_in(*order_, "--order", rows);
    if (order_ && !request_.order) {
      claims.input(text_of(*order_));
      const Reading reading(*this);
      request_.order = read_order(text_of(*order_), rows);
    }
    if (faults_) {
      matrix_ = read_faults(read_table(*faults_, {.encoding = encoding, .header = true}),
                            loaded.table, context);
      request_.faults = &matrix_;
    }
  }

  ListMissing list_missing() {
    const std::uint64_t count = coverage_.required.total - coverage_.required.covered;
    // The list is held whole, in a buffer that grows by doubling.
    constexpr std::uint64_t kBytesPerSetting = 48;
    const auto bytes = base::saturating_multiply(count, kBytesPerSetting * coverage_.strength);
    if (!coverage_.required_estimate && bytes > host_memory(context)) {
      throw ResourceError(
          fmt::format("listing {} needs about {} of memory; lower the strength, or leave out {}",
                      text::count_of(count, "missing combination"), text::format_bytes(bytes),
                      with_options("--missing")));
    }
    if (count == 0 && !coverage_.required_estimate) return [](const auto& /*visit*/) {};
    // The notes would be those of the measurement again.
    Context silent = context;
    silent.on_note = nullptr;
    return [this, silent](const auto& visit) {
      for_each_missing(loaded_->suite, request_, visit, silent);
    };
  }

  /// Those of the measured rows, in their order.
  std::string steps() {
    PrioritizeOptions given{.strength = request_.strength,
                            .strategy = Strategy::kOriginal,
                            .seed = request_.seed,
                            .limit = coverage_.rows,
                            .model = request_.model,
                            .annotations = true};
    given.sample = request_.sample;
    if (request_.order) given.first = *request_.order;
    return steps_json(prioritize(loaded_->suite, given, context));
  }

  Argument suite_;
  std::optional<Argument> order_, faults_;
  std::string limit_;
  bool missing_ = false;
  TableInput tables_;
  ModelInput models_;
  std::optional<LoadedSuite> loaded_;
  CoverageOptions request_;
  FaultMatrix matrix_;
  Coverage coverage_;
};

}  // namespace

std::unique_ptr<Job> make_coverage_job() { return BasicJob::make<CoverageJob>(); }

}  // namespace tway::jobs
