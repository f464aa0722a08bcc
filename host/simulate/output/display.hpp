#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/page.hpp"
#include "simulate/output/findings.hpp"

/// The tables and sentences that people read, in the report and the LaTeX file.
namespace tway::simulating {

inline constexpr double kSignificance = 0.05;

std::string format_figure(double value, const Topic& topic);

/// A subject's metrics on one topic, in rising position. Those with no value at all are left out.
struct Section {
  const Topic* topic = nullptr;
  std::vector<const MetricFindings*> metrics{};

  /// Such as "APCC (%) by strength".
  [[nodiscard]] std::string title() const;
};

std::vector<Section> sections_of(const Findings& findings);

/// How a strategy compares with the baseline, seen from that strategy. None for the baseline itself
/// and where either has no value.
std::optional<Comparison> against(const Findings& findings, const MetricFindings& metric,
                                  std::size_t strategy, std::string_view baseline);

/// A row for each strategy and a column for each metric.
report::Table means_table(const Findings& findings, const Section& section,
                          std::string_view baseline);
/// A row for each metric and each strategy that was tested against the baseline.
report::Table tests_table(const Findings& findings, const Section& section,
                          std::string_view baseline);

/// How to read a table of means.
std::string legend(const Study& study);

/// Whether a test across so many subjects can reach significance at all, after Holm's correction.
bool enough_subjects(std::size_t subjects, std::size_t strategies);

/// Paragraphs that say which strategy led on each topic, by how much and how surely. A topic's
/// metrics are averaged first, so that none is picked for its result.
std::vector<std::string> conclude(const Study& study, const Results& results,
                                  const Context& context);

}  // namespace tway::simulating
