#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "base/append_file.hpp"
#include "simulate/plan/study.hpp"

namespace tway::simulating {

/// The finished runs of a study, in memory and in a file that only grows. The file's first line is
/// "tway journal 1". A line such as "release 0.3.0" says whose methods made the runs below it, and
/// only the runs below the last such line count. Each other line is one run, with spaces between
/// its fields:
///
///     digest-of-the-subject's-name  fingerprint  run  value...  digest-of-the-line-so-far
///
/// A line counts only if it is whole and its fingerprint is the subject's present one. So a kill
/// costs at most the runs under way, and a change costs only the subjects that it touches.
class Journal {
 public:
  static constexpr std::string_view kName = "runs.journal";

  /// Makes the folder if need be, and keeps other processes out of it. With an empty `folder` there
  /// is no file. The study must outlive this.
  Journal(const std::filesystem::path& folder, const Study& study, bool restart,
          const Context& context);

  [[nodiscard]] const Results& results() const { return results_; }
  /// Subject after subject.
  [[nodiscard]] std::vector<RunId> unfinished() const;
  [[nodiscard]] std::size_t finished() const { return finished_; }
  [[nodiscard]] std::size_t total() const { return study_.subjects.size() * study_.runs; }
  [[nodiscard]] Progress progress() const { return {"Running", finished(), total()}; }

  /// Threads may call this and `progress` at once.
  void record(RunId id, Values values);

  /// If so, call `carry_over` before `record`, so that no study mixes two releases' methods.
  [[nodiscard]] bool is_of_another_release() const { return of_another_release_; }
  /// Saves the runs of the subjects that are `reproduced` as this release's, and drops the others.
  void carry_over(const std::vector<bool>& reproduced, const Context& context);

 private:
  void load(std::string_view text, const Context& context);

  const Study& study_;
  std::filesystem::path path_;
  std::optional<files::AppendFile> file_;
  Results results_;
  std::atomic<std::size_t> finished_ = 0;
  std::mutex recording_;
  bool of_another_release_ = false;
};

}  // namespace tway::simulating
