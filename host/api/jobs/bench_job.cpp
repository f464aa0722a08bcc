#include "api/jobs/basic_job.hpp"
#include "api/jobs/json.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "tway/bench.hpp"
#include "tway/inventory.hpp"
#include "tway/limits.hpp"

namespace tway::jobs {
namespace {

Json runs_json(const std::vector<BenchRun>& runs) {
  Json list = Json::array();
  for (const BenchRun& run : runs) {
    list.push_back({{"input", run.input},
                    {"strength", run.strength},
                    {"rows", run.rows},
                    {"job", run.job},
                    {"backend", run.backend},
                    {"threads", run.threads},
                    {"seconds", run.seconds},
                    {"combinations_per_second", run.combinations_per_second},
                    {"same", run.same}});
  }
  return list;
}

class BenchJob : public BasicJob {
  void declare(Options& options) override {
    options.inputs("SUITE|MODEL|SHAPE", "", given_, "What to time (default: a standard set)",
                   Option::Kind::kOptionalArguments);
    options.whole("-t,--strength", strength_, 1, kMaxStrength,
                  "Default: as prioritize chooses for a suite, and generate for a model");
    declare_text_or_json(options);
    options.text("--report", "FILE", report_, "An HTML page with plots");
    tables_.declare(options);
    models_.declare_syntax(options);
  }

  void declare_machine(Options& options) override {
    options.repeated("--backend", "NAME", options_.backends, "Default: each that tway info lists");
    const auto add_threads = [this](const std::string& list) {
      for (const std::string_view count : text::split(list, ',')) {
        options_.threads.push_back(parse_number(std::string(count), 1, kMaxThreads));
      }
    };
    options.option("--threads", "N,N", add_threads, "Default: one, and one for each core");
  }

  JobEnd work() override {
    options_.seed = seed.value_or(0);
    std::vector<BenchInput> inputs;
    if (given_.empty()) inputs = standard_bench_inputs(strength_, options_.seed, context);
    for (const Argument& given : given_) inputs.push_back(load(given));
    front_end().inputs_loaded();
    benchmark_ = bench(inputs, options_, context);
    write_result(wants_json() ? json().dump(2, ' ', false, Json::error_handler_t::replace) + "\n"
                              : benchmark_text(benchmark_),
                 report_.empty() ? "" : benchmark_report(benchmark_));
    return benchmark_.agrees() ? JobEnd::kDone : JobEnd::kCheckFailed;
  }

  JobPart part(std::string_view name) override {
    if (name == "result") return dump(json());
    if (name == "text") return dump(benchmark_text(benchmark_));
    if (name == "report") return dump(benchmark_report(benchmark_));
    return BasicJob::part(name);
  }

  BenchInput load(const Argument& given) {
    if (models_.is_model(*this, given)) {
      return make_bench_input(models_.read_main(*this, given), strength_, options_.seed, context);
    }
    tables_.keep_doubtful = true;
    LoadedSuite loaded = load_suite(*this, given, tables_, models_);
    return {loaded.table.source(), std::move(loaded.suite), strength_};
  }

  [[nodiscard]] Json json() const {
    const Inventory found = take_inventory();
    return {{"version", version()},
            {"processor", found.processor},
            {"cores", thread_count()},
            {"gpus", found.gpus},
            {"runs", runs_json(benchmark_.runs)},
            {"baselines", runs_json(benchmark_.baselines)}};
  }

  std::vector<Argument> given_;
  std::optional<int> strength_;
  BenchOptions options_;
  TableInput tables_;
  ModelInput models_;
  Benchmark benchmark_;
};

}  // namespace

std::unique_ptr<Job> make_bench_job() { return BasicJob::make<BenchJob>(); }

}  // namespace tway::jobs
