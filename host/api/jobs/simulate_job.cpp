#include <fmt/format.h>

#include "api/jobs/basic_job.hpp"
#include "tway/errors.hpp"
#include "tway/ranks.hpp"
#include "tway/simulate.hpp"
#include "tway/text.hpp"

namespace tway::jobs {
namespace {

class SimulateJob : public BasicJob {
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
      const Simulated done =
          ranks ? ranks->simulate(request_, context) : simulate(request_, context);
      say(fmt::format(
          "{} of {}{}; the tables and report.html are in {}", text::count_of(done.runs, "run"),
          text::count_of(done.subjects, "subject"),
          done.reused == 0 ? "" : fmt::format(" ({} from before)", text::with_commas(done.reused)),
          output));
      return JobEnd::kDone;
    } catch (const Interrupted&) {
      context.note(
          fmt::format("interrupted; finished runs are saved, and the same command{} goes on",
                      request_.restart ? " without --restart" : ""));
      return JobEnd::kInterrupted;
    }
  }

  Argument plan_;
  SimulateOptions request_;
};

}  // namespace

std::unique_ptr<Job> make_simulate_job() { return BasicJob::make<SimulateJob>(); }

}  // namespace tway::jobs
