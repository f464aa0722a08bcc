#include "tway/run.hpp"

#include <utility>

#include "api/run.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/model.hpp"
#include "tway/prioritize.hpp"

namespace tway {

Suite generate_to_run(const Model& model, GenerateOptions options, const Context& context) {
  options.extend = {.rows = model.test_set, .source = model.source, .lines = model.test_set_lines};
  Generated made = generate(model, options, context);
  if (made.interrupted) throw Interrupted();
  Suite suite = with_included_jobs(model, std::move(made.rows));
  suite.strength = made.strength;
  suite.source = "generated suite";
  return suite;
}

RunReport run_model(const Model& model, std::optional<int> strength, const RunRow& run_row,
                    RunOptions options, const Context& context) {
  if (!model.included_jobs.empty()) {
    throw InputError(
        "included jobs have values that the model lacks; use with_included_jobs and run_suite");
  }
  const Suite suite =
      generate_to_run(model, {.strength = strength, .seed = options.locate.seed}, context);
  options.locate.model = &model;
  PrioritizeOptions how;
  how.model = &model;
  const Ordering ordering = prioritize(suite, how, context);
  if (ordering.interrupted) throw Interrupted();
  return run_suite(suite, ordering.order, run_row, options, context);
}

}  // namespace tway
