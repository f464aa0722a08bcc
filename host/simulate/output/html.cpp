#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "simulate/output/display.hpp"
#include "simulate/output/outputs.hpp"

namespace tway::simulating {
namespace {

using report::Chart;

/// Of the means or, given a baseline, of their distances from its means.
Chart draw(const Findings& findings, const Section& section, std::string_view baseline = {}) {
  const Topic& topic = *section.topic;
  const bool lines = topic.continuous && section.metrics.size() > 2;
  Chart chart{
      .kind = lines ? Chart::Kind::kLine : Chart::Kind::kBar,
      .title = baseline.empty() ? std::string(topic.title)
                                : fmt::format("{}, less that of {}", topic.title, baseline),
      .x = {.title = std::string(topic.axis)},
      .y = {.title = std::string(topic.unit == "%" && !baseline.empty() ? "points" : topic.unit)}};
  for (const MetricFindings* metric : section.metrics) {
    if (lines) break;
    chart.categories.push_back(topic.axis.empty() ? ""
                                                  : fmt::format("{}", metric->metric.position));
  }
  for (std::size_t strategy = 0; strategy < findings.strategies.size(); ++strategy) {
    report::Series series{.name = findings.strategies[strategy]};
    for (std::size_t at = 0; at < section.metrics.size(); ++at) {
      const MetricFindings& metric = *section.metrics[at];
      const double x = lines ? metric.metric.position : static_cast<double>(at);
      if (const auto pair = against(findings, metric, strategy, baseline)) {
        series.points.push_back({x, pair->difference});
      } else if (baseline.empty() && metric.descriptions[strategy].count > 0) {
        series.points.push_back({x, metric.descriptions[strategy].mean});
      }
    }
    if (!series.points.empty()) chart.series.push_back(std::move(series));
  }
  return chart;
}

/// In full, both the means and their distances from the baseline are drawn, and the tests listed.
void show(report::Page& page, const Findings& findings, std::string_view baseline, bool in_full) {
  const std::vector<Section> sections = sections_of(findings);
  std::vector<Chart> charts;
  for (const Section& section : sections) {
    Chart distances = draw(findings, section, baseline);
    const bool relative = section.topic->against_baseline && !distances.series.empty();
    if (in_full || !relative) charts.push_back(draw(findings, section));
    if (relative) charts.push_back(std::move(distances));
  }
  page.charts(charts);
  for (const Section& section : sections) {
    page.paragraph(section.title());
    page.table(means_table(findings, section, baseline));
  }
}

void show_tests(report::Page& page, const Findings& findings, std::string_view baseline) {
  report::Table all;
  for (const Section& section : sections_of(findings)) {
    const report::Table tests = tests_table(findings, section, baseline);
    all.header = tests.header;
    all.rows.insert(all.rows.end(), tests.rows.begin(), tests.rows.end());
  }
  if (all.rows.empty()) return;
  page.heading(fmt::format("{}: tests against {}",
                           findings.subject == kAllSubjects ? "All subjects" : findings.subject,
                           baseline));
  page.paragraph(
      fmt::format("A pair is one {}. A12 is the chance that the strategy's figure is the higher. "
                  "comparisons.csv has every pair of strategies on every subject.",
                  findings.subject == kAllSubjects ? "subject" : "run"));
  page.table(all);
}

std::string facts_text(const Subject& subject) {
  std::string text;
  for (const Fact& fact : subject.facts) {
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : ", ", fact.name, text::with_commas(fact.value));
  }
  return text;
}

}  // namespace

std::string report_html(const Study& study, const Analysis& analysis,
                        std::span<const std::string> conclusion) {
  const bool several = study.subjects.size() > 1;
  const Findings& leading = several ? analysis.overall : analysis.subjects.front();
  const bool across = enough_subjects(study.subjects.size(), leading.strategies.size());
  report::Page page(study.title);
  page.heading("Conclusion");
  for (const std::string& paragraph : conclusion) page.paragraph(paragraph);
  page.heading("The study");
  page.figures(
      std::vector<report::Figure>{{"Subjects", text::with_commas(study.subjects.size())},
                                  {"Strategies", std::to_string(leading.strategies.size())},
                                  {std::string(kRunsLabel), text::with_commas(study.runs)},
                                  {"Seed", std::to_string(study.seed)}});
  page.paragraph(study.explanation);
  page.paragraph(legend(study));
  if (several) {
    page.heading("All subjects");
    page.paragraph(
        "Here each subject's mean counts as one figure, and a metric is averaged over the subjects "
        "that have it.");
    show(page, analysis.overall, study.baseline, true);
  }
  for (std::size_t at = 0; at < study.subjects.size(); ++at) {
    page.heading(study.subjects[at].name);
    page.paragraph(facts_text(study.subjects[at]));
    show(page, analysis.subjects[at], study.baseline, !several);
    if (!across) show_tests(page, analysis.subjects[at], study.baseline);
  }
  if (across) show_tests(page, analysis.overall, study.baseline);
  return page.html();
}

}  // namespace tway::simulating
