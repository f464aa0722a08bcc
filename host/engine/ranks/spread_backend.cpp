#include "engine/ranks/spread_backend.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/counting.hpp"
#include "engine/greedy.hpp"
#include "engine/partition.hpp"
#include "engine/ranks/spread_scorer.hpp"
#include "engine/ranks/wire.hpp"

namespace tway::ranks {
namespace {

class SpreadBackend final : public engine::Backend {
 public:
  SpreadBackend(Leader& leader, const engine::Backends& local, const Context& context, Context own)
      : leader_(leader),
        context_(context),
        own_context_(std::move(own)),
        own_(local.open({engine::Space{}}, own_context_)) {}

  [[nodiscard]] std::string name() const override { return own_->name(); }

  /// On each rank.
  [[nodiscard]] std::uint64_t memory_needed(const engine::Space& space,
                                            std::size_t rows) const override {
    std::uint64_t most = for_a_rank(space, rows);
    if (most <= memory_available() || most == base::kTooMany) return most;
    most = 0;
    for (const engine::SpacePart& part : engine::divide_space(space, leader_.ranks())) {
      most = std::max(most, for_a_rank(part.space, rows));
    }
    return most;
  }

  /// Each rank works through its part in pieces.
  [[nodiscard]] std::uint64_t memory_to_measure(const engine::Space& /*space*/,
                                                std::size_t /*rows*/) const override {
    return 0;
  }

  /// On the rank that has least.
  [[nodiscard]] std::uint64_t memory_available() const override {
    if (!available_) {
      available_ =
          std::ranges::min(leader_.ask(pack(Verb::kAskMemory) + pack_settings(context_), context_));
    }
    return *available_;
  }

  std::vector<engine::PhaseResult> run(const engine::Space& space, const Rows& rows,
                                       std::span<const engine::Phase> phases) override {
    std::vector<engine::PhaseResult> results(phases.size(), {.interrupted = true});
    for (std::size_t at = 0; at < phases.size(); ++at) {
      results[at] = phases[at].only_measures()
                        ? measure(space, rows, phases[at])
                        : engine::run_stepwise(*this, space, rows, phases[at], context_);
      if (results[at].interrupted) break;
    }
    return results;
  }

  std::unique_ptr<engine::Scorer> open_scorer(const engine::Space& space, const Rows& rows,
                                              const engine::Phase& phase,
                                              engine::Uvcds& of_chosen) override {
    return open_spread_scorer(leader_, choose_division(space, rows, phase), space, rows, phase,
                              context_, of_chosen);
  }

  std::unique_ptr<engine::Tracker> track(const engine::Space& space) override {
    return own_->track(space);
  }

 private:
  /// A rank holds the rows as a message and as a copy.
  [[nodiscard]] std::uint64_t for_a_rank(const engine::Space& space, std::size_t rows) const {
    return base::saturating_add(own_->memory_needed(space, rows),
                                2 * rows * space.value_counts.size() * sizeof(Value));
  }

  /// Dividing the sets sends every score at each step. Dividing the candidates repeats the marking,
  /// and the ranks bid without knowing of switches.
  [[nodiscard]] Division choose_division(const engine::Space& space, const Rows& rows,
                                         const engine::Phase& phase) const {
    constexpr std::uint64_t kSetsMarkedPerScoreSent = 4;
    return phase.switches.empty() &&
                   engine::count_all_sets(space) <
                       kSetsMarkedPerScoreSent * phase.candidates.size() &&
                   for_a_rank(space, rows.size()) <= memory_available()
               ? Division::kByCandidates
               : Division::kBySets;
  }

  engine::PhaseResult measure(const engine::Space& space, const Rows& rows,
                              const engine::Phase& phase) {
    const engine::Phase known{.chosen = phase.chosen};
    std::string request = pack(Verb::kMeasure);
    request += pack_settings(context_);
    put_problem(request, space, rows, {&known, 1});
    try {
      return {.uvcds = leader_.ask(request, context_)};
    } catch (const Interrupted&) {
      return {.interrupted = true};
    }
  }

  Leader& leader_;
  const Context& context_;
  Context own_context_;
  std::unique_ptr<engine::Backend> own_;
  mutable std::optional<std::uint64_t> available_;
};

}  // namespace

std::unique_ptr<engine::Backend> SpreadBackends::open(const engine::Workload& /*workload*/,
                                                      const Context& context) const {
  return std::make_unique<SpreadBackend>(leader_, local_, context,
                                         mailbox_.within_allocation(context));
}

}  // namespace tway::ranks
