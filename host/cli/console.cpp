#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "cli/interrupt.hpp"

namespace tway::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::string_view kClearLine = "\r\x1b[K";

/// A message that cannot be shown is no reason to lose a result, so failure is ignored.
void show(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(Job& job)
    : memory(job.context),
      reader_(isatty(STDERR_FILENO) == 1 ? Reader::kPerson : Reader::kScript),
      next_bar_(Clock::now() + 1s) {
  if (job.quiet) reader_ = Reader::kNobody;
  job.context.on_note = [this](std::string_view text) {
    say(fmt::format("{}{}", text.starts_with("warning: ") ? "" : "note: ", text));
  };
  job.context.on_progress = [this](const Progress& now) { progress(now); };
}

void Console::reading(bool starts) { end_at_interrupt(starts); }

void Console::commands_start() { watch_over_commands(); }

void Console::say(std::string_view text) {
  if (reader_ == Reader::kNobody) return;
  clear_progress();
  show(text::printable(text) + '\n');
}

std::string Console::time_left(std::string_view task, double share) {
  const Clock::time_point now = Clock::now();
  if (std::exchange(last_share_, share) > share || task != task_) {
    task_ = task;
    task_shown_ = now;
    first_share_ = share;
  }
  constexpr double kLeastGain = 0.005;
  if (now - task_shown_ < 2s || share - first_share_ < kLeastGain) return "";
  const double seconds = std::chrono::duration<double>(now - task_shown_).count() * (1 - share) /
                         (share - first_share_);
  if (seconds < 100) return fmt::format(", about {:.0f} s left", seconds);
  if (seconds < 6000) return fmt::format(", about {:.0f} min left", seconds / 60);
  return fmt::format(", about {:.0f} h left", seconds / 3600);
}

void Console::progress(const Progress& now) {
  if (reader_ != Reader::kPerson || Clock::now() < next_bar_) return;
  next_bar_ = Clock::now() + 100ms;
  constexpr std::size_t kBarWidth = 30;
  std::string line = fmt::format("{} {}", now.task, now.done);
  if (now.total > 0) {
    const double share =
        std::min(1.0, static_cast<double>(now.done) / static_cast<double>(now.total));
    const std::string filled(static_cast<std::size_t>(share * kBarWidth), '#');
    line = fmt::format("[{:.<{}}] {:3}% {}{}", filled, kBarWidth, static_cast<int>(100 * share),
                       now.task, time_left(now.task, share));
  }
  // A line that wraps could not be cleared.
  show(fmt::format("{}{}", kClearLine, text::printable(line).substr(0, terminal_width() - 1)));
  bar_shown_ = true;
}

void Console::clear_progress() {
  if (bar_shown_) show(kClearLine);
  bar_shown_ = false;
}

}  // namespace tway::cli
