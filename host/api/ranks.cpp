#include "tway/ranks.hpp"

#include "api/backends.hpp"
#include "api/simulate.hpp"
#include "engine/ranks/spread_backend.hpp"
#include "simulate/cluster.hpp"

namespace tway {

struct Ranks::State {
  State(Communicator& communicator, Allocation allocation) : mailbox(communicator, allocation) {}

  ranks::Mailbox mailbox;
  ranks::SpreadBackends backends{mailbox, *api::with_backends({}).backends};
};

Ranks::Ranks(Communicator& communicator, Allocation allocation)
    : state_(std::make_unique<State>(communicator, allocation)) {
  if (communicator.rank() != ranks::kLeader) throw InputError("only rank 0 can lead the ranks");
}

Ranks::~Ranks() {
  ranks::Mailbox& mailbox = state_->mailbox;
  for (int rank = 1; rank < mailbox.size(); ++rank) mailbox.send(rank, ranks::Tag::kQuit);
}

Context Ranks::spread(Context context) {
  if (state_->mailbox.size() > 1) context.backends = &state_->backends;
  return context;
}

Simulated Ranks::simulate(const SimulateOptions& options, const Context& context) {
  if (options.plan == "-" || options.plan_text) {
    throw InputError("every rank reads the plan, so it must be a file");
  }
  if (!idle()) throw ResourceError("the ranks cannot go on after a job was cut short");
  return api::simulate_with(options, context, &state_->mailbox);
}

bool Ranks::idle() const { return !state_->mailbox.busy; }

void serve_ranks(Communicator& communicator, Allocation allocation, const std::stop_token& stop) {
  if (communicator.rank() == ranks::kLeader) throw InputError("rank 0 leads, and cannot serve");
  ranks::Mailbox mailbox(communicator, allocation);
  const Context context = api::with_backends({.stop = stop});
  try {
    try {
      ranks::Worker worker(mailbox, *context.backends);
      simulating::StudyServer studies(mailbox, context);
      while (true) {
        const ranks::Message message = mailbox.receive(stop);
        if (message.tag == ranks::Tag::kRequest) {
          worker.serve(message.bytes, context);
        } else {
          studies.serve(message);
        }
      }
    } catch (const ranks::Dismissed&) {
      return;
    } catch (const std::exception&) {
      mailbox.report_failure();
    }
    // Leaving before the leader says so would have the launcher kill it while it saves its rows.
    while (true) mailbox.receive({});
  } catch (const ranks::Dismissed&) {
    return;
  }
}

}  // namespace tway
