#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "simulate/output/findings.hpp"
#include "simulate/plan/study.hpp"

namespace tway::simulating {

/// Timings have files of their own, so that all others are the same bytes every time.
enum class Part { kExact, kTimings };

inline bool belongs(const Metric& metric, Part part) {
  return metric.topic->timing == (part == Part::kTimings);
}

std::string subjects_csv(const Study& study);
std::string runs_csv(const Study& study, const Results& results, Part part);
std::string summary_csv(const Analysis& analysis, Part part);
std::string comparisons_csv(const Analysis& analysis, Part part);
std::string tables_latex(const Study& study, const Analysis& analysis, Part part);
std::string report_html(const Study& study, const Analysis& analysis,
                        std::span<const std::string> conclusion);

/// How the files start, in every release. That tells them from the user's own.
inline constexpr std::string_view kSubjectsHeader = "subject,fact,value\n";
inline constexpr std::string_view kRunsHeader = "subject,strategy,run,metric,value\n";
inline constexpr std::string_view kSummaryHeader =
    "subject,strategy,metric,mean,sd,runs,ci95_low,ci95_high,min,median,max\n";
inline constexpr std::string_view kComparisonsStart =
    "subject,metric,strategy,versus,pairs,difference,a12,wilcoxon_p,wilcoxon_holm,"
    "mann_whitney_p,mann_whitney_holm";
inline constexpr std::string_view kLatexStart = "% Written by tway simulate";
inline constexpr std::string_view kTraceColumns = "subject,strategy,run,left_out,";
/// A label near the top of the report, which no other page of tway has.
inline constexpr std::string_view kRunsLabel = "Runs of each";

/// Contents by name.
using OutputFiles = std::map<std::string, std::string>;

/// The journal keeps figures only, so every run is made again from its seed.
void add_raw_csv(OutputFiles& files, const Study& study, const Context& context);

OutputFiles make_outputs(const Study& study, const Results& results, const Context& context);

/// Throws InputError if the study would replace a file that no study wrote. Neither this nor the
/// next does anything for an empty `folder`.
void refuse_foreign_files(const std::filesystem::path& folder, const Study& study);

/// Also removes the files that only an earlier study had.
void write_outputs(const std::filesystem::path& folder, const Study& study,
                   const OutputFiles& outputs);

}  // namespace tway::simulating
