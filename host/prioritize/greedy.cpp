// ASPS, ICBP and inCTPri, after Huang, Chen, Towey, Chan and Lu, "Aggregate-strength interaction
// test suite prioritization". The loop of their Algorithm 1 (take the row of highest score, cover
// it, repeat) is one engine phase. The strategies differ only in which stages they run it for.

#include "prioritize/greedy.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <utility>

#include "base/messages.hpp"
#include "engine/engine.hpp"
#include "measure/exact_job.hpp"
#include "prioritize/sampling.hpp"
#include "prioritize/weights.hpp"

namespace tway::ordering {
namespace {

/// Rows are picked by these weights, one per strength from 1, until none scores above zero.
using Stage = std::vector<std::uint64_t>;

/// Equal weights from `lowest` to `highest`, and none elsewhere.
Stage only(int lowest, int highest) {
  Stage weights(highest);
  std::fill(weights.begin() + lowest - 1, weights.end(), 1);
  return weights;
}

/// `top` is above `strength` only where a model has groups.
std::deque<Stage> stages_of(const Variant& variant, int strength, int top) {
  if (variant.strategy == Strategy::kAsps) {
    return {whole_weights(variant.weights, top, variant.seed.value_or(0))};
  }
  if (variant.strategy == Strategy::kIcbp) return {only(strength, top)};
  std::deque<Stage> rising;
  for (int alone = std::min(2, top); alone <= top; ++alone) rising.push_back(only(alone, alone));
  return rising;
}

struct Runner {
  Sequence* sequence;
  int strength;
  std::deque<Stage> stages;
};

/// The base strength and the strengths of nonzero weight. Phases alike in these share a call.
using Shape = std::pair<int, std::vector<int>>;

Shape shape_of(int strength, const Stage& stage) {
  Shape shape{strength, {}};
  for (int at = 0; at < std::ssize(stage); ++at) {
    if (stage[at] > 0) shape.second.push_back(at + 1);
  }
  return shape;
}

class Rounds {
 public:
  Rounds(const measure::ScoredSuite& scored, const Conditions& conditions, const Context& context)
      : scored_(scored), conditions_(conditions), context_(context) {}

  /// Throws if the stage cannot fit, so that a job is refused before its first stage starts.
  void prepare(int strength, const Stage& stage) { space_for(shape_of(strength, stage)); }

  /// Runs the next stage of every runner that has one. Returns whether any did.
  bool advance(std::span<Runner> runners) {
    std::map<Shape, std::vector<Runner*>> alike;
    for (Runner& runner : runners) {
      Sequence& sequence = *runner.sequence;
      if (sequence.result.interrupted || sequence.room() == 0 || sequence.remaining().empty()) {
        continue;
      }
      if (runner.stages.empty() && !raise(runner)) continue;
      alike[shape_of(runner.strength, runner.stages.front())].push_back(&runner);
    }
    for (const auto& [shape, group] : alike) {
      const StageSpace& scoring = space_for(shape);
      if (scoring.sampled) {
        for (Runner* runner : group) run_on_samples(scoring.layers, *runner);
        continue;
      }
      std::vector<engine::Phase> phases;
      phases.reserve(group.size());
      for (Runner* runner : group)
        phases.push_back(phase_for(*runner, exact_scores(take_stage(*runner), scoring.layers)));
      run(scoring.space, scored_.rows(), phases, group);
    }
    return !alike.empty();
  }

  /// They may hold what no sample did, which a repeated row cannot.
  void take_distinct_rows(Sequence& sequence) {
    for (const RowIndex row : without_duplicates(sequence)) {
      if (sequence.room() > 0 && sequence.fits(row)) sequence.take(row);
    }
  }

 private:
  struct StageSpace {
    std::vector<engine::Layer> layers;
    bool sampled = false;
    /// Only if it is not.
    engine::Space space;
  };

  const StageSpace& space_for(const Shape& shape) {
    if (const auto known = spaces_.find(shape); known != spaces_.end()) return known->second;
    const std::vector<engine::Layer> all = scored_.layers(shape.first);
    StageSpace scoring;
    for (const int strength : shape.second) scoring.layers.push_back(all[strength - 1]);
    const measure::Sampling& sampling = conditions_.sampling;
    scoring.sampled = is_sampled(scored_, scoring.layers, sampling);
    if (!scoring.sampled) {
      scoring.space = scored_.space(scoring.layers);
      measure::require_fit(scoring.space, scored_, sampling, context_);
      measure::note_long_ordering(scored_, scoring.layers,
                                  std::min(scored_.size(), conditions_.limit), sampling, context_);
    }
    return spaces_[shape] = std::move(scoring);
  }

  /// No remaining row adds anything at the strengths scored so far, so whatever their weights,
  /// the new strength alone decides.
  bool raise(Runner& runner) {
    if (!conditions_.may_raise || !measure::may_choose(scored_, runner.strength + 1) ||
        without_duplicates(*runner.sequence).empty()) {
      return false;
    }
    ++runner.strength;
    runner.stages.push_back(only(runner.strength, runner.strength));
    runner.sequence->result.raises.push_back(runner.sequence->size());
    return true;
  }

  /// The remaining rows that can still add something at some strength.
  std::vector<RowIndex> without_duplicates(Sequence& sequence) {
    if (originals_.empty()) originals_ = find_originals(scored_.rows());
    std::vector<bool> seen(originals_.size());
    for (const RowIndex row : sequence.chosen()) seen[originals_[row]] = true;
    std::vector<RowIndex> rows;
    for (const RowIndex row : sequence.remaining()) {
      if (seen[originals_[row]]) continue;
      rows.push_back(row);
      // Among equal rows the earliest wins, unless a later one is cheaper.
      seen[originals_[row]] = conditions_.costs.empty();
    }
    return rows;
  }

  /// The weights above zero.
  static Stage take_stage(Runner& runner) {
    Stage weights = std::move(runner.stages.front());
    runner.stages.pop_front();
    std::erase(weights, 0);
    return weights;
  }

  engine::Phase phase_for(const Runner& runner, std::vector<engine::Score> scores) {
    Sequence& sequence = *runner.sequence;
    const bool raised = runner.strength > conditions_.strength;
    return {.weights = std::move(scores),
            .chosen = sequence.chosen(),
            .candidates = raised ? without_duplicates(sequence) : sequence.remaining(),
            .limit = sequence.room(),
            .costs = costs_,
            .priorities = priorities_,
            .switches = sequence.switches(),
            .budget = sequence.budget()};
  }

  void run_on_samples(std::span<const engine::Layer> layers, Runner& runner) {
    Sequence& sequence = *runner.sequence;
    sequence.result.sampled = true;
    Draws draws(scored_, layers, take_stage(runner), conditions_.sampling);
    while (!sequence.result.interrupted && sequence.room() > 0 &&
           !without_duplicates(sequence).empty() && draws.next(sequence.size(), context_)) {
      run(draws.space(), draws.rows(), {phase_for(runner, draws.scores())}, std::array{&runner});
    }
  }

  /// One phase for each runner.
  void run(const engine::Space& space, const Rows& rows, const std::vector<engine::Phase>& phases,
           std::span<Runner* const> group) {
    std::vector<engine::PhaseResult> results;
    try {
      results = engine::run_phases(space, rows, phases, context_);
    } catch (const ResourceError& error) {
      if (!keeps_rows_after_error(context_)) throw;
      results.assign(group.size(), {.interrupted = true, .failure = base::unspelled(error)});
    }
    for (std::size_t at = 0; at < group.size(); ++at) {
      for (const RowIndex row : results[at].picks) group[at]->sequence->take(row);
      group[at]->sequence->result.interrupted = results[at].interrupted;
      group[at]->sequence->result.failure = results[at].failure;
    }
  }

  /// The engine wants a figure for the rows done elsewhere too.
  [[nodiscard]] std::vector<std::uint64_t> padded(std::span<const std::uint64_t> by_row) const {
    std::vector<std::uint64_t> figures(by_row.begin(), by_row.end());
    if (!figures.empty()) figures.resize(scored_.rows().size(), 1);
    return figures;
  }

  const measure::ScoredSuite& scored_;
  const Conditions& conditions_;
  const Context& context_;
  std::vector<engine::Cost> costs_ = padded(conditions_.costs);
  std::vector<std::uint64_t> priorities_ = padded(conditions_.priorities);
  std::map<Shape, StageSpace> spaces_;
  std::vector<RowIndex> originals_;
};

}  // namespace

void extend_greedily(const measure::ScoredSuite& scored, const Conditions& conditions,
                     std::span<const Variant> variants, std::span<Sequence> sequences,
                     const Context& context) {
  if (std::ranges::none_of(variants, is_greedy, &Variant::strategy)) return;
  const int top = static_cast<int>(scored.layers(conditions.strength).size());
  Rounds rounds(scored, conditions, context);
  std::vector<Runner> runners;
  for (std::size_t at = 0; at < variants.size(); ++at) {
    if (!is_greedy(variants[at].strategy)) continue;
    runners.push_back(
        {&sequences[at], conditions.strength, stages_of(variants[at], conditions.strength, top)});
    rounds.prepare(conditions.strength, runners.back().stages.back());
  }

  while (rounds.advance(runners)) {
  }

  for (const Runner& runner : runners) {
    Sequence& sequence = *runner.sequence;
    // Raises that brought no row are not part of the result.
    std::erase(sequence.result.raises, sequence.size());
    if (!sequence.result.interrupted && sequence.room() > 0 && !sequence.remaining().empty()) {
      sequence.result.idle_from = sequence.size();
      if (!conditions.switches.empty()) {
        sequence.take_the_rest_in_groups(context);
      } else if (sequence.result.sampled) {
        rounds.take_distinct_rows(sequence);
      }
    }
  }
}

}  // namespace tway::ordering
