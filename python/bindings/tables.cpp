#include "bindings.hpp"
#include "tway/table.hpp"

namespace tway::python {
namespace {

/// Each column is a list of strings. Its cells are read in place, since they may be millions.
Table table_of_columns(const Strings& names, const std::vector<nb::list>& columns,
                       const std::string& source) {
  std::vector<Strings> rows(columns.empty() ? 0 : columns.front().size(), Strings(columns.size()));
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      PyObject* cell = PyList_GetItem(columns[column].ptr(), row);
      Py_ssize_t size = 0;
      const char* bytes = cell != nullptr ? PyUnicode_AsUTF8AndSize(cell, &size) : nullptr;
      if (bytes == nullptr) throw nb::python_error();
      rows[row][column].assign(bytes, size);
    }
  }
  const nb::gil_scoped_release released;
  return make_table(names, rows, source);
}

}  // namespace

void bind_tables(nb::module_& core) {
  nb::class_<Table>(core, "Table")
      .def("__init__",
           [](Table* place, const Strings& names, const std::vector<nb::list>& columns,
              const std::string& source) {
             new (place) Table(table_of_columns(names, columns, source));
           })
      .def_prop_ro("names", &Table::names)
      .def("__len__", &Table::size)
      .def("row", &Table::row)
      .def("find_column", &Table::find_column);
}

}  // namespace tway::python
