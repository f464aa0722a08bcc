#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/json.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "tway/inventory.hpp"

namespace tway::jobs {
namespace {

std::string listed(const std::vector<std::string>& items) {
  return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "));
}

Json inventory_json(const Inventory& found, const Context& context) {
  return {{"version", version()},
          {"cuda_built", found.cuda_built},
          {"backends", found.backends},
          {"processor", found.processor},
          {"cpu_features", found.cpu_features},
          {"gpus", found.gpus},
          {"why_no_cuda", found.why_no_cuda.empty() ? Json() : Json(found.why_no_cuda)},
          {"threads", thread_count(context)},
          {"memory", host_memory(context)}};
}

std::string inventory_text(const Inventory& found, const Context& context) {
  return fmt::format(
      "tway {}\nBack ends:     {}\nCPU features:  {}\nThreads:       {}\nMemory:        {}\n"
      "GPUs:          {}\nCUDA:          {}\n",
      version(), listed(found.backends), listed(found.cpu_features), thread_count(context),
      text::format_bytes(host_memory(context)), listed(found.gpus),
      found.why_no_cuda.empty() ? "available" : "unavailable: " + found.why_no_cuda);
}

using BackendChecks = std::vector<BackendCheck>;

Json checks_json(const Inventory& found, const BackendChecks& checks) {
  Json backends = Json::array();
  for (const BackendCheck& check : checks) {
    backends.push_back({{"backend", check.backend},
                        {"problem", check.problem.empty() ? Json() : Json(check.problem)}});
  }
  return {{"cuda_versions", found.cuda_versions.empty() ? Json() : Json(found.cuda_versions)},
          {"backends", backends}};
}

std::string checks_text(const Inventory& found, const BackendChecks& checks) {
  std::string block =
      found.cuda_versions.empty() ? "" : fmt::format("Versions:      {}\n", found.cuda_versions);
  block += "Check:         compare with cpu:scalar\n";
  for (const BackendCheck& check : checks) {
    block += fmt::format("  {:16} {}\n", check.backend,
                         check.problem.empty() ? "passed" : "FAILED: " + check.problem);
  }
  return block;
}

class InfoJob : public BasicJob {
  void declare(Options& options) override {
    declare_text_or_json(options);
    options.flag("--check", check_, "Test each back end, or the one that --backend names");
  }

  JobEnd work() override {
    const Inventory found = take_inventory();
    const BackendChecks checks = check_ ? check_backends(context) : BackendChecks{};
    if (wants_json()) {
      Json json = inventory_json(found, context);
      if (check_) json["check"] = checks_json(found, checks);
      write_result(dump(json) + "\n");
    } else {
      write_result(inventory_text(found, context) + (check_ ? checks_text(found, checks) : ""));
    }
    const auto passed = [](const BackendCheck& check) { return check.problem.empty(); };
    return std::ranges::all_of(checks, passed) ? JobEnd::kDone : JobEnd::kCheckFailed;
  }

  bool check_ = false;
};

}  // namespace

std::unique_ptr<Job> make_info_job() { return BasicJob::make<InfoJob>(); }

}  // namespace tway::jobs
