#include "tway/job.hpp"

namespace tway {
namespace jobs {

std::unique_ptr<Job> make_prioritize_job();
std::unique_ptr<Job> make_coverage_job();
std::unique_ptr<Job> make_generate_job();
std::unique_ptr<Job> make_locate_job();
std::unique_ptr<Job> make_run_job();
std::unique_ptr<Job> make_simulate_job();
std::unique_ptr<Job> make_bench_job();
std::unique_ptr<Job> make_info_job();
std::unique_ptr<Job> make_model_job();
std::unique_ptr<Job> make_scoring_job();
std::unique_ptr<Job> make_study_job();

}  // namespace jobs

std::span<const JobKind> job_kinds() {
  using namespace jobs;
  static constexpr JobKind kKinds[] = {
      {"prioritize", "Order a suite so that the rows that add the most come first",
       make_prioritize_job, true},
      {"coverage", "Measure which combinations a suite covers, and how early", make_coverage_job,
       true},
      {"generate", "Build a covering array, or complete a suite", make_generate_job},
      {"locate", "Find the combinations that make tests fail", make_locate_job},
      {"run", "Run a command for each row of a model or suite, and locate what fails",
       make_run_job},
      {"simulate", "Run a study from a plan, with statistics and a report", make_simulate_job,
       true},
      {"bench", "Time ordering and coverage on each back end, and check that they agree",
       make_bench_job},
      {"info", "Show the version, the processor and the back ends that can run", make_info_job},
      {"model", "", make_model_job},
      {"scoring", "", make_scoring_job},
      {"study", "", make_study_job},
  };
  return kKinds;
}

}  // namespace tway
