#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/jobs/model_input.hpp"
#include "api/jobs/table_input.hpp"

namespace tway::jobs {

/// A suite as every job takes it in.
struct LoadedSuite {
  Table table;
  std::optional<Model> model{};
  ColumnChoice choice{};
  std::vector<Column> parameters{};
  Suite suite{};

  [[nodiscard]] const Model* model_or_null() const { return model ? &*model : nullptr; }
  /// Such as "14 rows, 4 parameters, 2 unset cells".
  [[nodiscard]] std::string describe() const;
};

/// `set_aside` finds further columns that have another use, such as priorities.
LoadedSuite load_suite(BasicJob& job, const Argument& given, const TableInput& tables,
                       const ModelInput& models,
                       const std::function<std::vector<Column>(const Table&)>& set_aside = {});

}  // namespace tway::jobs
