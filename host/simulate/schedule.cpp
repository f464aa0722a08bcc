#include "simulate/schedule.hpp"

#include <algorithm>

namespace tway::simulating {

Schedule::Schedule(const Study& study, std::vector<RunId> runs, std::size_t workers)
    : study_(study),
      runs_(std::move(runs)),
      workers_(workers),
      runs_per_second_(study.subjects.size()) {}

std::vector<RunId> Schedule::take(std::size_t width) {
  const std::span<const RunId> left = std::span(runs_).subspan(next_);
  if (left.empty()) return {};
  const std::uint32_t subject = left.front().subject;
  const std::size_t of_subject =
      std::ranges::upper_bound(left, subject, {}, &RunId::subject) - left.begin();
  // Batches shrink near the end, so that the workers finish together.
  const std::size_t fair_share = (left.size() + workers_ - 1) / workers_;
  std::size_t size =
      std::min({static_cast<std::size_t>(runs_per_second_[subject]), of_subject, fair_share});
  size = std::max(width, (size + width - 1) / width * width);
  // Threads can work on different subjects, and one launch cannot.
  size = std::min(size, study_.subjects[subject].run_many ? of_subject : left.size());
  next_ += size;
  return {left.begin(), left.begin() + static_cast<std::ptrdiff_t>(size)};
}

void Schedule::took(std::span<const RunId> batch, double seconds) {
  if (batch.empty()) return;
  // A batch may end with the first runs of another subject, whose pace it says little about.
  runs_per_second_[batch.front().subject] =
      static_cast<double>(batch.size()) / std::max(seconds, 1e-6);
}

}  // namespace tway::simulating
