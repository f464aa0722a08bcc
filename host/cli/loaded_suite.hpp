#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/inputs.hpp"

namespace tway::cli {

/// A suite as `prioritize` and `coverage` take it in.
struct LoadedSuite {
  Table table;
  std::optional<Model> model{};
  std::optional<Column> cost_column{};
  ColumnChoice choice{};
  std::vector<Column> parameters{};
  Suite suite{};

  [[nodiscard]] const Model* model_or_null() const { return model ? &*model : nullptr; }
  /// Such as "14 rows, 4 parameters, 2 unset cells".
  [[nodiscard]] std::string describe() const;
};

LoadedSuite load_suite(Job& job, const std::string& path, const TableInput& tables,
                       const ModelInput& models, const std::string& cost_column = "");

/// Refuses a --report file that cannot be written, or that would replace the result or the suite.
void check_report_path(const Job& job, const std::string& report, const std::string& suite);

}  // namespace tway::cli
