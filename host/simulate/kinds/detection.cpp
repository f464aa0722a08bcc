#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/random.hpp"
#include "measure/metrics.hpp"
#include "simulate/kinds/kind.hpp"
#include "simulate/kinds/specifications.hpp"
#include "simulate/mutation/mutants.hpp"
#include "simulate/plan/study.hpp"
#include "tway/limits.hpp"

/// Zong and co-authors' experiment: which tests kill the mutants of a Boolean expression sooner?
namespace tway::simulating {
namespace {

constexpr std::string_view kBudgetAxis = "Strength of the budget";
constexpr Topic kBudget{"Budget", "tests", Better::kNeither, kBudgetAxis};
constexpr Topic kRatio{"Mutants detected", "%", Better::kHigher, kBudgetAxis, false, true};
constexpr Topic kFMeasure{"F-measure", "tests", Better::kLower, kBudgetAxis, false, true};
constexpr Topic kApfd{"Relative APFD", "%", Better::kHigher, kBudgetAxis, false, true};
constexpr Topic kTestsToAll{"Unlimited: tests to detect all", "tests"};
constexpr Topic kFMeasureToAll{"Unlimited: F-measure", "tests"};
constexpr Topic kApfdToAll{"Unlimited: relative APFD", "%", Better::kHigher, "", false, true};

/// Every run makes all three sequences, since each is measured against the others.
enum Generator : std::size_t { kArt, kDda, kHybrid, kGenerators };
Words generator_names() { return {"art", "dda", "hybrid"}; }

/// By mutant, as first_detections gives them.
using Positions = std::vector<std::size_t>;
using Detections = std::array<Positions, kGenerators>;

struct DetectionDesign {
  Words strategies{};
  std::vector<int> strengths{};
  bool unlimited = true;
};

struct Target {
  Model model;
  Mutants mutants;
};

/// One run's way of making tests. All sequences start with the same random test.
class Sequences {
 public:
  Sequences(const Target& target, std::uint64_t seed, const Context& context)
      : target_(target), seed_(seed), context_(context), start_{target.model.value_counts()} {
    Random random(digest("start", seed));
    for (std::size_t at = 0; at < start_.width(); ++at) {
      start_.cells.push_back(static_cast<Value>(random.below(2)));
    }
  }

  /// Sets `budget` to the size of DDA's suite of that strength, and gives all as many tests.
  Detections limited(int strength, std::size_t& budget) const {
    const Rows dda = extend(start_, Method::kDda, strength);
    budget = dda.size();
    return {detections(extend(start_, Method::kArt, 1, budget)), detections(dda),
            detections(extend(start_, Method::kHybrid, strength, budget))};
  }

  [[nodiscard]] Detections unlimited() const {
    return {art_until_all(), rising_until_all(Method::kDda), rising_until_all(Method::kHybrid)};
  }

 private:
  [[nodiscard]] Rows extend(const Rows& tests, Method method, int strength,
                            std::optional<std::size_t> rows = {}) const {
    return generate_rows(target_.model,
                         {.strength = strength,
                          .method = method,
                          .seed = derive_seed(seed_, tests.size()),
                          .extend = {.rows = tests},
                          .rows = rows},
                         context_);
  }

  [[nodiscard]] Positions detections(const Rows& tests) const {
    return first_detections(target_.mutants, tests);
  }

  /// ART repeats a test only if all its candidates are old, so it soon has tried them all.
  [[nodiscard]] Positions art_until_all() const {
    for (Rows tests = start_;;) {
      tests = extend(tests, Method::kArt, 1, tests.size() * 5 / 4 + 64);
      Positions found = detections(tests);
      if (std::ranges::count(found, 0) == 0) return found;
    }
  }

  /// Covers pairs by `method`, then ever higher strengths by DDA. The last of these is all tests.
  [[nodiscard]] Positions rising_until_all(Method method) const {
    const auto variables = static_cast<int>(start_.width());
    Rows tests = start_;
    for (int strength = std::min(2, variables);; ++strength, method = Method::kDda) {
      tests = extend(tests, method, strength);
      Positions found = detections(tests);
      if (std::ranges::count(found, 0) == 0) return found;
    }
  }

  const Target& target_;
  std::uint64_t seed_;
  const Context& context_;
  Rows start_;
};

/// Over the mutants that every generator detects: finding a further one late is no fault.
double mean_f_measure(const Detections& all, std::size_t generator) {
  std::size_t sum = 0;
  std::size_t count = 0;
  for (std::size_t mutant = 0; mutant < all[generator].size(); ++mutant) {
    const auto misses = [&](const Positions& positions) { return positions[mutant] == 0; };
    if (std::ranges::any_of(all, misses)) continue;
    sum += all[generator][mutant];
    ++count;
  }
  return count == 0 ? kNoValue : static_cast<double>(sum) / static_cast<double>(count);
}

Values run_detection(const DetectionDesign& design, const Target& target, std::uint64_t seed,
                     const Context& context) {
  const Sequences sequences(target, seed, context);
  const std::size_t faults = target.mutants.faulty.size();
  std::array<Values, kGenerators> figures;
  const auto add = [&](std::size_t generator, std::initializer_list<double> values) {
    for (const double value : values) figures[generator].push_back(value);
  };
  for (const int strength : design.strengths) {
    std::size_t budget = 0;
    const Detections all = sequences.limited(strength, budget);
    for (std::size_t at = 0; at < kGenerators; ++at) {
      const std::size_t detected = faults - std::ranges::count(all[at], 0);
      add(at, {100.0 * static_cast<double>(detected) / static_cast<double>(faults),
               mean_f_measure(all, at), measure::napfd(all[at], faults, budget),
               static_cast<double>(budget)});
    }
  }
  if (design.unlimited) {
    const Detections all = sequences.unlimited();
    std::size_t longest = 0;
    for (const Positions& found : all) longest = std::max(longest, std::ranges::max(found));
    for (std::size_t at = 0; at < kGenerators; ++at) {
      add(at, {static_cast<double>(std::ranges::max(all[at])), mean_f_measure(all, at),
               measure::napfd(all[at], faults, longest)});
    }
  }
  const Words names = generator_names();
  Values values;
  for (const std::string& strategy : design.strategies) {
    const Values& own = figures[std::ranges::find(names, strategy) - names.begin()];
    values.insert(values.end(), own.begin(), own.end());
  }
  return values;
}

std::vector<Metric> metrics_of(const DetectionDesign& design) {
  std::vector<Metric> metrics;
  for (const int strength : design.strengths) {
    const auto position = static_cast<double>(strength);
    metrics.push_back({fmt::format("detected_{}", strength), &kRatio, position});
    metrics.push_back({fmt::format("f_measure_{}", strength), &kFMeasure, position});
    metrics.push_back({fmt::format("rapfd_{}", strength), &kApfd, position});
    metrics.push_back({fmt::format("tests_{}", strength), &kBudget, position});
  }
  if (design.unlimited) {
    metrics.push_back({"tests_all", &kTestsToAll});
    metrics.push_back({"f_measure_all", &kFMeasureToAll});
    metrics.push_back({"rapfd_all", &kApfdToAll});
  }
  return metrics;
}

std::vector<Fact> facts_of(const Target& target) {
  const Mutants& mutants = target.mutants;
  std::size_t made = 0;
  for (const MutantCount& count : mutants.counts) made += count.made;
  std::vector<Fact> facts = {{"variables", target.model.parameters.size()},
                             {"true_tests", mutants.true_tests},
                             {"mutants", made},
                             {"faulty", mutants.faulty.size()}};
  for (std::size_t at = 0; at < kMutationNames.size(); ++at) {
    facts.push_back({fmt::format("mutants_{}", kMutationNames[at]), mutants.counts[at].made});
    facts.push_back({fmt::format("faulty_{}", kMutationNames[at]), mutants.counts[at].faulty});
  }
  return facts;
}

void prepare_detection(const DetectionDesign& design, const Expression& expression,
                       Subject& subject, std::uint64_t, const Context& context) {
  const std::size_t variables = expression.variables.size();
  Target target{
      parse_model(fmt::format("2^{}", variables), subject.name, {.format = ModelFormat::kShape}),
      make_mutants(expression, context)};
  subject.metrics = metrics_of(design);
  subject.facts = facts_of(target);
  subject.run_one = std::bind_front(run_detection, design, std::move(target));
}

std::vector<PlannedSubject> read_detection(Keys& keys, const Context&) {
  const DetectionDesign common{
      .strategies = keys.choices("strategies", generator_names()).value_or(generator_names()),
      .strengths = keys.wholes("strengths", 1, kMaxStrength).value_or(std::vector{2, 3, 4}),
      .unlimited = keys.flag("unlimited").value_or(true)};
  std::vector<PlannedSubject> subjects;
  for (const auto& [name, expression] : read_specifications(keys)) {
    const auto variables = static_cast<int>(expression.variables.size());
    DetectionDesign design = common;
    std::erase_if(design.strengths, [&](int strength) { return strength > variables; });
    if (design.strengths.empty() && !design.unlimited) {
      keys.reject("strengths",
                  fmt::format("all are more than the {} variables of {}", variables, name));
    }
    if (design.unlimited && variables > kMaxStrength) {
      keys.reject(
          "unlimited",
          fmt::format("{} has {} variables, and an unlimited budget allows {}; set this to false",
                      name, variables, kMaxStrength));
    }
    subjects.push_back(
        {name, design.strategies, std::bind_front(prepare_detection, design, expression)});
  }
  return subjects;
}

}  // namespace

Kind detection_kind() {
  return {"detection",
          "Each strategy makes tests for a Boolean expression, to tell it from its faulty mutants. "
          "A limited budget is the size of DDA's suite of some strength. The F-measure is the "
          "position of the first test that detects a mutant, so lower is better.",
          {"expression", "expressions", "encoding", "strategies", "strengths", "unlimited"},
          read_detection};
}

}  // namespace tway::simulating
