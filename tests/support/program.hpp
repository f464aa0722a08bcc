#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

/// Runs the built program. A test folder that does so adds `add_dependencies(NAME_test tway_cli)`.
namespace tway::testing {

struct ProgramResult {
  /// 128 plus the signal, if one ended the program.
  int exit_code = 0;
  std::string out{};
  std::string err{};
  /// The most that was resident at once, from the fork on.
  std::uint64_t peak_bytes = 0;
};

std::ostream& operator<<(std::ostream& stream, const ProgramResult& result);

struct ProgramSetup {
  /// Standard input.
  std::string input{};
  /// Makes standard error a terminal. What is written there must stay under 4 kB.
  bool terminal = false;
  /// Makes standard output this file, opened for appending, such as /dev/full.
  std::filesystem::path output{};
  /// No file can grow beyond this, as on a full disk.
  std::optional<std::size_t> file_size_limit{};
};

/// A program that was started, and is killed if nobody waits for it.
class RunningProgram {
 public:
  RunningProgram(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                 const ProgramSetup& setup);
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  ~RunningProgram();

  /// Waits until the program has used this much processor time, which a busy machine does not
  /// shorten. False if it ended first.
  [[nodiscard]] bool wait_until_busy_for(double seconds) const;
  /// As Ctrl-C does, once the program is ready for it.
  void interrupt() const;
  ProgramResult wait();

 private:
  pid_t process_ = -1;
  int out_ = -1;
  int err_ = -1;
};

/// A temporary folder in which the program runs, removed with this object.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] std::filesystem::path path(const std::filesystem::path& name = {}) const;
  /// Makes any folders on the way.
  void write(const std::filesystem::path& name, std::string_view content) const;
  [[nodiscard]] std::string read(const std::filesystem::path& name) const;
  [[nodiscard]] bool has(const std::filesystem::path& name) const;

  ProgramResult run(const std::vector<std::string>& arguments,
                    const ProgramSetup& setup = {}) const;
  [[nodiscard]] RunningProgram start(const std::vector<std::string>& arguments,
                                     const ProgramSetup& setup = {}) const;

 private:
  std::filesystem::path folder_;
};

std::filesystem::path program_path();

/// Runs the program in an empty folder.
ProgramResult run_program(const std::vector<std::string>& arguments, const std::string& input = "");

}  // namespace tway::testing
