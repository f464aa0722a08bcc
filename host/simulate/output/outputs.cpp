#include "simulate/output/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <system_error>

#include "base/files.hpp"
#include "base/text.hpp"
#include "simulate/journal.hpp"
#include "simulate/output/display.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

struct KnownFile {
  std::string_view name;
  std::string_view start;
  /// Text that it also has near the top.
  std::string_view mark{};
};

constexpr auto kKnownFiles =
    std::to_array<KnownFile>({{Journal::kName, "tway journal "},
                              {"runs.csv", kRunsHeader},
                              {"summary.csv", kSummaryHeader},
                              {"comparisons.csv", kComparisonsStart},
                              {"tables.tex", kLatexStart},
                              {"subjects.csv", kSubjectsHeader},
                              {"report.html", "<!DOCTYPE html>", kRunsLabel},
                              {"timing-runs.csv", kRunsHeader},
                              {"timing-summary.csv", kSummaryHeader},
                              {"timing-comparisons.csv", kComparisonsStart},
                              {"timing-tables.tex", kLatexStart},
                              {"orders.csv", kTraceColumns},
                              {"curves.csv", kTraceColumns},
                              {"detections.csv", kTraceColumns}});

bool has_timings(const Study& study) {
  return std::ranges::any_of(study.subjects, [](const Subject& subject) {
    return std::ranges::any_of(
        subject.metrics, [](const Metric& metric) { return belongs(metric, Part::kTimings); });
  });
}

bool is_written(const Study& study, const KnownFile& file) {
  if (file.start == kTraceColumns) return study.raw;
  return !file.name.starts_with("timing-") || has_timings(study);
}

bool is_of_a_study(const std::filesystem::path& folder, const KnownFile& file) {
  std::error_code error;
  if (!is_regular_file(folder / file.name, error)) return false;
  std::string top(file.mark.empty() ? file.start.size() : 1U << 20, '\0');
  std::ifstream(folder / file.name).read(top.data(), std::ssize(top));
  return top.starts_with(file.start) && top.find(file.mark) != std::string::npos;
}

}  // namespace

OutputFiles make_outputs(const Study& study, const Results& results, const Context& context) {
  const Analysis analysis = analyse(study, results, context);
  OutputFiles outputs;
  outputs["subjects.csv"] = subjects_csv(study);
  outputs["report.html"] = report_html(study, analysis, conclude(study, results, context));
  const auto add = [&](Part part, const std::string& prefix) {
    outputs[prefix + "runs.csv"] = runs_csv(study, results, part);
    outputs[prefix + "summary.csv"] = summary_csv(analysis, part);
    outputs[prefix + "comparisons.csv"] = comparisons_csv(analysis, part);
    outputs[prefix + "tables.tex"] = tables_latex(study, analysis, part);
  };
  add(Part::kExact, "");
  if (has_timings(study)) add(Part::kTimings, "timing-");
  if (study.raw) add_raw_csv(outputs, study, context);
  return outputs;
}

void refuse_foreign_files(const std::filesystem::path& folder, const Study& study) {
  if (folder.empty()) return;
  std::vector<std::string> foreign;
  for (const KnownFile& file : kKnownFiles) {
    std::error_code error;
    const std::filesystem::path path = folder / file.name;
    if (!is_written(study, file) || !exists(path, error) || file_size(path, error) == 0) continue;
    if (!is_of_a_study(folder, file)) foreign.emplace_back(file.name);
  }
  if (foreign.empty()) return;
  throw InputError(
      fmt::format("the study would replace {} in {}, which no study wrote; choose another folder, "
                  "or move what is yours",
                  text::quote_list(foreign), folder.string()));
}

void write_outputs(const std::filesystem::path& folder, const Study& study,
                   const OutputFiles& outputs) {
  if (folder.empty()) return;
  // The runs may have taken hours, in which the user may have saved a file here.
  refuse_foreign_files(folder, study);
  for (const KnownFile& file : kKnownFiles) {
    std::error_code error;
    if (!is_written(study, file) && is_of_a_study(folder, file)) remove(folder / file.name, error);
    if (error) files::fail_to_write(folder / file.name, error.value());
  }
  for (const auto& [name, content] : outputs) files::replace_file(folder / name, content);
}

}  // namespace tway::simulating
