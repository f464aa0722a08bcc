#include "tway/scorer.hpp"

#include <fmt/format.h>

#include <limits>

#include "api/backends.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "measure/scored_suite.hpp"
#include "prioritize/suite_share.hpp"
#include "prioritize/weights.hpp"
#include "tway/errors.hpp"

namespace tway {

struct RowScorer::State {
  State(const Suite& suite, const ScorerOptions& options, const Context& caller)
      : context(api::with_backends(caller)),
        scored(suite, options.model, context, options.done_elsewhere),
        taken(scored.size()) {
    std::optional<int> asked = options.strength;
    if (!asked && options.weights.kind == Weights::Kind::kList) asked = options.weights.list.size();
    strength = measure::choose_strength(scored, asked, context);
    const std::vector<engine::Layer> layers = scored.layers(strength);
    space = scored.fitting_space(layers, context);
    phase = {.weights = ordering::exact_scores(
                 ordering::whole_weights(options.weights, layers.size(), options.seed), layers),
             .chosen = ordering::all_done(scored, {}),
             .candidates = measure::original_order(scored.size()),
             .reads_all_scores = true};
    for (std::size_t at = 0; at < layers.size(); ++at) {
      full_score += phase.weights[at] * engine::count_sets(layers[at]);
    }
    backend = engine::open_backend(
        {space, scored.rows().size(), static_cast<double>(scored.size())}, context);
    engine::Uvcds of_chosen;
    scorer = backend->open_scorer(space, scored.rows(), phase, of_chosen);
  }

  Context context;
  measure::ScoredSuite scored;
  std::vector<bool> taken;
  int strength = 0;
  engine::Space space;
  engine::Phase phase;
  /// Of a row all of whose combinations are new.
  engine::Score full_score = 0;
  std::unique_ptr<engine::Backend> backend;
  std::unique_ptr<engine::Scorer> scorer;
};

RowScorer::RowScorer(const Suite& suite, const ScorerOptions& options, const Context& context) {
  check_suite(suite);
  if (suite.rows.empty()) throw InputError("the suite has no row to score");
  state_ = std::make_unique<State>(suite, options, context);
}

RowScorer::~RowScorer() = default;

int RowScorer::strength() const { return state_->strength; }

std::vector<double> RowScorer::scores() {
  std::vector<double> wasds;
  wasds.reserve(state_->taken.size());
  for (const engine::Score score : state_->scorer->scores()) {
    wasds.push_back(score == 0 ? 0 : double(score) / double(state_->full_score));
  }
  return wasds;
}

std::optional<RowIndex> RowScorer::best() {
  const engine::Bid bid = state_->scorer->best(std::numeric_limits<engine::Cost>::max());
  return bid.score == 0 ? std::nullopt : std::optional(bid.row);
}

std::vector<std::uint64_t> RowScorer::take(RowIndex row) {
  std::vector<bool>& taken = state_->taken;
  if (row >= taken.size()) {
    throw InputError(fmt::format("there is no row {} among {}, counted from 0", row,
                                 text::count_of(taken.size(), "row")));
  }
  if (taken[row]) throw InputError(fmt::format("row {} is already taken", row));
  taken[row] = true;
  const auto uvcds = state_->scorer->cover(row);
  return {uvcds.begin(), uvcds.end()};
}

}  // namespace tway
