#include "support/backend_properties.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "engine/greedy.hpp"
#include "support/reference.hpp"

namespace tway::testing {
namespace {

std::vector<RowIndex> numbers_below(std::size_t count) {
  std::vector<RowIndex> numbers(count);
  std::iota(numbers.begin(), numbers.end(), RowIndex{0});
  return numbers;
}

std::vector<std::uint32_t> random_value_counts(Random& random) {
  std::vector<std::uint32_t> counts(1 + random.below(8));
  const std::uint64_t most = 2 + random.below(5);
  for (std::uint32_t& count : counts) count = 1 + random.below(most);
  if (random.below(4) == 0) counts[random.below(counts.size())] = 15 + random.below(60);
  if (random.below(12) == 0) counts[random.below(counts.size())] = 0;
  return counts;
}

void restrict_to_groups(engine::Space& space, Random& random) {
  const std::size_t width = space.value_counts.size();
  std::vector<std::vector<Column>> groups(1 + random.below(4));
  for (auto& group : groups) {
    group = numbers_below(width);
    random.shuffle(std::span(group));
    group.resize(width - random.below((width + 1) / 2));
  }
  for (engine::Layer& layer : space.layers) layer = engine::layer_within(groups, layer.strength);
}

engine::Phase random_phase(const Job& job, Random& random) {
  engine::Phase phase{.candidates = numbers_below(job.rows.size())};
  const std::uint64_t heaviest = random.below(4) == 0 ? std::uint64_t{1} << 50 : 6;
  for (std::size_t layer = 0; layer < job.space.layers.size(); ++layer) {
    phase.weights.push_back(random.below(4) == 0 ? 0 : 1 + random.below(heaviest));
  }
  if (random.below(2) == 0) random.shuffle(std::span(phase.candidates));
  if (random.below(3) == 0) {
    const auto split = phase.candidates.end() - random.below(job.rows.size() / 3 + 1);
    phase.chosen.assign(split, phase.candidates.end());
    phase.candidates.erase(split, phase.candidates.end());
  }
  if (random.below(8) == 0) phase.chosen.insert(phase.chosen.end(), 2, 0);
  if (random.below(10) == 0) phase.candidates.clear();
  if (random.below(5) == 0) phase.limit = random.below(job.rows.size() + 1);
  return phase;
}

}  // namespace

engine::Phase Job::phase_with_costs() const {
  engine::Phase whole = phase;
  whole.costs = costs;
  whole.priorities = priorities;
  whole.switches.values = switched_values;
  return whole;
}

std::string Job::describe() const {
  std::ostringstream text;
  text << rows.size() << " rows, " << space.layers.size() << " layers, values";
  for (const std::uint32_t count : rows.value_counts) text << ' ' << count;
  return text.str();
}

Rows random_rows(std::vector<std::uint32_t> value_counts, std::size_t count, Random& random,
                 int unset_percent) {
  Rows rows{.value_counts = std::move(value_counts)};
  for (std::size_t row = 0; row < count; ++row) {
    for (const std::uint32_t values : rows.value_counts) {
      const bool unset = values == 0 || static_cast<int>(random.below(100)) < unset_percent;
      rows.cells.push_back(unset ? kUnset : static_cast<Value>(random.below(values)));
    }
  }
  return rows;
}

Job full_job(std::vector<std::uint32_t> value_counts, std::size_t rows, int strength,
             std::uint64_t seed) {
  Random random(seed);
  Job job;
  job.rows = random_rows(value_counts, rows, random, seed % 2 == 0 ? 0 : 3);
  job.space = engine::full_space(std::move(value_counts), 1, strength);
  for (int layer = 0; layer < strength; ++layer) job.phase.weights.push_back(1 + random.below(9));
  job.phase.candidates = numbers_below(rows);
  return job;
}

Job random_job(std::uint64_t seed) {
  Random random(seed);
  Job job;
  const std::vector<std::uint32_t> counts = random_value_counts(random);
  const int highest = 1 + static_cast<int>(random.below(counts.size()));
  const int lowest = random.below(3) == 0 ? 1 + static_cast<int>(random.below(highest)) : 1;
  job.space = engine::full_space(counts, lowest, highest);
  if (random.below(3) == 0) restrict_to_groups(job.space, random);

  job.rows = random_rows(counts, 1 + random.below(70), random, random.below(3) == 0 ? 15 : 0);
  for (std::uint64_t copies = random.below(4); copies > 0; --copies) {
    const auto row = job.rows[random.below(job.rows.size())];
    job.rows.push_back(std::vector(row.begin(), row.end()));
  }
  job.phase = random_phase(job, random);
  if (random.below(2) == 0) add_preferences(job, random);
  return job;
}

void add_preferences(Job& job, Random& random) {
  const std::uint64_t unit = random.below(3) == 0 ? std::uint64_t{1} << 50 : 1;
  if (random.below(3) != 0) {
    job.costs.resize(job.rows.size());
    for (engine::Cost& cost : job.costs) cost = random.below(7) * unit;
    if (random.below(2) == 0) job.phase.budget = random.below(3 * job.rows.size()) * unit;
  }
  if (random.below(3) == 0) {
    job.priorities.resize(job.rows.size());
    for (std::uint64_t& priority : job.priorities) priority = 1 + random.below(12);
    // As the host lists them, which back ends may make use of.
    if (random.below(3) != 0) {
      std::ranges::stable_sort(job.phase.candidates, std::greater{},
                               [&](RowIndex row) { return job.priorities[row]; });
    }
  }
  if (random.below(3) != 0) return;
  engine::Switches& switches = job.phase.switches;
  std::vector<std::uint32_t> counts(1 + random.below(3));
  for (std::uint32_t& count : counts) {
    count = random.below(5) == 0 ? 100 : 2 + random.below(3);
    switches.costs.push_back(random.below(9) * unit);
    switches.in_force.push_back(random.below(2) == 0 ? kUnset : random.below(count));
  }
  job.switched_values =
      random_rows(counts, job.rows.size(), random, random.below(2) == 0 ? 10 : 0).cells;
}

std::vector<Job> boundary_jobs() {
  std::vector<Job> jobs;
  const auto add = [&](std::vector<std::uint32_t> counts, std::size_t rows, int strength) {
    jobs.push_back(full_job(std::move(counts), rows, strength, jobs.size()));
  };
  for (const std::size_t edge : {16, 32, 64, 128, 256, 512, 1024}) {
    for (const std::size_t rows : {edge - 1, edge, edge + 1}) add({3, 5, 2, 4, 4, 3}, rows, 3);
  }
  for (const std::size_t edge : {32, 64, 128}) {
    for (const std::size_t width : {edge - 1, edge, edge + 1}) {
      add(std::vector<std::uint32_t>(width, 3), 12, 2);
    }
  }
  for (const std::uint32_t edge : {8, 16, 32, 64, 256, 512}) {
    add({edge - 1, edge, edge + 1, 2}, 90, 2);
  }
  add({65'535, 2, 3}, 40, 2);
  add(std::vector<std::uint32_t>(16, 2), 5, 16);
  add(std::vector<std::uint32_t>(13, 2), 30, 6);
  // More new combinations in a step than fit in 16 bits.
  add(std::vector<std::uint32_t>(40, 2), 7, 4);
  // Enough steps for the candidates to shrink by whole lines.
  add({9, 8, 9, 7}, 1700, 3);
  return jobs;
}

engine::PhaseResult run_job(engine::Backend& backend, const Job& job) {
  const engine::Phase phase = job.phase_with_costs();
  return backend.run(job.space, job.rows, {&phase, 1}).at(0);
}

engine::PhaseResult reference_result(const Job& job) {
  return reference_phase(job.space, job.rows, job.phase_with_costs());
}

void expect_matches_reference(engine::Backend& backend, const Job& job) {
  SCOPED_TRACE(backend.name() + ": " + job.describe());
  const engine::PhaseResult expected = reference_result(job);
  const engine::PhaseResult actual = run_job(backend, job);
  EXPECT_EQ(actual.picks, expected.picks);
  EXPECT_EQ(actual.uvcds, expected.uvcds);
  EXPECT_FALSE(actual.interrupted);
}

void expect_batch_matches_reference(engine::Backend& backend, const Job& job, std::size_t phases) {
  SCOPED_TRACE(backend.name() + ": " + job.describe());
  Random random(job.rows.cells.size());
  std::vector<engine::Phase> batch{job.phase_with_costs()};
  while (batch.size() < phases) batch.push_back(random_phase(job, random));
  const std::vector<engine::PhaseResult> results = backend.run(job.space, job.rows, batch);
  ASSERT_EQ(results.size(), batch.size());
  for (std::size_t at = 0; at < batch.size(); ++at) {
    const engine::PhaseResult expected = reference_phase(job.space, job.rows, batch[at]);
    EXPECT_EQ(results[at].picks, expected.picks) << "phase " << at;
    EXPECT_EQ(results[at].uvcds, expected.uvcds) << "phase " << at;
  }
}

void expect_scorer_matches_reference(engine::Backend& backend, const Job& job) {
  SCOPED_TRACE(backend.name() + ": " + job.describe());
  const engine::Phase phase = job.phase_with_costs();
  EXPECT_TRUE(engine::run_stepwise(backend, job.space, job.rows, phase, {}) ==
              run_job(backend, job));

  Random random(job.rows.cells.size());
  engine::Uvcds of_chosen;
  const auto scorer = backend.open_scorer(job.space, job.rows, phase, of_chosen);
  Rows covered{.value_counts = job.rows.value_counts};
  for (const RowIndex row : phase.chosen) covered.push_back(job.rows[row]);
  std::vector<bool> out(job.rows.size());
  engine::Cost budget = phase.budget;
  engine::Switches switches = phase.switches;
  const std::size_t layers = job.space.layers.size();
  for (int step = 0; step < 6 && !phase.candidates.empty(); ++step) {
    const engine::Uvcds uvcds = reference_scores(job.space, covered, job.rows);
    std::vector<engine::Score> scores;
    for (const RowIndex row : phase.candidates) {
      if (phase.cost_of(row) > budget) out[row] = true;
      scores.push_back(out[row] ? 0
                                : std::inner_product(phase.weights.begin(), phase.weights.end(),
                                                     &uvcds[row * layers], engine::Score{0}));
    }
    const engine::Bid best = engine::best_of(phase, scores, switches, budget);
    const engine::Bid bid = scorer->best(budget);
    ASSERT_EQ(bid.score, best.score) << "step " << step;
    ASSERT_TRUE(best.score == 0 || bid.row == best.row) << "step " << step;
    ASSERT_EQ(scorer->scores(), scores) << "step " << step;

    const bool takes_best = best.score > 0 && random.below(2) == 0;
    const auto row = takes_best ? best.row : static_cast<RowIndex>(random.below(job.rows.size()));
    const bool is_in = !out[row] && std::ranges::count(phase.candidates, row) > 0;
    out[row] = true;
    const std::span<const std::uint64_t> added = scorer->cover(row);
    EXPECT_TRUE(!is_in || std::ranges::equal(added, std::span(uvcds).subspan(row * layers, layers)))
        << "step " << step;
    covered.push_back(job.rows[row]);
    budget -= std::min(budget, phase.cost_of(row, switches));
    switches.run(row);
  }
}

void expect_tracker_matches_reference(engine::Backend& backend, const Job& job) {
  SCOPED_TRACE(backend.name() + ": " + job.describe());
  Random random(job.rows.cells.size());
  const auto tracker = backend.track(job.space);
  Rows covered{.value_counts = job.rows.value_counts};
  engine::Uvcds added;
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(tracker->score(job.rows), reference_scores(job.space, covered, job.rows));
    const Rows more = random_rows(job.rows.value_counts, random.below(6), random, 10);
    const engine::Uvcds uvcds = tracker->cover(more);
    added.insert(added.end(), uvcds.begin(), uvcds.end());
    covered.push_back(more.cells);
  }
  EXPECT_EQ(added,
            reference_phase(job.space, covered, {.chosen = numbers_below(covered.size())}).uvcds);
}

}  // namespace tway::testing
