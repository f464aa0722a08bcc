#pragma once

#include <optional>

#include "engine/ranks/mailbox.hpp"
#include "simulate/plan/study.hpp"
#include "tway/simulate.hpp"

/// A study on many ranks. The leader alone writes files. It hands out batches to whichever rank is
/// free, and runs some itself.
namespace tway::simulating {

class Journal;

/// Does the journal's unfinished runs on all ranks.
void run_on_ranks(ranks::Mailbox& mailbox, const SimulateOptions& options, const Study& study,
                  Journal& journal, const Context& context);

/// The side of every other rank.
class StudyServer {
 public:
  StudyServer(ranks::Mailbox& mailbox, Context context)
      : mailbox_(mailbox), context_(std::move(context)) {}
  void serve(const ranks::Message& message);

 private:
  ranks::Mailbox& mailbox_;
  Context context_;
  std::optional<Study> study_;
};

}  // namespace tway::simulating
