#include "cli/interrupt.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include "cli/program.hpp"

namespace tway::cli {
namespace {

sem_t signals;
std::atomic<int> nothing_to_save{0};
std::atomic<bool> interrupted{false};

/// Requesting a stop runs callbacks, which a signal handler must not, so a thread does that.
void on_interrupt(int) {
  interrupted = true;
  if (nothing_to_save > 0) _exit(kExitInterrupted);
  sem_post(&signals);
}

/// Every further write raises it again, which is no second request.
void on_broken_pipe(int) { sem_post(&signals); }

void relay_signals(const std::stop_source& source) {
  while (sem_wait(&signals) != 0) {
  }
  source.request_stop();
  // One request can arrive twice: timeout(1) signals the process and then its group.
  std::this_thread::sleep_for(std::chrono::seconds(1));
  ++nothing_to_save;
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

/// nohup, for one, asks that a signal stay ignored.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  struct sigaction before{};
  sigaction(signal, nullptr, &before);
  if (before.sa_handler != SIG_IGN) handle(signal, handler);
}

}  // namespace

std::stop_token watch_for_interrupt() {
  static const std::stop_token token = [] {
    const std::stop_source source;
    sem_init(&signals, 0, 0);
    try {
      std::thread(relay_signals, source).detach();
    } catch (const std::system_error&) {
      // Nobody can pass a request on, so an interrupt ends the process at once.
      ++nothing_to_save;
    }
    handle(SIGINT, on_interrupt);
    handle(SIGTERM, on_interrupt);
    handle_unless_ignored(SIGHUP, on_interrupt);
    // A file size limit is then a failed write. Commands that we start would inherit SIG_IGN.
    handle(SIGXFSZ, [](int) {});
    return source.get_token();
  }();
  return token;
}

void watch_over_commands() {
  watch_for_interrupt();
  handle_unless_ignored(SIGQUIT, on_interrupt);
  handle_unless_ignored(SIGPIPE, on_broken_pipe);
}

void end_at_interrupt(bool from_now) {
  nothing_to_save += from_now ? 1 : -1;
  if (from_now && interrupted) _exit(kExitInterrupted);
}

}  // namespace tway::cli
