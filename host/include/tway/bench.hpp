#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tway/context.hpp"
#include "tway/model.hpp"
#include "tway/suite.hpp"

namespace tway {

struct BenchInput {
  std::string name;
  Suite suite{};
  /// Default: the one that `prioritize` would start at.
  std::optional<int> strength{};
};

/// A covering array of the model, made by IPOG so that it takes little time.
BenchInput make_bench_input(const Model& model, std::optional<int> strength = {},
                            std::uint64_t seed = 0, const Context& context = {});

/// Arrays of unlike shapes, which `bench` times in under a minute. `strength` replaces their own.
std::vector<BenchInput> standard_bench_inputs(std::optional<int> strength = {},
                                              std::uint64_t seed = 0, const Context& context = {});

struct BenchOptions {
  /// Default: each that can run here. On a long job, that leaves out the CPU's narrower ones.
  std::vector<std::string> backends{};
  /// Default: one, and one for each core.
  std::vector<int> threads{};
  std::uint64_t seed = 0;
};

struct BenchRun {
  std::string input;
  int strength = 0;
  std::size_t rows = 0;
  /// "order", "coverage" or "batch".
  std::string job{};
  /// For a baseline: "algorithm1", "lazy-greedy" or "plain-pass".
  std::string backend{};
  int threads = 1;
  /// The median of the repeats, by the wall clock.
  double seconds = 0;
  /// A row holds one combination for each column set of each strength.
  double combinations_per_second = 0;
  /// Whether the result equals that of the first run of this input and job.
  bool same = true;
};

struct Benchmark {
  std::vector<BenchRun> runs{};
  /// The obvious algorithms on one thread, where they take no more than some seconds.
  std::vector<BenchRun> baselines{};

  [[nodiscard]] bool agrees() const;
};

/// Times ordering, coverage and a batch of seeded orders. Of the context, the back end and the
/// threads are not used.
Benchmark bench(std::span<const BenchInput> inputs, const BenchOptions& options = {},
                const Context& context = {});

/// The processor, its cores and any GPUs, in one line.
std::string describe_machine();

std::string benchmark_text(const Benchmark& benchmark);
/// A whole HTML page.
std::string benchmark_report(const Benchmark& benchmark);

}  // namespace tway
