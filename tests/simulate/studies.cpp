#include "studies.hpp"

#include <algorithm>

#include "tway/table.hpp"

namespace tway::testing {

Simulated run_plan(const Workspace& folder, std::string_view plan, const std::string& output,
                   const Context& context) {
  folder.write("plan.toml", plan);
  return simulate({folder.path("plan.toml"), folder.path(output)}, context);
}

std::vector<double> figures(const Workspace& folder, const std::string& file,
                            const std::vector<std::string>& leading, std::string_view column) {
  const Table table = read_table(folder.path(file));
  const Column wanted = table.require_column(column);
  const auto matches = [](const std::string& a, const std::string& b) {
    return a == "*" || a == b;
  };
  std::vector<double> values;
  for (std::size_t at = 0; at < table.size(); ++at) {
    const std::vector<std::string> row = table.row(at);
    if (!row[wanted].empty() && std::equal(leading.begin(), leading.end(), row.begin(), matches)) {
      values.push_back(std::stod(row[wanted]));
    }
  }
  return values;
}

std::vector<double> runs_of(const Workspace& folder, const std::string& subject,
                            const std::string& strategy, const std::string& metric) {
  return figures(folder, "out/runs.csv", {subject, strategy, "*", metric}, "value");
}

double mean_of(const Workspace& folder, const std::string& subject, const std::string& strategy,
               const std::string& metric) {
  return figures(folder, "out/summary.csv", {subject, strategy, metric}, "mean").at(0);
}

std::string exact_files(const Workspace& folder, const std::string& output) {
  std::string all;
  for (const char* file :
       {"runs.csv", "summary.csv", "comparisons.csv", "subjects.csv", "tables.tex"}) {
    all += folder.read(std::filesystem::path(output) / file);
  }
  return all;
}

std::vector<std::string> small_plans() {
  const std::string models = "[[subject]]\nmodel = '2^3 3^2'\n[[subject]]\nmodel = '3^4'\n";
  const std::string expressions =
      "[[subject]]\nexpression = 'a & (!b | !c) & d | e'\n[[subject]]\nexpression = 'a | b & c'\n";
  return {"kind = 'ordering'\nruns = 9\nstrength = 3\nfault_sizes = [3, 2, 1]\n" + models,
          "kind = 'detection'\nruns = 5\n" + expressions,
          "kind = 'completion'\nruns = 3\npercentages = [0, 50, 100]\n" + models,
          "kind = 'localization'\nruns = 5\nmasking = [0, 30]\nmax_runs = 40\n" + models,
          "kind = 'generation'\nruns = 4\n" + models};
}

}  // namespace tway::testing
