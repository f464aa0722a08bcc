#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <span>
#include <string>

#include "arrays.hpp"

/// A benchmark's name is its kind and then axis=value pairs, all separated by slashes.
namespace tway::benchmarks {

/// Registers a benchmark timed by the wall clock. `body` returns the combinations that one
/// iteration dealt with, which are reported per second, beside the peak memory.
void add(const std::string& name, const std::function<double(benchmark::State&)>& body);

/// Whole runs of `arrays`, the baselines on the first, and sweeps over one axis at a time.
void add_runs(std::span<const Array> arrays);
/// Mark, score, update and pick on their own, for each instruction set.
void add_kernels();
/// This machine's rates on what each array needs at the least.
void add_floors(std::span<const Array> arrays);

}  // namespace tway::benchmarks
