#include "simulate/output/display.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace tway::simulating {
namespace {

std::string p_value(double p) { return p < 0.001 ? "<0.001" : fmt::format("{:.3f}", p); }

}  // namespace

std::string format_figure(double value, const Topic& topic) {
  return fmt::format("{:.{}f}", value, topic.timing ? 4 : 2);
}

std::string Section::title() const {
  const std::string what = fmt::format("{} ({})", topic->title, topic->unit);
  return topic->axis.empty() ? what : fmt::format("{} by {}", what, text::fold_case(topic->axis));
}

std::vector<Section> sections_of(const Findings& findings) {
  std::vector<Section> sections;
  for (const MetricFindings& metric : findings.metrics) {
    if (std::ranges::max(metric.descriptions, {}, &Description::count).count == 0) continue;
    auto section = std::ranges::find(sections, metric.metric.topic, &Section::topic);
    if (section == sections.end()) section = sections.insert(section, {metric.metric.topic});
    section->metrics.push_back(&metric);
  }
  for (Section& section : sections) {
    std::ranges::stable_sort(section.metrics, {},
                             [](const MetricFindings* each) { return each->metric.position; });
  }
  return sections;
}

std::optional<Comparison> against(const Findings& findings, const MetricFindings& metric,
                                  std::size_t strategy, std::string_view baseline) {
  for (Comparison pair : metric.comparisons) {
    if (pair.second == strategy) {
      std::swap(pair.first, pair.second);
      pair.difference = 0 - pair.difference;
      std::swap(pair.wilcoxon_less, pair.wilcoxon_greater);
      pair.a12 = 1 - pair.a12;
    }
    if (pair.first == strategy && findings.strategies[pair.second] == baseline) return pair;
  }
  return std::nullopt;
}

report::Table means_table(const Findings& findings, const Section& section,
                          std::string_view baseline) {
  report::Table table{.header = {"Strategy"}};
  for (const MetricFindings* metric : section.metrics) {
    table.header.push_back(
        section.topic->axis.empty() ? "Mean" : fmt::format("{}", metric->metric.position));
  }
  for (std::size_t strategy = 0; strategy < findings.strategies.size(); ++strategy) {
    std::vector<std::string>& row = table.rows.emplace_back(1, findings.strategies[strategy]);
    if (findings.is_fixed(strategy)) row[0] += " †";
    for (const MetricFindings* metric : section.metrics) {
      const Description& sample = metric->descriptions[strategy];
      std::string& cell = row.emplace_back();
      if (sample.count > 0) cell = format_figure(sample.mean, *section.topic);
      // Across subjects an interval would mostly show how much they differ.
      if (sample.count > 1 && findings.subject != kAllSubjects && !findings.is_fixed(strategy))
        cell += " ± " + format_figure(sample.high - sample.mean, *section.topic);
      const std::optional<Comparison> pair = against(findings, *metric, strategy, baseline);
      if (pair && !pair->fixed && pair->wilcoxon.holm < kSignificance)
        cell += pair->difference > 0 ? " ↑" : " ↓";
    }
  }
  return table;
}

report::Table tests_table(const Findings& findings, const Section& section,
                          std::string_view baseline) {
  report::Table table{.header = {"Metric", "Strategy", "Pairs", "Difference", "A12", "Wilcoxon p",
                                 "Mann-Whitney p"}};
  for (const MetricFindings* metric : section.metrics) {
    for (std::size_t strategy = 0; strategy < findings.strategies.size(); ++strategy) {
      const std::optional<Comparison> pair = against(findings, *metric, strategy, baseline);
      if (!pair || pair->fixed) continue;
      table.rows.push_back(
          {metric->metric.name, findings.strategies[strategy], std::to_string(pair->pairs),
           format_figure(pair->difference, *section.topic), fmt::format("{:.2f}", pair->a12),
           p_value(pair->wilcoxon.holm), p_value(pair->mann_whitney.holm)});
    }
  }
  return table;
}

std::string legend(const Study& study) {
  const auto has_fixed = [](const Subject& subject) { return !subject.fixed.empty(); };
  return fmt::format(
      "A cell holds the mean and, for one subject, half the width of its 95% interval. "
      "An arrow marks a figure above "
      "(↑) or below (↓) that of {} by Wilcoxon's signed-rank test at the 5% level. All p-values "
      "have Holm's correction over all pairs of strategies.{}",
      study.baseline,
      std::ranges::none_of(study.subjects, has_fixed)
          ? ""
          : " † marks a fixed order. It is one sample of its method however many runs there are, "
            "so it is tested only across subjects.");
}

}  // namespace tway::simulating
