// Jobs that only load something, for a caller who goes on with it.

#include "api/jobs/basic_job.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "api/jobs/order_input.hpp"
#include "tway/limits.hpp"

namespace tway::jobs {
namespace {

class ModelJob : public BasicJob {
  void declare(Options& options) override {
    options.argument("MODEL", given_, "A model file or a shape");
    options.flag("--text", models_.is_text, "The argument is the model's text");
    models_.declare_syntax(options);
  }

  JobEnd work() override {
    model_ = models_.read_main(*this, given_);
    return JobEnd::kDone;
  }

  JobPart part(std::string_view name) override {
    return name == "model" ? model_ : BasicJob::part(name);
  }

  Argument given_;
  ModelInput models_;
  Model model_;
};

class ScoringJob : public BasicJob {
  void declare(Options& options) override {
    options.argument("SUITE", suite_, "A table of tests");
    options.whole("-t,--strength", scoring_.options.strength, 1, kMaxStrength,
                  "The highest strength scored");
    declare_weights(options, scoring_.options.weights);
    tables_.declare(options);
    models_.declare(options);
    models_.declare_parameters(options);
  }

  JobEnd work() override {
    tables_.keep_doubtful = true;
    LoadedSuite loaded = load_suite(*this, suite_, tables_, models_);
    scoring_.suite = std::move(loaded.suite);
    scoring_.model = std::move(loaded.model);
    scoring_.options.seed = seed.value_or(0);
    return JobEnd::kDone;
  }

  JobPart part(std::string_view name) override {
    return name == "scoring" ? scoring_ : BasicJob::part(name);
  }

  Argument suite_;
  TableInput tables_;
  ModelInput models_;
  Scoring scoring_;
};

}  // namespace

std::unique_ptr<Job> make_model_job() { return BasicJob::make<ModelJob>(); }
std::unique_ptr<Job> make_scoring_job() { return BasicJob::make<ScoringJob>(); }

}  // namespace tway::jobs
