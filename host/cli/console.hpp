#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "cli/memory_limit.hpp"
#include "tway/job.hpp"

namespace tway::cli {

/// The process as a job sees it: notes, the summary and the progress bar on standard error, signals
/// and the memory limit.
class Console : public FrontEnd {
 public:
  /// Once the job's options are set.
  explicit Console(Job& job);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override { clear_progress(); }

  MemoryLimit memory;

  [[nodiscard]] Reader reader() const override { return reader_; }
  void say(std::string_view text) override;
  void reading(bool starts) override;
  void inputs_loaded() override { memory.charge_inputs(); }
  void commands_start() override;
  void output_starts() override { clear_progress(); }

 private:
  void progress(const Progress& now);
  void clear_progress();
  /// Such as ", about 3 min left", or nothing while it is too early to tell.
  std::string time_left(std::string_view task, double share);

  Reader reader_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point next_bar_;
  /// When the present task was first shown, and how far it was then and last time.
  std::string task_;
  std::chrono::steady_clock::time_point task_shown_;
  double first_share_ = 0;
  double last_share_ = 0;
};

}  // namespace tway::cli
