#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/team.hpp"
#include "cpu_fallback/pool.hpp"
#include "engine/backend.hpp"

namespace tway::cpu {

/// A phase's candidates in one pool whose marking the plan's threads share, or in several pools
/// with a thread each.
class PoolScorer final : public engine::Scorer {
 public:
  /// As Backend::open_scorer.
  PoolScorer(std::shared_ptr<const Plan> plan, int pools, const Rows& rows,
             const engine::Phase& phase, const Context& context, engine::Uvcds& of_chosen);

  engine::Bid best(engine::Cost budget) override;
  std::vector<engine::Score> scores() override;
  std::span<const std::uint64_t> cover(RowIndex row) override;

 private:
  struct alignas(kLineBytes) Entrant {
    std::optional<Pool> pool;
    Pool::Leader leader;
  };

  base::Team& across_pools() { return entrants_.size() > 1 ? team_ : alone_; }
  /// Where a candidate that is still in the running lies.
  [[nodiscard]] std::optional<std::uint32_t> slot_in(const Entrant& entrant, RowIndex row) const;
  void throw_if_stopped() const;

  std::shared_ptr<const Plan> plan_;
  const Context& context_;
  base::Team team_;
  base::Team alone_;
  std::vector<Entrant> entrants_;
  engine::Cost budget_ = 0;
  /// Whether the row being covered leads some pool, so that no other need search for it.
  bool is_a_leader_ = false;
  engine::Uvcds uvcds_;
};

}  // namespace tway::cpu
