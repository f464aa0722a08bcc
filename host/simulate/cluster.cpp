#include "simulate/cluster.hpp"

#include <fmt/format.h>

#include <chrono>
#include <future>
#include <map>
#include <thread>

#include "base/random.hpp"
#include "engine/ranks/wire.hpp"
#include "simulate/journal.hpp"
#include "simulate/load.hpp"
#include "simulate/runner.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

using ranks::Mailbox;
using ranks::Message;
using ranks::Tag;
using ranks::take;

std::uint64_t fingerprint_of(const Study& study) {
  std::uint64_t result = study.runs;
  for (const Subject& subject : study.subjects) result = derive_seed(result, subject.fingerprint);
  return result;
}

struct Follower {
  std::size_t width = 1;
  std::vector<RunId> batch{};
};

/// Takes in what a follower says, and sends it more work. Returns whether there was any.
bool answer(Mailbox& mailbox, const Message& message, Follower& follower, const Study& study,
            Schedule& schedule, Journal& journal) {
  std::string_view bytes = message.bytes;
  double seconds = 0;
  if (message.tag == Tag::kReady) {
    if (take<std::uint64_t>(bytes) != fingerprint_of(study)) {
      throw InputError(fmt::format(
          "rank {}: the plan or its files differ from rank 0's; all ranks need the same",
          message.rank));
    }
    follower.width = take<std::size_t>(bytes);
  } else {
    seconds = take<double>(bytes);
    for (const RunId id : follower.batch) journal.record(id, take<Values>(bytes));
  }
  follower.batch = schedule.take(follower.width, follower.batch, seconds);
  if (!follower.batch.empty()) mailbox.send(message.rank, Tag::kBatch, ranks::pack(follower.batch));
  return !follower.batch.empty();
}

void lead(Mailbox& mailbox, const Study& study, Journal& journal, const Context& context) {
  Schedule schedule(study, journal.unfinished(), mailbox.size());
  // A second thread does the leader's own runs, so that this one can talk to the ranks.
  std::packaged_task<void(std::stop_token)> own_share([&](std::stop_token stop) {
    Context own = context;
    own.stop = std::move(stop);
    own.on_progress = {};
    work_through(study, schedule, journal, own);
  });
  std::future<void> own_result = own_share.get_future();
  const std::jthread worker(std::move(own_share));
  std::vector<Follower> followers(mailbox.size());
  for (int working = mailbox.size() - 1; working > 0 || own_result.valid();) {
    if (context.stop.stop_requested()) throw Interrupted();
    if (const std::optional<Message> message = mailbox.try_receive()) {
      if (!answer(mailbox, *message, followers[message->rank], study, schedule, journal)) --working;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (own_result.valid() &&
        own_result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      own_result.get();
    }
    context.progress(journal.progress());
  }
}

}  // namespace

void run_on_ranks(Mailbox& mailbox, const SimulateOptions& options, const Study& study,
                  Journal& journal, const Context& context) {
  mailbox.busy = true;
  for (int rank = 1; rank < mailbox.size(); ++rank) {
    mailbox.send(rank, Tag::kStudy,
                 ranks::pack_settings(context) + ranks::pack(options.plan.string(), study.seed));
  }
  lead(mailbox, study, journal, mailbox.within_allocation(context));
  mailbox.busy = false;
}

void StudyServer::serve(const Message& message) {
  std::string_view bytes = message.bytes;
  if (message.tag == Tag::kStudy) {
    ranks::take_settings(bytes, context_);
    context_ = mailbox_.within_allocation(context_);
    study_ = load_study({.plan = take<std::string>(bytes), .seed = take<std::uint64_t>(bytes)},
                        context_);
    mailbox_.send(ranks::kLeader, Tag::kReady,
                  ranks::pack(fingerprint_of(*study_), batch_width(*study_, context_)));
    return;
  }
  std::map<RunId, Values> finished;
  const auto keep = [&](RunId id, Values values) { finished[id] = std::move(values); };
  std::string reply =
      ranks::pack(run_batch(*study_, take<std::vector<RunId>>(bytes), keep, context_));
  // A batch is in rising order too.
  for (const auto& [id, values] : finished) ranks::put(reply, values);
  mailbox_.send(ranks::kLeader, Tag::kDone, std::move(reply));
}

}  // namespace tway::simulating
