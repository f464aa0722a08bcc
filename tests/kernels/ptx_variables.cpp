// Sets up the card of tway-ptx from the SIM_ variables. stand_in/device.hpp explains the fields.
#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"
#include "kernels/ptx/costs.hpp"
#include "kernels/ptx/grid.hpp"
#include "kernels/stand_in/device.hpp"

namespace tway::ptx {
namespace {

std::uint64_t variable(const char* name, std::uint64_t usual = 0) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return usual;
  if (const auto number = text::parse_whole(value)) return *number;
  std::fprintf(stderr, "tway-ptx: %s must be a whole number\n", name);
  std::_Exit(2);
}

/// Lasts as long as the program.
class Simulation {
 public:
  Simulation() noexcept {
    stand_in::device() = {
        .driver_version = static_cast<int>(variable("SIM_DRIVER", CUDART_VERSION)),
        .cards = static_cast<int>(variable("SIM_CARDS", 1)),
        .multiprocessors = static_cast<int>(variable("SIM_SMS", 132)),
        .memory = variable("SIM_MB", 16'000) << 20,
        .has_watchdog = variable("SIM_WATCHDOG") != 0,
        .serial = variable("SIM_CARD"),
        .load_error = static_cast<cudaError_t>(variable("SIM_NOIMAGE")),
        .failing_allocation = variable("SIM_OOM_AT"),
        .failing_kernel = variable("SIM_FAULT_AT"),
        .kernel_error = static_cast<cudaError_t>(variable("SIM_FAULT", cudaErrorLaunchTimeout)),
        .lost_kernel = variable("SIM_LOSE_AT"),
        .exits_when_sought = variable("SIM_TELL") != 0};
    settings() = {.check_races = variable("SIM_RACE", 1) != 0,
                  .model_time = variable("SIM_TIME") != 0};
    // Made before this object, so that they end after it.
    counts();
  }
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  ~Simulation() {
    if (variable("SIM_STATS") == 0) return;
    const stand_in::Device& card = stand_in::device();
    std::fprintf(stderr, "%sSIM kernels %ju mallocs %ju syncs %ju cards %u\n",
                 describe_counts().c_str(), std::uintmax_t{card.kernels},
                 std::uintmax_t{card.allocations}, std::uintmax_t{card.downloads}, card.touched);
  }
};

const Simulation simulation;

}  // namespace
}  // namespace tway::ptx
