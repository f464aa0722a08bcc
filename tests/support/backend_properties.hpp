#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "engine/backend.hpp"

/// Seeded jobs, and the checks that every back end must pass on them.
namespace tway::testing {

struct Job {
  engine::Space space;
  Rows rows;
  engine::Phase phase;
  /// By row. The phase's spans are left empty so that a job can be copied.
  std::vector<engine::Cost> costs;
  std::vector<std::uint64_t> priorities{};
  std::vector<Value> switched_values{};

  [[nodiscard]] engine::Phase phase_with_costs() const;
  [[nodiscard]] std::string describe() const;
};

Rows random_rows(std::vector<std::uint32_t> value_counts, std::size_t count, Random& random,
                 int unset_percent = 0);

/// All strengths up to `strength`, unequal weights, and every row a candidate.
Job full_job(std::vector<std::uint32_t> value_counts, std::size_t rows, int strength,
             std::uint64_t seed);

/// A small job with any of: mixed value counts, one-valued and empty columns, unset cells,
/// duplicate rows, zero weights, t = k, overlapping groups, chosen rows, shuffled ties, a limit,
/// costs and a budget.
Job random_job(std::uint64_t seed);

/// Adds some of costs, a budget, priorities and switches.
void add_preferences(Job& job, Random& random);

/// Jobs with rows, columns and values on both sides of the word, line and block boundaries.
std::vector<Job> boundary_jobs();

engine::PhaseResult run_job(engine::Backend& backend, const Job& job);
engine::PhaseResult reference_result(const Job& job);

void expect_matches_reference(engine::Backend& backend, const Job& job);
/// Several phases over the job's rows in one call.
void expect_batch_matches_reference(engine::Backend& backend, const Job& job, std::size_t phases);
/// The host's loop over a scorer against the fused run, and then a random walk of picks, covers of
/// any row and drops against the reference.
void expect_scorer_matches_reference(engine::Backend& backend, const Job& job);
void expect_tracker_matches_reference(engine::Backend& backend, const Job& job);

}  // namespace tway::testing
