#include "support/program.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/descriptor.hpp"
#include "base/files.hpp"

namespace tway::testing {
namespace {

namespace fs = std::filesystem;

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

/// Files in memory never fill up, as pipes do.
int memory_file(std::string_view content = {}) {
  const int file = checked(memfd_create("tway-test", MFD_CLOEXEC), "memfd_create");
  checked(static_cast<int>(pwrite(file, content.data(), content.size(), 0)), "pwrite");
  return file;
}

int new_terminal() {
  const int terminal = checked(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "posix_openpt");
  checked(unlockpt(terminal), "unlockpt");
  return terminal;
}

std::string drain(int file) {
  lseek(file, 0, SEEK_SET);
  std::string content;
  char block[4096];
  for (ssize_t got = 0; (got = read(file, block, sizeof block)) > 0;) content.append(block, got);
  return content;
}

bool has_ended(pid_t process) {
  siginfo_t info{};
  return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

bool catches_interrupt(pid_t process) {
  std::ifstream status(fs::path("/proc") / std::to_string(process) / "status");
  for (std::string word; status >> word;) {
    if (word == "SigCgt:" && status >> word) {
      return (std::stoull(word, nullptr, 16) >> (SIGINT - 1) & 1) != 0;
    }
  }
  return false;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const ProgramResult& result) {
  return stream << "exit code " << result.exit_code << "\nstandard output:\n"
                << result.out.substr(0, 2000) << "\nstandard error:\n"
                << result.err;
}

RunningProgram::RunningProgram(const fs::path& folder, const std::vector<std::string>& arguments,
                               const ProgramSetup& setup)
    : out_(memory_file()), err_(setup.terminal ? new_terminal() : memory_file()) {
  const files::Descriptor in(memory_file(setup.input));
  const files::Descriptor out(checked(
      setup.output.empty() ? fcntl(out_, F_DUPFD_CLOEXEC, 0)
                           : open((folder / setup.output).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC),
      "open"));
  const files::Descriptor err(checked(setup.terminal
                                          ? open(ptsname(err_), O_WRONLY | O_NOCTTY | O_CLOEXEC)
                                          : fcntl(err_, F_DUPFD_CLOEXEC, 0),
                                      "open"));
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), program_path());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) argv[at] = words[at].data();

  process_ = checked(fork(), "fork");
  if (process_ != 0) return;
  signal(SIGPIPE, SIG_DFL);  // As in a shell, whatever started the tests.
  if (setup.file_size_limit) {
    const rlimit limit{*setup.file_size_limit, *setup.file_size_limit};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  if (chdir(folder.c_str()) == 0 && dup2(in.get(), STDIN_FILENO) >= 0 &&
      dup2(out.get(), STDOUT_FILENO) >= 0 && dup2(err.get(), STDERR_FILENO) >= 0) {
    execv(argv[0], argv.data());
  }
  _exit(127);
}

RunningProgram::~RunningProgram() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

bool RunningProgram::wait_until_busy_for(double seconds) const {
  clockid_t clock{};
  if (clock_getcpuclockid(process_, &clock) != 0) return false;
  for (timespec used{}; !has_ended(process_) && clock_gettime(clock, &used) == 0; usleep(2000)) {
    if (static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec) >= seconds) {
      return true;
    }
  }
  return false;
}

void RunningProgram::interrupt() const {
  while (!has_ended(process_) && !catches_interrupt(process_)) usleep(1000);
  kill(process_, SIGINT);
}

ProgramResult RunningProgram::wait() {
  int status = 0;
  rusage usage{};
  checked(wait4(std::exchange(process_, -1), &status, 0, &usage), "wait4");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), drain(out_),
          drain(err_), static_cast<std::uint64_t>(usage.ru_maxrss) * 1024};
}

Workspace::Workspace() {
  std::string name = fs::temp_directory_path() / "tway-test-XXXXXX";
  checked(mkdtemp(name.data()) == nullptr ? -1 : 0, "mkdtemp");
  folder_ = name;
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Workspace::path(const fs::path& name) const {
  return name.empty() ? folder_ : folder_ / name;
}

void Workspace::write(const fs::path& name, std::string_view content) const {
  fs::create_directories(path(name).parent_path());
  files::replace_file(path(name), content);
}

std::string Workspace::read(const fs::path& name) const { return files::read_bytes(path(name)); }

bool Workspace::has(const fs::path& name) const { return fs::exists(path(name)); }

ProgramResult Workspace::run(const std::vector<std::string>& arguments,
                             const ProgramSetup& setup) const {
  return start(arguments, setup).wait();
}

RunningProgram Workspace::start(const std::vector<std::string>& arguments,
                                const ProgramSetup& setup) const {
  return {folder_, arguments, setup};
}

fs::path program_path() {
  // Test programs are built in tests/, beside the program.
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "tway";
}

ProgramResult run_program(const std::vector<std::string>& arguments, const std::string& input) {
  return Workspace().run(arguments, {.input = input});
}

}  // namespace tway::testing
