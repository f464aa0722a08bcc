#include <fmt/format.h>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/json.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/ranks.hpp"
#include "tway/simulate.hpp"

namespace tway::jobs {
namespace {

class SimulateJob : public BasicJob {
 protected:
  void declare(Options& options) override {
    output_is_folder_ = true;
    options.argument("PLAN", plan_, "A TOML file that describes the study");
    options.flag("--restart", request_.restart,
                 "Discard the folder's finished runs instead of going on");
    options.flag("--raw", request_.raw,
                 "Also write each run's orders, curves and first detections");
  }

  JobEnd work() override {
    if (output == "-") throw InputError("name a folder for the results with -o DIR");
    if (!input_format.empty() || separator || !encoding.empty()) {
      throw InputError(
          "a plan describes its own files: use its keys format, separator and encoding instead of "
          "these options");
    }
    request_.plan = text_of(plan_);
    request_.output = output;
    request_.seed = seed;
    try {
      done_ = ranks ? ranks->simulate(request_, context) : simulate(request_, context);
      say(fmt::format("{} of {}{}; the tables and report.html are in {}",
                      text::count_of(done_.runs, "run"), text::count_of(done_.subjects, "subject"),
                      done_.reused == 0
                          ? ""
                          : fmt::format(" ({} from before)", text::with_commas(done_.reused)),
                      output));
      return JobEnd::kDone;
    } catch (const Interrupted&) {
      context.note(
          fmt::format("interrupted; finished runs are saved, and the same command{} goes on",
                      request_.restart ? " without --restart" : ""));
      return JobEnd::kInterrupted;
    }
  }

  JobPart part(std::string_view name) override {
    if (name != "result") return BasicJob::part(name);
    return dump({{"reused", done_.reused}, {"files", done_.files}});
  }

  Argument plan_;
  SimulateOptions request_;
  Simulated done_;
};

/// The same for a caller who has the plan, its data or strategies in memory.
class StudyJob : public SimulateJob {
  void declare(Options& options) override {
    SimulateJob::declare(options);
    options.text("--text", "TOML", request_.plan_text, "The plan itself");
    options.text("--name", "NAME", name_, "What the plan or the tables call the next --own");
    options.add(Option::Kind::kValues, "--own", "DATA", std::bind_front(&StudyJob::add_own, this),
                "A table, a model or a strategy");
  }

  void add_own(const Argument& given) {
    if (const auto* table = std::get_if<Table>(&given)) request_.tables.emplace(name_, *table);
    if (const auto* model = std::get_if<Model>(&given)) request_.models.emplace(name_, *model);
    if (!std::holds_alternative<OwnOrder>(given)) return;
    const auto ask = [order = std::get<OwnOrder>(given)](const OrderRequest& run) {
      return order({*run.suite,
                    run.model != nullptr ? std::optional(*run.model) : std::nullopt,
                    {.strength = run.strength, .seed = run.seed}});
    };
    request_.strategies.push_back({name_, ask});
  }

  std::string name_;
};

}  // namespace

std::unique_ptr<Job> make_simulate_job() { return BasicJob::make<SimulateJob>(); }
std::unique_ptr<Job> make_study_job() { return BasicJob::make<StudyJob>(); }

}  // namespace tway::jobs
