#include <fmt/format.h>

#include <algorithm>

#include "simulate/kinds/kind.hpp"
#include "simulate/localization/trial.hpp"
#include "tway/limits.hpp"

/// Wang and co-authors' experiment: plant one culprit, run a covering array, and search for it.
namespace tway::simulating {
namespace {

constexpr std::string_view kMaskingAxis = "Percent masked";
constexpr Topic kFound{"Culprit ranked first", "%", Better::kHigher, kMaskingAxis};
constexpr Topic kExtraRuns{"Follow-up tests", "tests", Better::kLower, kMaskingAxis};
constexpr Topic kDetected{"Failure seen by the first suite", "%", Better::kNeither, kMaskingAxis};

/// The scores in the order of tway::Score, and then the paper's baseline.
Words locator_names() { return {"explain", "tarantula", "growth", "ochiai", "trt"}; }

struct LocalizationDesign {
  std::shared_ptr<const Model> model;
  int strength = 2;
  int fault_size = 2;
  Words strategies{};
  std::vector<double> maskings{};
  LocateOptions search{};
};

Values run_localization(const LocalizationDesign& design, const Rows& first_suite,
                        std::uint64_t seed, const Context& context) {
  const Words scores = locator_names();
  LocateOptions options = design.search;
  options.seed = seed;
  Values values;
  for (const std::string& strategy : design.strategies) {
    const bool is_tree = strategy == "trt";
    const auto run_trial = is_tree ? locating::run_trt_trial : locating::run_trial;
    if (!is_tree)
      options.score = static_cast<Score>(std::ranges::find(scores, strategy) - scores.begin());
    for (const double masking : design.maskings) {
      options.masking = masking / 100;
      const locating::Trial trial = run_trial(first_suite, design.fault_size, options, context);
      // Where masking hid every failure, nobody would have searched.
      values.push_back(!trial.detected ? kNoValue : trial.exact ? 100 : 0);
      values.push_back(!trial.detected ? kNoValue : static_cast<double>(trial.extra_runs));
      values.push_back(trial.detected ? 100 : 0);
    }
  }
  return values;
}

std::vector<PlannedSubject> read_localization(Keys& keys, const Context& context) {
  LocalizationDesign design{.model = read_model_keys(keys, context)};
  design.strength = read_strength(keys, design.model.get());
  const int highest = design.model ? highest_strength(*design.model) : kMaxStrength;
  design.fault_size =
      static_cast<int>(keys.whole("fault_size", 1, highest).value_or(design.strength));
  design.strategies =
      keys.choices("strategies", locator_names()).value_or(Words{"explain", "tarantula"});
  design.maskings = keys.numbers("masking", 0, 90).value_or(std::vector<double>{0, 10, 30});
  if (const double most = std::ranges::max(design.maskings); most > 0 && most < 1) {
    keys.reject("masking",
                fmt::format("this is in percent; for a chance of {} write {:g}", most, most * 100));
  }
  design.search.model = design.model.get();
  design.search.strength =
      static_cast<int>(keys.whole("search_strength", 1, highest)
                           .value_or(std::max(design.strength, design.fault_size)));
  design.search.min_support =
      keys.whole("min_support", 1, kMaxRows).value_or(design.search.min_support);
  design.search.max_runs = keys.whole("max_runs", 0, kMaxRows).value_or(design.search.max_runs);

  const auto prepare = [design](Subject& subject, std::uint64_t seed, const Context& within) {
    Rows first_suite =
        generate_rows(*design.model,
                      {.strength = design.strength, .method = Method::kIpog, .seed = seed}, within);
    for (const double masking : design.maskings) {
      subject.metrics.push_back({fmt::format("found_{}", masking), &kFound, masking});
      subject.metrics.push_back({fmt::format("extra_runs_{}", masking), &kExtraRuns, masking});
      subject.metrics.push_back({fmt::format("detected_{}", masking), &kDetected, masking});
    }
    subject.facts = {{"rows", first_suite.size()},
                     {"parameters", first_suite.width()},
                     {"strength", static_cast<std::uint64_t>(design.strength)},
                     {"fault_size", static_cast<std::uint64_t>(design.fault_size)}};
    subject.run_one = std::bind_front(run_localization, design, std::move(first_suite));
  };
  return {{read_name(keys, "model"), design.strategies, prepare}};
}

}  // namespace

Kind localization_kind() {
  return {"localization",
          "Each run plants one failure-inducing combination, runs a covering array and searches "
          "with follow-up tests. Under masking, a test that holds the culprit may pass. Runs in "
          "which the array saw no failure count only in the last metric.",
          {"model", "encoding", "strength", "strategies", "fault_size", "masking",
           "search_strength", "min_support", "max_runs"},
          read_localization};
}

}  // namespace tway::simulating
