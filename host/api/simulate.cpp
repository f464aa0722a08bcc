#include "api/simulate.hpp"

#include <fmt/format.h>

#include "api/backends.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "simulate/cluster.hpp"
#include "simulate/load.hpp"
#include "simulate/output/outputs.hpp"
#include "simulate/runner.hpp"
#include "tway/inventory.hpp"

namespace tway {

Simulated api::simulate_with(const SimulateOptions& options, const Context& caller,
                             ranks::Mailbox* mailbox) {
  using namespace simulating;
  const Context context = api::with_backends(caller);
  // Some kinds of study would get far before they first asked for a back end.
  check_backend(context);
  const Study study = load_study(options, context);
  refuse_foreign_files(options.output, study);
  Journal journal(options.output, study, options.restart, context);
  if (journal.is_of_another_release()) {
    if (journal.finished() < journal.total() || study.raw) {
      journal.carry_over(find_reproduced(study, journal.results(), context), context);
    } else {
      context.note(fmt::format("the runs are those of another release of tway; {} makes them anew",
                               base::option("restart")));
    }
  }
  const std::size_t reused = journal.finished();
  if (reused > 0 && reused < journal.total()) {
    context.note(fmt::format("going on after {} of {}", text::with_commas(reused),
                             text::count_of(journal.total(), "run")));
  }
  if (mailbox == nullptr) {
    Schedule schedule(study, journal.unfinished(), 1);
    work_through(study, schedule, journal, context);
  } else if (reused < journal.total()) {
    run_on_ranks(*mailbox, options, study, journal, context);
  }
  OutputFiles files = make_outputs(study, journal.results(), context);
  write_outputs(options.output, study, files);
  api::note_gpu_trouble(context);
  return {study.subjects.size(), journal.total(), reused, std::move(files)};
}

Simulated simulate(const SimulateOptions& options, const Context& context) {
  return api::simulate_with(options, context, nullptr);
}

}  // namespace tway
