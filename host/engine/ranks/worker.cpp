#include "engine/ranks/worker.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "engine/engine.hpp"
#include "engine/partition.hpp"
#include "engine/ranks/wire.hpp"

namespace tway::ranks {
namespace {

/// Appends a part's UVCDs of `rows` rows, as UVCDs in all `layers` of the whole space.
void append_widened(std::span<const std::uint64_t> uvcds, std::size_t rows,
                    const engine::SpacePart& part, std::size_t layers, Sums& sums) {
  const std::size_t first = sums.size();
  sums.resize(first + rows * layers);
  const std::size_t own = part.layers.size();
  for (std::size_t at = 0; at < uvcds.size(); ++at) {
    sums[first + at / own * layers + part.layers[at % own]] = uvcds[at];
  }
}

}  // namespace

/// A scorer over this rank's column sets or candidates. It may have none.
class Worker::OpenScorer {
 public:
  OpenScorer(Problem problem, Division division, const Mailbox& mailbox, Context context)
      : problem_(std::move(problem)),
        phase_(problem_.phases[0]),
        by_sets_(division == Division::kBySets),
        rank_(mailbox.rank()),
        ranks_(mailbox.size()),
        candidates_(phase_.candidates.size()),
        budget_(phase_.budget),
        context_(std::move(context)),
        part_(std::move(by_sets_ ? engine::divide_space(problem_.space, ranks_)[rank_]
                                 : engine::divide_space(problem_.space, 1)[0])) {
    std::vector<engine::Score> weights;
    weights.reserve(part_.layers.size());
    for (const std::size_t layer : part_.layers) weights.push_back(phase_.weights[layer]);
    phase_.weights = std::move(weights);
    if (by_sets_) {
      phase_.reads_all_scores = true;
    } else {
      first_ = candidates_ * rank_ / ranks_;
      phase_.candidates.resize(candidates_ * (rank_ + 1) / ranks_);
      phase_.candidates.erase(phase_.candidates.begin(),
                              phase_.candidates.begin() + static_cast<std::ptrdiff_t>(first_));
    }
  }

  Sums open() {
    engine::Uvcds of_chosen;
    if (!part_.layers.empty()) {
      const std::size_t visits = phase_.chosen.size() + std::min(phase_.limit, candidates_);
      backend_ = engine::open_backend(
          {part_.space, problem_.rows.size(), static_cast<double>(visits)}, context_);
      scorer_ = backend_->open_scorer(part_.space, problem_.rows, phase_, of_chosen);
    }
    if (!by_sets_ && rank_ != kLeader) of_chosen.clear();
    Sums sums = standing({});
    append_widened(of_chosen, phase_.chosen.size(), part_, layers(), sums);
    return sums;
  }

  Sums step(Verb verb, std::uint64_t argument) {
    if (verb == Verb::kAllScores) {
      Sums sums;
      append_scores(sums);
      return sums;
    }
    if (verb == Verb::kLowerBudget) budget_ = argument;
    if (scorer_ && verb == Verb::kCover) return standing(scorer_->cover(argument));
    return standing({});
  }

 private:
  [[nodiscard]] std::size_t layers() const { return problem_.space.layers.size(); }

  void append_scores(Sums& sums) {
    const std::size_t first = sums.size() + first_;
    sums.resize(sums.size() + candidates_);
    if (scorer_) std::ranges::copy(scorer_->scores(), sums.data() + first);
  }

  Sums standing(std::span<const std::uint64_t> uvcds) {
    Sums sums(by_sets_ ? 0 : rank_ * (layers() + 2));
    append_widened(uvcds, 1, part_, layers(), sums);
    if (by_sets_) {
      append_scores(sums);
      return sums;
    }
    const engine::Bid bid = scorer_ ? scorer_->best(budget_) : engine::Bid{};
    sums.insert(sums.end(), {bid.row, bid.score});
    sums.resize(ranks_ * (layers() + 2));
    return sums;
  }

  Problem problem_;
  engine::Phase& phase_;
  bool by_sets_;
  std::size_t rank_;
  std::size_t ranks_;
  /// Of the whole phase, and the position of this rank's first.
  std::size_t candidates_;
  std::size_t first_ = 0;
  engine::Cost budget_;
  Context context_;
  engine::SpacePart part_;
  std::unique_ptr<engine::Backend> backend_;
  std::unique_ptr<engine::Scorer> scorer_;
};

Worker::Worker(Mailbox& mailbox, const engine::Backends& local)
    : mailbox_(mailbox), local_(local) {}

Worker::~Worker() = default;

Sums Worker::answer(const std::string& request, const Context& caller) {
  std::size_t below = 0;
  for (const int child : {2 * mailbox_.rank() + 1, 2 * mailbox_.rank() + 2}) {
    if (child >= mailbox_.size()) break;
    mailbox_.send(child, Tag::kRequest, request);
    ++below;
  }
  Sums sums = do_own_share(request, caller);
  while (early_.size() < below) early_.push_back(mailbox_.receive(caller.stop));
  for (const Message& reply : std::exchange(early_, {})) {
    std::string_view bytes = reply.bytes;
    const Sums theirs = take<Sums>(bytes);
    TWAY_ASSERT(reply.tag == Tag::kReply && theirs.size() == sums.size());
    std::ranges::transform(sums, theirs, sums.begin(), std::plus{});
  }
  return sums;
}

void Worker::serve(const std::string& request, const Context& caller) {
  mailbox_.send((mailbox_.rank() - 1) / 2, Tag::kReply, pack(answer(request, caller)));
}

Context Worker::context_from(std::string_view& request, const Context& caller) {
  Context context = caller;
  take_settings(request, context);
  context.backends = &local_;
  // So that another rank's failure is heard of during a long request.
  context.on_progress = [this, tell = caller.on_progress](const Progress& now) {
    if (std::optional<Message> reply = mailbox_.try_receive()) early_.push_back(std::move(*reply));
    if (tell) tell(now);
  };
  return mailbox_.within_allocation(std::move(context));
}

Sums Worker::do_own_share(std::string_view request, const Context& caller) {
  const auto verb = take<Verb>(request);
  if (verb == Verb::kAskMemory) {
    const Context context = context_from(request, caller);
    Sums sums(mailbox_.size());
    sums[mailbox_.rank()] = local_.open({engine::Space{}}, context)->memory_available();
    return sums;
  }
  if (verb == Verb::kMeasure) {
    const Context context = context_from(request, caller);
    return measure(take_problem(request), context);
  }
  if (verb == Verb::kOpen) {
    Context context = context_from(request, caller);
    Problem problem = take_problem(request);
    auto scorer = std::make_unique<OpenScorer>(std::move(problem), take<Division>(request),
                                               mailbox_, std::move(context));
    return (scorers_[take<std::uint64_t>(request)] = std::move(scorer))->open();
  }
  const auto number = take<std::uint64_t>(request);
  if (verb != Verb::kClose) return scorers_.at(number)->step(verb, take<std::uint64_t>(request));
  scorers_.erase(number);
  return {};
}

Sums Worker::measure(const Problem& problem, const Context& context) const {
  const engine::SpacePart part =
      std::move(engine::divide_space(problem.space, mailbox_.size())[mailbox_.rank()]);
  std::vector<engine::PhaseResult> results(problem.phases.size());
  if (!part.layers.empty()) {
    results = engine::run_phases(part.space, problem.rows, problem.phases, context);
  }
  Sums sums;
  for (std::size_t at = 0; at < results.size(); ++at) {
    engine::require_whole(results[at]);
    append_widened(results[at].uvcds, problem.phases[at].chosen.size(), part,
                   problem.space.layers.size(), sums);
  }
  return sums;
}

}  // namespace tway::ranks
