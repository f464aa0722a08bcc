#include "run/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway::running {
namespace {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

// As in git bisect run.
constexpr int kCannotTest = 125;
constexpr Seconds kGrace{0.5};

std::string error_text(int error) { return std::generic_category().message(error); }

/// A pipe from the command, and the start and the end of what came through it.
class KeptOutput {
 public:
  KeptOutput() : KeptOutput(open_pipe()) {}

  [[nodiscard]] int writing_end() const { return writing_.get(); }

  /// Reads for that long, or only what is there for 0. Our own writing end stays open, so the pipe
  /// never reports its end.
  void read_for(Seconds span) {
    const auto end = Clock::now() + span;
    pollfd readable{reading_.get(), POLLIN, 0};
    std::array<char, kPipeBytes> buffer;
    do {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
      if (poll(&readable, 1, std::max(0, static_cast<int>(left.count()))) <= 0) return;
      const ssize_t size = read(reading_.get(), buffer.data(), buffer.size());
      if (size <= 0) return;
      text_.append(buffer.data(), size);
      if (text_.size() <= 2 * kHalf) continue;
      text_.erase(kHalf, text_.size() - 2 * kHalf);
      is_cut_ = true;
    } while (Clock::now() < end);
  }

  std::string take() {
    read_for(Seconds{0});
    return is_cut_ ? text_.insert(kHalf, "\n[...]\n") : text_;
  }

 private:
  static constexpr std::size_t kHalf = 1 << 14;
  static constexpr std::size_t kPipeBytes = 1 << 16;

  explicit KeptOutput(std::array<int, 2> ends) : reading_(ends[0]), writing_(ends[1]) {}

  static std::array<int, 2> open_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) == 0) return ends;
    throw ResourceError(fmt::format("cannot read the command's output: {}", error_text(errno)));
  }

  files::Descriptor reading_;
  files::Descriptor writing_;
  std::string text_;
  bool is_cut_ = false;
};

/// What it prints goes to the descriptor `output`.
pid_t start(std::vector<std::string>& words, int output) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    if (word.find('\0') != std::string::npos) {
      throw InputError(
          fmt::format("{} has a zero byte, which no argument can hold", text::quote(word)));
    }
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, arguments[0], &streams, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error == 0) return process;

  const std::string message = fmt::format(
      "cannot start {}: {}{}", text::quote(words[0]), error_text(error),
      words[0].find(' ') == std::string::npos
          ? ""
          : "; no shell is involved, so give the program and each argument as separate words");
  if (error == ENOMEM || error == EAGAIN) throw ResourceError(message);
  throw InputError(message);
}

/// Returns whether the process has ended. It is left unreaped, which keeps its number, and so its
/// group's, from being given to another.
bool wait_for_end(pid_t process, std::optional<Seconds> limit, KeptOutput& output,
                  const std::stop_token& stop) {
  const auto began = Clock::now();
  for (Seconds pause{0.0005};; pause = std::min(pause * 1.5, Seconds{0.02})) {
    siginfo_t state{};
    if (waitid(P_PID, process, &state, WEXITED | WNOHANG | WNOWAIT) != 0) {
      throw ResourceError(fmt::format("cannot wait for the command: {}", error_text(errno)));
    }
    if (state.si_pid != 0) return true;
    if (stop.stop_requested() || (limit && Clock::now() - began >= *limit)) return false;
    output.read_for(pause);
  }
}

/// A shutdown signals the command as well as us, perhaps first, and that is no failure of the test.
/// So a failure stands only if no stop follows it: for long where one of a shutdown's signals
/// shows, directly or in a shell's exit code, and briefly where a test may have caught one.
bool stop_follows(const siginfo_t& end, Seconds ran_for, const std::stop_token& stop) {
  const int signal = end.si_code == CLD_EXITED ? end.si_status - 128 : end.si_status;
  const bool is_from_outside =
      signal == SIGTERM || signal == SIGKILL || signal == SIGINT || signal == SIGHUP;
  const auto until = Clock::now() + (is_from_outside ? Seconds{2} : std::min(ran_for, kGrace) / 2);
  while (stop.stop_possible() && !stop.stop_requested() && Clock::now() < until) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return stop.stop_requested();
}

}  // namespace

TestRun run_process(std::vector<std::string> words, std::optional<double> timeout_seconds,
                    const std::stop_token& stop) {
  KeptOutput output;
  const auto began = Clock::now();
  const pid_t process = start(words, output.writing_end());
  const bool has_ended =
      wait_for_end(process, std::optional<Seconds>(timeout_seconds), output, stop);
  const Seconds ran_for = Clock::now() - began;

  siginfo_t end{};
  if (has_ended) waitid(P_PID, process, &end, WEXITED | WNOWAIT);
  const bool has_exited = has_ended && end.si_code == CLD_EXITED;
  const bool has_passed = has_exited && end.si_status == 0;
  const bool is_stopped =
      has_ended ? !has_passed && stop_follows(end, ran_for, stop) : stop.stop_requested();
  if (!has_ended || is_stopped) {
    kill(-process, SIGTERM);
    wait_for_end(process, kGrace, output, {});
    kill(-process, SIGKILL);
    // In case it has left its group.
    kill(process, SIGKILL);
  }
  while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (is_stopped) throw Interrupted();

  TestRun run{Outcome::kFail, "timed out", !has_ended, ran_for.count(), output.take()};
  if (!has_ended) return run;
  run.reason = fmt::format("{} {}", has_exited ? "exit code" : "signal", end.si_status);
  if (has_passed) run.outcome = Outcome::kPass;
  if (has_exited && end.si_status == kCannotTest) run.outcome = Outcome::kNoVerdict;
  return run;
}

}  // namespace tway::running
