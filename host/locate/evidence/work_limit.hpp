#pragma once

#include <cstdint>
#include <stop_token>
#include <utility>

#include "tway/errors.hpp"

namespace tway::locating {

/// Bounds a search by the words of row sets that it reads, so that it ends at the same point on
/// every machine. Also where a stop is noticed.
class WorkLimit {
 public:
  /// A few seconds.
  static constexpr std::uint64_t kWords = std::uint64_t{1} << 32;

  explicit WorkLimit(std::stop_token stop, std::uint64_t words = kWords)
      : stop_(std::move(stop)), limit_(words) {}

  /// Books one step that reads so many words. Returns whether to go on.
  bool spend(std::uint64_t words) {
    constexpr std::uint64_t kStepOverhead = 8;
    if (stop_.stop_requested()) throw Interrupted();
    spent_ += words + kStepOverhead;
    return !exhausted();
  }

  /// A limit of its own, for one step of the same job.
  [[nodiscard]] WorkLimit part(std::uint64_t words = kWords) const {
    return WorkLimit(stop_, words);
  }

  [[nodiscard]] bool exhausted() const { return spent_ > limit_; }

 private:
  std::stop_token stop_;
  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
};

}  // namespace tway::locating
