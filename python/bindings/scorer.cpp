#include "tway/scorer.hpp"

#include "bindings.hpp"
#include "tway/job.hpp"

namespace tway::python {
namespace {

/// The scoring must outlive the scorer.
void open_scorer(RowScorer* place, const Scoring& scoring, const Context& context) {
  ScorerOptions options = scoring.options;
  options.model = scoring.model ? &*scoring.model : nullptr;
  new (place) RowScorer(scoring.suite, options, context);
}

}  // namespace

void bind_scorer(nb::module_& core) {
  nb::class_<Scoring>(core, "Scoring")
      .def_ro("suite", &Scoring::suite)
      .def_ro("covered", &Scoring::covered)
      .def_prop_ro("strength", [](const Scoring& it) { return it.options.strength; })
      .def_prop_ro("seed", [](const Scoring& it) { return it.options.seed; });
  nb::class_<RowScorer>(core, "RowScorer")
      .def("__init__", &open_scorer, nb::keep_alive<1, 2>(), WithoutGil())
      .def("strength", &RowScorer::strength)
      .def("scores", &RowScorer::scores, WithoutGil())
      .def("best", &RowScorer::best, WithoutGil())
      .def("take", &RowScorer::take, WithoutGil());
}

}  // namespace tway::python
