#pragma once

#include <cstddef>
#include <span>

#include "api/jobs/loaded_suite.hpp"
#include "run/runner.hpp"

namespace tway::jobs {

/// What `run` and `locate` share: the test, how its runs are judged and saved, and the search.
class TestInput {
 public:
  void declare(Options& options);
  /// Claims the files. Call it before anything is read.
  void prepare(BasicJob& job);
  [[nodiscard]] bool has_test() const { return own_test_ || !command_.words.empty(); }

  /// Runs those rows of a suite, and then follow-up rows.
  RunReport run(BasicJob& job, const LoadedSuite& loaded, std::span<const RowIndex> order);
  /// Runs follow-up rows only. `first` is the first table of the results.
  RunReport follow_up(BasicJob& job, NamedResults known, const Table& first);

  RunOptions settings;

 private:
  running::Test start(BasicJob& job, const Table& table, std::vector<Parameter> parameters);

  CommandOptions command_;
  OwnTest own_test_;
  bool shows_output_ = false;
  std::size_t follow_ups_ = 0;
};

}  // namespace tway::jobs
