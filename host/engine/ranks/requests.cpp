#include "engine/ranks/requests.hpp"

#include "engine/ranks/wire.hpp"

namespace tway::ranks {

void put_problem(std::string& bytes, const engine::Space& space, const Rows& rows,
                 std::span<const engine::Phase> phases) {
  bytes += pack(space.value_counts, space.layers.size());
  for (const engine::Layer& layer : space.layers) {
    bytes += pack(layer.strength, layer.families.size());
    for (const engine::Family& family : layer.families) {
      bytes += pack(family.fixed, family.free, family.choose);
    }
  }
  put(bytes, phases.size());
  for (const engine::Phase& phase : phases) {
    bytes += pack(phase.weights, phase.chosen, phase.candidates, phase.limit, phase.costs,
                  phase.priorities, phase.budget, phase.reads_all_scores);
  }
  put(bytes, rows.value_counts);
  put(bytes, rows.cells);
}

Problem take_problem(std::string_view& bytes) {
  using Numbers = std::vector<std::uint32_t>;
  Problem problem;
  problem.space.value_counts = take<Numbers>(bytes);
  problem.space.layers.resize(take<std::size_t>(bytes));
  for (engine::Layer& layer : problem.space.layers) {
    layer.strength = take<int>(bytes);
    layer.families.resize(take<std::size_t>(bytes));
    for (engine::Family& family : layer.families) {
      family = {take<Numbers>(bytes), take<Numbers>(bytes), take<int>(bytes)};
    }
  }
  problem.phases.resize(take<std::size_t>(bytes));
  for (engine::Phase& phase : problem.phases) {
    phase = {take<Sums>(bytes),
             take<Numbers>(bytes),
             take<Numbers>(bytes),
             take<std::size_t>(bytes),
             problem.figures.emplace_back(take<Sums>(bytes)),
             problem.figures.emplace_back(take<Sums>(bytes)),
             {},
             take<engine::Cost>(bytes),
             take<bool>(bytes)};
  }
  problem.rows = {take<Numbers>(bytes), take<std::vector<Value>>(bytes)};
  return problem;
}

}  // namespace tway::ranks
