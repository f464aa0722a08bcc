#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/console.hpp"
#include "cli/memory_limit.hpp"
#include "cli/options.hpp"
#include "tway/context.hpp"
#include "tway/table.hpp"

namespace tway::cli {

/// One run of a command: the options that every command has, and where its output goes.
class Job {
 public:
  Job();

  /// With notes, progress and Ctrl-C wired up.
  Context context;
  MemoryLimit memory{context};
  Console console;
  /// Empty unless --seed was given.
  std::optional<std::uint64_t> seed;
  /// "-" is standard output.
  std::string output = "-";
  /// What the main input is, where that cannot be told. See inputs.hpp.
  std::string input_format;
  std::optional<char> separator;
  std::string encoding;
  std::vector<const Options::Entry*> typed;
  bool has_read_suite = false;

  void declare(Options& options, bool output_is_folder);

  [[nodiscard]] bool interrupted() const { return context.stop.stop_requested(); }

  /// By its long name, such as "--strength".
  [[nodiscard]] bool was_typed(std::string_view option) const;
  /// Warns of each of these that was typed, as in "--repair does nothing `without --extend`".
  void warn_unused(std::initializer_list<std::string_view> options, std::string_view when);
  /// Once the command is over: the same for those that describe a kind of input that it never read.
  void warn_of_unread_inputs();

  // Every file is claimed before any work is done, in any order, so that no output replaces an
  // input or another output. The -o file is claimed already. An empty path is none.

  /// Also refuses a second use of standard input.
  void claim_input(const std::string& path);
  /// The files that a command names, such as its program or script, are inputs.
  void claim_command(const std::vector<std::string>& words);
  /// Also refuses a file that cannot be written.
  void claim_output(std::string_view option, const std::string& path);
  /// The same for --report, which cannot share standard output with the result either.
  void claim_report(const std::string& path);
  /// The result is a suite made from this one, so -o may replace it. Call this before reading it.
  void allow_replacing(const std::string& suite) { replaceable_ = suite; }
  /// Takes that back, for a file that turns out to be more than a suite.
  void forbid_replacing();

  /// Says so if the -o file is named like another format than the one it gets.
  void note_misnamed_output(TableFormat format, std::string_view described);
  /// To standard output, or to the -o file, which is replaced only once the new one is whole.
  void write_result(std::string_view result);
  /// The same, and the page to the --report file if one was claimed. If the page cannot be
  /// written, the result still is.
  void write_result(std::string_view result, std::string_view page);
  /// After Ctrl-C: to standard output or FILE.partial, with a note. Returns the exit code.
  int write_partial_result(std::string_view result);

 private:
  struct Output {
    std::string option, path;
  };
  void refuse_overwriting(const Output& written, const std::string& input) const;
  [[nodiscard]] bool is_claimed(const std::string& path) const;

  std::vector<std::string> inputs_;
  std::vector<Output> outputs_;
  std::string replaceable_, report_;
};

}  // namespace tway::cli
