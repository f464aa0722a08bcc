#include "engine/greedy.hpp"

#include <algorithm>

#include "base/contract.hpp"
#include "base/messages.hpp"
#include "tway/errors.hpp"

namespace tway::engine {
namespace {

void pick_greedily(Scorer& scorer, const Phase& phase, const Context& context,
                   PhaseResult& result) {
  const std::size_t most = std::min(phase.limit, phase.candidates.size());
  Cost budget = phase.budget;
  Switches switches = phase.switches;
  try {
    while (result.picks.size() < most && !context.stop.stop_requested()) {
      const Bid best = scorer.best(budget);
      if (best.score == 0) break;
      const Cost cost = phase.cost_of(best.row, switches);
      TWAY_ASSERT(cost <= budget);
      const std::span<const std::uint64_t> uvcds = scorer.cover(best.row);
      result.picks.push_back(best.row);
      result.uvcds.insert(result.uvcds.end(), uvcds.begin(), uvcds.end());
      budget = after_paying(budget, cost);
      switches.run(best.row);
      context.progress({"ordering", result.picks.size(), most});
    }
    result.interrupted = context.stop.stop_requested();
  } catch (const ResourceError& error) {
    result.interrupted = true;
    result.failure = base::unspelled(error);
  }
}

}  // namespace

PhaseResult run_stepwise(Backend& backend, const Space& space, const Rows& rows, const Phase& phase,
                         const Context& context) {
  return run_stepwise(
      [&](Uvcds& of_chosen) { return backend.open_scorer(space, rows, phase, of_chosen); }, phase,
      context);
}

PhaseResult run_stepwise(const std::function<std::unique_ptr<Scorer>(Uvcds& of_chosen)>& open,
                         const Phase& phase, const Context& context) {
  PhaseResult result;
  try {
    pick_greedily(*open(result.uvcds), phase, context, result);
  } catch (const Interrupted&) {
    result.interrupted = true;
  }
  return result;
}

Bid best_of(const Phase& phase, std::span<const Score> scores, const Switches& now, Cost budget) {
  Offer best;
  RowIndex winner = 0;
  for (std::size_t at = 0; at < scores.size(); ++at) {
    if (scores[at] == 0) continue;
    const Offer offer = phase.offer(phase.candidates[at], scores[at], now);
    if (offer.cost > budget || !gains_more(offer, best)) continue;
    best = offer;
    winner = phase.candidates[at];
  }
  return {winner, best.score};
}

}  // namespace tway::engine
