#include "engine/ranks/spread_scorer.hpp"

#include <algorithm>
#include <utility>

#include "engine/greedy.hpp"
#include "engine/ranks/wire.hpp"

namespace tway::ranks {
namespace {

/// Keeps the ranks' latest standing, so that a step takes one request.
class SpreadScorer : public engine::Scorer {
 public:
  SpreadScorer(Leader& leader, const engine::Phase& phase, std::size_t layers,
               const Context& context)
      : leader_(leader), phase_(phase), layers_(layers), context_(context) {}
  SpreadScorer(const SpreadScorer&) = delete;
  SpreadScorer& operator=(const SpreadScorer&) = delete;

  ~SpreadScorer() override {
    try {
      if (number_ != 0) leader_.ask(pack(Verb::kClose, number_), context_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next request fails too
    }
  }

  void open(Division division, const engine::Space& space, const Rows& rows,
            engine::Uvcds& of_chosen) {
    number_ = leader_.number_a_scorer();
    std::string request = pack(Verb::kOpen) + pack_settings(context_);
    put_problem(request, space, rows, {&phase_, 1});
    request += pack(division, number_);
    standing_ = leader_.ask(request, context_);
    const auto chosen = std::span(standing_).last(phase_.chosen.size() * layers_);
    of_chosen.insert(of_chosen.end(), chosen.begin(), chosen.end());
    standing_.resize(standing_.size() - chosen.size());
  }

 protected:
  Sums ask(Verb verb, std::uint64_t argument) {
    return leader_.ask(pack(verb, number_, argument), context_);
  }

  [[nodiscard]] Sums within_budget(Sums scores) const {
    for (std::size_t at = 0; at < scores.size(); ++at) {
      if (phase_.cost_of(phase_.candidates[at]) > budget_) scores[at] = 0;
    }
    return scores;
  }

  Leader& leader_;
  const engine::Phase& phase_;
  std::size_t layers_;
  const Context& context_;
  std::uint64_t number_ = 0;
  engine::Cost budget_ = phase_.budget;
  Sums standing_;
};

class ScorerBySets final : public SpreadScorer {
 public:
  using SpreadScorer::SpreadScorer;

  engine::Bid best(engine::Cost budget) override {
    budget_ = budget;
    return engine::best_of(phase_, std::span(standing_).subspan(layers_), switches_, budget);
  }

  std::vector<engine::Score> scores() override {
    return within_budget(Sums(standing_.begin() + std::ptrdiff_t(layers_), standing_.end()));
  }

  std::span<const std::uint64_t> cover(RowIndex row) override {
    standing_ = ask(Verb::kCover, row);
    switches_.run(row);
    return std::span(standing_).first(layers_);
  }

 private:
  engine::Switches switches_ = phase_.switches;
};

class ScorerByCandidates final : public SpreadScorer {
 public:
  using SpreadScorer::SpreadScorer;

  engine::Bid best(engine::Cost budget) override {
    budget_ = budget;
    // A winner that fits the budget has beaten bids at least as good as those that fit.
    if (const engine::Bid bid = best_bid(); bid.score == 0 || phase_.cost_of(bid.row) <= budget) {
      return bid;
    }
    standing_ = ask(Verb::kLowerBudget, budget);
    return best_bid();
  }

  std::vector<engine::Score> scores() override { return within_budget(ask(Verb::kAllScores, 0)); }

  std::span<const std::uint64_t> cover(RowIndex row) override {
    standing_ = ask(Verb::kCover, row);
    // A rank reads 0 in a layer to which none of its own candidates can add.
    for (std::size_t at = layers_ + 2; at < standing_.size(); at += layers_ + 2) {
      for (std::size_t layer = 0; layer < layers_; ++layer) {
        standing_[layer] = std::max(standing_[layer], standing_[at + layer]);
      }
    }
    return std::span(standing_).first(layers_);
  }

 private:
  /// Ranks follow each other in tie order, so the first of the best wins.
  [[nodiscard]] engine::Bid best_bid() const {
    engine::Bid best;
    for (std::size_t at = layers_; at < standing_.size(); at += layers_ + 2) {
      const engine::Bid bid{static_cast<RowIndex>(standing_[at]), standing_[at + 1]};
      if (bid.score > 0 && engine::gains_more(phase_.offer(bid.row, bid.score, {}),
                                              phase_.offer(best.row, best.score, {}))) {
        best = bid;
      }
    }
    return best;
  }
};

}  // namespace

std::unique_ptr<engine::Scorer> open_spread_scorer(Leader& leader, Division division,
                                                   const engine::Space& space, const Rows& rows,
                                                   const engine::Phase& phase,
                                                   const Context& context,
                                                   engine::Uvcds& of_chosen) {
  std::unique_ptr<SpreadScorer> scorer;
  if (division == Division::kBySets) {
    scorer = std::make_unique<ScorerBySets>(leader, phase, space.layers.size(), context);
  } else {
    scorer = std::make_unique<ScorerByCandidates>(leader, phase, space.layers.size(), context);
  }
  scorer->open(division, space, rows, of_chosen);
  return scorer;
}

}  // namespace tway::ranks
