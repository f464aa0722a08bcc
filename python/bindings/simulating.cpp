#include "bindings.hpp"
#include "tway/job.hpp"
#include "tway/simulate.hpp"

namespace tway::python {
namespace {

void add_strategy(SimulateOptions& options, const std::string& name, const OwnOrder& order) {
  const auto ask = [order](const OrderRequest& asked) {
    return order({*asked.suite,
                  asked.model != nullptr ? std::optional(*asked.model) : std::nullopt,
                  {.strength = asked.strength, .seed = asked.seed}});
  };
  options.strategies.push_back({name, ask});
}

}  // namespace

void bind_simulating(nb::module_& core) {
  nb::class_<SimulateOptions>(core, "SimulateOptions")
      .def(nb::init<std::string, std::string>())
      .def_rw("seed", &SimulateOptions::seed)
      .def_rw("restart", &SimulateOptions::restart)
      .def_rw("raw", &SimulateOptions::raw)
      .def("add_strategy", &add_strategy);
  nb::class_<Simulated>(core, "Simulated")
      .def_ro("subjects", &Simulated::subjects)
      .def_ro("runs", &Simulated::runs)
      .def_ro("reused", &Simulated::reused);
  core.def("simulate", &simulate, WithoutGil());
}

}  // namespace tway::python
