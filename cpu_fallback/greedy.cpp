#include "cpu_fallback/greedy.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "cpu_fallback/pool.hpp"

namespace tway::cpu {
namespace {

struct alignas(kLineBytes) Entrant {
  std::optional<Pool> pool;
  Pool::Leader leader;
};

/// Pools follow each other in tie order, so the first of the best wins.
Entrant& find_winner(std::span<Entrant> entrants) {
  return *std::ranges::max_element(entrants, [](const Entrant& a, const Entrant& b) {
    return gains_more(b.leader.score, b.leader.cost, a.leader.score, a.leader.cost);
  });
}

/// Pick, mark, update, and again.
void pick_rows(const Plan& plan, int pools, const Rows& rows, const engine::Phase& phase,
               const Context& context, Team& team, Bitmaps& bitmaps, engine::PhaseResult& result) {
  Team alone;
  Team& across_pools = pools > 1 ? team : alone;
  std::vector<Entrant> entrants(pools);
  engine::Cost budget = phase.budget;
  across_pools.share(pools, [&](int at, int /*thread*/) {
    const std::size_t first = phase.candidates.size() * at / pools;
    const std::size_t end = phase.candidates.size() * (at + 1) / pools;
    Pool& pool = entrants[at].pool.emplace(
        plan, rows, phase, std::span(phase.candidates).subspan(first, end - first), context,
        pools > 1 ? alone : team, pools > 1 ? bitmaps.copy() : std::move(bitmaps));
    entrants[at].leader = pool.find_leader(budget);
  });

  const std::size_t most = std::min(phase.limit, phase.candidates.size());
  Entrant* winner = nullptr;
  const std::function<void(int, int)> step = [&](int at, int /*thread*/) {
    Entrant& entrant = entrants[at];
    entrant.pool->cover(result.picks.back(),
                        &entrant == winner ? std::optional(entrant.leader.slot) : std::nullopt);
    if (result.picks.size() < most) entrant.leader = entrant.pool->find_leader(budget);
  };
  while (result.picks.size() < most && !context.stop.stop_requested()) {
    winner = &find_winner(entrants);
    if (winner->leader.score == 0) break;
    result.picks.push_back(winner->leader.row);
    budget -= winner->leader.cost;
    across_pools.share(pools, step);
    if (context.stop.stop_requested()) break;
    const engine::Uvcds& uvcds = winner->pool->uvcds();
    result.uvcds.insert(result.uvcds.end(), uvcds.begin(), uvcds.end());
    context.progress({"ordering", result.picks.size(), most});
  }
}

}  // namespace

engine::PhaseResult run_phase(const Plan& plan, int pools, const Rows& rows,
                              const engine::Phase& phase, const Context& context) {
  engine::PhaseResult result;
  Team::assemble(plan.threads * pools, [&](Team& team) {
    Bitmaps bitmaps(plan, context);
    Team alone;
    if (bitmaps.cover(pools > 1 ? alone : team, rows, phase.chosen, result.uvcds) &&
        !phase.candidates.empty() && phase.limit > 0) {
      pick_rows(plan, pools, rows, phase, context, team, bitmaps, result);
    }
  });
  result.interrupted = context.stop.stop_requested();
  return result;
}

}  // namespace tway::cpu
