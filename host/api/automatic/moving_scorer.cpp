#include <algorithm>

#include "api/automatic/moving.hpp"
#include "base/messages.hpp"
#include "tway/errors.hpp"

namespace tway::api {
namespace {

class MovingScorer final : public engine::Scorer {
 public:
  MovingScorer(const MovingJob& job, const Rows& rows, const engine::Phase& phase,
               engine::Uvcds& of_chosen)
      : space_(job.space),
        rows_(rows),
        phase_(phase),
        context_(job.context),
        handover_(job.setup, job.space, rows.size(), job.context),
        budget_(phase.budget) {
    if (job.needs_gpu) handover_.require_gpu();
    backend_ = handover_.open(context_);
    scorer_ = backend_->open_scorer(space_, rows_, phase_, of_chosen);
  }

  engine::Bid best(engine::Cost budget) override {
    budget_ = budget;
    return ask([&] { return scorer_->best(budget); });
  }

  std::vector<engine::Score> scores() override {
    return ask([&] { return scorer_->scores(); });
  }

  std::span<const std::uint64_t> cover(RowIndex row) override {
    const std::size_t most = std::min(phase_.limit, phase_.candidates.size());
    if (handover_.moves({"ordering", covered_.size(), most}, seconds_)) scorer_.reset();
    const auto uvcds = ask([&] { return scorer_->cover(row); });
    covered_.push_back(row);
    return uvcds;
  }

 private:
  /// Repeats a call that fails on the GPU.
  template <class Call>
  std::invoke_result_t<Call> ask(const Call& call) {
    while (true) {
      try {
        if (!scorer_) reopen();
        return handover_.timed(seconds_, call);
      } catch (const ResourceError& error) {
        scorer_.reset();
        if (!handover_.falls_back(base::unspelled(error))) throw;
      }
    }
  }

  /// A covered candidate stays in the list, with no score, so that `scores` keeps its positions.
  void reopen() {
    resumed_ = phase_;
    resumed_.chosen.insert(resumed_.chosen.end(), covered_.begin(), covered_.end());
    resumed_.limit -= std::min(resumed_.limit, covered_.size());
    resumed_.budget = budget_;
    for (const RowIndex row : covered_) resumed_.switches.run(row);
    engine::Uvcds known_already;
    backend_ = handover_.open(context_);
    scorer_ = backend_->open_scorer(space_, rows_, resumed_, known_already);
  }

  const engine::Space& space_;
  const Rows& rows_;
  const engine::Phase& phase_;
  const Context& context_;
  Handover handover_;
  engine::Cost budget_;
  std::vector<RowIndex> covered_;
  double seconds_ = 0;
  engine::Phase resumed_;
  std::unique_ptr<engine::Backend> backend_;
  /// Null while the job is between sides.
  std::unique_ptr<engine::Scorer> scorer_;
};

}  // namespace

std::unique_ptr<engine::Scorer> open_moving_scorer(const MovingJob& job, const Rows& rows,
                                                   const engine::Phase& phase,
                                                   engine::Uvcds& of_chosen) {
  return std::make_unique<MovingScorer>(job, rows, phase, of_chosen);
}

}  // namespace tway::api
