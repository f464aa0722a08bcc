#include "kernels/cuda_scorer.hpp"

#include <optional>
#include <utility>

#include "base/contract.hpp"
#include "kernels/on_device.hpp"
#include "kernels/stepper.hpp"
#include "kernels/sweeper.hpp"
#include "kernels/workspace.hpp"
#include "tway/errors.hpp"

namespace tway::cuda {
namespace {

constexpr std::uint32_t kNoCandidate = ~0U;

/// The picks are kept on the host, so the device needs room for none to speak of.
Workspace workspace_for(const DeviceSpace& space, const RowList& suite, engine::Phase phase) {
  phase.limit = 1;
  return {space, suite, {&phase, 1}};
}

RunView as_stepwise(RunView run) {
  run.stepwise = true;
  return run;
}

class CudaScorer final : public engine::Scorer {
 public:
  CudaScorer(int device, DeviceSpace space, const Rows& rows, const engine::Phase& phase,
             const Context& context, engine::Uvcds& of_chosen)
      : device_(device),
        phase_(phase),
        context_(context),
        space_(std::move(space)),
        cells_(rows.cells),
        suite_(list_all(rows, cells_.data())),
        workspace_(workspace_for(space_, suite_, phase)),
        run_(as_stepwise(workspace_.runs().front())),
        sweeper_(space_, run_.covered),
        stepper_(space_, run_),
        now_(stepper_.standing()),
        candidate_of_(rows.size(), kNoCandidate) {
    for (std::uint32_t at = 0; at < phase.candidates.size(); ++at) {
      candidate_of_[phase.candidates[at]] = at;
    }
    const GoOn go_on = [&](const Progress& progress) {
      context.progress(progress);
      throw_if_stopped();
      return true;
    };
    const engine::Uvcds gains = sweeper_.cover(run_.chosen, run_.gains, go_on);
    if (now_.live > 0) {
      launch_enlist(space_.geometry(), space_.view(), run_);
      if (!phase.chosen.empty()) sweeper_.score(run_.candidates, run_.uvcds, go_on);
      choose_again();
    }
    of_chosen.insert(of_chosen.end(), gains.begin(), gains.end());
  }

  ~CudaScorer() override { while_freeing_.emplace(device_); }

  engine::Bid best(engine::Cost budget) override {
    throw_if_stopped();
    TWAY_ASSERT(budget <= now_.budget);
    now_.budget = budget;
    if (now_.score > 0 && phase_.cost_of(now_.latest_pick, switches_) > budget) {
      const OnDevice scope(device_);
      choose_again();
    }
    return {now_.latest_pick, now_.score};
  }

  std::vector<engine::Score> scores() override {
    throw_if_stopped();
    const OnDevice scope(device_);
    const std::vector<Count> kept = download(run_.scores, run_.candidates.size);
    std::vector<engine::Score> all(kept.begin(), kept.end());
    // The device learns of a lower budget only with its next kernel.
    for (std::size_t at = 0; at < phase_.candidates.size() && !phase_.costs.empty(); ++at) {
      if (phase_.cost_of(phase_.candidates[at]) > now_.budget) all[at] = 0;
    }
    return all;
  }

  std::span<const std::uint64_t> cover(RowIndex row) override {
    throw_if_stopped();
    const OnDevice scope(device_);
    switches_.run(row);
    if (run_.switched > 0) upload<Value>(switches_.in_force, run_.in_force);
    if (candidate_of_[row] != kNoCandidate) clear(run_.scores + candidate_of_[row], 1);
    if (now_.live > 0) stepper_.compact_if_due(now_, steps_++);
    const RowList one{suite_.cells + std::size_t{row} * suite_.width, nullptr, suite_.width, 1};
    const SpaceView& view = space_.view();
    clear(run_.latest_gain, view.layers);
    if (now_.live == 0) {
      launch_cover(space_.geometry(), view, one, view.combinations, run_.covered, run_.latest_gain);
      now_.score = 0;
    } else {
      // The row's own UVCDs are kept only while it has a score, and it may be any row.
      launch_score(space_.geometry(), view, one, view.combinations, run_.covered, run_.latest_gain);
      now_.latest_pick = row;
      stepper_.set_standing(now_);
      stepper_.step();
      now_ = stepper_.standing();
    }
    const std::vector<Count> gain = download(run_.latest_gain, view.layers);
    gain_.assign(gain.begin(), gain.end());
    return gain_;
  }

 private:
  void choose_again() {
    stepper_.set_standing(now_);
    stepper_.choose();
    now_ = stepper_.standing();
  }

  void throw_if_stopped() const {
    if (context_.stop.stop_requested()) throw Interrupted();
  }

  int device_;
  /// It comes before the device's memory, and so ends after it.
  std::optional<OnDevice> while_freeing_;
  const engine::Phase& phase_;
  const Context& context_;
  DeviceSpace space_;
  DeviceArray<Value> cells_;
  RowList suite_;
  Workspace workspace_;
  RunView run_;
  Sweeper sweeper_;
  Stepper stepper_;
  /// Its latest pick is the best candidate, as of the last kernel.
  Standing now_;
  engine::Switches switches_ = phase_.switches;
  std::uint64_t steps_ = 0;
  /// By row.
  std::vector<std::uint32_t> candidate_of_;
  engine::Uvcds gain_;
};

}  // namespace

std::unique_ptr<engine::Scorer> make_scorer(int device, DeviceSpace space, const Rows& rows,
                                            const engine::Phase& phase, const Context& context,
                                            engine::Uvcds& of_chosen) {
  return std::make_unique<CudaScorer>(device, std::move(space), rows, phase, context, of_chosen);
}

}  // namespace tway::cuda
