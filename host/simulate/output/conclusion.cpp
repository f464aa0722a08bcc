#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "simulate/output/display.hpp"

namespace tway::simulating {
namespace {

using Names = std::vector<std::string>;

/// Some subjects, and strategies that all of them have.
struct SubjectGroup {
  std::vector<std::size_t> subjects{};
  Names strategies{};
};

/// By strategy: a figure for each subject or, averaged over the subjects, for each run. A run
/// counts with the mean of those of the topic's metrics that all the strategies have in it.
std::vector<Observations> pooled(const Study& study, const Results& results,
                                 const SubjectGroup& group, const Topic& topic, bool by_subject) {
  const std::size_t pairs = by_subject ? group.subjects.size() : study.runs;
  std::vector cells(group.strategies.size(), std::vector<Observations>(pairs));
  for (std::size_t at = 0; at < group.subjects.size(); ++at) {
    const Subject& subject = study.subjects[group.subjects[at]];
    std::vector<std::size_t> starts;
    for (const std::string& name : group.strategies) {
      const auto place = std::ranges::find(subject.strategies, name) - subject.strategies.begin();
      starts.push_back(place * subject.metrics.size());
    }
    for (std::size_t run = 0; run < study.runs; ++run) {
      const Values& values = results[group.subjects[at]][run];
      for (std::size_t strategy = 0; strategy < starts.size(); ++strategy) {
        Observations own;
        for (std::size_t metric = 0; metric < subject.metrics.size(); ++metric) {
          const auto lacks = [&](std::size_t start) { return std::isnan(values[start + metric]); };
          if (subject.metrics[metric].topic != &topic || std::ranges::any_of(starts, lacks))
            continue;
          own.push_back(values[starts[strategy] + metric]);
        }
        if (!own.empty()) cells[strategy][by_subject ? at : run].push_back(mean(own));
      }
    }
  }
  std::vector samples(cells.size(), Observations(pairs));
  for (std::size_t at = 0; at < cells.size(); ++at) {
    std::ranges::transform(cells[at], samples[at].begin(), mean);
  }
  return samples;
}

std::string describe_lead(const Comparison& pair, const Topic& topic, const std::string& rival,
                          std::size_t strategies) {
  if (pair.difference == 0) return fmt::format(" It was level with {}.", rival);
  std::string amount = format_figure(std::abs(pair.difference), topic);
  if (amount == format_figure(0, topic))
    amount = "under " + amount.replace(amount.size() - 1, 1, "1");
  const std::string lead = fmt::format(" It was {} {} ahead of {}", amount,
                                       topic.unit == "%" ? "points" : topic.unit, rival);
  if (pair.fixed) return lead + " (no test, since a fixed order is a single sample).";
  if (pair.pairs < 2) return lead + " (no test of a single pair).";
  if (!enough_subjects(pair.pairs, strategies)) {
    return fmt::format("{} ({} pairs are too few for a test).", lead, pair.pairs);
  }
  const double p = pair.wilcoxon.holm;
  return fmt::format("{} (± {}; p {}), which {}.", lead, format_figure(pair.reach, topic),
                     p < 0.001 ? "< 0.001" : fmt::format("= {:.3f}", p),
                     p < kSignificance ? "is significant" : "may be chance");
}

std::string name_leader(const Findings& findings, const MetricFindings& metric,
                        std::string_view baseline) {
  const Topic& topic = *metric.metric.topic;
  std::vector<std::size_t> ranking(findings.strategies.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, {}, [&](std::size_t at) {
    return metric.descriptions[at].mean * (topic.better == Better::kHigher ? -1 : 1);
  });
  const double best = metric.descriptions[ranking[0]].mean;
  const std::string figure =
      fmt::format("{}{}{}", format_figure(best, topic), topic.unit == "%" ? "" : " ", topic.unit);
  std::string text(topic.title);
  if (!topic.axis.empty()) text += fmt::format(", averaged over {}", text::fold_case(topic.axis));
  if (best == metric.descriptions[ranking.back()].mean) {
    return fmt::format("{}: every strategy had {}.", text, figure);
  }
  text += fmt::format(". {} led, with {}.", findings.strategies[ranking[0]], figure);
  for (std::size_t place = 1; place < ranking.size(); ++place) {
    const std::string& rival = findings.strategies[ranking[place]];
    if (place > 1 && rival != baseline) continue;
    text +=
        describe_lead(*against(findings, metric, ranking[0], rival), topic, rival, ranking.size());
  }
  // A fixed leader leaves open whether any method beats the baseline.
  const std::string_view leader = findings.strategies[ranking[0]];
  const auto tested =
      std::ranges::find_if(ranking, [&](std::size_t at) { return !findings.is_fixed(at); });
  if (tested == ranking.begin() || tested == ranking.end() || leader == baseline) return text;
  if (const auto pair = against(findings, metric, *tested, baseline); pair && !pair->fixed) {
    text += fmt::format(" {} was the best that is no fixed order.{}", findings.strategies[*tested],
                        describe_lead(*pair, topic, std::string(baseline), ranking.size()));
  }
  return text;
}

void conclude_group(const Study& study, const Results& results, const SubjectGroup& group,
                    Names& paragraphs, const Context& context) {
  const bool by_subject = enough_subjects(group.subjects.size(), group.strategies.size());
  Findings findings{.strategies = group.strategies};
  std::vector<const Topic*> topics;
  for (const std::size_t at : group.subjects) {
    const Subject& subject = study.subjects[at];
    if (!by_subject)
      findings.fixed.insert(findings.fixed.end(), subject.fixed.begin(), subject.fixed.end());
    for (const Metric& metric : subject.metrics) {
      if (std::ranges::count(topics, metric.topic) == 0) topics.push_back(metric.topic);
    }
  }
  for (const Topic* topic : topics) {
    if (topic->better == Better::kNeither) continue;
    const MetricFindings metric =
        examine(findings, {"", topic}, pooled(study, results, group, *topic, by_subject), context);
    if (metric.descriptions[0].count == 0) continue;
    paragraphs.push_back(name_leader(findings, metric, study.baseline));
  }
  const std::string pairs =
      by_subject
          ? fmt::format("Each of the {} subjects is one pair of figures.", group.subjects.size())
      : group.subjects.size() == 1
          ? fmt::format("Each run is one pair of figures, so this speaks only of {}.",
                        study.subjects[group.subjects[0]].name)
          : fmt::format(
                "Each run is one pair of figures, so this speaks only of these {} subjects: "
                "they are too few for a test across them.",
                group.subjects.size());
  paragraphs.push_back(pairs + " ± is half the width of a lead's 95% interval.");
}

}  // namespace

bool enough_subjects(std::size_t subjects, std::size_t strategies) {
  // The least p of n pairs is 2 / 2^n.
  const auto tests =
      static_cast<double>(std::max<std::size_t>(1, strategies * (strategies - 1) / 2));
  return std::exp2(1 - static_cast<double>(subjects)) * tests < kSignificance;
}

std::vector<std::string> conclude(const Study& study, const Results& results,
                                  const Context& context) {
  SubjectGroup all{.strategies = study.subjects.front().strategies};
  for (const Subject& subject : study.subjects) {
    all.subjects.push_back(all.subjects.size());
    std::erase_if(all.strategies, [&](const std::string& name) {
      return std::ranges::count(subject.strategies, name) == 0;
    });
  }
  Names paragraphs;
  if (all.strategies.size() > 1) conclude_group(study, results, all, paragraphs, context);
  for (const std::size_t at : all.subjects) {
    const Subject& subject = study.subjects[at];
    if (subject.strategies.size() <= std::max<std::size_t>(all.strategies.size(), 1)) continue;
    paragraphs.push_back(fmt::format("{} has strategies that other subjects lack:", subject.name));
    conclude_group(study, results, {{at}, subject.strategies}, paragraphs, context);
  }
  if (paragraphs.empty()) paragraphs.emplace_back("No subject has two strategies to compare.");
  return paragraphs;
}

}  // namespace tway::simulating
