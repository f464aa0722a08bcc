#include "tway/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <utility>

#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/team.hpp"
#include "throughput/baselines.hpp"
#include "tway/coverage.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/inventory.hpp"
#include "tway/prioritize.hpp"

namespace tway {
namespace {

/// A job is repeated three times unless that takes a second, and a short one more often.
constexpr std::size_t kFewestRepeats = 3, kMostRepeats = 25;
constexpr double kEnoughSeconds = 0.03, kLongSeconds = 1;

/// A batch has about this many combinations, in 2 to 100 orders.
constexpr double kBatchCombinations = 2e7;

using Digest = std::vector<std::uint64_t>;

Digest digest_of(const std::vector<RowIndex>& order) { return {order.begin(), order.end()}; }

/// The runs of one job on one input, which must all give the first one's result.
class Timer {
 public:
  Timer(BenchRun run, double combinations) : run_(std::move(run)), combinations_(combinations) {}

  BenchRun time(const std::string& backend, int threads, const std::function<Digest()>& job) {
    using Clock = std::chrono::steady_clock;
    BenchRun run = run_;
    run.backend = backend;
    run.threads = threads;
    std::vector<double> seconds;
    double total = 0;
    while (total < (seconds.size() < kFewestRepeats ? kLongSeconds : kEnoughSeconds) &&
           seconds.size() < kMostRepeats) {
      const Clock::time_point start = Clock::now();
      const Digest result = job();
      seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
      total += seconds.back();
      if (!expected_) expected_ = result;
      run.same = run.same && result == expected_;
    }
    std::ranges::sort(seconds);
    run.seconds = (seconds[seconds.size() / 2] + seconds[(seconds.size() - 1) / 2]) / 2;
    run.combinations_per_second = combinations_ / run.seconds;
    return run;
  }

 private:
  BenchRun run_;
  double combinations_;
  std::optional<Digest> expected_;
};

Digest order_rows(const Suite& suite, const PrioritizeOptions& options, const Context& context) {
  const Ordering ordering = prioritize(suite, options, context);
  if (!ordering.failure.empty()) throw ResourceError(ordering.failure);
  if (ordering.interrupted) throw Interrupted();
  return digest_of(ordering.order);
}

Digest count_covered(const Suite& suite, int strength, const Context& context) {
  Digest covered;
  for (const auto& each : measure_coverage(suite, {.strength = strength}, context).strengths) {
    covered.push_back(each.share.covered);
  }
  return covered;
}

/// As in a study, the threads take whole orders, each with its own seed for ties.
Digest order_batch(const Suite& suite, int strength, std::uint64_t seed, int count,
                   Context context) {
  const int workers = std::min(count, context.threads);
  context.threads /= workers;
  std::vector<Digest> orders(count);
  base::for_each_in_parallel(count, workers, [&](std::size_t at, int /*thread*/) {
    orders[at] = order_rows(suite, {.strength = strength, .seed = seed + at}, context);
  });
  Digest all;
  for (const Digest& order : orders) all.insert(all.end(), order.begin(), order.end());
  return all;
}

class Bench {
 public:
  Bench(const BenchOptions& options, const Context& caller)
      : options_(options), caller_(caller), quiet_(caller) {
    quiet_.on_progress = nullptr;
    quiet_.on_note = nullptr;
    if (!quiet_.gpu) quiet_.gpu = current_gpu();
    for (const std::string& backend : options.backends)
      check_backend({.backend = backend, .gpu = quiet_.gpu});
    for (int& threads : options_.threads) threads = thread_count({.threads = threads});
    if (options.threads.empty()) options_.threads = {thread_count(), 1};
    options_.threads.erase(std::ranges::unique(options_.threads).begin(), options_.threads.end());
    backends_ = options.backends;
    if (!backends_.empty()) return;
    // The fastest comes first.
    backends_ = take_inventory().backends;
    std::ranges::reverse(backends_);
  }

  void add(const BenchInput& input) {
    const Suite& suite = input.suite;
    quiet_.backend = backends_.front();
    const int strength =
        prioritize(suite, {.strength = input.strength, .limit = 1}, quiet_).strength;
    const double held = throughput::combinations_held(suite.rows, strength);
    const auto timer_for = [&](const char* job, double combinations) {
      return Timer({input.name, strength, suite.rows.size(), job}, combinations);
    };

    Timer order = timer_for("order", held);
    time_everywhere(order, [&] { return order_rows(suite, {.strength = strength}, quiet_); });
    for (const throughput::Baseline& baseline : throughput::ordering_baselines()) {
      if (!throughput::is_quick(suite.rows, strength, baseline.passes(suite.rows))) continue;
      result.baselines.push_back(order.time(baseline.name, 1, [&] {
        return digest_of(baseline.order(suite.rows, strength, quiet_.stop));
      }));
    }

    Timer coverage = timer_for("coverage", held);
    time_everywhere(coverage, [&] { return count_covered(suite, strength, quiet_); });
    if (throughput::is_quick(suite.rows, strength, 1)) {
      result.baselines.push_back(coverage.time("plain-pass", 1, [&] {
        return throughput::cover_plainly(suite.rows, strength, quiet_.stop);
      }));
    }

    const int count = static_cast<int>(std::clamp(kBatchCombinations / held, 2.0, 100.0));
    Timer batch = timer_for("batch", held * count);
    time_everywhere(batch,
                    [&] { return order_batch(suite, strength, options_.seed, count, quiet_); });
  }

  Benchmark result;

 private:
  void time_everywhere(Timer& timer, const std::function<Digest()>& job) {
    bool cpu_is_slow = false;
    for (const std::string& backend : backends_) {
      if (cpu_is_slow && options_.backends.empty()) {
        caller_.note(fmt::format("{}, {}: {} and narrower would take long; name them with {}",
                                 result.runs.back().input, result.runs.back().job, backend,
                                 base::option("backend")));
        return;
      }
      for (const int threads : options_.threads) {
        quiet_.backend = backend;
        quiet_.threads = threads;
        result.runs.push_back(timer.time(backend, threads, job));
        cpu_is_slow |= backend.starts_with("cpu") && result.runs.back().seconds > kLongSeconds;
      }
    }
  }

  BenchOptions options_;
  const Context& caller_;
  /// The timed jobs run in this one, without callbacks.
  Context quiet_;
  std::vector<std::string> backends_;
};

}  // namespace

bool Benchmark::agrees() const {
  return std::ranges::all_of(runs, &BenchRun::same) &&
         std::ranges::all_of(baselines, &BenchRun::same);
}

BenchInput make_bench_input(const Model& model, std::optional<int> strength, std::uint64_t seed,
                            const Context& context) {
  Generated made =
      generate(model, {.strength = strength, .method = Method::kIpog, .seed = seed}, context);
  if (made.interrupted) throw Interrupted();
  return {model.source, {model.suite_parameters(), std::move(made.rows)}, made.strength};
}

std::vector<BenchInput> standard_bench_inputs(std::optional<int> strength, std::uint64_t seed,
                                              const Context& context) {
  constexpr std::pair<const char*, int> kShapes[] = {
      {"4^12", 3}, {"3^14", 4}, {"6^14", 4}, {"3^22", 5}, {"2^24", 6}};
  std::vector<BenchInput> inputs;
  for (const auto& [shape, own] : kShapes) {
    inputs.push_back(
        make_bench_input(parse_model(shape, shape), strength.value_or(own), seed, context));
  }
  return inputs;
}

Benchmark bench(std::span<const BenchInput> inputs, const BenchOptions& options,
                const Context& context) {
  Bench all(options, context);
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    context.progress({"timing", at, inputs.size()});
    all.add(inputs[at]);
  }
  return std::move(all.result);
}

}  // namespace tway
