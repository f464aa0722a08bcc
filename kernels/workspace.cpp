#include "kernels/workspace.hpp"

#include <algorithm>
#include <utility>

namespace tway::cuda {
namespace {

std::uint32_t most_picks(const engine::Phase& phase) {
  return static_cast<std::uint32_t>(std::min(phase.limit, phase.candidates.size()));
}

}  // namespace

template <class Item, class SizeOf>
void Workspace::share_out(DeviceArray<Item>& array, Item* RunView::* member,
                          const SizeOf& size_of) {
  std::size_t total = 0;
  for (const RunView& run : runs_) total += size_of(run);
  array.make_room(total);
  Item* next = array.data();
  for (RunView& run : runs_) {
    run.*member = next;
    next += size_of(run);
  }
}

Workspace::Workspace(const DeviceSpace& space, const RowList& suite,
                     std::span<const engine::Phase> phases)
    : layers_(space.view().layers), runs_(phases.size()) {
  std::vector<Standing> standings(phases.size());
  for (std::size_t at = 0; at < phases.size(); ++at) {
    RunView& run = runs_[at];
    run.limit = most_picks(phases[at]);
    run.chosen = run.candidates = suite;
    run.chosen.size = phases[at].chosen.size();
    run.candidates.size = run.limit == 0 ? 0 : phases[at].candidates.size();
    standings[at].budget = phases[at].budget;
    standings[at].live = run.candidates.size;
    standings[at].finished = run.limit == 0 ? 1 : 0;
  }
  upload_inputs(phases);

  const SpaceTables& tables = space.tables();
  const auto if_picking = [](std::size_t size) {
    return [size](const RunView& run) { return run.limit == 0 ? 0 : size; };
  };
  const auto per_candidate = [](std::size_t size) {
    return [size](const RunView& run) { return run.candidates.size * size; };
  };
  share_out(standings_, &RunView::standing, [](const RunView&) { return 1; });
  share_out(covered_, &RunView::covered, [&](const RunView&) { return tables.words; });
  share_out(fresh_, &RunView::fresh, if_picking(tables.tiles * kLanes));
  share_out(entries_, &RunView::entries, if_picking(tables.entries));
  share_out(listed_, &RunView::listed, if_picking(tables.families.size()));
  share_out(uvcds_, &RunView::uvcds, per_candidate(layers_));
  share_out(scores_, &RunView::scores, per_candidate(1));
  share_out(live_, &RunView::live, per_candidate(1));
  share_out(latest_gains_, &RunView::latest_gain, [&](const RunView&) { return layers_; });
  share_out(picks_, &RunView::picks, [](const RunView& run) { return run.limit; });
  share_out(gains_, &RunView::gains,
            [&](const RunView& run) { return (run.chosen.size + run.limit) * layers_; });

  upload<Standing>(standings, standings_.data());
  clear(covered_.data(), covered_.size());
  clear(uvcds_.data(), uvcds_.size());
  clear(picks_.data(), picks_.size());
  clear(gains_.data(), gains_.size());
}

void Workspace::upload_inputs(std::span<const engine::Phase> phases) {
  std::vector<RowIndex> orders;
  std::vector<Count> numbers;
  std::vector<Value> values;
  for (const engine::Phase& phase : phases) {
    orders.insert(orders.end(), phase.chosen.begin(), phase.chosen.end());
    if (most_picks(phase) == 0) continue;
    orders.insert(orders.end(), phase.candidates.begin(), phase.candidates.end());
    numbers.insert(numbers.end(), phase.weights.begin(), phase.weights.end());
    for (const std::span<const std::uint64_t> by_row : {phase.costs, phase.priorities}) {
      if (by_row.empty()) continue;
      for (const RowIndex row : phase.candidates) numbers.push_back(by_row[row]);
    }
    const engine::Switches& switches = phase.switches;
    numbers.insert(numbers.end(), switches.costs.begin(), switches.costs.end());
    values.insert(values.end(), switches.in_force.begin(), switches.in_force.end());
    for (const RowIndex row : phase.candidates) {
      values.insert(values.end(), switches.of(row).begin(), switches.of(row).end());
    }
  }
  orders_ = DeviceArray(orders);
  weights_and_costs_ = DeviceArray(numbers);
  switch_values_ = DeviceArray(values);

  const RowIndex* next_order = orders_.data();
  const Count* next_number = weights_and_costs_.data();
  Value* next_value = switch_values_.data();
  const auto take = [](auto*& next, std::size_t size) { return std::exchange(next, next + size); };
  for (std::size_t at = 0; at < phases.size(); ++at) {
    RunView& run = runs_[at];
    const std::size_t candidates = run.candidates.size;
    run.chosen.order = take(next_order, run.chosen.size);
    run.candidates.order = take(next_order, candidates);
    if (run.limit == 0) continue;
    run.weights = take(next_number, phases[at].weights.size());
    if (!phases[at].costs.empty()) run.costs = take(next_number, candidates);
    if (!phases[at].priorities.empty()) run.priorities = take(next_number, candidates);
    run.switched = phases[at].switches.costs.size();
    run.switch_costs = take(next_number, run.switched);
    run.in_force = take(next_value, run.switched);
    run.switch_values = take(next_value, run.switched * candidates);
  }
}

std::vector<Standing> Workspace::standings() const {
  return download(standings_.data(), runs_.size());
}

std::vector<engine::PhaseResult> Workspace::results(std::span<const Standing> now) const {
  const std::vector<RowIndex> picks = download(picks_.data(), picks_.size());
  // A tall suite may leave most of the room for its gains unused.
  const std::size_t unused = (runs_.back().limit - now.back().picks) * layers_;
  const std::vector<Count> gains = download(gains_.data(), gains_.size() - unused);
  std::vector<engine::PhaseResult> results(runs_.size());
  for (std::size_t at = 0; at < runs_.size(); ++at) {
    const RunView& run = runs_[at];
    const auto first_pick = picks.begin() + (run.picks - picks_.data());
    const auto first_gain = gains.begin() + (run.gains - gains_.data());
    results[at].picks.assign(first_pick, first_pick + now[at].picks);
    results[at].uvcds.assign(first_gain, first_gain + (run.chosen.size + now[at].picks) * layers_);
    results[at].interrupted = now[at].finished == 0;
  }
  return results;
}

}  // namespace tway::cuda
