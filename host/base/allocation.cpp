#include <algorithm>
#include <map>

#include "base/control_groups.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/ranks.hpp"

namespace tway {

Allocation divide_machine(std::span<const std::vector<int>> processors, std::size_t own) {
  if (own >= processors.size()) throw InputError("this rank is not among those of its machine");
  std::map<int, int> users;
  for (const std::vector<int>& of_a_rank : processors) {
    for (const int processor : of_a_rank) ++users[processor];
  }
  double cores = 0;
  for (const int processor : processors[own]) cores += 1.0 / users[processor];
  cores = std::min(cores,
                   static_cast<double>(base::cpu_quota()) / static_cast<double>(processors.size()));
  // Thirds must add up to a whole.
  constexpr double kRounding = 1e-6;
  return {std::clamp(static_cast<int>(cores + kRounding), 1, thread_count()),
          std::max<std::uint64_t>(host_memory() / processors.size(), 1)};
}

std::optional<std::string> gpu_for_rank(std::size_t rank_on_machine,
                                        const std::optional<std::string>& visible,
                                        std::size_t gpus) {
  if (!visible) {
    return gpus == 0 ? std::nullopt : std::optional(std::to_string(rank_on_machine % gpus));
  }
  if (visible->empty()) return std::nullopt;
  const std::vector<std::string_view> devices = text::split(*visible, ',');
  return std::string(devices[rank_on_machine % devices.size()]);
}

}  // namespace tway
