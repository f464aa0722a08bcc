#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "measure/holders.hpp"
#include "measure/metrics.hpp"
#include "measure/sampling.hpp"
#include "measure/scored_suite.hpp"

/// Coverage from independent draws of combinations, all equally likely. Of those that are valid,
/// the number covered is binomial whatever the suite and the rules, so the intervals assume
/// nothing.
namespace tway::measure {

/// What the draws from some layers showed.
struct SampleCounts {
  std::uint64_t draws = 0;
  std::uint64_t valid = 0;
  /// The draws that the first order covers.
  Curve hits{};
  /// For each parameter, the valid draws that involve it and those that the first order covers.
  std::vector<Share> by_parameter{};
  Interval total{};

  /// One for each order. They count the draws too, unless under 1% of those hit: then they count in
  /// a sample of whole column sets. Either way `whole` stands for all there is to cover.
  std::vector<Curve> curves{};
  std::uint64_t whole = 0;
  bool from_whole_sets = false;
  /// A step of a curve counts successes in so many trials, from a population of this size.
  std::uint64_t trials = 0;
  double population = 0;
  /// A row adds at most one combination to each of so many column sets.
  double sets = 0;

  /// How many combinations an order covers in the end.
  [[nodiscard]] double covered(std::size_t order) const { return scaled(curves[order].back()); }
  /// These are about the first order.
  [[nodiscard]] Interval percent_after(std::size_t rows) const;
  [[nodiscard]] Interval uvcd(std::size_t position) const;
  [[nodiscard]] Share share() const { return {hits.back(), valid}; }
  [[nodiscard]] Estimate estimate() const { return {draws, percent_after(hits.size() - 1), total}; }

 private:
  [[nodiscard]] double scaled(std::uint64_t count) const {
    return population * static_cast<double>(count) / static_cast<double>(trials);
  }
};

/// The scored suite and the orders must outlive it.
class Estimator {
 public:
  /// Each order starts with the same `done` rows, which are covered from the start.
  Estimator(const ScoredSuite& scored, std::span<const std::vector<RowIndex>> orders,
            std::size_t done, const Sampling& sampling, const Context& context);

  /// Of the layers taken together. Throws Interrupted on a stop.
  [[nodiscard]] SampleCounts count(std::span<const engine::Layer> layers) const;

 private:
  void count_draws(std::span<const engine::Layer> layers, std::uint64_t seed,
                   SampleCounts& counts) const;
  void count_whole_sets(std::span<const engine::Layer> layers, std::uint64_t seed,
                        SampleCounts& counts) const;

  const ScoredSuite& scored_;
  std::span<const std::vector<RowIndex>> orders_;
  std::size_t done_;
  Sampling sampling_;
  Context context_;
  std::vector<Holders> holders_;
};

}  // namespace tway::measure
