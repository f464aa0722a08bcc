#include "cli/loaded_suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "suite/files.hpp"
#include "suite/text.hpp"
#include "tway/errors.hpp"

namespace tway::cli {
namespace {

bool same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a, ignored), ignored);
  return !resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b, ignored), ignored);
}

}  // namespace

std::string LoadedSuite::describe() const {
  std::string facts = fmt::format("{}, {}", text::count_of(table.size(), "row"),
                                  text::count_of(parameters.size(), "parameter"));
  if (const auto unset = std::ranges::count(suite.rows.cells, kUnset); unset > 0) {
    facts += fmt::format(", {}", text::count_of(unset, "unset cell"));
  }
  return facts;
}

LoadedSuite load_suite(Job& job, const std::string& path, const TableInput& tables,
                       const ModelInput& models, const std::string& cost_column) {
  LoadedSuite loaded{tables.read(job, path)};
  const Table& table = loaded.table;
  if (table.size() == 0) {
    throw InputError(fmt::format("{}: there are no rows{}", table.source(),
                                 table.format() == TableFormat::kJson ? "" : " under the header"));
  }
  loaded.model = models.read(job);
  loaded.choice = tables.choice(table, loaded.model_or_null());
  if (!cost_column.empty()) {
    loaded.cost_column = table.require_column(cost_column);
    loaded.choice.set_aside = {*loaded.cost_column};
  }
  loaded.parameters = parameter_columns(table, loaded.choice, job.context);
  loaded.suite = make_suite(table, loaded.parameters, loaded.choice, job.context);
  return loaded;
}

std::string format_percent(double percent, int decimals) {
  const double highest = percent < 100 ? 100 - std::pow(10.0, -decimals) : 100;
  return fmt::format("{:.{}f}", std::min(percent, highest), decimals);
}

void check_report_path(const Job& job, const std::string& report, const std::string& suite) {
  if (report.empty()) return;
  if (same_file(report, job.output) || (suite != "-" && same_file(report, suite))) {
    throw InputError("--report needs a file of its own");
  }
  files::check_writable(report);
}

}  // namespace tway::cli
