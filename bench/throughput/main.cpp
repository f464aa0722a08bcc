#include <fmt/format.h>
#include <malloc.h>

#include <exception>
#include <fstream>
#include <string>

#include "benchmarks.hpp"

namespace tway::benchmarks {
namespace {

void forget_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

double peak_memory() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes * 1024;
}

}  // namespace

void add(const std::string& name, const std::function<double(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [body](benchmark::State& state) {
                                 forget_peak_memory();
                                 state.counters["combinations_per_second"] = {
                                     body(state), benchmark::Counter::kIsIterationInvariantRate};
                                 state.counters["peak_bytes"] = peak_memory();
                               })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace tway::benchmarks

int main(int argc, char** argv) try {
  using namespace tway::benchmarks;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const std::vector<Array> arrays{covering_array("3^14", 4), covering_array("6^12", 5),
                                  covering_array("2^29", 6), covering_array("6^30", 4),
                                  covering_array("4^30", 5), covering_array("6^30", 5)};
  add_runs(arrays);
  add_floors(arrays);
  add_kernels();
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "tway_bench: {}\n", error.what());
  return 2;
}
