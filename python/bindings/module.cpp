#include "bindings.hpp"
#include "tway/context.hpp"

NB_MODULE(_core, core) {  // NOLINT(performance-unnecessary-value-param)
  using namespace tway::python;
  // A job's thread may still hold objects when the interpreter ends.
  nb::set_leak_warnings(false);
  const nb::class_<tway::Context> context(core, "Context");
  bind_models(core);
  bind_tables(core);
  bind_scorer(core);
  bind_jobs(core);
}
