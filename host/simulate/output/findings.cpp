#include "simulate/output/findings.hpp"

#include <algorithm>
#include <cmath>

#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

void correct(std::vector<Comparison>& comparisons, PValue Comparison::* test) {
  std::vector<PValue*> made;
  Observations plain;
  for (Comparison& comparison : comparisons) {
    if (std::isnan((comparison.*test).plain)) continue;
    plain.push_back(made.emplace_back(&(comparison.*test))->plain);
  }
  const Observations corrected = holm(plain);
  for (std::size_t at = 0; at < plain.size(); ++at) made[at]->holm = corrected[at];
}

void compare(Comparison& pair, std::span<const Observations> samples) {
  Observations x;
  Observations y;
  Observations gaps;
  for (std::size_t run = 0; run < samples[pair.first].size(); ++run) {
    if (std::isnan(samples[pair.first][run]) || std::isnan(samples[pair.second][run])) continue;
    x.push_back(samples[pair.first][run]);
    y.push_back(samples[pair.second][run]);
    gaps.push_back(x.back() - y.back());
  }
  pair.pairs = x.size();
  if (x.empty()) return;
  pair.difference = mean(x) - mean(y);
  const Description gap = describe(gaps);
  pair.reach = gap.high - gap.mean;
  pair.a12 = vargha_delaney(x, y);
  if (pair.fixed) return;
  pair.wilcoxon.plain = wilcoxon_p(x, y);
  pair.mann_whitney.plain = mann_whitney_p(x, y);
  pair.wilcoxon_less = wilcoxon_p(x, y, Alternative::kLess);
  pair.wilcoxon_greater = wilcoxon_p(x, y, Alternative::kGreater);
}

Findings examine_subject(const Subject& subject, std::span<const Values> runs,
                         const Context& context) {
  Findings findings{subject.name, subject.strategies, subject.fixed};
  for (std::size_t metric = 0; metric < subject.metrics.size(); ++metric) {
    std::vector<Observations> samples(subject.strategies.size());
    for (const Values& run : runs) {
      for (std::size_t strategy = 0; strategy < samples.size(); ++strategy) {
        samples[strategy].push_back(run[strategy * subject.metrics.size() + metric]);
      }
    }
    findings.metrics.push_back(examine(findings, subject.metrics[metric], samples, context));
  }
  return findings;
}

Findings examine_overall(std::span<const Findings> subjects, const Context& context) {
  Findings overall{.subject = std::string(kAllSubjects)};
  if (subjects.size() < 2) return overall;
  std::vector<std::string>& strategies = overall.strategies;
  std::vector<Metric> metrics;
  for (const Findings& subject : subjects) {
    for (const std::string& strategy : subject.strategies) {
      if (std::ranges::count(strategies, strategy) == 0) strategies.push_back(strategy);
    }
    for (const MetricFindings& own : subject.metrics) {
      if (std::ranges::count(metrics, own.metric.name, &Metric::name) == 0) {
        metrics.push_back(own.metric);
      }
    }
  }
  for (const Metric& metric : metrics) {
    std::vector<Observations> samples(strategies.size(), Observations(subjects.size(), kNoValue));
    for (std::size_t at = 0; at < subjects.size(); ++at) {
      for (const MetricFindings& own : subjects[at].metrics) {
        if (own.metric.name != metric.name) continue;
        for (std::size_t strategy = 0; strategy < own.descriptions.size(); ++strategy) {
          const auto place = std::ranges::find(strategies, subjects[at].strategies[strategy]);
          samples[place - strategies.begin()][at] = own.descriptions[strategy].mean;
        }
      }
    }
    overall.metrics.push_back(examine(overall, metric, samples, context));
  }
  return overall;
}

}  // namespace

bool Findings::is_fixed(std::size_t strategy) const {
  return std::ranges::count(fixed, strategies[strategy]) > 0;
}

MetricFindings examine(const Findings& findings, const Metric& metric,
                       std::span<const Observations> samples, const Context& context) {
  MetricFindings result{.metric = metric};
  for (std::size_t first = 0; first < samples.size(); ++first) {
    Observations known = samples[first];
    std::erase_if(known, [](double value) { return std::isnan(value); });
    result.descriptions.push_back(describe(known));
    for (std::size_t second = first + 1; second < samples.size(); ++second) {
      if (context.stop.stop_requested()) throw Interrupted();
      Comparison pair{.first = first,
                      .second = second,
                      .fixed = findings.is_fixed(first) || findings.is_fixed(second)};
      compare(pair, samples);
      if (pair.pairs > 0) result.comparisons.push_back(pair);
    }
  }
  correct(result.comparisons, &Comparison::wilcoxon);
  correct(result.comparisons, &Comparison::mann_whitney);
  return result;
}

Analysis analyse(const Study& study, const Results& results, const Context& context) {
  Analysis analysis;
  for (std::size_t at = 0; at < study.subjects.size(); ++at) {
    context.progress({"Comparing strategies", at, study.subjects.size()});
    analysis.subjects.push_back(examine_subject(study.subjects[at], results[at], context));
  }
  analysis.overall = examine_overall(analysis.subjects, context);
  return analysis;
}

}  // namespace tway::simulating
