#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/jobs/claims.hpp"
#include "api/jobs/options.hpp"
#include "tway/job.hpp"

namespace tway::jobs {

/// The format that a file's extension stands for, if any.
std::optional<OutputFormat> format_named_by(const std::string& path);
/// The format in which a table is written as it was read, if it has one.
std::optional<OutputFormat> output_format_of(const Table& table);

/// What all jobs share: the options of every command, messages, and the way to the output. Each
/// job lives in NAME_job.cpp, and is listed in kinds.cpp.
class BasicJob : public Job {
 public:
  /// While one exists, the job is in a read that may block.
  class Reading {
   public:
    explicit Reading(BasicJob& job) : front_end_(job.front_end()) { front_end_.reading(true); }
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading() { front_end_.reading(false); }

   private:
    FrontEnd& front_end_;
  };

  template <class Kind>
  static std::unique_ptr<Job> make() {
    std::unique_ptr<BasicJob> job = std::make_unique<Kind>();
    job->declare(job->options_);
    job->declare_common();
    return job;
  }

  Claims claims;
  /// Empty unless --seed was given.
  std::optional<std::uint64_t> seed;
  /// What the main input is, where that cannot be told.
  std::string input_format;
  std::optional<char> separator;
  std::string encoding;
  /// Options of a model that describe a suite too.
  std::string matrix_job;
  bool case_sensitive = false;
  bool has_read_suite = false;

  [[nodiscard]] std::span<const Option> options() const final { return options_.all(); }
  JobEnd run(FrontEnd& front_end) final;
  JobPart part(std::string_view name) override;

  [[nodiscard]] FrontEnd& front_end() const { return *front_end_; }
  /// Whether anybody gets the lines of `say`.
  [[nodiscard]] bool is_heard() const { return front_end_->reader() != FrontEnd::Reader::kNobody; }
  void say(std::string_view text) const;

  /// By its long name, such as "--strength".
  [[nodiscard]] bool was_given(std::string_view option) const {
    return options_.given.contains(option);
  }
  /// Warns of each of these that was given, as in "--repair does nothing `without --extend`".
  void warn_unused(std::initializer_list<std::string_view> options, std::string_view when);

  /// A table in memory as it is, or else a file, which it claims.
  Table read_table(const Argument& given, const ReadOptions& how);

 protected:
  /// Its own options; those of every command are added afterwards.
  virtual void declare(Options& options) = 0;
  /// --backend and --threads.
  virtual void declare_machine(Options& options);
  virtual JobEnd work() = 0;

  /// --format, for a result that is text or JSON.
  void declare_text_or_json(Options& options);
  [[nodiscard]] bool wants_json() const;
  void declare_report(Options& options);

  /// To the output, which is replaced only once the new one is whole, and the page to the --report
  /// file. If the page cannot be written, the result still is.
  void write_result(std::string_view result, std::string_view page = {});
  /// After a stop: to standard output or FILE.partial, with a note.
  JobEnd write_partial_result(std::string_view result);

  bool output_is_folder_ = false;
  std::string report_;

 private:
  void declare_common();

  Options options_;
  std::optional<bool> json_;
  FrontEnd* front_end_ = nullptr;
};

}  // namespace tway::jobs
