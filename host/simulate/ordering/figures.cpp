#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/machine.hpp"
#include "base/team.hpp"
#include "measure/curves.hpp"
#include "simulate/ordering/ordering.hpp"
#include "simulate/plan/study.hpp"
#include "tway/costs.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

constexpr std::string_view kCostAxis = "Percent of the cost spent";
constexpr Topic kApcc{"APCC", "%", Better::kHigher, "Strength", false, true};
constexpr Topic kMeanApcc{"Mean APCC over the strengths", "%", Better::kNeither, "", false, true};
constexpr Topic kNapfd{"NAPFD", "%", Better::kHigher, "Percent of the rows run", true, true};
constexpr Topic kCovered{"Combinations covered", "%", Better::kHigher, kCostAxis, true, true};
constexpr Topic kFaultsFound{"Faults detected", "%", Better::kHigher, kCostAxis, true, true};
constexpr Topic kOrderingTime{.title = "Ordering time", .unit = "s", .timing = true};

/// The orders of a small suite take about a second for so many combinations that its rows hold.
constexpr double kHeldPerSecond = 1e9;
constexpr std::size_t kMostSmallRows = 8192;
/// A thread takes runs of its own only if it gets this many, and this much memory.
constexpr std::size_t kFewestRunsApart = 4;
constexpr std::uint64_t kMemoryApart = 256U << 20;

double percent_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? kNoValue : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

/// Takes the figures of the orders of one subject.
class OrderMeasurer {
 public:
  OrderMeasurer(std::shared_ptr<const OrderingJob> job, const Context& context)
      : job_(std::move(job)), inputs_(job_->inputs) {
    const measure::ScoredSuite& scored = *job_->scored;
    const engine::Space space = scored.fitting_space(scored.layers(job_->strength), context);
    strengths_ = space.layers.size();
    const double held =
        static_cast<double>(engine::count_all_sets(space)) * static_cast<double>(scored.size());
    // Timed orders are made one by one, so that none disturbs another.
    if (!job_->timed && scored.size() <= kMostSmallRows) {
      runs_per_second_ =
          std::min(kHeldPerSecond / held / static_cast<double>(job_->strategies.size()), 1000.0);
    }
    for (const OrderingStrategy& strategy : job_->strategies) {
      Values& values = constant_coverage_.emplace_back();
      if (!strategy.constant) continue;
      // With history, the mean over the orders.
      for (const Order& order : strategy.constant->orders) {
        const Values own = coverage_figures(order, curves_of({&order, 1}, context)[0]);
        values.resize(own.size());
        for (std::size_t at = 0; at < own.size(); ++at) values[at] += own[at];
      }
      for (double& value : values) value /= static_cast<double>(strategy.constant->orders.size());
    }
  }

  /// 0 unless the suite is small.
  [[nodiscard]] double runs_per_second() const { return runs_per_second_; }

  [[nodiscard]] std::vector<Metric> metrics() const {
    std::vector<Metric> metrics;
    const auto add_budgets = [&](std::string_view name, const Topic& topic) {
      for (const double budget : job_->budgets) {
        metrics.push_back({fmt::format("{}_{}", name, budget), &topic, budget});
      }
    };
    for (std::size_t strength = 1; strength <= strengths_; ++strength) {
      metrics.push_back({fmt::format("apcc_{}", strength), &kApcc, static_cast<double>(strength)});
    }
    metrics.push_back({"apcc_mean", &kMeanApcc});
    if (has_costs()) add_budgets("cost_covered", kCovered);
    if (has_faults()) add_budgets("napfd", kNapfd);
    if (has_faults() && has_costs()) add_budgets("cost_detected", kFaultsFound);
    if (job_->timed) metrics.push_back({"seconds", &kOrderingTime});
    return metrics;
  }

  [[nodiscard]] std::vector<Values> run(std::span<const RunSeed> runs,
                                        const Context& context) const {
    // The runs of a small suite are quickest with each thread on its own, from ordering to figures.
    const std::uint64_t memory = host_memory(context);
    const int threads =
        runs_per_second_ < 2 * kFewestRunsApart || context.backend == "cuda"
            ? 1
            : std::clamp<int>(
                  std::min<std::uint64_t>(runs.size() / kFewestRunsApart, memory / kMemoryApart), 1,
                  thread_count(context));
    Context own = context;
    if (threads > 1) {
      own.threads = thread_count(context) / threads;
      own.max_memory = memory / threads;
    }
    // Each order is held with its UVCDs and curves. These may take a quarter of the memory.
    const std::uint64_t bytes_per_run =
        job_->strategies.size() * job_->scored->size() * 16 * (job_->strength + 1);
    const std::size_t most = std::clamp<std::uint64_t>(memory / threads / 4 / bytes_per_run, 1,
                                                       (runs.size() + threads - 1) / threads);
    std::vector<Values> results(runs.size());
    base::for_each_in_parallel(
        (runs.size() + most - 1) / most, threads, [&](std::size_t part, int) {
          const auto some = runs.subspan(part * most, std::min(most, runs.size() - part * most));
          std::ranges::move(run_at_once(some, own), results.begin() + part * most);
        });
    return results;
  }

  [[nodiscard]] std::vector<Trace> trace(RunSeed run, const Context& context) const {
    const std::vector<Ordered> made = order_runs(*job_, {&run, 1}, context);
    const FaultMatrix planted = plant(run);
    const FaultMatrix& faults = inputs_.faults ? *inputs_.faults : planted;
    std::vector<Trace> traces;
    for (std::size_t strategy = 0; strategy < made.size(); ++strategy) {
      const std::optional<Ordered>& constant = job_->strategies[strategy].constant;
      const Ordered& own = constant ? *constant : made[strategy];
      std::vector<measure::Curves> curves = curves_of(own.orders, context);
      const std::size_t first = traces.size();
      for (std::size_t at = 0; at < curves.size(); ++at) {
        traces.push_back({strategy, curves.size() > 1 ? inputs_.left_out.names[at] : "",
                          own.orders[at], std::move(curves[at])});
      }
      if (!has_faults()) continue;
      const std::vector<std::size_t> positions = detect(faults, own).f_measures;
      for (std::size_t fault = 0; fault < positions.size(); ++fault) {
        if (positions[fault] == 0) continue;
        traces[first + order_for(fault, own)].detections.emplace_back(
            inputs_.faults ? faults.names[fault] : std::to_string(fault + 1), positions[fault]);
      }
    }
    return traces;
  }

  [[nodiscard]] std::uint64_t lines_per_trace() const {
    const std::size_t faults = inputs_.faults     ? inputs_.faults->names.size()
                               : inputs_.planting ? inputs_.planting->faults
                                                  : 0;
    std::uint64_t lines = 0;
    for (const OrderingStrategy& strategy : job_->strategies) {
      const std::size_t orders = strategy.constant ? strategy.constant->orders.size() : 1;
      lines += orders * job_->scored->size() * (strengths_ + 1) + faults;
    }
    return lines;
  }

 private:
  [[nodiscard]] bool has_costs() const { return !inputs_.costs.empty(); }
  [[nodiscard]] bool has_faults() const { return inputs_.faults || inputs_.planting; }

  [[nodiscard]] std::vector<measure::Curves> curves_of(std::span<const Order> orders,
                                                       const Context& context) const {
    return measure::measure_curves(*job_->scored, job_->strength, orders, context);
  }

  /// How many leading rows cost no more than that percentage of all.
  [[nodiscard]] std::size_t rows_within(double budget, const Order& order) const {
    const auto share = static_cast<std::uint64_t>(std::llround(budget * kOnePercent));
    __uint128_t left = __uint128_t{total_cost(inputs_.costs, order)} * share / kHundredPercent;
    std::size_t rows = 0;
    for (; rows < order.size() && inputs_.costs[order[rows]] <= left; ++rows) {
      left -= inputs_.costs[order[rows]];
    }
    return rows;
  }

  [[nodiscard]] Values coverage_figures(const Order& order, const measure::Curves& curves) const {
    Values values;
    for (const measure::Curve& curve : curves) values.push_back(measure::apcc(curve));
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    values.push_back(sum / static_cast<double>(curves.size()));
    if (!has_costs()) return values;
    const measure::Curve& curve = curves[job_->strength - 1];
    for (const double budget : job_->budgets) {
      values.push_back(percent_of(curve[rows_within(budget, order)], curve.back()));
    }
    return values;
  }

  [[nodiscard]] FaultMatrix plant(RunSeed run) const {
    if (!inputs_.planting) return {};
    const measure::ScoredSuite& scored = *job_->scored;
    FaultMatrix faults = plant_faults(*inputs_.planting, scored.cells(), scored.columns(),
                                      scored.invalid_rows(), digest("faults", run.seed));
    if (inputs_.max_detection) drop_easy_faults(faults, *inputs_.max_detection);
    return faults;
  }

  /// With history, a fault is sought by the order that knew nothing of it.
  [[nodiscard]] std::size_t order_for(std::size_t fault, const Ordered& ordered) const {
    return ordered.orders.size() == 1 ? 0 : inputs_.left_out.set_of[fault];
  }

  [[nodiscard]] FaultDetection detect(const FaultMatrix& faults, const Ordered& ordered) const {
    FaultDetection found = measure::detect_faults(faults, ordered.orders[0]);
    for (std::size_t fault = 0, count = faults.names.size(); fault < count; ++fault) {
      const std::size_t own = order_for(fault, ordered);
      if (own == 0 || found.f_measures[fault] == 0) continue;
      const Order& order = ordered.orders[own];
      const auto detects = [&](RowIndex row) { return faults.detects[row * count + fault] != 0; };
      found.f_measures[fault] = std::ranges::find_if(order, detects) - order.begin() + 1;
    }
    return found;
  }

  void add_fault_figures(Values& values, const FaultMatrix& faults, const Ordered& ordered) const {
    const FaultDetection found = detect(faults, ordered);
    for (const double budget : job_->budgets) {
      const std::size_t rows = measure::rows_in_percent(budget, job_->scored->size());
      values.push_back(found.detectable == 0
                           ? kNoValue
                           : measure::napfd(found.f_measures, found.detectable, rows));
    }
    if (!has_costs()) return;
    for (const double budget : job_->budgets) {
      std::vector<std::size_t> rows;
      rows.reserve(ordered.orders.size());
      for (const Order& order : ordered.orders) rows.push_back(rows_within(budget, order));
      std::size_t detected = 0;
      for (std::size_t fault = 0; fault < found.f_measures.size(); ++fault) {
        const std::size_t position = found.f_measures[fault];
        if (position > 0 && position <= rows[order_for(fault, ordered)]) ++detected;
      }
      values.push_back(percent_of(detected, found.detectable));
    }
  }

  [[nodiscard]] std::vector<Values> run_at_once(std::span<const RunSeed> runs,
                                                const Context& context) const {
    const std::vector<Ordered> made = order_runs(*job_, runs, context);
    std::vector<Order> orders;
    for (const Ordered& each : made) {
      if (!each.orders.empty()) orders.push_back(each.orders[0]);
    }
    const std::vector<measure::Curves> curves = curves_of(orders, context);
    auto next_curves = curves.begin();
    auto next = made.begin();
    std::vector<Values> results;
    for (const RunSeed run : runs) {
      if (context.stop.stop_requested()) throw Interrupted();
      const FaultMatrix planted = plant(run);
      Values& values = results.emplace_back();
      for (std::size_t at = 0; at < job_->strategies.size(); ++at, ++next) {
        const std::optional<Ordered>& constant = job_->strategies[at].constant;
        const Ordered& own = constant ? *constant : *next;
        const Values coverage =
            constant ? constant_coverage_[at] : coverage_figures(own.orders[0], *next_curves++);
        values.insert(values.end(), coverage.begin(), coverage.end());
        if (has_faults())
          add_fault_figures(values, inputs_.faults ? *inputs_.faults : planted, own);
        if (job_->timed) values.push_back(own.seconds);
      }
    }
    return results;
  }

  std::shared_ptr<const OrderingJob> job_;
  const OrderingInputs& inputs_;
  std::size_t strengths_ = 0;
  double runs_per_second_ = 0;
  /// By strategy.
  std::vector<Values> constant_coverage_;
};

}  // namespace

void add_metrics_and_runs(std::shared_ptr<const OrderingJob> job, Subject& subject,
                          const Context& context) {
  const auto measurer = std::make_shared<const OrderMeasurer>(std::move(job), context);
  subject.metrics = measurer->metrics();
  subject.run_many = std::bind_front(&OrderMeasurer::run, measurer);
  subject.runs_per_second = measurer->runs_per_second();
  subject.trace = std::bind_front(&OrderMeasurer::trace, measurer);
  subject.lines_per_trace = measurer->lines_per_trace();
}

}  // namespace tway::simulating
