#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/console.hpp"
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
  Console console;
  /// Empty unless --seed was given.
  std::optional<std::uint64_t> seed;
  /// "-" is standard output.
  std::string output = "-";
  /// What the main input is, where that cannot be told. See inputs.hpp.
  std::string input_format;
  std::optional<char> separator;
  std::string encoding;

  void declare(Options& options, bool output_is_folder);

  [[nodiscard]] bool interrupted() const { return context.stop.stop_requested(); }
  /// Refuses a second use of standard input.
  void claim_input(const std::string& path);

  /// Says so if the -o file is named like another format than the one it gets.
  void note_misnamed_output(TableFormat format, std::string_view described);
  /// To standard output, or to the -o file, which is replaced only once the new one is whole.
  void write_result(std::string_view result);
  /// After Ctrl-C: to standard output or FILE.partial, with a note. Returns the exit code.
  int write_partial_result(std::string_view result);

 private:
  bool read_standard_input_ = false;
};

}  // namespace tway::cli
