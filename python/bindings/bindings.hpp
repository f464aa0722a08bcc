#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

/// tway._core: the job layer, and the data that goes in and out. What users call is in python/tway.
namespace tway::python {

namespace nb = nanobind;

using Strings = std::vector<std::string>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// A struct that Python makes with its defaults, and then fills.
template <class Struct>
nb::class_<Struct> bind_struct(nb::module_& core, const char* name) {
  return nb::class_<Struct>(core, name).def(nb::init<>());
}

void bind_jobs(nb::module_& core);
void bind_models(nb::module_& core);
void bind_tables(nb::module_& core);
void bind_scorer(nb::module_& core);

}  // namespace tway::python
