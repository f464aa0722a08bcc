#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/jobs/basic_job.hpp"
#include "api/jobs/loaded_suite.hpp"
#include "tway/prioritize.hpp"

namespace tway::jobs {

/// The options that choose and order rows: all of `prioritize` but the strength and the output.
class OrderInput {
 public:
  void declare(Options& options);
  /// --effort, which is also that of generating the suite.
  [[nodiscard]] int effort() const { return typed_.effort; }

  /// The columns of costs, priorities and test names, which are no parameters. Call this first. It
  /// claims every file that the options name.
  std::vector<Column> set_aside(BasicJob& job, const Table& table);

  /// Whole but for the figures. `loaded` must outlive it.
  PrioritizeOptions request(BasicJob& job, const LoadedSuite& loaded, const TableInput& tables,
                            std::optional<int> strength);

  /// Whether the options ask for fewer rows than all.
  [[nodiscard]] static bool leaves_rows_out(const BasicJob& job);

  /// A line or two on what was chosen, without the last line end.
  [[nodiscard]] std::string describe(const LoadedSuite& loaded, const PrioritizeOptions& request,
                                     const Ordering& ordering) const;

 private:
  [[nodiscard]] bool has_costs() const { return cost_ || !durations_.empty(); }
  void add_costs(BasicJob& job, const Table& table, PrioritizeOptions& request) const;
  void add_priorities(BasicJob& job, const LoadedSuite& loaded, PrioritizeOptions& request) const;
  void add_given_rows(BasicJob& job, const LoadedSuite& loaded, const TableInput& tables,
                      PrioritizeOptions& request) const;

  /// What needs no file to be read.
  PrioritizeOptions typed_;
  CostOptions amounts_;
  OwnOrder own_order_;
  std::string limit_;
  std::optional<Argument> done_, first_, cost_, priority_;
  std::vector<Argument> history_, favours_;
  std::vector<std::string> durations_, switch_costs_;
  bool skip_unknown_ = false;
  /// Of --durations.
  std::vector<TestCase> timed_tests_;
};

/// --weights, which a scorer takes too.
void declare_weights(Options& options, Weights& weights);

}  // namespace tway::jobs
