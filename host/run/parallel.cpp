#include "run/parallel.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "tway/errors.hpp"

namespace tway::running {
namespace {

using RunAt = std::function<TestRun(std::size_t, const std::stop_token&)>;

class Workers {
 public:
  Workers(std::size_t count, const RunAt& run) : count_(count), run_(run) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() { stop(); }

  /// Returns whether any could start.
  bool start(std::size_t jobs) {
    const std::lock_guard lock(mutex_);
    try {
      for (; working_ < jobs; ++working_) threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      return working_ > 0;
    }
    return true;
  }

  void stop() const { stop_.request_stop(); }

  /// Waits for a run to end. Nothing once all workers have, unless one threw.
  std::optional<std::pair<std::size_t, TestRun>> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !ended_.empty() || working_ == 0; });
    if (ended_.empty() && failure_) std::rethrow_exception(failure_);
    if (ended_.empty()) return std::nullopt;
    auto first = std::move(ended_.front());
    ended_.pop_front();
    return first;
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    try {
      while (started_ < count_) {
        if (stop_.stop_requested()) throw Interrupted();
        const std::size_t position = started_++;
        lock.unlock();
        TestRun result = run_(position, stop_.get_token());
        lock.lock();
        ended_.emplace_back(position, std::move(result));
        changed_.notify_one();
      }
    } catch (...) {
      if (!lock) lock.lock();
      if (!failure_) failure_ = std::current_exception();
      stop();
    }
    --working_;
    changed_.notify_one();
  }

  std::size_t count_;
  const RunAt& run_;
  mutable std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t started_ = 0;
  std::size_t working_ = 0;
  std::deque<std::pair<std::size_t, TestRun>> ended_;
  std::exception_ptr failure_;
  /// Last, so that they are joined while the rest still exists.
  std::vector<std::jthread> threads_;
};

}  // namespace

void run_in_parallel(std::size_t count, int jobs, const RunAt& run,
                     const std::function<void(std::size_t, TestRun)>& take,
                     const std::stop_token& stop) {
  Workers workers(count, run);
  const std::stop_callback pass_on(stop, [&] { workers.stop(); });
  if (jobs > 1 && workers.start(std::min<std::size_t>(jobs, count))) {
    while (auto ended = workers.next()) take(ended->first, std::move(ended->second));
    return;
  }
  for (std::size_t position = 0; position < count; ++position) {
    if (stop.stop_requested()) throw Interrupted();
    take(position, run(position, stop));
  }
}

}  // namespace tway::running
