#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/program.hpp"
#include "tway/simulate.hpp"

namespace tway::testing {

/// Writes plan.toml and runs it into the folder `output`.
Simulated run_plan(const Workspace& folder, std::string_view plan,
                   const std::string& output = "out", const Context& context = {.threads = 1});

/// The numbers in one column of a CSV file, from the rows whose leading cells are `leading`. "*"
/// matches any.
std::vector<double> figures(const Workspace& folder, const std::string& file,
                            const std::vector<std::string>& leading, std::string_view column);

/// From out/runs.csv and out/summary.csv.
std::vector<double> runs_of(const Workspace& folder, const std::string& subject,
                            const std::string& strategy, const std::string& metric);
double mean_of(const Workspace& folder, const std::string& subject, const std::string& strategy,
               const std::string& metric);

/// The files that must be the same bytes every time, one after another.
std::string exact_files(const Workspace& folder, const std::string& output);

/// A quick plan of each kind.
std::vector<std::string> small_plans();

}  // namespace tway::testing
