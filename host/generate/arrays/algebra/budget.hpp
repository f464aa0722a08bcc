#pragma once

#include <algorithm>
#include <cstdint>

#include "base/machine.hpp"
#include "tway/context.hpp"
#include "tway/errors.hpp"

namespace tway::generating {

/// Work that a search may do, in steps of its inner loops. Spending it reports progress, and throws
/// Interrupted after a stop.
class Budget {
 public:
  /// Progress is reported only by the thread that started the job.
  enum class Reports { kProgress, kNothing };

  Budget(const Context& context, std::uint64_t total, Reports reports = Reports::kProgress)
      : context_(&context), total_(total), reports_(reports) {}

  /// What is spent of it is spent of this one too.
  [[nodiscard]] Budget part(std::uint64_t most) {
    Budget child(*context_, std::min(most, left()));
    child.parent_ = this;
    return child;
  }

  [[nodiscard]] const Context& context() const { return *context_; }
  [[nodiscard]] std::uint64_t spent() const { return spent_; }
  [[nodiscard]] std::uint64_t left() const { return total_ - std::min(spent_, total_); }

  void spend(std::uint64_t work) {
    constexpr std::uint64_t kWorkBetweenReports = 4'000'000;
    spent_ += work;
    if (parent_ != nullptr) return parent_->spend(work);
    if (spent_ < next_report_) return;
    next_report_ = spent_ + kWorkBetweenReports;
    if (reports_ == Reports::kProgress) {
      context_->progress({"Searching for a small array", total_ - left(), total_});
    }
    if (context_->stop.stop_requested()) throw Interrupted();
  }

 private:
  const Context* context_;
  Budget* parent_ = nullptr;
  std::uint64_t total_;
  std::uint64_t spent_ = 0;
  std::uint64_t next_report_ = 0;
  Reports reports_;
};

/// Free memory may refuse a search, but never changes what it finds.
inline void require_search_memory(std::uint64_t bytes, const Budget& budget) {
  base::require_memory(bytes, "the search for a small array", "choose another method",
                       budget.context());
}

}  // namespace tway::generating
